"""A study's booklet as files to take away."""

import zipfile
from collections.abc import Iterator
from functools import cache
from typing import IO

from core.booklet_folder import booklet_files
from core.codebook import Kind
from core.drawing import draw_booklet
from core.printing import Page, plain_page, print_booklet
from raters.booklets.models import Item
from raters.booklets.selectors import items_of, load_item
from raters.studies.models import Study

DEMO_SEED = 2013
"""That of the finished demo study, so that its printed booklet can be given to real people."""


def write_zip(study: Study, out: IO[bytes]) -> None:
    """In the folder format that `open_booklet` reads."""
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in booklet_files(map(load_item, items_of(study))):
            archive.writestr(zipfile.ZipInfo(name), content)


def plain_pdf(study: Study) -> Iterator[bytes]:
    return print_booklet((plain_page(load_item(item)) for item in items_of(study)), "Test booklet")


def blinded_pdf(study: Study, kind: Kind) -> Iterator[bytes]:
    return print_booklet((_blinded_page(item, kind) for item in items_of(study)), f"{kind.label} pass")


def _blinded_page(item: Item, kind: Kind) -> Page:
    """What the coding desk shows: a number for a name, neutral letters, and either the matrix or the key."""
    pictures = load_item(item)
    options = sorted(item.options.all(), key=lambda option: option.label)
    shown = {option.label: pictures.options[option.number - 1] for option in options}
    heading = f"Item {item.number}"
    if kind is Kind.ONE:
        return Page(heading, shown, pictures.cells, pictures.matrix)
    return Page(heading, shown, key=next(option.label for option in options if option.is_key))


@cache
def demo_pdf() -> bytes:
    pages = (plain_page(drawn.item) for drawn in draw_booklet(DEMO_SEED))
    return b"".join(print_booklet(pages, "Distracter Lab demo booklet"))
