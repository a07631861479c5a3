import io

import numpy as np
import pytest
from PIL import Image

from core.booklet_folder import open_booklet
from core.images import png_bytes, read_image
from distracter_lab.cli import main
from tests.core.cutting.pages import as_pdf, is_cut_right, laid_out
from tests.lab import drawn, zipped


def test_a_zip_with_clutter_a_cover_and_a_damaged_file_gives_a_booklet_of_the_rest(tmp_path, capsys):
    true = drawn()[1].item
    page, tiff = laid_out(true, "ruled", "framed"), io.BytesIO()
    Image.new("L", (400, 600), 255).save(tiff, "TIFF", save_all=True, append_images=[page])
    files = {"x/y/Scan.TIF": tiff.getvalue(), "x/B2.png": png_bytes(page)[:900], "__MACOSX/x/._B2.png": b"?"}
    (tmp_path / "in.zip").write_bytes(zipped(files))
    with pytest.raises(SystemExit, match="2"):
        main(["cut", str(tmp_path / "in.zip"), "--out", str(tmp_path / "out")])
    notes = capsys.readouterr().err
    assert "x/B2.png is not an image, or it is damaged" in notes
    assert "Scan.TIF, page 1: left out" in notes
    assert "MACOSX" not in notes
    with open_booklet(tmp_path / "out", need_keys=False) as (item,):
        assert (item.name, item.key) == ("Scan-02", None)
        assert is_cut_right(item.load(), true)


def test_an_encrypted_pdf_is_named(tmp_path, capsys):
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>/Root" % (b"ab" * 32, b"cd" * 32)
    (tmp_path / "locked.pdf").write_bytes(as_pdf([drawn()[1].item]).replace(b"/Root", lock))
    with pytest.raises(SystemExit, match="2"):
        main(["cut", str(tmp_path / "locked.pdf"), "--out", str(tmp_path / "out")])
    assert "locked.pdf is encrypted" in capsys.readouterr().err


@pytest.mark.parametrize("mode", ["P", "LA", "I;16", "CMYK", "turned"])
def test_any_kind_of_image_reads_as_the_same_pixels(mode):
    grey = np.array([[0, 128, 255], [255, 255, 64]], np.uint8)
    plain, out, exif = Image.fromarray(grey), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6 if mode == "turned" else 1
    special = {
        "LA": Image.fromarray(np.dstack([np.zeros_like(grey), 255 - grey])),
        "I;16": Image.fromarray(grey.astype(np.uint16) * 257),
        "turned": plain.rotate(90, expand=True),
    }
    (special.get(mode) or plain.convert(mode)).save(out, "TIFF" if mode == "CMYK" else "PNG", exif=exif)
    assert np.array_equal(read_image(out.getvalue(), "picture"), grey)
