"""A page as a scanner leaves it: finding its paper and its skew, and taking clean, upright pieces from it."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from core.booklet import CELL_SIDE
from core.cutting.layout import Layout, Point, Rect, extent, holds, hull, middle

Floats = NDArray[np.float64]
MAX_SKEW = 8
"""Degrees."""
_WORKING_SIDE = 1300
_SAMPLES = 48
_SPECK = 0.016
"""Of a picture's side: lone marks smaller than this are dirt, on a page that has dirt."""


class Scan:
    """`is_page` is false for a picture that was cropped from a page, whose commonest tone need not be paper."""

    def __init__(self, image: Image.Image, *, is_page: bool = True) -> None:
        self.factor = max(1, round(max(image.size) / _WORKING_SIDE))
        small = image.reduce(self.factor)
        self._paper = _Paper(small, is_page)
        if image.mode == "RGB" and not self._paper.has_colour(small):
            image, small = image.convert("L"), small.convert("L")
            self._paper = _Paper(small, is_page)
        self._image, self._small = image, small
        self.size = small.size
        self._askew = self._paper.darkness(small)
        self.angle = _skew(self._askew)

    @cached_property
    def darkness(self) -> NDArray[np.uint8]:
        """The straightened page at working size: 0 is paper, and 255 is full ink."""
        return np.asarray(Image.fromarray(self._askew).rotate(self.angle, Image.Resampling.BILINEAR))

    @property
    def noise(self) -> float:
        """The standard deviation of blank paper at working size."""
        return self._paper.noise

    def preview(self) -> Image.Image:
        return self._small.rotate(self.angle, Image.Resampling.BILINEAR, fillcolor="white")

    def cut(self, box: Rect, layout: Layout, longest_side: int = CELL_SIDE) -> Image.Image:
        """What a box holds, at the scan's full resolution, upright and on white."""
        picture = self._sample(box)
        if self._paper.needs_whitening:
            picture = picture.point(self._paper.whitening(self._to_scan(middle(box)), self._black, self._grain))
        across, down = (pixels / length for pixels, length in zip(picture.size, extent(box), strict=True))

        def placed(points: list[Point]) -> list[Point]:
            return [((x - box[0]) * across, (y - box[1]) * down) for x, y in points]

        for window in layout.windows:
            if holds(hull([(x, y, x, y) for x, y in window]), middle(box)) and box != layout.matrix:
                outside = Image.new("1", picture.size, 1)
                ImageDraw.Draw(outside).polygon(placed(window), 0)
                picture.paste("white", mask=outside)
        for left, top, right, bottom in layout.writing:
            ImageDraw.Draw(picture).rectangle(placed([(left, top), (right, bottom)]), "white")
        if self._is_speckled:
            picture = _without_specks(picture, _SPECK * across * min(extent(next(iter(layout.cells), box))))
        picture.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
        return picture

    def _to_scan(self, point: Point) -> Point:
        turned = complex(*point) - complex(*self.size) / 2
        place = turned * complex(math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle)))
        return place.real + self.size[0] / 2, place.imag + self.size[1] / 2

    def _sample(self, box: Rect) -> Image.Image:
        width, height = (max(1, round(length * self.factor)) for length in extent(box))
        x, y = (place * self.factor for place in self._to_scan(box[:2]))
        paper = self._paper.colour_at(self._to_scan(middle(box)))
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        how = Image.Resampling.BILINEAR if self.angle else Image.Resampling.NEAREST
        shape = (cos, -sin, x, sin, cos, y)
        return self._image.transform((width, height), Image.Transform.AFFINE, shape, how, fillcolor=paper)

    @cached_property
    def _pinpricks(self) -> NDArray[np.int16]:
        """Single pixels from all over the page, at full resolution."""
        return np.asarray(self._image.resize((300, 300), Image.Resampling.NEAREST).convert("L"), dtype=np.int16)

    @cached_property
    def _black(self) -> float:
        """The tone of full ink. A page that has none keeps its greys."""
        darkest = float(np.percentile(self._pinpricks, 0.1))
        return darkest if darkest < 75 else 0

    @cached_property
    def _grain(self) -> float:
        return 1.05 * float(np.median(np.abs(np.diff(self._pinpricks))))

    @cached_property
    def _is_speckled(self) -> bool:
        """Whether dots stand alone in open paper, where no drawing would put them."""
        blocks = Image.fromarray((self._askew > 20).view(np.uint8) * 255).reduce(12)
        counts = np.asarray(blocks, dtype=np.int32) * 144 / 255
        near = np.lib.stride_tricks.sliding_window_view(np.pad(counts, 1), (3, 3)).sum(axis=(2, 3))
        return int(np.count_nonzero((counts > 0) & (near < 8))) > 12 or self._grain > 3


class _Paper:
    """The paper's colour, and its brightness as a smooth surface, since light seldom falls evenly."""

    def __init__(self, small: Image.Image, is_page: bool) -> None:
        self._size = small.size
        samples = np.asarray(small.resize((_SAMPLES, _SAMPLES), Image.Resampling.NEAREST), dtype=float)
        samples = samples.reshape(_SAMPLES**2, -1)
        tones = samples.mean(axis=1)
        counts = np.convolve(np.bincount(tones.astype(int), minlength=256), np.bartlett(9), "same")
        usual = 255 if not is_page and (tones > 250).mean() > 0.03 else 90 + int(counts[90:].argmax())
        y, x = np.indices((_SAMPLES, _SAMPLES)).reshape(2, -1) / _SAMPLES - 0.5
        terms = np.column_stack([np.ones_like(x), x, y, x * x, y * y, x * y])
        surface, self.noise, self._tint = np.full_like(x, usual), 0.0, np.ones(samples.shape[1])
        if (tones >= 254).mean() > (0.4 if is_page else 0.03):
            surface[:] = 255
        elif (blank := np.abs(tones - usual) < 14).mean() > 0.1:
            for _ in range(5):
                surface = (terms @ np.linalg.lstsq(terms[blank], tones[blank])[0]).clip(60, 255)
                self.noise = 1.48 * float(np.median(np.abs(tones - surface)[blank]))
                blank = np.abs(tones - surface) < max(6, 3 * self.noise)
            self._tint = samples[blank].mean(axis=0) / tones[blank].mean()
        self._surface = surface.reshape(_SAMPLES, _SAMPLES)
        self.needs_whitening = bool(surface.min() < 254)

    def colour_at(self, point: Point) -> tuple[int, ...]:
        column, row = np.clip(np.divide(point, self._size) * _SAMPLES, 0, _SAMPLES - 1).astype(int)
        return tuple(min(255, round(tone)) for tone in self._surface[row, column] * self._tint)

    def has_colour(self, small: Image.Image) -> bool:
        bands = [
            np.asarray(band) / np.float32(tint) for band, tint in zip(small.reduce(2).split(), self._tint, strict=True)
        ]
        return bool((np.maximum.reduce(bands) - np.minimum.reduce(bands) > 28).mean() > 0.0003)

    def darkness(self, small: Image.Image) -> NDArray[np.uint8]:
        """In the channel where it is greatest, so that pale colours count."""
        surface = Image.fromarray(self._surface.astype(np.float32)).resize(small.size, Image.Resampling.BILINEAR)
        bands = [np.asarray(band) / np.float32(tint) for band, tint in zip(small.split(), self._tint, strict=True)]
        lightness = np.minimum.reduce(bands) / np.asarray(surface)
        return np.asarray((255 - 255 * lightness).clip(0, 255), dtype=np.uint8)

    def whitening(self, point: Point, black: float, grain: float) -> list[int]:
        """A table for `Image.point` that takes the paper here, with its grain, to white, and full ink to black."""
        paper = np.array(self.colour_at(point))[:, None]
        tones = np.arange(256)
        stretched = ((tones - black) * 255 / np.maximum(paper - black, 1)).clip(0, 255)
        return [round(tone) for tone in np.where(tones > paper - min(8 + 2.5 * grain, 35), 255, stretched).ravel()]


def _skew(darkness: NDArray[np.uint8]) -> float:
    """The turn that lines up the most edges: it maximises the sum of squares of their row and column totals."""
    values = darkness.astype(np.int16)
    profiles = []
    for sign, turned in ((1, values), (-1, values.T)):
        steps = np.abs(turned[2:] - turned[:-2])[:, ::3]
        rows, columns = np.nonzero(steps > 35)
        every = 1 + len(rows) // 12_000
        rows, columns = rows[::every], columns[::every]
        profiles.append((rows, sign * 3.0 * columns, steps[rows, columns].astype(float)))
    if min(len(rows) for rows, _, _ in profiles) < 20:
        return 0

    def sharpness(angle: float) -> float:
        total = 0.0
        for rows, columns, weights in profiles:
            places = rows - columns * math.tan(math.radians(angle))
            # Quarter-pixel bins, smoothed alike at every angle, so that the pixel grid does not favour zero.
            totals = np.convolve(np.bincount((4 * (places - places.min())).astype(int), weights), np.bartlett(11))
            total += float(totals @ totals)
        return total

    best = 0.0
    for reach, step in ((MAX_SKEW, 0.4), (0.4, 0.1), (0.08, 0.02)):
        best = float(max(best + np.arange(-reach, reach + step / 2, step), key=sharpness))
    return round(best, 2) if sharpness(best) > 1.01 * sharpness(0) else 0


def _without_specks(picture: Image.Image, side: float) -> Image.Image:
    from scipy import ndimage  # Slow to import.

    grey = np.asarray(picture.convert("L"))
    labels, _ = ndimage.label(grey < 235, np.ones((3, 3)))
    inked = labels > 0
    # Weighed by its ink, since a speck's blur and a JPEG's ringing make it look larger than it is.
    weights = np.bincount(labels[inked], 255 - grey[inked], minlength=1) / 255
    dirt = weights < 0.6 * side**2
    picture.paste("white", mask=Image.fromarray(dirt[labels]))
    return picture
