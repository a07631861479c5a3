"""A study's report. Callers have passed the RESULTS gate."""

import base64
import hashlib
from dataclasses import asdict, replace
from functools import cached_property

from django.urls import reverse
from django.utils import timezone

from analysis.models import SavedAnalysis
from analysis.reporting.report import Agreement, Pictures, Provenance, Report
from analysis.selectors import item_keys, load_respondents, outdated_sets
from analysis.stats.analysis import Analysis
from analysis.stats.coding import Coding
from analysis.stats.settings import Settings
from core.booklet import set_of
from core.codebook import OverlapRule
from core.codes import MODEL_LABELLED, is_model_labelled
from core.errors import UserError
from raters.booklets.selectors import options_of
from raters.coding.agreement import headline_agreement
from raters.coding.layers import final_codes, suggested_codes
from raters.coding.models import Ruling
from raters.studies.access import KEY_DOWNLOAD, SUGGESTIONS, require
from raters.studies.models import Membership
from raters.studies.services import disclosures


class Inputs:
    """The codes and respondents of a study as they stand now."""

    def __init__(self, member: Membership, *, on_suggestions: bool) -> None:
        self.member, self.study, self.on_suggestions = member, member.study, on_suggestions
        if on_suggestions:
            require(member, SUGGESTIONS)
        items = item_keys(self.study)
        codes = suggested_codes(self.study) if on_suggestions else final_codes(self.study)
        if codes is None:
            raise UserError("The model coder has not suggested codes for this booklet yet.")
        if on_suggestions:
            codes = [replace(option, source=MODEL_LABELLED) for option in codes]
        sets = {name: own for name, own in self.study.items.values_list("name", "set") if own != set_of(name)}
        self.coding = Coding(
            [replace(option, set=sets[option.item]) if option.item in sets else option for option in codes]
        )
        self.outdated = outdated_sets(self.study)
        self.respondents = load_respondents(self.study, items, self.outdated)

    @cached_property
    def raters(self) -> list[Membership]:
        """Those who made these codes."""
        return [] if self.on_suggestions else list(self.study.members.raters())

    @cached_property
    def cautions(self) -> list[str]:
        outdated = [
            f"“{one.name}” is left out: it is out of date, as the booklet, its key or the model has changed."
            for one in self.outdated
        ]
        return outdated + [
            f"“{one.name}” was imported blind, so nobody has checked this: {doubt}"
            for one in self.study.respondent_sets.published()
            for doubt in one.doubts
            if one not in self.outdated
        ]

    def report(self, settings: Settings, *, with_agreement: bool = True) -> Report:
        """Agreement takes a bootstrap of its own, so a page that does not describe the coding can do without."""
        study, by_raters = self.study, not self.on_suggestions
        if not self.respondents:
            raise UserError(
                " ".join([*self.cautions, "There are no responses to report. Import some, or run the model."])
            )
        provenance = Provenance(
            title=f"{study.name}: error report",
            unfinished=by_raters and not study.is_final,
            model_labelled=is_model_labelled(self.coding.codes),
            simulated_raters=any(rater.user.is_simulated for rater in self.raters),
            raters=len(self.raters),
            disclosures=disclosures(study),
            cautions=self.cautions,
        )
        if by_raters and with_agreement:
            provenance = replace(
                provenance,
                agreement=self._agreement(),
                reworded=sorted(set(study.rewordings.values_list("criterion", flat=True))),
                adjudicated=Ruling.objects.filter(option__item__study=study, imported=False).count(),
            )
        analysis = Analysis(self.coding, self.respondents, replace(settings, rule=OverlapRule(study.overlap_rule)))
        return Report(analysis, provenance)

    def _agreement(self) -> list[Agreement]:
        return [
            Agreement(kind.label, stage == "negotiated", own.value, getattr(kappa, stage).value, kappa.name, own.n)
            for kind, (percent, kappa) in headline_agreement(self.study).items()
            for stage in ("initial", "negotiated")
            if (own := getattr(percent, stage)).value is not None
        ]

    def with_linked_pictures(self, report: Report) -> Report:
        def address(digest: str) -> str:
            return reverse("picture", args=[self.study.pk, digest])

        return replace(report, pictures=lambda: {at: list(map(address, own)) for at, own in self._pictures().items()})

    def with_key(self, report: Report) -> Report:
        """A report whose files may hold the booklet's pictures and reveal its key."""
        require(self.member, KEY_DOWNLOAD)

        def embedded() -> Pictures:
            stored = self.study.pictures.values_list("digest", "png")
            data = {digest: f"data:image/png;base64,{base64.b64encode(png).decode()}" for digest, png in stored}
            return {at: [data[digest] for digest in own] for at, own in self._pictures().items()}

        return replace(report, with_key=True, pictures=embedded)

    def _pictures(self) -> Pictures:
        options = options_of(self.study).exclude(picture="").values_list("item__name", "number", "picture")
        pictures: Pictures = {(item, number): [own] for item, number, own in options}
        for name, cells, matrix in self.study.items.values_list("name", "cells", "matrix"):
            pictures[name, None] = [matrix] if matrix else cells
        return pictures

    def digests(self) -> dict[str, str]:
        people = self.respondents
        parts = {
            "the codes": repr(self.coding.codes).encode(),
            "the responses": repr((people.identities(), sorted(people.attributes.items()))).encode()
            + people.choices.tobytes(),
            "the overlap rule": self.study.overlap_rule.encode(),
        }
        return {name: hashlib.sha256(content).hexdigest() for name, content in parts.items()}

    def changed_since(self, saved: SavedAnalysis) -> list[str]:
        return [name for name, digest in self.digests().items() if saved.inputs.get(name) != digest]


def save_analysis(*, inputs: Inputs, name: str, settings: Settings) -> SavedAnalysis:
    """Saving under a name that exists replaces it, for its author or an owner."""
    member = inputs.member
    if not (name := name.strip()) or len(name) > 200 or not name.isprintable():
        raise UserError("Give the analysis a name of up to 200 characters.")
    inputs.report(settings, with_agreement=False)
    if (earlier := member.study.analyses.filter(name=name).first()) and not _may_change(member, earlier):
        raise UserError(f"{earlier.saved_by} has already saved an analysis called “{name}”. Choose another name.")
    details = {
        "settings": asdict(settings),
        "on_suggestions": inputs.on_suggestions,
        "inputs": inputs.digests(),
        "saved_by": member.user,
        "saved_at": timezone.now(),
    }
    return member.study.analyses.update_or_create(name=name, defaults=details)[0]


def delete_analysis(*, saved: SavedAnalysis, member: Membership) -> None:
    if not _may_change(member, saved):
        raise UserError("Only whoever saved an analysis, or an owner, can delete it.")
    saved.delete()


def _may_change(member: Membership, saved: SavedAnalysis) -> bool:
    return member.is_owner or saved.saved_by_id == member.user_id
