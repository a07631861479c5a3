"""The booklet format: `key.csv` beside one folder of pictures an item, as a folder or a zip."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from PIL.Image import Image

from core.archive import File, open_files
from core.booklet import (
    CELL_NAMES,
    CELL_SIDE,
    MATRIX_SIDE,
    MAX_ITEMS,
    MAX_OPTIONS,
    MIN_OPTIONS,
    Item,
    option_number,
    set_of,
)
from core.errors import UserError
from core.images import png_bytes, read_image
from core.matrix import split_matrix
from core.names import fold, listing
from core.tables import csv_text, read_table

KEY_COLUMNS = ("item", "answer", "set", "size")
_SIZES = {"": None, "2": 2, "2 x 2": 2, "2 2": 2, "3": 3, "3 x 3": 3, "3 3": 3}


@dataclass(frozen=True)
class ItemFiles:
    """An item whose files are all present, and not read yet."""

    name: str
    set: str
    key: int | None
    size: int | None
    cells: tuple[File, ...]
    options: tuple[File, ...]
    matrix: File | None

    def load(self) -> Item:
        options = tuple(_picture(file, CELL_SIDE) for file in self.options)
        cells = tuple(_picture(file, CELL_SIDE) for file in self.cells)
        matrix = _picture(self.matrix, MATRIX_SIDE) if self.matrix else None
        if self.matrix and matrix and not cells:
            try:
                cells = split_matrix(matrix, options, self.size)
            except UserError as error:
                raise UserError(f"{self.matrix.path}: {error}") from error
        return Item(self.name, self.set, self.key, cells, options, matrix)


@contextmanager
def open_booklet(source: Path, name: str | None = None, *, need_keys: bool = True) -> Iterator[list[ItemFiles]]:
    """Check a booklet's structure and list its items, in the order of `key.csv`."""
    with open_files(source, name) as files:
        yield list_items(files, name or source.name, need_keys=need_keys)


def is_booklet(files: list[File]) -> bool:
    """Whether these files set out to follow this format, even if some are missing."""
    names = {(file.path.stem.lower(), len(file.path.parts) > 1) for file in files}
    has_key = any(file.path.name.lower() == "key.csv" for file in files)
    return has_key and (("matrix", True) in names or {("a", True), ("b", True)} <= names)


def list_items(files: list[File], name: str, *, need_keys: bool = True) -> list[ItemFiles]:
    key_file = _key_file(files, name)
    folders = _item_folders(files, key_file.path.parent)
    table = read_table(key_file.read(), str(key_file.path), ("item", "answer"))
    if not 0 < len(table.rows) <= MAX_ITEMS:
        raise UserError(f"{table.name} lists {len(table.rows):,} items. A booklet has 1 to {MAX_ITEMS:,}.")
    items: dict[str, ItemFiles] = {}
    for place, (item, answer, item_set, size) in table.records(*KEY_COLUMNS):
        if fold(item) in items:
            raise UserError(f"{place}: item {item} is listed twice.")
        if fold(item) not in folders:
            raise UserError(f"{place}: {name} has no folder of pictures for item “{item}”.")
        if fold(size) not in _SIZES:
            raise UserError(f"{place}: the size of {item} is “{size}”, but should be 2 or 3.")
        cells, options, matrix = _sort_pictures(folders[fold(item)])
        key = read_key(f"{place}: item {item}", answer, len(options)) if answer or need_keys else None
        items[fold(item)] = ItemFiles(item, item_set or set_of(item), key, _SIZES[fold(size)], cells, options, matrix)
    if unlisted := [pictures[0].path.parent.name for item, pictures in folders.items() if item not in items]:
        raise UserError(f"{table.name} has no key for {listing(sorted(unlisted))}. Give every item folder a row.")
    return list(items.values())


def booklet_files(items: Iterable[Item]) -> Iterator[tuple[str, bytes]]:
    """The paths and contents that `open_booklet` reads back."""
    rows = []
    for item in items:
        yield from picture_files(item)
        rows.append((item.name, item.key or "", item.set, item.size))
    yield "key.csv", csv_text(KEY_COLUMNS, rows).encode()


def picture_files(item: Item) -> Iterator[tuple[str, bytes]]:
    pictures = {
        **dict(zip(CELL_NAMES, item.cells, strict=False)),
        **{str(number): option for number, option in enumerate(item.options, 1)},
        **({"matrix": item.matrix} if item.matrix else {}),
    }
    folder = "".join(letter if letter.isalnum() or letter == "-" else "_" for letter in item.name)
    return ((f"{folder}/{stem}.png", png_bytes(picture)) for stem, picture in pictures.items())


def _picture(file: File, longest_side: int) -> Image:
    return read_image(file.read(), str(file.path), longest_side)


def _key_file(files: list[File], name: str) -> File:
    found = [file for file in files if file.path.name.lower() == "key.csv"]
    if not found:
        raise UserError(f"{name} has no key.csv. It goes beside the item folders, with the columns item and answer.")
    if len(found) > 1:
        raise UserError(f"{name} holds more than one booklet: {listing(file.path for file in found)}.")
    return found[0]


def _item_folders(files: list[File], root: PurePosixPath) -> dict[str, list[File]]:
    folders: dict[str, list[File]] = defaultdict(list)
    for file in files:
        stem = fold(file.path.stem).upper()
        if root in file.path.parent.parents and (stem.isdigit() or stem in (*CELL_NAMES, "MATRIX")):
            pictures = folders[fold(file.path.parent.name)]
            if pictures and pictures[0].path.parent != file.path.parent:
                raise UserError(f"The folders {pictures[0].path.parent} and {file.path.parent} name the same item.")
            pictures.append(file)
    return folders


def _sort_pictures(files: list[File]) -> tuple[tuple[File, ...], tuple[File, ...], File | None]:
    folder = files[0].path.parent
    by_stem: dict[str, File] = {}
    for file in files:
        if (first := by_stem.setdefault(fold(file.path.stem).upper(), file)) is not file:
            raise UserError(f"{folder} has both {first.path.name} and {file.path.name}. Keep one.")
    numbers = [int(stem) for stem in by_stem if stem.isdigit()]
    if 0 in numbers or max(numbers, default=0) > MAX_OPTIONS:
        raise UserError(f"The options in {folder} should be numbered from 1, up to {MAX_OPTIONS}.")
    options = [str(number) for number in range(1, max([MIN_OPTIONS, *numbers]) + 1)]
    letters = set(CELL_NAMES) & set(by_stem)
    cells = "" if not letters else CELL_NAMES[:3] if max(letters) <= "C" else CELL_NAMES
    if not cells and "MATRIX" not in by_stem:
        raise UserError(f"{folder} needs matrix.png, or the cells A.png to C.png or A.png to H.png.")
    if missing := [f"{stem}.png" for stem in (*cells, *options) if stem not in by_stem]:
        raise UserError(f"{folder} lacks {listing(missing)}.")
    return (
        tuple(by_stem[stem] for stem in cells),
        tuple(by_stem[stem] for stem in options),
        by_stem.get("MATRIX"),
    )


def read_key(place: str, answer: str, options: int) -> int:
    if not answer:
        raise UserError(f"{place} has no answer.")
    key = option_number(answer)
    if key is None or key > options:
        raise UserError(f"{place} has the answer “{answer}”, but its options are 1 to {options}.")
    return key
