from dataclasses import replace

import pytest
from PIL import Image, ImageDraw, ImageFont

from core.cutting.detect import detect
from core.cutting.layout import Order
from core.cutting.pieces import Ink
from core.cutting.scan import Scan
from core.cutting.writing import likely_writing
from core.images import read_image
from tests.core.cutting.pages import is_cut_right, laid_out, printed, scanned
from tests.lab import drawn


def cut(image, true, order=None):
    scan = Scan(image)
    finding = detect(scan, order)
    layout = finding.layout
    cells, options = ([scan.cut(box, layout) for box in boxes] for boxes in (layout.cells, layout.options))
    return replace(true, cells=cells, options=options), finding


@pytest.mark.parametrize(("at", "dpi"), [(0, 200), (1, 150), (4, 300)])
def test_a_scan_of_the_printed_style_is_cut_into_its_cells(at, dpi):
    true = drawn()[at].item
    item, finding = cut(read_image(scanned(printed(true, dpi), at), "scan"), true)
    assert is_cut_right(item, true)
    assert finding.doubts == []
    assert (finding.layout.matrix is None) == (true.matrix is None)


@pytest.mark.parametrize(
    ("matrix", "options", "beside"),
    [("framed", "framed", True), ("ruled", "bare", False), ("bare", "ruled", True), ("bare", "bare", False)],
)
def test_other_layouts_are_cut_without_their_frames_and_labels(matrix, options, beside):
    true = drawn()[3].item
    assert is_cut_right(cut(laid_out(true, matrix, options, beside=beside), true)[0], true)


@pytest.mark.parametrize("at", [2, 3, 4])
def test_a_frame_round_a_borderless_matrix_does_not_make_it_a_pattern(at):
    true = drawn()[at].item
    page = laid_out(true, "bare", "framed")
    ImageDraw.Draw(page).rectangle((330, 150, 1060, 880), outline=0, width=5)
    assert is_cut_right(cut(page, true)[0], true)


def test_letters_that_have_run_together_are_no_figure():
    true = replace(drawn()[3].item, name="C4")
    scan = Scan(read_image(scanned(laid_out(true, "bare", "ruled", beside=True), 15), "scan"))
    ink = Ink(scan.darkness, scan.noise)
    heading = {piece for piece in ink.pieces if piece.box[3] < 120 and piece.height > 10}
    assert any(piece.width > 1.6 * piece.height for piece in heading)
    assert heading <= likely_writing(ink, ink.pieces)


def test_labels_decide_the_order_and_an_order_that_contradicts_them_is_doubted():
    true = drawn()[2].item
    page = laid_out(true, "framed", "framed", by_columns=True, labels="ABCDEFGH")
    assert is_cut_right(cut(page, true)[0], true)
    item, finding = cut(page, true, Order.ROWS)
    assert not is_cut_right(item, true)
    assert "their labels seem to run by columns" in finding.doubts[0]


def test_a_repeated_option_is_pointed_out():
    item = drawn()[2].item
    twice = replace(item, options=(*item.options[:7], item.options[1]))
    assert cut(printed(twice, 100), twice)[1].doubts == ["Options 2 and 8 look the same."]


@pytest.mark.parametrize("text", ["", "Instructions\n\n" + "Choose the piece that completes each pattern.\n" * 20])
def test_a_blank_page_or_one_of_words_holds_no_item(text):
    page = Image.new("L", (900, 1200), 255)
    ImageDraw.Draw(page).text((90, 90), text, 0, ImageFont.load_default(24))
    assert detect(Scan(page)).layout.options == []
