"""The best translation of one picture onto another, exactly, by FFT.

Cut each picture into layers [ink ≥ 1], [ink ≥ 2], … Then Σmin(a, b) is the sum over layers of Σa·b, so its value at
every offset is a sum of cross-correlations: one product of spectra a layer, and one inverse FFT for them all.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from solver.vision.ink import IDENTITY, Ink, Offset, Turn, mass, overlap_ratio

Spectrum = NDArray[np.complex64]


@dataclass(frozen=True)
class Match:
    similarity: float
    offset: Offset


class Searchable:
    """A picture that keeps its spectra, so that searching it again is cheap."""

    def __init__(self, ink: Ink, full: int) -> None:
        self.ink, self.full, self.mass = ink, full, mass(ink)
        self._spectra: dict[tuple[bool, bool], Spectrum] = {}

    def spectrum(self, *, swap: bool = False, conjugate: bool = False) -> Spectrum:
        """Each layer's spectrum, with row 0 repeated at the end: reversing the rows then negates their frequencies."""
        key = swap, conjugate
        if key not in self._spectra:
            self._spectra[key] = self.spectrum(swap=swap).conj() if conjugate else self._transform(swap)
        return self._spectra[key]

    def _transform(self, swap: bool) -> Spectrum:
        side = self.ink.shape[-1]
        ink = self.ink.swapaxes(-1, -2).copy() if swap else self.ink
        levels = np.arange(self.full, dtype=np.uint8).reshape(-1, 1, 1, 1)
        layers = (ink > levels).reshape(-1, side, side).astype(np.float32)
        # Padding to twice the side keeps offsets from wrapping round. The padding's own rows need no transform.
        spectrum = np.zeros((len(layers), 2 * side + 1, side + 1), np.complex64)
        spectrum[:, :side] = fft.rfft(layers, 2 * side)
        spectrum[:, :-1] = fft.fft(spectrum[:, :-1], axis=1, overwrite_x=True)
        spectrum[:, -1] = spectrum[:, 0]
        return spectrum


def ceiling(source: Searchable, target: Searchable) -> float:
    """No turn or shift can score more than min(Σa, Σb) ÷ max(Σa, Σb)."""
    return overlap_ratio(min(source.mass, target.mass), source.mass + target.mass)


def best_match(source: Searchable, target: Searchable, turn: Turn = IDENTITY) -> Match:
    """The offset at which the turned source is most similar to the target. Ties go to the smallest shift.

    Both lie on an endless white page, so ink that is shifted out of the frame still counts against the match.
    """
    total = source.mass + target.mass
    if not (source.mass and target.mass):
        return Match(overlap_ratio(0, total), (0, 0))
    side = source.ink.shape[-1]
    # Correlation conjugates the source's spectrum. Reflecting the source in both axes conjugates it again, and
    # reflecting its rows reverses the spectrum's rows, so two transforms serve all eight turns.
    spectrum = source.spectrum(swap=turn.swap, conjugate=not turn.flip_columns)
    if turn.flip_rows != turn.flip_columns:
        spectrum = spectrum[:, ::-1]
    onto = target.spectrum()
    product = spectrum[0] * onto[0]
    for layer in range(1, len(onto)):
        product += spectrum[layer] * onto[layer]
    overlaps = fft.irfft2(product[:-1], overwrite_x=True)

    # Overlaps are whole numbers. Rounding keeps the FFT's noise from deciding ties.
    overlap = round(float(overlaps.max()))
    rows, columns = np.divmod(np.flatnonzero(overlaps > overlap - 0.5), 2 * side)
    down, right = _shifts(rows, side, turn.flip_rows), _shifts(columns, side, turn.flip_columns)
    best = np.lexsort((right, down, down**2 + right**2))[0]
    return Match(overlap_ratio(overlap, total), (int(down[best]), int(right[best])))


def _shifts(places: NDArray[np.intp], side: int, flipped: bool) -> NDArray[np.intp]:
    """Signed shifts from places in a correlation. A spectrum reflects about pixel 0, not about the frame's middle."""
    return (places - flipped * (side - 1) + side) % (2 * side) - side
