"""The best translation of one picture onto another, exactly, by FFT.

Cut each picture into layers [ink ≥ 1], [ink ≥ 2], … Then Σmin(a, b) is the sum over layers of Σa·b, so its value at
every offset is a sum of cross-correlations: one product of spectra a layer, and one inverse FFT for them all.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from solver.vision.ink import IDENTITY, Ink, Offset, Turn, mass, overlap_ratio

Layers = NDArray[np.bool_] | NDArray[np.float32]
Spectrum = NDArray[np.complex64]
_BAND = 4
"""Levels of ink that share a layer in `close_ceiling`, which is closer where tones differ less."""


@dataclass(frozen=True, eq=False)
class Match:
    similarity: float
    turn: Turn
    overlaps: NDArray[np.float32] | None = None
    """Σmin at every offset, as the FFT leaves them. None if a picture is blank, as all offsets then tie."""

    @cached_property
    def offset(self) -> Offset:
        """Ties go to the smallest shift, then upward, then leftward. Few matches win, so this waits to be asked."""
        if self.overlaps is None:
            return 0, 0
        side = len(self.overlaps) // 2
        rows, columns = np.divmod(np.flatnonzero(self.overlaps > _most(self.overlaps) - 0.5), 2 * side)
        down, right = _shifts(rows, side, self.turn.flip_rows), _shifts(columns, side, self.turn.flip_columns)
        best = np.lexsort((right, down, down**2 + right**2))[0]
        return int(down[best]), int(right[best])


class Searchable:
    """A picture, under 256 pixels a side, that keeps its spectra, so that searching it again is cheap."""

    def __init__(self, ink: Ink, full: int, room: Spectrum | None = None) -> None:
        self.ink, self.mass, self._full = ink, mass(ink), full
        side = ink.shape[-1]
        self._layers = (ink > np.arange(full, dtype=np.uint8).reshape(-1, 1, 1, 1)).reshape(-1, side, side)
        # Padding to twice the side keeps offsets from wrapping round.
        self.levels = _Spectra(self._layers, 2 * side, room)

    @classmethod
    def together(cls, inks: Sequence[Ink], full: int) -> list["Searchable"]:
        """Pictures whose spectra share one block of memory, which the system hands out far faster than many."""
        channels, side, _ = inks[0].shape
        rooms = np.empty((len(inks), 2, 2, channels * full, 2 * side + 1, side + 1), np.complex64)
        return [cls(ink, full, room) for ink, room in zip(inks, rooms, strict=True)]

    @cached_property
    def profiles(self) -> NDArray[np.uint8]:
        """The ink in each layer's rows, and in its columns, each sorted."""
        layers = self._layers.view(np.uint8)
        return np.sort([np.einsum("lrc->lr", layers), np.einsum("lrc->lc", layers)], kind="stable")

    @cached_property
    def roots(self) -> "_Spectra":
        """For `close_ceiling`. With so little padding, far offsets wrap round, but that only adds to a ceiling."""
        bands = np.concatenate([self.ink.clip(low, low + _BAND) - low for low in range(0, self._full, _BAND)])
        return _Spectra(np.sqrt(bands, dtype=np.float32), period=2 * math.ceil(5 / 8 * self.ink.shape[-1]))


class _Spectra:
    """Of a stack of square layers, padded to an even `period`. Each form is computed when it is first asked for."""

    def __init__(self, layers: Layers, period: int, room: Spectrum | None = None) -> None:
        self._layers, self._period, self._room = layers, period, room
        self._spectra: dict[tuple[int, int], Spectrum] = {}

    def spectrum(self, *, swap: bool = False, conjugate: bool = False) -> Spectrum:
        """Each layer's spectrum, with row 0 repeated at the end: reversing the rows then negates their frequencies."""
        key = int(swap), int(conjugate)
        if key not in self._spectra:
            shape = len(self._layers), self._period + 1, self._period // 2 + 1
            out = np.empty(shape, np.complex64) if self._room is None else self._room[key]
            if conjugate:
                np.conjugate(self.spectrum(swap=swap), out=out)
            elif swap:
                _swap_axes(self.spectrum(), out)
            else:
                _transform(self._layers, out)
            self._spectra[key] = out
        return self._spectra[key]


def _transform(layers: Layers, out: Spectrum) -> None:
    """The padding's own rows need no transform."""
    count, side, _ = layers.shape
    padded = np.zeros((count, side, out.shape[1] - 1), np.float32)
    padded[..., :side] = layers
    out[:, :side], out[:, side:] = fft.rfft(padded), 0
    out[:, :-1] = fft.fft(out[:, :-1], axis=1, overwrite_x=True)
    out[:, -1] = out[:, 0]


def _swap_axes(spectrum: Spectrum, out: Spectrum) -> None:
    """Transposing a picture transposes its spectrum. The half that is not stored is F(u, v) = conj F(−u, −v)."""
    side = spectrum.shape[-1] - 1
    out[:, :side] = spectrum[:, : side + 1, :side].swapaxes(1, 2)
    np.conjugate(spectrum[:, : side - 1 : -1, ::-1].swapaxes(1, 2), out=out[:, side:])


def ceiling(source: Searchable, target: Searchable, turn: Turn = IDENTITY) -> float:
    """A similarity that no shift can exceed, found without searching.

    A shift pairs rows with rows, and two rows overlap by no more than the lesser's ink. Pairing them in sorted order
    gives the most that any pairing can. The same holds for columns, and for each layer.
    """
    profiles = source.profiles[::-1] if turn.swap else source.profiles
    overlap = min(np.minimum(profiles, target.profiles).sum(axis=(1, 2)).tolist())
    return overlap_ratio(overlap, source.mass + target.mass)


def close_ceiling(source: Searchable, target: Searchable, turn: Turn = IDENTITY) -> float:
    """A closer ceiling, from a quick search of few layers: min(a, b) ≤ √a·√b, which is exact for black on white."""
    most = _most(_correlate(source.roots, target.roots, turn))
    return overlap_ratio(min(most, source.mass, target.mass), source.mass + target.mass)


def best_match(source: Searchable, target: Searchable, turn: Turn = IDENTITY) -> Match:
    """The offset at which the turned source is most similar to the target.

    Both lie on an endless white page, so ink that is shifted out of the frame still counts against the match.
    """
    total = source.mass + target.mass
    if not (source.mass and target.mass):
        return Match(overlap_ratio(0, total), turn)
    overlaps = _correlate(source.levels, target.levels, turn)
    return Match(overlap_ratio(_most(overlaps), total), turn, overlaps)


def _correlate(source: _Spectra, target: _Spectra, turn: Turn) -> NDArray[np.float32]:
    """Σa·b over all layers, at every offset of the turned source."""
    # Correlation conjugates the source's spectrum. Reflecting the source in both axes conjugates it again, and
    # reflecting its rows reverses the spectrum's rows, so one transform serves all eight turns.
    spectrum = source.spectrum(swap=turn.swap, conjugate=not turn.flip_columns)
    if turn.flip_rows != turn.flip_columns:
        spectrum = spectrum[:, ::-1]
    onto = target.spectrum()
    product = spectrum[0] * onto[0]
    for layer in range(1, len(onto)):
        product += spectrum[layer] * onto[layer]
    return np.asarray(fft.irfft2(product[:-1], overwrite_x=True))


def _most(overlaps: NDArray[np.float32]) -> int:
    """Overlaps are whole numbers. Rounding keeps the FFT's noise from deciding ties."""
    return round(float(overlaps.max()))


def _shifts(places: NDArray[np.intp], side: int, flipped: bool) -> NDArray[np.intp]:
    """Signed shifts from places in a correlation. A spectrum reflects about pixel 0, not about the frame's middle."""
    return (places - flipped * (side - 1) + side) % (2 * side) - side
