"""The codes table: what each option of each item is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Final, Literal

from core.booklet import MAX_OPTIONS, MIN_OPTIONS, option_number
from core.codebook import CODES, NONE, ErrorType, Kind, OverlapRule, code_text, type_shares
from core.errors import UserError
from core.names import fold, listing
from core.tables import MISSING, Table, truth, whole_number

REQUIRED = ("item", "option", "correct")
HEADER = (*REQUIRED, "kind1", "kind2")
_OPTIONAL = ("error_type", "set", "source")
MODEL_LABELLED: Final = "model-labelled"
"""In the column `source`, marks the model coder's rows wherever the table goes."""


@dataclass(frozen=True)
class OptionCodes:
    item: str
    option: int
    correct: bool
    kind1: int | None = None
    kind2: int | None = None
    error_type: ErrorType | None = None
    """Given by a published coding in place of the kinds."""
    set: str = ""
    """The item's set, where its name does not give it."""
    source: Literal["", "model-labelled"] = ""

    def shares(self, rule: OverlapRule) -> dict[ErrorType, float]:
        """The error types that choosing this option counts toward: none for a key, or for unfinished coding."""
        if self.correct:
            return {}
        return {self.error_type: 1.0} if self.error_type else type_shares(self.kind1, self.kind2, rule)


def read_codes(table: Table) -> list[OptionCodes]:
    """Read a table opened with the `REQUIRED` columns."""
    has_kinds = table.column("kind1") is not None and table.column("kind2") is not None
    if not has_kinds and table.column("error_type") is None:
        raise UserError(f"{table.name} needs the columns kind1 and kind2, or the column error_type.")
    spellings: dict[str, str] = {}
    items: dict[str, dict[int, OptionCodes]] = defaultdict(dict)
    for place, (item, *cells) in table.records(*HEADER, *_OPTIONAL):
        if not item:
            raise UserError(f"{place}: the item has no name.")
        codes = _read_row(place, spellings.setdefault(fold(item), item), cells)
        if items[codes.item].setdefault(codes.option, codes) != codes:
            raise UserError(f"{place}: option {codes.option} of {item} is listed twice, with different codes.")
    if not items:
        raise UserError(f"{table.name} has no codes under its header.")
    for item, options in items.items():
        _check_item(f"{table.name}: item {item}", options)
    return [options[number] for options in items.values() for number in sorted(options)]


def is_model_labelled(codes: Iterable[OptionCodes]) -> bool:
    """One such row is enough: a table that people have only partly checked is still provisional."""
    return any(row.source == MODEL_LABELLED for row in codes)


def codes_table(codes: Iterable[OptionCodes]) -> tuple[tuple[str, ...], Iterator[tuple[object, ...]]]:
    """The header and rows that `read_codes` reads back."""
    codes = list(codes)
    extras = [name for name in _OPTIONAL if any(getattr(row, name) for row in codes)]
    rows = (
        (
            *(row.item, row.option, row.correct, code_text(row.kind1), code_text(row.kind2)),
            *(getattr(row, name) or "" for name in extras),
        )
        for row in codes
    )
    return (*HEADER, *extras), rows


def _read_row(place: str, item: str, cells: list[str]) -> OptionCodes:
    option, correct, kind1, kind2, typed, item_set, source = cells
    number = option_number(option)
    if number is None:
        raise UserError(f"{place}: option “{option}” should be a number from 1 to {MAX_OPTIONS}.")
    is_key = truth(correct)
    if is_key is None:
        raise UserError(f"{place}: correct is “{correct}”, but should be 1 or 0.")
    first, second = _read_code(place, Kind.ONE, kind1), _read_code(place, Kind.TWO, kind2)
    # Where both are given, the kinds say more: the overlap rule applies to them.
    error_type = None if is_key or first else _read_type(place, typed)
    codes = OptionCodes(item, number, is_key, first, NONE if is_key else second, error_type, item_set)
    return replace(codes, source=MODEL_LABELLED) if fold(source) == fold(MODEL_LABELLED) else codes


def _read_code(place: str, kind: Kind, text: str) -> int | None:
    word = text.casefold()
    if word == "uncoded":
        return None
    if word in MISSING:
        return NONE if kind is Kind.TWO else None
    code = NONE if word == "none" else whole_number(word)
    if code not in CODES[kind]:
        allowed = "1 to 10" if kind is Kind.ONE else "11 to 17, or none"
        raise UserError(f"{place}: kind{kind} is “{text}”, but should be {allowed}.")
    return code


def _read_type(place: str, text: str) -> ErrorType | None:
    if text.casefold() in (*MISSING, "uncoded"):
        return None
    for error_type in ErrorType:
        if fold(text) in (fold(error_type), fold(error_type.label)):
            return error_type
    raise UserError(f"{place}: error_type is “{text}”, but should be R, D, WP or IC.")


def _check_item(place: str, options: dict[int, OptionCodes]) -> None:
    if missing := sorted(set(range(1, max(MIN_OPTIONS, *options) + 1)) - set(options)):
        raise UserError(f"{place} has no row for option {listing(missing)}.")
    keys = [number for number, codes in options.items() if codes.correct]
    if len(keys) != 1:
        found = f"options {listing(keys)} are" if keys else "no option is"
        raise UserError(f"{place} needs one key, but {found} marked correct.")
