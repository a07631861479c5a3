"""Telling figures from what they are drawn on: frames, tinted paper, tiles and grids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops

from core.frames import CONTRAST, Colour, Frame, Mask, bounds, find_frame, shared_frames
from solver.vision.ink import Ink, spread, subtract

_WHITE = (255, 255, 255)
_FAINT_GROUND = 100
"""Of 255. What all pictures share is a figure if it is darker than this."""


@dataclass(frozen=True)
class _Picture:
    image: Image.Image
    inside: Mask | None = None


def lift_figures(
    cells: Sequence[Image.Image], options: Sequence[Image.Image]
) -> tuple[list[Image.Image], list[Image.Image]]:
    """The cells and options cut out of their frames, as ink: 0 is paper, whatever the paper's colour."""
    mode = "RGB" if any(image.mode != "L" for image in (*cells, *options)) else "L"
    groups = _unframe(cells, options)
    lifted = [
        [_ink(picture, paper, mode) for picture in group] for group, paper in zip(groups, _papers(groups), strict=True)
    ]
    return lifted[0], lifted[1]


def find_backdrop(pictures: Ink) -> Ink | None:
    """A faint tile or grid that spans every picture of a stack."""
    # Spreading first lets grid lines agree where the cuts differ by a pixel.
    common = spread(pictures).min(axis=0)
    figure = spread((common.mean(axis=0) > _FAINT_GROUND).view(np.uint8), 2)
    backdrop = np.where(figure, np.uint8(0), common)
    box = bounds(backdrop.max(axis=0) > CONTRAST // 2)
    if box is None or min(box[2] - box[0], box[3] - box[1]) < 0.8 * pictures.shape[-1]:
        return None
    # Where it could not be seen, beside a shared figure or at the very edge, it may be as dark as anywhere.
    unseen = figure | np.pad(np.zeros(np.subtract(figure.shape, 8), np.uint8), 4, constant_values=1)
    return spread(np.where(unseen, backdrop.max(axis=(1, 2), keepdims=True), backdrop))


def remove_backdrop(pictures: Ink, backdrop: Ink) -> Ink:
    """A figure hides the backdrop behind it, so it keeps all its ink."""
    figures: Ink = pictures * (subtract(pictures, backdrop).max(axis=1, keepdims=True) > CONTRAST)
    return figures


def _unframe(cells: Sequence[Image.Image], options: Sequence[Image.Image]) -> list[list[_Picture]]:
    cell_frames, option_frames = shared_frames(cells), shared_frames(options)
    bare_cells, bare_options = _cut(cells, cell_frames), _cut(options, option_frames)
    if any(a.is_like(b) for a in cell_frames for b in option_frames):
        return [bare_cells, bare_options]
    # Frames round cells alone lie near the edge. Options that were drawn apart from the cells share no figure's place.
    cells_keep = _is_figure(cell_frames, bare_options) or (not option_frames and _is_far_in(cell_frames))
    options_keep = cells[0].size in {option.size for option in options} and _is_figure(option_frames, bare_cells)
    return [_cut(cells, []) if cells_keep else bare_cells, _cut(options, []) if options_keep else bare_options]


def _is_far_in(frames: list[Frame]) -> bool:
    return any(min(frame.outer) > 0.09 for frame in frames)


def _cut(images: Sequence[Image.Image], frames: list[Frame]) -> list[_Picture]:
    if not frames:
        return [_Picture(image) for image in images]
    return [_Picture(image.crop(frame.inner), frame.inside) for image, frame in zip(images, frames, strict=True)]


def _is_figure(frames: list[Frame], others: list[_Picture]) -> bool:
    """An outline that every cell has is part of the puzzle if some option has it too, and the other way round."""
    if not frames:
        return False
    # A pattern fills its picture to the edges, which is no sign that a frame there is a figure.
    outlines = [found for other in others if (found := find_frame(other.image)) and min(found.outer) > 0]
    return any(frame.is_like(outline) for outline in outlines for frame in frames)


def _papers(groups: list[list[_Picture]]) -> list[Colour]:
    """The paper of the cells and of the options. A colour that varies between pictures is a fill, not paper."""
    rims = [np.array([_rim_colour(picture) for picture in group]) for group in groups]
    typical = [np.median(rim, axis=0) for rim in rims]

    def share(rim: Ink, colour: Ink) -> float:
        return float((np.abs(rim - colour).max(axis=1) <= CONTRAST // 2).mean())

    apart = not share(rims[0], typical[1]) and not share(rims[1], typical[0])
    if not apart:
        rims = [np.concatenate(rims)] * 2
        typical = [np.median(rims[0], axis=0)] * 2
    papers = zip(rims, typical, strict=True)
    return [tuple(map(int, colour)) if share(rim, colour) >= 0.85 else _WHITE for rim, colour in papers]


def _rim_colour(picture: _Picture) -> Colour:
    """The colour round a picture's edge, or white if the edge has many."""
    sample = np.asarray(picture.image.resize((24, 24), Image.Resampling.NEAREST).convert("RGB"), dtype=np.int16)
    rim = np.concatenate([sample[0], sample[-1], sample[:, 0], sample[:, -1]])
    colour = np.sort(rim, axis=0)[len(rim) // 2]
    return tuple(colour) if (np.abs(rim - colour).max(axis=1) <= CONTRAST).mean() >= 0.6 else _WHITE


def _ink(picture: _Picture, paper: Colour, mode: str) -> Image.Image:
    """|pixel − paper| in each channel, scaled so that the farthest value from the paper is full ink."""
    image = picture.image.convert(mode)
    if paper == _WHITE:
        ink = ImageChops.invert(image)
    else:
        tones = np.array(paper[: len(mode)])[:, None]
        ink = image.point((np.abs(np.arange(256) - tones) * 255 // np.maximum(tones, 255 - tones)).ravel().tolist())
    if picture.inside is not None:
        ink.paste(0, mask=Image.fromarray(~picture.inside))
    return ink
