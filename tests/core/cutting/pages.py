"""Simulated pages: printed items in several layouts, degraded like scans, and a check of what is cut from them."""

import io
import math

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from core.printing import plain_page, print_booklet

STYLES = ("framed", "ruled", "bare")


def as_pdf(items):
    return b"".join(print_booklet(map(plain_page, items), "Test booklet"))


def printed(item, dpi):
    with pypdfium2.PdfDocument(as_pdf([item])) as document:
        return document[0].render(dpi / 72, grayscale=True).to_pil().copy()


def laid_out(item, matrix_style, option_style, *, beside=False, by_columns=False, labels="123456789"):
    """A page in a layout other than the printed one."""
    page = Image.new("L", (1900, 1350) if beside else (1350, 1900), 255)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(28)
    draw.text((90, 40), f"Problem {item.name}. Choose the missing piece.", 0, font)
    draw.text((page.width / 2, page.height - 70), "17", 0, font)

    def grid(pictures, columns, style, left, top, names=""):
        rows = math.ceil(len(pictures) / columns)
        pitch = (184, 184) if style == "ruled" else (225, 245 if names else 225)
        for at, picture in enumerate(pictures):
            column, row = divmod(at, rows) if names and by_columns else divmod(at, columns)[::-1]
            x, y = left + column * pitch[0], top + row * pitch[1]
            if picture:
                page.paste(picture.resize((180, 180)), (x, y))
            else:
                draw.text((x + 90, y + 90), "?", 0, ImageFont.load_default(80), "mm")
            if style != "bare":
                draw.rectangle((x - 4, y - 4, x + 183, y + 183), outline=0, width=4)
            if names and style != "ruled":
                draw.text((x + 90, y + 208), names[at], 0, font, "mm")

    grid([*item.cells, None], item.size, matrix_style, 200 if beside else 380, 200)
    columns = 2 if beside else len(item.options) // 2
    grid(item.options, columns, option_style, *((1200, 180) if beside else (230, 1080)), labels)
    return page


def scanned(page, seed):
    """Up to 3° of skew, unevenly lit grey paper, grain, speckle and JPEG. Returns the file's bytes."""
    rng = np.random.default_rng(seed)
    turned = page.rotate(rng.uniform(-3, 3), Image.Resampling.BILINEAR, fillcolor=255)
    values = np.asarray(turned.filter(ImageFilter.BoxBlur(0.3)), dtype=np.float32) / 255
    paper = rng.uniform(200, 240) + np.linspace(-6, 6, page.width, dtype=np.float32)
    values = 25 + values * (paper - 25) + 4 * rng.standard_normal(values.shape, np.float32)
    for y, x in rng.integers(0, values.shape, (600, 2)):
        side = rng.integers(1, 3)
        values[y : y + side, x : x + side] = rng.uniform(30, 140)
    out = io.BytesIO()
    Image.fromarray(values.clip(0, 255).astype(np.uint8)).save(out, "JPEG", quality=int(rng.integers(60, 86)))
    return out.getvalue()


def difference(cut, true):
    """The worst mismatch of any neighbourhood, from 0 to 1, allowing for a margin a little wider or narrower."""

    def coarse(image, zoom):
        side = round(min(image.size) * zoom)
        sheet = Image.new("L", (side, side), 255)
        sheet.paste(image.convert("L"), ((side - image.width) // 2, (side - image.height) // 2))
        return np.asarray(sheet.resize((36, 36), Image.Resampling.BOX).filter(ImageFilter.GaussianBlur(1)), float)

    zooms = (0.94, 0.97, 1, 1.03, 1.06, 1.12, 1.18, 1.25)
    return min(np.abs(coarse(cut, 1) - coarse(true, zoom))[2:-2, 2:-2].max() for zoom in zooms) / 255


def is_cut_right(cut, true):
    ours, theirs = ([*item.cells, *item.options] for item in (cut, true))
    if (len(cut.cells), len(cut.options)) != (len(true.cells), len(true.options)):
        return False
    return all(difference(one, other) < 0.3 for one, other in zip(ours, theirs, strict=True))
