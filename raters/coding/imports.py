"""Taking in a finished coding from a codes table."""

from collections.abc import Sequence
from itertools import groupby

from django.core.files import File
from django.db import transaction

from core.booklet import MAX_ITEMS, set_of
from core.codebook import Kind
from core.codes import REQUIRED, OptionCodes, is_model_labelled, read_codes
from core.errors import UserError
from core.names import fold, listing
from core.tables import read_table
from raters.booklets.models import Item, Option
from raters.booklets.selectors import has_pictures, options_of
from raters.booklets.services import Draft, publish_items, require_booklet_at_rest
from raters.coding.history import change_for_ruling
from raters.coding.layers import load_units
from raters.coding.models import Change, Ruling
from raters.studies.models import Phase, Study, User
from raters.studies.services import move_to


def import_codes_file(*, study: Study, file: "File[bytes]", by: User) -> None:
    table = read_table(file.read(), str(file.name), REQUIRED)
    import_codes(study=study, codes=read_codes(table), source=table.name, by=by)


@transaction.atomic
def import_codes(*, study: Study, codes: Sequence[OptionCodes], source: str, by: User) -> None:
    """Make these the final codes. Without a booklet, the items come from the table. Gaps go to adjudication."""
    require_booklet_at_rest(study)
    if is_model_labelled(codes):
        raise UserError(
            f"{source} is model-labelled, so it cannot be a study's final coding. "
            "For a provisional report, run the model coder, under Model."
        )
    if not has_pictures(study):
        publish_items(study=study, drafts=_drafts(codes, source), by=by, source=source)
    options = {(fold(option.item.name), option.number): option for option in options_of(study).select_related("item")}
    rows = {(fold(row.item), row.option): row for row in codes}
    _check_match(options, rows, source)

    rulings = []
    for name, row in rows.items():
        shared = {"option": options[name], "imported": True, "reason": f"Imported from {source}.", "author": by}
        if row.correct:
            Item.objects.filter(pk=options[name].item_id).update(key=row.option)
        if row.kind1 is not None or row.error_type:
            rulings.append(Ruling(kind=Kind.ONE, criterion=row.kind1, error_type=row.error_type or "", **shared))
        if not row.correct and (row.kind2 is not None or row.error_type):
            rulings.append(Ruling(kind=Kind.TWO, criterion=None if row.error_type else row.kind2, **shared))
    Ruling.objects.bulk_create(rulings)
    Change.objects.bulk_create(change_for_ruling(study, ruling) for ruling in rulings)
    study.phase = Phase.ADJUDICATION
    unfinished = any(unit.needs_ruling for unit in load_units(study))
    text = f"The codes were imported from {source}, and not made in this study."
    move_to(study, Phase.ADJUDICATION if unfinished else Phase.FINAL, by, text, disclose=True)


def _drafts(codes: Sequence[OptionCodes], source: str) -> list[Draft]:
    items = (list(rows) for _, rows in groupby(codes, lambda row: row.item))
    drafts = [
        Draft(Item(name=rows[0].item, set=rows[0].set or set_of(rows[0].item)), [""] * len(rows)) for rows in items
    ]
    if len(drafts) > MAX_ITEMS:
        raise UserError(f"{source} has more than {MAX_ITEMS:,} items.")
    return drafts


def _check_match(options: dict[tuple[str, int], Option], rows: dict[tuple[str, int], OptionCodes], source: str) -> None:
    if extra := [f"{row.item} option {row.option}" for name, row in rows.items() if name not in options]:
        raise UserError(f"{source} has rows that the booklet lacks: {listing(extra)}.")
    if missing := [f"{option.item} option {option.number}" for name, option in options.items() if name not in rows]:
        raise UserError(f"{source} has no row for {listing(missing)}.")
    for name, row in rows.items():
        if row.correct and (key := options[name].item.key) not in (None, row.option):
            raise UserError(f"{source} gives {row.option} as the key of {row.item}, but the booklet gives {key}.")
