"""Just enough of PDF 1.4 for A4 pages of lines, words and lossless pictures.

Pillow's and PDFium's writers add dates and identifiers. A blinded booklet must depend on its content alone.
"""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from PIL.Image import Image

WIDTH, HEIGHT = 595, 842
_ARC = 0.5523
"""How far along its tangents a Bézier curve's handles lie when it draws a quarter circle."""
_CATALOGUE, _PAGES, _FONT = 1, 2, 3


@dataclass
class Canvas:
    """One page. Lengths are in points, from the top left corner."""

    steps: list[str] = field(default_factory=list)
    pictures: list[Image] = field(default_factory=list)

    def picture(self, image: Image, x: float, y: float, width: float, height: float) -> None:
        """As large as fits this box, in its middle."""
        scale = min(width / image.width, height / image.height)
        across, down = image.width * scale, image.height * scale
        place = _numbers(across, 0, 0, down, x + (width - across) / 2, HEIGHT - y - (height + down) / 2)
        self.steps.append(f"q {place} cm /P{len(self.pictures)} Do Q")
        self.pictures.append(image)

    def outline(self, x: float, y: float, width: float, height: float, pen: float, tab: float = 0) -> None:
        """A line just outside a box. `tab` adds an end of that length, with round corners, on the right."""
        left, right = x - pen / 2, x + width + pen / 2
        top, bottom = HEIGHT - y + pen / 2, HEIGHT - y - height - pen / 2
        end, handle = right + tab, _ARC * tab
        self.steps.append(
            f"{_numbers(pen)} w {_numbers(left, top)} m {_numbers(right, top)} l "
            f"{_numbers(right + handle, top, end, top - tab + handle, end, top - tab)} c "
            f"{_numbers(end, bottom + tab)} l "
            f"{_numbers(end, bottom + tab - handle, right + handle, bottom, right, bottom)} c "
            f"{_numbers(left, bottom)} l s"
        )

    def text(self, words: str, x: float, baseline: float, size: float) -> None:
        letters = words.encode("cp1252", "replace").hex()
        self.steps.append(f"BT /F {_numbers(size)} Tf {_numbers(x, HEIGHT - baseline)} Td <{letters}> Tj ET")


def pdf_chunks(canvases: Iterable[Canvas]) -> Iterator[bytes]:
    """The file, a piece at a time, so that only one page is in memory."""
    header = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"
    yield header
    offsets, written = {}, len(header)
    for number, body in _objects(canvases):
        chunk = b"%d 0 obj\n%b\nendobj\n" % (number, body)
        offsets[number] = written
        written += len(chunk)
        yield chunk
    table = "".join(f"{offsets[number]:010} 00000 n \n" for number in sorted(offsets))
    size = len(offsets) + 1
    trailer = f"trailer\n<</Size {size}/Root {_CATALOGUE} 0 R>>\nstartxref\n{written}\n%%EOF\n"
    yield f"xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode()


def _objects(canvases: Iterable[Canvas]) -> Iterator[tuple[int, bytes]]:
    yield _CATALOGUE, f"<</Type/Catalog/Pages {_PAGES} 0 R>>".encode()
    yield _FONT, b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    numbers = count(_FONT + 1)
    pages = []
    for canvas in canvases:
        names = ""
        for place, image in enumerate(canvas.pictures):
            space = "DeviceGray" if image.mode == "L" else "DeviceRGB"
            shape = f"/Width {image.width}/Height {image.height}/ColorSpace/{space}/BitsPerComponent 8"
            yield (number := next(numbers)), _stream(image.tobytes(), f"/Subtype/Image{shape}/Interpolate true")
            names += f"/P{place} {number} 0 R"
        yield (contents := next(numbers)), _stream("\n".join(canvas.steps).encode())
        pages.append(next(numbers))
        resources = f"/Resources<</Font<</F {_FONT} 0 R>>/XObject<<{names}>>>>"
        yield pages[-1], f"<</Type/Page/Parent {_PAGES} 0 R{resources}/Contents {contents} 0 R>>".encode()
    kids = " ".join(f"{page} 0 R" for page in pages)
    yield _PAGES, f"<</Type/Pages/MediaBox[0 0 {WIDTH} {HEIGHT}]/Count {len(pages)}/Kids[{kids}]>>".encode()


def _stream(content: bytes, entries: str = "") -> bytes:
    packed = zlib.compress(content, 3)
    return b"<<%b/Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (entries.encode(), len(packed), packed)


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.2f}" for value in values)
