"""Turning any image file into plain pixels on white, and back into a PNG with no metadata."""

import base64
import hashlib
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from core.errors import UserError

MAX_PIXELS = 80_000_000
"""An A3 page at 600 dpi has 70 million."""


def read_image(data: bytes, name: str, longest_side: int | None = None) -> Image.Image:
    """Decode an image as `flatten` leaves it, shrunk to `longest_side` if it is larger."""
    with opened(data, name) as file:
        image = flatten(file)
    if longest_side:
        image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return image


@contextmanager
def opened(source: bytes | Path, name: str) -> Iterator[Image.Image]:
    """Open an image file. Pillow decodes lazily, so damage found inside the block is reported too."""
    # Pillow reads EPS by running Ghostscript on it, which an upload must never do.
    Image.init()
    formats = [kind for kind in Image.OPEN if kind != "EPS"]
    file = source if isinstance(source, Path) else io.BytesIO(source)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as image:
            check_pixels(image, name)
            yield image
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, KeyError) as error:
        raise UserError(f"{name} is not an image, or it is damaged.") from error


def check_pixels(image: Image.Image, name: str) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise _too_large(name)


def _too_large(name: str) -> UserError:
    return UserError(f"{name} has more than {MAX_PIXELS // 10**6} million pixels. Save it smaller.")


def flatten(image: Image.Image) -> Image.Image:
    """An upright 8-bit copy on white, in mode L if it has no colour and RGB if it has, without metadata."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        # Pillow clips deep images to 255 when converting, which turns them white.
        values = np.asarray(image, dtype=np.float32)
        brightest = float(values.max())
        white = next((top for top in (1, 255, 65535) if brightest <= top), brightest)
        image = Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        page = Image.new("RGB", image.size, "white")
        page.paste(image, mask=image)
        image = page
    if image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode == "1" or _has_grey_palette(image) else "RGB")
    # A glance at a few pixels spares most colour scans the full comparison.
    if image.mode == "RGB" and _is_grey(image.resize((32, 32), Image.Resampling.NEAREST)) and _is_grey(image):
        image = image.getchannel(0)
    image.info = {}
    return image


def _has_grey_palette(image: Image.Image) -> bool:
    palette = image.getpalette() or []
    return image.mode == "P" and palette[::3] == palette[1::3] == palette[2::3]


def _is_grey(image: Image.Image) -> bool:
    red, green, blue = image.split()
    return red.tobytes() == green.tobytes() == blue.tobytes()


def png_bytes(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=3)
    return out.getvalue()


def digest(image: Image.Image) -> str:
    """A name that depends on the pixels alone."""
    return hashlib.sha256(f"{image.mode}{image.size}".encode() + image.tobytes()).hexdigest()[:32]


def data_url(png: bytes | memoryview) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()
