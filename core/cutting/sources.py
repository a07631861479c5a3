"""The pages in whatever files a person has: images, multi-page TIFFs, PDFs, and folders or zips of those."""

import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from PIL import Image

from core.archive import MAX_FILES, MAX_UNPACKED_BYTES, is_clutter, open_files
from core.booklet import MAX_ITEMS
from core.errors import UserError
from core.images import check_pixels, flatten, opened
from core.names import natural_order

MAX_PAGES = MAX_ITEMS
_PAGE_SIDE = 2500
"""Pixels along a PDF page's longer side: 214 dpi for A4, which leaves a cell about 270 pixels wide."""
_TABLES = {".csv", ".tsv", ".xlsx", ".txt"}
_PDFIUM = threading.Lock()  # PDFium is not thread-safe.


@dataclass(frozen=True)
class Source:
    """One page or picture."""

    name: str
    """The file, as its owner knows it."""
    path: str
    page: int | None = None
    """From 0, in a file that has several."""

    def __str__(self) -> str:
        return self.name if self.page is None else f"{self.name}, page {self.page + 1}"

    def read(self, folder: Path) -> Image.Image:
        path = folder / self.path
        if _is_pdf(path):
            with _pdf(path, str(self)) as document, closing(document[self.page or 0]) as page:
                scale = _PAGE_SIDE / max(1, *page.get_size())
                return flatten(page.render(scale, rev_byteorder=True).to_pil())
        with opened(path, str(self)) as image:
            image.draft(None, (image.width * _PAGE_SIDE // max(image.size) or 1, 1))
            return flatten(image) if not self.page else flatten(_turned_to(image, self.page, str(self)))


@dataclass
class Survey:
    sources: list[Source] = field(default_factory=list)
    key_file: Source | None = None
    faults: list[str] = field(default_factory=list)
    """A sentence for each file that could not be read."""


def survey(files: Iterable[tuple[str, Path]], folder: Path) -> Survey:
    """List the pages of named files, in natural order. Zips are unpacked into `folder`, where paths start."""
    found = Survey()
    for count, (name, path) in enumerate(_unpacked(files, folder, found.faults)):
        if count >= MAX_FILES:
            raise UserError(f"There are more than {MAX_FILES:,} files.")
        at = PurePosixPath(name)
        place = str(path.relative_to(folder) if path.is_relative_to(folder) else path.absolute())
        if at.suffix.lower() in _TABLES:
            found.key_file = Source(name, place) if at.stem.lower() == "key" else found.key_file
        elif not is_clutter(at):
            try:
                pages = _count_pages(path, name)
                found.sources += [Source(name, place, page if pages > 1 else None) for page in range(pages)]
            except UserError as error:
                # Notes and data often lie beside the pictures, and are no fault.
                if at.suffix.lower() in (".pdf", ".heic", *Image.registered_extensions()):
                    found.faults.append(str(error))
        if len(found.sources) > MAX_FILES:
            raise UserError(f"There are more than {MAX_FILES:,} pages and pictures.")
    found.sources.sort(key=lambda source: natural_order(source.name))
    return found


def _unpacked(files: Iterable[tuple[str, Path]], folder: Path, faults: list[str]) -> Iterator[tuple[str, Path]]:
    room = MAX_UNPACKED_BYTES
    for number, (name, path) in enumerate(files):
        if not name.lower().endswith(".zip"):
            yield name, path
            continue
        unpacked = []
        try:
            with open_files(path, name) as members:
                if (room := room - sum(member.size for member in members)) < 0:
                    raise UserError(f"With {name}, the zips unpack to more than {MAX_UNPACKED_BYTES // 2**30} GB.")
                for place, member in enumerate(members):
                    target = folder / f"{number}-{place}"
                    try:
                        with target.open("wb") as out, member.open() as stream:
                            shutil.copyfileobj(stream, out)
                        unpacked.append((str(member.path), target))
                    except UserError as error:
                        faults.append(str(error))
        except UserError as error:
            faults.append(str(error))
        yield from unpacked


def _count_pages(path: Path, name: str) -> int:
    if _is_pdf(path):
        with _pdf(path, name) as document:
            pages = len(document)
    else:
        with opened(path, name) as image:
            # The further frames of other formats are animation, or a camera's previews.
            pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if pages > MAX_PAGES:
        raise UserError(f"{name} has more than {MAX_PAGES:,} pages.")
    return pages


def _turned_to(image: Image.Image, page: int, name: str) -> Image.Image:
    image.seek(page)
    check_pixels(image, name)
    return image


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(5) == b"%PDF-"


@contextmanager
def _pdf(path: Path, name: str) -> Iterator[Any]:
    """Opened afresh for each page, since PDFium keeps all that it has read."""
    import pypdfium2  # Slow to import.

    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(path)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UserError(f"{name} is encrypted. Save a copy with no password.") from error
        raise UserError(f"{name} is a damaged PDF.") from error
