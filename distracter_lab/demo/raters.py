"""Simulated raters, who know each option's true code and slip about as often as the paper's raters did."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.codebook import NONE, Kind, code_name
from core.drawing import DrawnItem
from raters.booklets.selectors import options_of
from raters.coding.history import change_for_code, new_revision
from raters.coding.layers import load_units
from raters.coding.models import Change, Code, Layer
from raters.coding.negotiation import adjudicate, left_to_rule
from raters.coding.passes import submit_pass
from raters.studies.models import Membership, Role, Study, User
from raters.studies.services import join

SLIP_RATE = 0.1
CONCEDE_RATE = 0.8
_MISTAKEN_FOR = {
    1: [2, 9], 2: [1, 9], 3: [8], 4: [7], 5: [6, 6, 10], 6: [5, 7], 7: [6, 10], 8: [3, 9], 9: [10], 10: [9, 7, 5],
    11: [12], 12: [11, NONE], 13: [14], 14: [13, NONE], 15: [NONE], 16: [17], 17: [16, NONE], NONE: [12, 14, 17, 17],
}  # fmt: skip


class Truth(NamedTuple):
    option_id: int
    kind: Kind
    code: int
    reason: str


def truths_of(study: Study, drawn: Sequence[DrawnItem]) -> list[Truth]:
    known = (pair for item in drawn for pair in zip(item.codes, item.reasons, strict=True))
    return [
        Truth(option_id, kind, code, reasons[kind])
        for option_id, (codes, reasons) in zip(options_of(study).values_list("pk", flat=True), known, strict=True)
        for kind, code in ((Kind.ONE, codes.kind1), (Kind.TWO, None if codes.correct else codes.kind2))
        if code is not None
    ]


def simulated_member(study: Study, name: str, role: Role) -> Membership:
    # People's usernames are stored in lower case, so nobody can hold this one.
    defaults = {"name": name, "is_simulated": True, "is_active": False}
    user, _ = User.objects.get_or_create(username=f"Simulated {name}", defaults=defaults)
    return join(study=study, user=user, roles=[role])


def simulate_passes(rater: Membership, truths: Sequence[Truth], rng: np.random.Generator, *, negotiates: bool) -> None:
    """Submit both passes. A rater who `negotiates` takes every position now, and it shows when negotiation opens."""
    codes = []
    for truth in truths:
        given = int(rng.choice(_MISTAKEN_FOR[truth.code])) if rng.random() < SLIP_RATE else truth.code
        codes.append(
            Code(rater=rater, option_id=truth.option_id, kind=truth.kind, initial=given, revision=new_revision())
        )
    changes = [change_for_code(rater.study, code, Layer.INITIAL, rater.user, "Simulated.") for code in codes]
    earlier = Code.objects.counted(rater.study).values_list("option", "kind", "initial")
    right = set(earlier) & {truth[:3] for truth in truths}
    for code, truth in zip(codes, truths, strict=True):
        code.negotiated = code.initial
        # Where an earlier rater was right too, there is nothing to discuss.
        if negotiates and not (code.initial == truth.code and truth[:3] in right):
            persists = code.initial != truth.code and rng.random() > CONCEDE_RATE
            code.negotiated = code.initial if persists else truth.code
            code.rationale = f"I still read it as {code_name(code.initial)}." if persists else truth.reason
        if code.negotiated != code.initial:
            code.revision = new_revision()
            changes.append(change_for_code(rater.study, code, Layer.NEGOTIATED, rater.user))
    Code.objects.bulk_create(codes)
    Change.objects.bulk_create(changes)
    for kind in Kind:
        submit_pass(rater=rater, kind=kind)


def simulate_rulings(adjudicator: Membership, truths: Sequence[Truth]) -> None:
    by_unit = {(truth.option_id, truth.kind): truth for truth in truths}
    for unit in left_to_rule(load_units(adjudicator.study)):
        truth = by_unit[unit.option_id, unit.kind]
        adjudicate(adjudicator=adjudicator, unit=unit, code=truth.code, reason=truth.reason)
