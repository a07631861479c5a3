"""Cutting one picture of a matrix into its cells."""

from collections.abc import Sequence

from PIL.Image import Image


def split_matrix(matrix: Image, options: Sequence[Image], size: int | None = None) -> tuple[Image, ...]:
    """The three or eight cells, row by row. `size` is found from the picture unless it is given."""
    size = size or (2 if matrix.width < 2.5 * options[0].width else 3)
    width, height = matrix.width // size, matrix.height // size
    corners = [(column * width, row * height) for row in range(size) for column in range(size)]
    return tuple(matrix.crop((x, y, x + width, y + height)) for x, y in corners[:-1])
