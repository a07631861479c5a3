"""Building a demo study, as a job."""

from dataclasses import dataclass

import numpy as np
from django.db import transaction

from analysis.selectors import item_keys
from analysis.services import publish_respondents
from core.drawing import draw_booklet
from distracter_lab.demo.participants import simulate_participants
from distracter_lab.demo.raters import Truth, simulate_passes, simulate_rulings, simulated_member, truths_of
from raters.booklets.files import DEMO_SEED
from raters.booklets.services import store_booklet
from raters.coding.negotiation import close_negotiation, finalise, open_negotiation
from raters.coding.passes import open_coding
from raters.jobs.attempts import Attempt
from raters.jobs.services import enqueue
from raters.studies.models import Phase, Role, Study, User
from raters.studies.services import create_study, record
from solver.services import start_run
from solver.suggesting import start_coder

TASK = f"{__name__}.build"


@dataclass(frozen=True)
class Demo:
    name: str
    description: str
    stops_at: Phase
    seed: int
    per_set: int = 12


_TO_CODE = "You are the first rater, and the adjudicator. The second rater is simulated, so you can finish alone."
DEMOS = {
    "code": Demo("Demo: ten items to code", _TO_CODE, Phase.CODING, seed=1938, per_set=2),
    "code-all": Demo("Demo: sixty items to code", _TO_CODE, Phase.CODING, seed=1947),
    "negotiate": Demo(
        "Demo: at negotiation",
        "Both blind passes were simulated. You take over from the first rater, and adjudicate.",
        Phase.NEGOTIATION,
        seed=DEMO_SEED,
    ),
    "finished": Demo(
        "Demo: a finished study",
        "Simulated raters coded a drawn booklet. Simulated participants and the real ASTI model took it.",
        Phase.FINAL,
        seed=DEMO_SEED,
    ),
}


@transaction.atomic
def start_demo(*, name: str, by: User) -> Study:
    demo = DEMOS[name]
    roles = [] if demo.stops_at == Phase.FINAL else [Role.RATER, Role.ADJUDICATOR]
    study = create_study(by=by, name=demo.name, description=demo.description, roles=roles, is_demo=True).study
    enqueue(study=study, by=by, label="Drawing the demo booklet", task=TASK, payload={"demo": name})
    return study


def build(attempt: Attempt) -> None:
    study, user, demo = attempt.job.study, attempt.job.created_by, DEMOS[attempt.job.payload["demo"]]
    rng = np.random.default_rng(demo.seed)
    drawn = draw_booklet(demo.seed, demo.per_set)
    store_booklet(attempt=attempt, items=(one.item for one in drawn), count=len(drawn), source="a drawn demo booklet")
    publish_respondents(
        study=study,
        by=user,
        name="Simulated participants",
        source="demo",
        respondents=simulate_participants(drawn, rng),
        items=item_keys(study),
        writing=attempt.writing,
    )
    with attempt.finishing():
        _code(study, user, demo, truths_of(study, drawn), rng)
        start_run(study=study, by=user)
        start_coder(study=study, by=user)


def _code(study: Study, user: User, demo: Demo, truths: list[Truth], rng: np.random.Generator) -> None:
    finished = demo.stops_at == Phase.FINAL
    first = simulated_member(study, "Rater 1", Role.RATER) if finished else study.members.get(user=user)
    second = simulated_member(study, "Rater 2", Role.RATER)
    open_coding(study=study, by=user)
    simulate_passes(second, truths, rng, negotiates=True)
    if demo.stops_at == Phase.CODING:
        return
    simulate_passes(first, truths, rng, negotiates=finished)
    open_negotiation(study=study, by=user)
    if finished:
        close_negotiation(study=study, by=user)
        simulate_rulings(simulated_member(study, "Adjudicator", Role.ADJUDICATOR), truths)
        finalise(study=study, by=user)
    else:
        record(study, user, f"The initial codes under the name of {user} are simulated.", disclose=True)
