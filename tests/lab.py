"""A fixed cast and a short drawn booklet, taken through a study by the real services."""

import io
import zipfile
from functools import cache

import numpy as np
from django.core.files.base import ContentFile
from django.test import Client

from analysis.selectors import item_keys
from analysis.services import publish_respondents
from core.booklet_folder import booklet_files
from core.codebook import CODES, Kind
from core.drawing import draw_booklet
from distracter_lab.demo.participants import simulate_participants
from raters.booklets.selectors import options_of
from raters.booklets.services import upload_booklet
from raters.coding import negotiation, passes
from raters.coding.history import new_revision
from raters.coding.imports import import_codes
from raters.coding.layers import load_units
from raters.jobs.attempts import claim, perform
from raters.jobs.models import Job, State
from raters.studies.models import Membership, Role, Study, User
from raters.studies.services import create_study, join
from solver.services import start_run
from solver.suggesting import start_coder


@cache
def drawn():
    """Five items, A1 to E1, with their true codes."""
    return draw_booklet(seed=7, per_set=1)


def true_codes():
    return [codes for item in drawn() for codes in item.codes]


@cache
def booklet_contents():
    return dict(booklet_files(item.item for item in drawn()))


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def run_jobs():
    """Do what a worker would, in this process, until no job is queued."""
    while job := Job.objects.filter(state=State.QUEUED).first():
        perform(claim(job.pk))


def person(username):
    return User.objects.get_or_create(username=username, defaults={"name": username.capitalize()})[0]


class Lab:
    """A study in set-up. `owner`, `rater1`, `rater2`, `adjudicator` and `viewer` are fresh memberships each time."""

    def __init__(self, owner_roles=()):
        study = create_study(by=person("owner"), name="Test study", roles=owner_roles).study
        self.pk = study.pk
        cast = {"rater1": Role.RATER, "rater2": Role.RATER, "adjudicator": Role.ADJUDICATOR, "viewer": Role.VIEWER}
        for username, role in cast.items():
            join(study=study, user=person(username), roles=[role])
        self.outsider = person("outsider")

    def __getattr__(self, username):
        return Membership.objects.select_related("study", "user").get(study=self.pk, user__username=username)

    @property
    def study(self):
        return Study.objects.get(pk=self.pk)

    @staticmethod
    def client(who):
        client = Client(SERVER_NAME="localhost")
        client.force_login(getattr(who, "user", who), "django.contrib.auth.backends.ModelBackend")
        return client

    def url(self, path=""):
        return f"/studies/{self.pk}/{path}"

    def api(self, path=""):
        return f"/api{self.url(path)}"

    def with_booklet(self, files=None):
        file = ContentFile(zipped(files or booklet_contents()), "booklet.zip")
        job = upload_booklet(study=self.study, file=file, by=self.owner.user)
        run_jobs()
        job.refresh_from_db()
        assert job.state == State.DONE, job.error
        return self

    def with_final_codes(self, codes=None):
        """Skip the raters: import codes, with or without a booklet."""
        import_codes(study=self.study, codes=codes or true_codes(), source="codes.csv", by=self.owner.user)
        return self

    def in_coding(self, **options):
        self.with_booklet()
        passes.open_coding(study=self.study, by=self.owner.user, **options)
        return self

    def code(self, rater, kind, slips=(), submit=True, always=None):
        """Give every option its true code, but for `slips`: (item name, option number) pairs, which get another."""
        truth = {(one.item, one.option): one.kind1 if kind == 1 else one.kind2 for one in true_codes()}
        revisions = dict(rater.codes.filter(kind=kind).values_list("option", "revision"))
        entries = []
        for option in passes.options_to_code(self.study, Kind(kind)).select_related("item"):
            name = (option.item.name, option.number)
            code = always or (next_code(kind, truth[name]) if name in slips else truth[name])
            after = revisions.get(option.pk, "")
            entries.append(passes.Entry(new_revision(), after, option.item.number, option.label, code))
        passes.save_entries(rater=rater, kind=Kind(kind), entries=entries)
        if submit:
            passes.submit_pass(rater=rater, kind=Kind(kind))

    def in_negotiation(self):
        """The second rater slipped on the first distracter of A1 and B1 in Kind I, and of C1 in Kind II."""
        self.in_coding()
        for kind, items in ((1, ["A1", "B1"]), (2, ["C1"])):
            self.code(self.rater1, kind)
            self.code(self.rater2, kind, slips=[(item, self.distracter(item).number) for item in items])
        negotiation.open_negotiation(study=self.study, by=self.owner.user)
        return self

    def in_adjudication(self):
        negotiation.close_negotiation(study=self.in_negotiation().study, by=self.owner.user)
        return self

    def finalised(self):
        for unit in negotiation.left_to_rule(load_units(self.in_adjudication().study)):
            code = unit.positions[self.rater1.pk].initial
            negotiation.adjudicate(adjudicator=self.adjudicator, unit=unit, code=code, reason="The first is right.")
        negotiation.finalise(study=self.study, by=self.adjudicator.user)
        return self

    def distracter(self, item):
        return options_of(self.study).distracters().filter(item__name=item).first()

    def unit(self, item, kind):
        """The unit of an item's first distracter, as it stands now."""
        return load_units(self.study, pk=self.distracter(item).pk)[kind - 1]


def next_code(kind, code):
    codes = CODES[kind]
    return codes[(codes.index(code) + 1) % len(codes)]


def add_results(lab):
    """A model run, the model coder's suggestions, participants, and an upload that is waiting."""
    study, user = lab.study, lab.owner.user
    start_run(study=study, by=user, grid="")
    start_coder(study=study, by=user)
    run_jobs()
    people = simulate_participants(drawn(), np.random.default_rng(0)).only(range(40, 70))
    publish_respondents(study=study, by=user, name="people.csv", respondents=people, items=item_keys(study))
    responses = ContentFile(b"id,A1,B1,C1,D1,E1\nx,1,2,3,4,5\ny,2,2,1,1,6\n", "more.csv")
    lab.client(lab.owner).post(lab.url("participants/"), {"files": responses})
    assert study.response_uploads.count() == 1
    return lab
