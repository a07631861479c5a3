"""Laying an item out on a page."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from core.booklet import Item
from core.printing.pdf import HEIGHT, WIDTH, Canvas, pdf_chunks

_MARGIN, _TOP = 45, 85
_MATRIX_HEIGHT = 380
_LARGEST_SIDE = 110
_LABEL_ROOM = 38
_PEN = 1.5
# As shares of an option's width:
_TAB, _GAP, _GUTTER, _BORDER = 0.25, 0.2, 0.12, 0.4


@dataclass(frozen=True)
class Page:
    """All that is printed. What a reader must not know is left out here, so it cannot shape the file."""

    heading: str
    options: Mapping[str, Image]
    """By label, in the order of printing."""
    cells: Sequence[Image] = ()
    matrix: Image | None = None
    key: str = ""
    """The label of the option to mark."""


def plain_page(item: Item) -> Page:
    """As a participant sees it."""
    options = {str(number): option for number, option in enumerate(item.options, 1)}
    return Page(item.name, options, item.cells, item.matrix)


def print_booklet(pages: Iterable[Page], footer: str) -> Iterator[bytes]:
    return pdf_chunks(_draw(page, f"{footer}, page {number}") for number, page in enumerate(pages, 1))


def _draw(page: Page, footer: str) -> Canvas:
    canvas = Canvas()
    canvas.text(page.heading, _MARGIN, 60, 18)
    canvas.text(footer, _MARGIN, HEIGHT - 30, 9)
    count = len(page.options)
    columns = count if count < 4 else min(math.ceil(count / 2), 4)
    rows = math.ceil(count / columns)
    shape = max(image.height for image in page.options.values()) / max(image.width for image in page.options.values())
    width = min(
        _LARGEST_SIDE,
        (WIDTH - 2 * _MARGIN) / (columns * (1 + _TAB + _GAP) - _GAP),
        ((HEIGHT - _TOP - _MATRIX_HEIGHT - 70) / rows - _LABEL_ROOM) / shape,
    )
    height = width * shape
    top = float(_TOP)
    if page.matrix:
        top += _draw_whole(canvas, page.matrix, width / page.cells[0].width) + 15
    elif page.cells:
        top += _draw_cells(canvas, page.cells, width, height) + 15
    pitch = width * (1 + _TAB + _GAP)
    left = (WIDTH - columns * pitch + _GAP * width) / 2
    for place, (label, image) in enumerate(page.options.items()):
        x, y = left + place % columns * pitch, top + _LABEL_ROOM + place // columns * (height + _LABEL_ROOM)
        is_key = label == page.key
        canvas.picture(image, x, y, width, height)
        canvas.outline(x, y, width, height, _PEN * (3 if is_key else 1), _TAB * width)
        canvas.text(f"{label} (key)" if is_key else label, x + width / 2, y - 10, 14)
    return canvas


def _draw_whole(canvas: Canvas, matrix: Image, scale: float) -> float:
    scale = min(scale, _MATRIX_HEIGHT / matrix.height, (WIDTH - 2 * _MARGIN) / matrix.width)
    canvas.picture(matrix, 0, _TOP, WIDTH, matrix.height * scale)
    return matrix.height * scale


def _draw_cells(canvas: Canvas, cells: Sequence[Image], width: float, height: float) -> float:
    size = math.isqrt(len(cells) + 1)
    gutter, border = _GUTTER * width, _BORDER * width
    across, down = size * (width + gutter) - gutter + 2 * border, size * (height + gutter) - gutter + border
    scale = min(1, _MATRIX_HEIGHT / down, (WIDTH - 2 * _MARGIN) / across)
    width, height, gutter, border, across, down = (scale * one for one in (width, height, gutter, border, across, down))
    left = (WIDTH - across) / 2
    corners = [
        (left + border + column * (width + gutter), _TOP + border / 2 + row * (height + gutter))
        for row in range(size)
        for column in range(size)
    ]
    for cell, corner in zip(cells, corners, strict=False):
        canvas.picture(cell, *corner, width, height)
    canvas.outline(*corners[-1], width, height, _PEN, _TAB * width)
    canvas.outline(left, _TOP, across, down, _PEN)
    return down
