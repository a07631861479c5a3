"""A fixed cast and a short drawn booklet, taken through a study by the real services."""

import io
import zipfile
from functools import cache

from django.core.files.base import ContentFile
from django.test import Client

from core.booklet_folder import booklet_files
from core.drawing import draw_booklet
from raters.booklets.services import upload_booklet
from raters.coding.imports import import_codes
from raters.jobs.attempts import claim, perform
from raters.jobs.models import Job, State
from raters.studies.models import Membership, Role, Study, User
from raters.studies.services import create_study, join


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
        client = Client()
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
