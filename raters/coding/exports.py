"""Every layer of the codes as a table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from core.codebook import Kind, code_text
from core.codes import codes_table
from raters.coding.agreement import coded_units
from raters.coding.codebooks import codebook_of
from raters.coding.layers import final_codes, load_units
from raters.coding.models import Layer
from raters.studies.models import Study

Rows: TypeAlias = tuple[Sequence[str], Iterable[Sequence[object]]]


def rater_names(study: Study) -> dict[int, str]:
    return {member.pk: str(member) for member in study.members.select_related("user")}


def all_layers(study: Study) -> Rows:
    header = ("item", "option", "kind", "layer", "coder", "code", "codebook_version", "unsure", "text")
    names = rater_names(study)
    rows: list[Sequence[object]] = []
    for unit in load_units(study):
        place = (unit.item, unit.option, unit.kind.value)
        for rater, position in unit.positions.items():
            name, initial, negotiated = names[rater], code_text(position.initial), code_text(position.negotiated)
            rows.append((*place, "initial", name, initial, position.initial_version, position.unsure, position.note))
            rows.append((*place, "negotiated", name, negotiated, position.negotiated_version, "", position.rationale))
        if ruling := unit.ruling:
            code = ruling.error_type or code_text(ruling.criterion)
            rows.append((*place, "final", str(ruling.author), code, ruling.version, "", ruling.reason))
        elif unit.agreed is not None:
            version = max(position.negotiated_version for position in unit.positions.values())
            rows.append((*place, "final", "", code_text(unit.agreed), version, "", "The raters agree."))
    return header, rows


def ratings(kind: Kind, layer: Layer, study: Study) -> Rows:
    """The table that the `agreement` command reads."""
    names = rater_names(study)
    raters = [rater.pk for rater in study.members.raters()]
    rows = []
    for unit in coded_units(load_units(study), kind):
        codes = unit.comparable(raters, layer)
        rows.append((unit.item, unit.option, *("" if code is None else code_text(code) for code in codes)))
    return ("item", "option", *(names[rater] for rater in raters)), rows


def history(study: Study) -> Rows:
    header = ("time", "who", "rater", "item", "option", "kind", "layer", "code", "unsure", "text", "codebook_version")
    names = rater_names(study)
    people = {user: names[member] for member, user in study.members.values_list("pk", "user")}
    place = ("option__item__name", "option__number", "kind", "layer")
    changes = study.changes.values_list("at", "actor", "rater", *place, "criterion", "unsure", "text", "version")
    return header, (
        (at.isoformat(), people[actor], names.get(rater, ""), *where, code_text(code), unsure, text, version)
        for at, actor, rater, *where, code, unsure, text, version in changes
    )


def codebook(study: Study) -> Rows:
    entries = codebook_of(study).entries.values()
    header = ("code", "error_type", "name", "wording", "since_version")
    return header, ((code_text(one.code), one.heading, one.name, one.wording, one.reworded_in) for one in entries)


@dataclass(frozen=True)
class Export:
    title: str
    table: Callable[[Study], Rows]
    reveals_key: bool = True
    """Any table with Kind II rows does: the key is the option that has none."""
    needs_raters: bool = False


EXPORTS = {
    "final": Export("Final codes, as the report command reads them", lambda study: codes_table(final_codes(study))),
    "all-layers": Export("Initial, negotiated and final codes, with notes, rationales and reasons", all_layers),
    **{
        f"kind{kind}-{layer}": Export(
            f"{kind.label} {layer} codes, a column per rater",
            partial(ratings, kind, layer),
            reveals_key=kind is Kind.TWO,
            needs_raters=True,
        )
        for kind in Kind
        for layer in (Layer.INITIAL, Layer.NEGOTIATED)
    },
    "history": Export("Every change: who, what and when", history),
    "codebook": Export("The codebook in this study's wording", codebook, reveals_key=False),
}
