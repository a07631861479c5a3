"""A table of ratings: a row per unit and a column per rater."""

from collections import Counter
from collections.abc import Sequence

from core.errors import UserError
from core.tables import MISSING, SUMMARIES, Table, column_key, whole_number

MAX_CATEGORIES = 200
_LABELS = {"", "id", "item", "option", "unit", "subject", "set", "note", "comment", "remark"}

Column = list[str | None]


def read_ratings(table: Table, raters: Sequence[str] = ()) -> tuple[list[str], list[tuple[str | None, ...]]]:
    """The raters' names, and each unit's ratings with None where one is missing."""
    if not table.rows:
        raise UserError(f"{table.name} has no ratings under its header.")
    wanted = set(map(column_key, raters))
    places = [
        at
        for at, title in enumerate(table.header)
        if (column_key(title) in wanted if wanted else column_key(title).removesuffix("s") not in _LABELS)
    ]
    end = _end_of_units(table, places)
    chosen = [(table.header[at], [_category(text) for text in table.cells(at)][:end]) for at in places]
    # An empty column is no third rater, and must not cost two raters their Cohen's kappa.
    filled = [(title, column) for title, column in chosen if any(column)]
    chosen = filled if len(filled) >= 2 else chosen
    if len(chosen) < 2:
        raise UserError(f"{table.name} needs a column for each of at least two raters, beside item, option or unit.")
    users = Counter(category for _, column in chosen for category in set(column) - {None})
    if not wanted and len(filled) >= 2:
        _check_all_are_raters(table.name, chosen, users)
    if len(users) > MAX_CATEGORIES:
        raise UserError(f"{table.name} has {len(users):,} different ratings. The limit is {MAX_CATEGORIES}.")
    return [title for title, _ in chosen], list(zip(*(column for _, column in chosen), strict=True))


def _end_of_units(table: Table, raters: list[int]) -> int:
    """Where any totals at the foot begin. Only labels are looked at, since "average" can be a rating."""
    labels = [table.cells(at) for at in range(len(table.header)) if at not in raters]
    end = len(table.rows)
    while end > 1 and any(column[end - 1].casefold().strip(" :") in SUMMARIES for column in labels):
        end -= 1
    return end


def _check_all_are_raters(name: str, columns: list[tuple[str, Column]], users: Counter[str | None]) -> None:
    """Row numbers, dates and remarks hold values that no other column has."""
    for title, column in columns:
        used = set(column) - {None}
        own = sum(users[category] == 1 for category in used)
        mostly_its_own = own > max(len(used) / 2, len(users) - own, 2)
        if mostly_its_own or (own == len(used) and len(columns) > 2):
            raise UserError(
                f"{name}: the column “{title}” does not look like a rater's, as few of its values are in any "
                "other. Name the raters' columns with --raters."
            )


def _category(text: str) -> str | None:
    word = " ".join(text.casefold().split())
    number = whole_number(word)
    return None if word in MISSING or word == "uncoded" else word if number is None else str(number)
