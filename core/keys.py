"""A booklet's key as people give it: a pasted line, or a spreadsheet."""

import re
from collections.abc import Mapping

from core.booklet_folder import read_key
from core.errors import UserError
from core.names import fold, listing
from core.tables import read_tables

_ITEM = ("item", "name", "problem", "question")
_ANSWER = ("answer", "key", "correct", "correct answer", "solution")


def keys_from_line(line: str, options: Mapping[str, int]) -> dict[str, int]:
    """One answer for each item in order, such as `4 5 1`, `d,e,a` or `451`. `options` counts each item's options."""
    answers = re.findall(r"[^\s,;|]+", line)
    if len(answers) != len(options) == sum(map(len, answers)):
        answers = list("".join(answers))
    if len(answers) != len(options):
        raise UserError(f"That line has {len(answers)} answers, but there are {len(options)} items.")
    pairs = zip(options.items(), answers, strict=True)
    return {name: read_key(f"Item {name}", answer, count) for (name, count), answer in pairs}


def keys_from_table(data: bytes, source: str, options: Mapping[str, int]) -> dict[str, int]:
    """Rows with a blank answer are passed over."""
    for table in read_tables(data, source, (*_ITEM, *_ANSWER)):
        if (item := table.column(*_ITEM)) is not None and (answer := table.column(*_ANSWER)) is not None:
            break
    else:
        raise UserError(f"{source} needs a header row with the columns item and answer.")
    names = {fold(name): name for name in options}
    if unknown := [cell or "a blank" for cell in table.cells(item) if fold(cell) not in names]:
        raise UserError(f"{source} names {listing(unknown, 4)}, but the items are {listing(options, 4)}.")
    keys: dict[str, int] = {}
    for at, row in enumerate(table.rows):
        name = names[fold(row[item])]
        if row[answer]:
            key = read_key(f"{table.place(at)}: item {name}", row[answer], options[name])
            if keys.setdefault(name, key) != key:
                raise UserError(f"{table.place(at)}: item {name} already has the answer {keys[name]}.")
    return keys
