import io

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from core.errors import UserError
from core.images import digest, png_bytes, read_image

TONES = np.array([[0, 128, 255], [255, 255, 0]], dtype=np.uint8)
GREY = Image.fromarray(TONES)


def saved(image, kind="PNG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(GREY.transpose(Image.Transpose.ROTATE_90), exif=exif)


@pytest.mark.parametrize(
    "content",
    [
        saved(GREY.convert("RGB"), "BMP"),
        saved(GREY.convert("P"), "GIF"),
        saved(GREY.convert("CMYK"), "TIFF"),
        saved(Image.fromarray(TONES.astype(np.uint16) * 257)),
        saved(Image.merge("LA", [Image.new("L", GREY.size), Image.fromarray(255 - TONES)])),
        turned_by_exif(),
    ],
    ids=["colour", "palette", "CMYK", "16 bits", "black on clear", "EXIF rotation"],
)
def test_a_picture_has_the_same_pixels_however_it_was_saved(content):
    assert digest(read_image(content, "1.png")) == digest(GREY)


def test_metadata_does_not_survive():
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", "the right answer")
    tagged = read_image(saved(GREY, pnginfo=notes, dpi=(300, 300), icc_profile=b"profile"), "1.png")
    assert png_bytes(tagged) == png_bytes(GREY)


@pytest.mark.parametrize(
    "content", [b"", b"words", saved(Image.effect_noise((60, 60), 50))[:900], b"%!PS-Adobe-3.0 EPSF"]
)
def test_what_is_not_a_picture_is_named(content):
    with pytest.raises(UserError, match=r"B2/3\.png is not an image"):
        read_image(content, "B2/3.png")


def test_a_huge_picture_is_refused_before_it_is_decoded():
    with pytest.raises(UserError, match="more than 80 million pixels"):
        read_image(saved(Image.new("1", (10_000, 9_000))), "page.png")
