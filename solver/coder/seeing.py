"""From a booklet's pictures to figures that can be compared."""

from collections.abc import Sequence

import numpy as np
from PIL.Image import Image, Resampling

from solver.coder.figure import DARK, FULL, MARGIN, SIDE, Figure
from solver.vision.ground import lift_figures
from solver.vision.ink import Ink
from solver.vision.prepare import align_lifted


def see(cells: Sequence[Image], options: Sequence[Image]) -> tuple[list[Figure], list[Figure]]:
    lifted = lift_figures(cells, options)
    aligned = align_lifted(*lifted, SIDE - 2 * MARGIN)
    return [*map(_on_its_ground, aligned.cells, lifted[0])], [*map(_on_its_ground, aligned.options, lifted[1])]


def _on_its_ground(ink: Ink, lifted: Image) -> Figure:
    """Aligning trims the paper, and then a black square looks like a black ground. So a margin is put back."""
    depth = np.atleast_3d(np.asarray(lifted.resize((32, 32), Resampling.NEAREST))).max(axis=2)
    rim = np.concatenate([depth[[1, -2]], depth[:, [1, -2]].T])
    ground = FULL if (rim > DARK).mean() > 0.7 else 0
    return Figure(np.pad(ink, [(0, 0), (MARGIN, MARGIN), (MARGIN, MARGIN)], constant_values=ground))
