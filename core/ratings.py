"""A table of ratings: a row per unit and a column per rater."""

from collections import Counter
from collections.abc import Sequence

from core.errors import UserError
from core.tables import Table, column_key, whole_number

MAX_CATEGORIES = 200
_LABELS = {"", "id", "item", "items", "option", "options", "unit", "units", "subject", "subjects"}
_MISSING = {"", "na", "n/a", "nan", "uncoded"}


def read_ratings(table: Table, raters: Sequence[str] = ()) -> tuple[list[str], list[tuple[str | None, ...]]]:
    """The raters' names, and each unit's ratings with None where one is missing."""
    wanted = set(map(column_key, raters))
    chosen = [
        at
        for at, title in enumerate(table.header)
        if (column_key(title) in wanted if wanted else column_key(title) not in _LABELS)
    ]
    names = [table.header[at] for at in chosen]
    if len(chosen) < 2:
        raise UserError(f"{table.name} needs a column for each of at least two raters, beside item, option or unit.")
    if not table.rows:
        raise UserError(f"{table.name} has no ratings under its header.")
    columns = [[_category(row[at]) for row in table.rows] for at in chosen]
    used = [set(column) - {None} for column in columns]
    users = Counter(category for categories in used for category in categories)
    for name, categories in zip(names, used, strict=True):
        # Row numbers, notes and the like are mostly values that no other column has.
        own = sum(users[category] == 1 for category in categories)
        if not wanted and own > max(len(categories) / 2, len(users) - own, 2):
            raise UserError(
                f"{table.name}: the column “{name}” does not look like a rater's, as few of its values are in any "
                "other. Name the raters' columns with --raters."
            )
    if len(users) > MAX_CATEGORIES:
        raise UserError(f"{table.name} has {len(users):,} different ratings. The limit is {MAX_CATEGORIES}.")
    return names, list(zip(*columns, strict=True))


def _category(text: str) -> str | None:
    word = " ".join(text.casefold().split())
    number = whole_number(word)
    return None if word in _MISSING else word if number is None else str(number)
