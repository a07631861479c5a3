import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.booklet_folder import open_booklet
from core.errors import UserError
from core.images import digest
from core.names import fold, natural_order
from tests.lab import booklet_contents, drawn, zipped


def read(tmp_path, content):
    (tmp_path / "test.zip").write_bytes(content)
    with open_booklet(tmp_path / "test.zip") as items:
        return [item.load() for item in items]


def summary(item):
    return item.name.upper(), item.key, [digest(picture) for picture in (*item.cells, *item.options)]


def test_a_zip_as_a_mac_and_a_spreadsheet_make_it_reads_like_a_clean_one(tmp_path):
    files = {f"My test/{name.replace('.png', '.PNG')}": content for name, content in booklet_contents().items()}
    files |= {"__MACOSX/My test/._key.csv": b"\0", "My test/A1/.DS_Store": b"\0", "My test/notes.txt": b"notes"}
    rows = "".join(f"{one.item.name.lower()};{'abcdefgh'[one.item.key - 1]}\r\n" for one in drawn())
    files["My test/key.csv"] = f"Clé;\r\n;\r\nItem;Answer\r\n{rows}".encode("cp1252")
    assert list(map(summary, read(tmp_path, zipped(files)))) == [summary(one.item) for one in drawn()]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"key.csv": None}, "test.zip has no key.csv"),
        ({"key.csv": "item,answer\nA1,1\n"}, "key.csv has no key for B1, C1, D1 and E1"),
        ({"key.csv": "item,answer\nA1,1\nB1,\n"}, "key.csv, line 3: item B1 has no answer"),
        ({"key.csv": "item,answer\nA1,7\n"}, "key.csv, line 2: item A1 has the answer “7”, but its options are 1 to 6"),
        ({"key.csv": "item,answer\nA1,1\na01,2\n"}, "key.csv, line 3: item a01 is listed twice"),
        ({"key.csv": "item,answer\nZ9,1\n"}, "key.csv, line 2: test.zip has no folder of pictures for item “Z9”"),
        ({"C1/4.png": None, "C1/G.png": None}, "C1 lacks G.png and 4.png"),
        ({"D1/2.png": b"junk"}, "D1/2.png is not an image"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, changes, message):
    files = {name: content for name, content in (booklet_contents() | changes).items() if content is not None}
    with pytest.raises(UserError, match=message):
        read(tmp_path, zipped(files))


def test_a_zip_that_was_cut_short_is_named(tmp_path):
    with pytest.raises(UserError, match=r"test\.zip is not a zip file, or it is damaged"):
        read(tmp_path, zipped(booklet_contents())[:5000])


@given(st.sampled_from("ABCDE"), st.integers(0, 999), st.integers(0, 999), st.sampled_from(["", "-", "_", " ", "0"]))
def test_item_names_are_equal_and_ordered_by_their_numbers_however_they_are_typed(letter, first, second, gap):
    typed, plain = f"{letter.lower()}{gap}{first}", f"{letter}{second}"
    assert (fold(typed) == fold(plain)) == (first == second)
    assert (natural_order(typed) < natural_order(plain)) == (first < second)
