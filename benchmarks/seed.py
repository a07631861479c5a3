"""Fill a new installation with a simulated study: `python -m benchmarks.seed STAGE SCALE RATERS`.

At scale 1 it has the paper's size: 60 items and 360 people. STAGE is coding, negotiation or final.
"""

import json
import sys
from dataclasses import replace

import numpy as np

from core.drawing import DrawnItem, draw_booklet
from core.tables import csv_text
from distracter_lab.environment import start_django


def booklet(scale: int) -> list[DrawnItem]:
    """The same 60 drawn items, repeated under new names."""
    drawn = draw_booklet(2013)
    return [
        replace(one, item=replace(one.item, name=f"{one.item.set}{copy * 12 + place % 12 + 1}"))
        for copy in range(scale)
        for place, one in enumerate(drawn)
    ]


def responses_file(items: list[tuple[str, int, int]], people: int, prefix: str = "p") -> bytes:
    """A wide file for items given as (name, options, key), with a few groups of simulated people."""
    rng = np.random.default_rng(0)
    names, options, keys = zip(*items, strict=True)
    guesses = rng.integers(1, np.array(options) + 1, (people, len(items)))
    choices = np.where(rng.random(guesses.shape) < np.linspace(0.9, 0.3, len(items)), keys, guesses)
    rows = ([f"{prefix}{at}", f"Simulated {at % 3}", 7 + at % 9, *row] for at, row in enumerate(choices.tolist()))
    return csv_text(["respondent", "group", "age", *names], rows).encode()


def fill(stage: str, scale: int, raters: int) -> dict[str, object]:
    from analysis.selectors import item_keys
    from analysis.services import publish_respondents
    from distracter_lab.demo.participants import simulate_participants
    from distracter_lab.demo.raters import simulate_passes, simulate_rulings, truths_of
    from distracter_lab.startup import prepare_database
    from raters.booklets.services import store_booklet
    from raters.coding import negotiation, passes
    from raters.jobs.attempts import claim
    from raters.jobs.models import Job, State
    from raters.studies.accounts import create_token
    from raters.studies.services import create_study, join
    from tests.lab import Lab, person

    prepare_database()
    rng, drawn = np.random.default_rng(0), booklet(scale)
    owner = create_study(by=person("owner"), name="Benchmark", roles=[])
    study, user = owner.study, owner.user
    attempt = claim(Job.objects.create(study=study, created_by=user).pk)
    store_booklet(attempt=attempt, items=(one.item for one in drawn), count=len(drawn), source="a drawn booklet")
    attempt.end(State.DONE)
    for lot in range(3 * scale):
        people = simulate_participants(drawn, rng)
        people = replace(people, ids=[f"{name}-{lot}" for name in people.ids])
        publish_respondents(study=study, by=user, name="Simulated", respondents=people, items=item_keys(study))
    team = [join(study=study, user=person(f"rater{n + 1}"), roles=["rater"]) for n in range(raters)]
    adjudicator = join(study=study, user=person("adjudicator"), roles=["adjudicator"])
    passes.open_coding(study=study, by=user)
    if stage != "coding":
        truths = truths_of(study, drawn)
        for rater in team:
            simulate_passes(rater, truths, rng, negotiates=True)
        negotiation.open_negotiation(study=study, by=user)
    if stage == "final":
        negotiation.close_negotiation(study=study, by=user)
        adjudicator.study.refresh_from_db()
        simulate_rulings(adjudicator, truths)
        negotiation.finalise(study=study, by=user)
    members = [owner, adjudicator, *team]
    return {
        "study": study.pk,
        "items": [(one.item.name, len(one.item.options), one.item.key) for one in drawn],
        "tokens": {member.user.username: create_token(user=member.user, name="benchmark") for member in members},
        "sessions": {member.user.username: Lab.client(member).session.session_key for member in members},
    }


if __name__ == "__main__":
    start_django()
    print(json.dumps(fill(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
