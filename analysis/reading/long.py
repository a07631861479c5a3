"""Tables with a row for each response, as `solve`, jsPsych and PsychoPy write them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.reading import columns
from analysis.reading.decisions import Decision, Decisions
from analysis.reading.grid import ABSENT, Cells, Numbering, Sittings, empty_cells
from analysis.reading.item_names import PRACTICE, Family, ItemNames, shape, words
from analysis.reading.values import is_missing, looks_like_choice, token
from core.errors import UserError
from core.names import fold, listing
from core.tables import Table, column_key, truth

ITEM_NAMES = ("item", "item id", "item name", "question", "problem", "stimulus", "stim", "image", "matrix")
CHOICE_NAMES = ("choice", "response", "answer", "option")
_CHOICE_WORDS = {*CHOICE_NAMES, "resp", "keys", "chosen", "selected", "pressed", "press", "clicked", "ans"}
_NOT_CHOICE_WORDS = {"correct", "corr", "corrans", "rt", "time", "started", "stopped", "duration", "id", "right"}
_TEST_WORDS = {"test", "main", "trial", "response", "experiment", "experimental"}
_ALL_ROWS = "all"
_MOST_LABELS = 20_000

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class ItemColumn:
    at: int
    families: list[Family]

    @property
    def strength(self) -> int:
        return len({item for family in self.families if family.certain for item in family.items.values()})


def item_columns(table: Table, names: ItemNames) -> list[ItemColumn]:
    """The columns whose values could be the items, likeliest first."""
    titled = table.column(*ITEM_NAMES)
    found = []
    # A trial counter, or a choice such as A1_3.png, may name the items too, so those columns come last.
    doubtful = [not {"trial", *_CHOICE_WORDS}.isdisjoint(words(title)) for title in table.header]
    for at in sorted(range(len(table.header)), key=lambda at: (at != titled, doubtful[at])):
        labels = dict.fromkeys(table.cells(at))
        families = names.families(labels) if len(labels) <= _MOST_LABELS else []
        # Counters and choices are numbers too, so only a column with a fitting title may name items by number alone.
        fitting = at == titled or not {"item", "trial", *ITEM_NAMES}.isdisjoint(words(table.header[at]))
        if families := [family for family in families if fitting or family.named or family.pattern != "*"]:
            found.append(ItemColumn(at, families))
            if at == titled and found[0].strength == names.count:
                break
    return sorted(found, key=lambda column: -column.strength)


def read_long(
    table: Table, candidates: list[ItemColumn], item_count: int, tokens: Numbering, decisions: Decisions
) -> Sittings:
    item_column = _choose_item_column(table, candidates, decisions)
    id_column = columns.choose_id(table, {item_column.at}, columns.likely_id(table, {item_column.at}), decisions)
    labels = _item_labels(table, item_column, decisions)
    trials = table.only([at for at, row in enumerate(table.rows) if row[item_column.at] in labels])
    choice_column = _choose_choice_column(trials, {item_column.at, id_column}, decisions)
    taken = {item_column.at, choice_column} | ({id_column} if id_column is not None else set())

    ids = _ids(table, trials, id_column)
    people = Numbering(str.casefold).number(ids)
    items = np.array([labels[label] for label in trials.cells(item_column.at)])
    codes = tokens.number(trials.cells(choice_column))
    slots = people.astype(np.int64) * item_count + items
    blank = np.array([is_missing(spelling) for spelling in tokens.numbers])[codes]
    rows = _choose_rows(trials, slots, people, blank, taken, decisions)
    if len(rows) < len(table.rows):
        decisions.note("Rows that hold no response to an item, such as instructions and practice, are left out.")

    # A second response to the same item starts a second sitting.
    repeats = _occurrences(slots[rows])
    _, firsts, sittings = np.unique(
        people[rows].astype(np.int64) * (repeats.max() + 1) + repeats, return_index=True, return_inverse=True
    )

    def spread(values: Sequence[int] | Cells) -> Cells:
        cells = empty_cells(table.name, len(firsts), item_count)
        cells[sittings, items[rows]] = np.asarray(values)[rows]
        return cells

    marks = None
    if (marked := trials.column("correct", "is correct", "accuracy", "acc")) is not None:
        taken.add(marked)
        marks = _marks(trials.cells(marked))
    kept = trials.only(rows.tolist()) if len(rows) < len(trials.rows) else trials
    attributes = _attributes(kept, sittings, len(firsts), taken, decisions)
    if len(firsts) == 1:
        # One person's file may give their age once, on a row that is no trial.
        attributes |= _attributes(table, np.zeros(len(table.rows), dtype=np.intp), 1, taken, decisions)
    return Sittings(
        table.name,
        [ids[at] for at in rows[firsts]],
        attributes,
        spread(codes),
        spread(trials.lines),
        None if marks is None else spread(marks).astype(np.int8),
    )


def _choose_item_column(table: Table, candidates: list[ItemColumn], decisions: Decisions) -> ItemColumn:
    titles = columns.titles(table)
    by_title = {titles[column.at]: column for column in candidates}
    proposal = next(iter(by_title)) if candidates[0].strength or len(candidates) == 1 else None
    problem = f"{table.name}: it is not clear which column names the items."
    choices = {title: title for title in by_title}
    return by_title[decisions.require(Decision("item", "The items are named in", choices, proposal, problem))]


def _item_labels(table: Table, column: ItemColumn, decisions: Decisions) -> dict[str, int]:
    """The item that each label stands for."""
    if named := [family for family in column.families if family.named]:
        labels = {label: item for family in named for label, item in family.items.items()}
    else:
        by_pattern = {family.pattern: family for family in column.families}
        certain = [family.pattern for family in column.families if family.certain]
        choices = {pattern: family.describe() for pattern, family in by_pattern.items()}
        problem = f"{table.name}: the column {table.header[column.at]} does not use the booklet's names for the items."
        decision = Decision("items", "The items are", choices, certain[0] if len(certain) == 1 else None, problem)
        labels = by_pattern[decisions.require(decision)].items
    shapes = set(map(shape, labels))
    cells = table.cells(column.at)
    if strays := [label for label in dict.fromkeys(cells) if label not in labels and shape(label) in shapes]:
        text = f"{table.place(cells.index(strays[0]))}: the booklet has no item {listing(strays)}."
        if column.families[0].pattern == "*":
            decisions.doubt("unknown-items", f"{text} Rows for such items would be left out.")
        else:
            decisions.note(f"The booklet has no item for {listing(strays)}, so those rows are left out.")
    return labels


def _choose_choice_column(trials: Table, taken: set[int | None], decisions: Decisions) -> int:
    titles = columns.titles(trials)
    free = {title: at for at, title in enumerate(titles) if at not in taken}
    if not free:
        raise UserError(f"{trials.name} has no column for the choices.")
    likely = [
        title
        for title in free
        if not _CHOICE_WORDS.isdisjoint(words(title)) and _NOT_CHOICE_WORDS.isdisjoint(words(title))
    ]
    if len(likely) > 1:
        likely = [title for title in likely if any(map(looks_like_choice, set(trials.cells(free[title]))))]
    likely = [title for title in likely if column_key(title) == "choice"] or likely
    problem = f"{trials.name}: it is not clear which column holds the option that was chosen."
    choices = {title: title for title in (*likely, *free)}
    proposal = likely[0] if len(likely) == 1 else None
    return free[decisions.require(Decision("choice", "The choices are in", choices, proposal, problem))]


def _ids(table: Table, trials: Table, column: int | None) -> list[str]:
    if column is None:
        return [columns.file_label(table)] * len(trials.rows)
    given = set(table.cells(column)) - {""}
    if len(given) <= 1:
        return [given.pop() if given else columns.file_label(table)] * len(trials.rows)
    return columns.read_ids(trials, column)


def _choose_rows(
    trials: Table, slots: Rows, people: Cells, blank: NDArray[np.bool_], taken: set[int], decisions: Decisions
) -> Rows:
    """Where an item has several rows for one person, as with practice or feedback, find those that are the test."""
    every = np.arange(len(slots))
    if not _repeats(slots):
        return every
    filters: dict[str, Rows] = {}
    for at, title in columns.attribute_titles(trials, taken).items():
        values = Numbering()
        codes = values.number(trials.cells(at))
        if 1 < len(values) <= 8:
            for value, code in values.items():
                rows = every[codes == code]
                whole = len(np.unique(people[rows])) == people.max() + 1 and not _repeats(slots[rows])
                if whole and value and PRACTICE.isdisjoint(words(value)) and not blank[rows].all():
                    filters[f"{title}={value}"] = rows
    tests = [name for name in filters if fold(name.partition("=")[2]) in _TEST_WORDS]
    if len(tests) != 1 and not _repeats(slots[~blank]) and blank.any():
        # A fixation or feedback row names the item too, but holds no response.
        by_answer = np.argsort(blank, kind="stable")
        return np.sort(by_answer[np.unique(slots[by_answer], return_index=True)[1]])
    if not filters:
        return every
    choices = {name: "Rows where " + name.replace("=", " is ", 1) for name in filters} | {_ALL_ROWS: "All rows"}
    problem = f"{trials.name} has several rows for one person and item."
    decision = Decision("rows", "The test's trials are", choices, tests[0] if len(tests) == 1 else None, problem)
    return filters.get(decisions.require(decision), every)


def _repeats(slots: Rows) -> bool:
    return bool((np.diff(np.sort(slots)) == 0).any())


def _occurrences(slots: Rows) -> Rows:
    """For each value, how many equal ones come before it."""
    order = np.argsort(slots, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(slots)) - np.searchsorted(slots[order], slots[order])
    return ranks


def _marks(cells: list[str]) -> list[int] | None:
    """A column called `correct` may hold marks, or the key itself."""
    meanings = {cell: truth(cell) for cell in set(cells) if not is_missing(token(cell))}
    if None in meanings.values() or len(set(meanings.values())) < 2:
        return None
    marks = {cell: int(bool(mark)) for cell, mark in meanings.items()}
    return [marks.get(cell, ABSENT) for cell in cells]


def _attributes(
    table: Table, sittings: Rows, count: int, taken: set[int], decisions: Decisions
) -> dict[str, list[str]]:
    """The columns that hold one value for each sitting. The rest describe trials."""
    attributes = {}
    for at, title in columns.attribute_titles(table, taken).items():
        cells = columns.attribute_values(table, at, table.cells(at))
        codes = Numbering(lambda text: text.casefold().replace(",", ".").rstrip(".")).number(["", *cells])[1:]
        filled = np.flatnonzero(codes)
        source = np.full(count, ABSENT)
        source[sittings[filled]] = filled
        odd = filled[codes[source[sittings[filled]]] != codes[filled]]
        if len(filled) and not len(odd):
            attributes[title] = ["" if row == ABSENT else cells[row] for row in source.tolist()]
        elif len(odd) and column_key(title) in ("group", "age", "iq"):
            row, other = int(odd[0]), int(source[sittings[odd[0]]])
            if 2 * len(np.unique(sittings[odd])) <= count:
                raise UserError(
                    f"{table.place(row)}: {title} is “{cells[row]}”, but on line {table.lines[other]} "
                    f"it is “{cells[other]}” for the same person."
                )
            decisions.note(f"The column {title} changes from trial to trial, so it cannot describe a person.")
    return attributes
