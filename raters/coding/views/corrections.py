"""Correcting one item's key or pictures."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.booklet import CELL_NAMES, CELL_SIDE, MATRIX_SIDE
from core.images import read_image
from core.matrix import split_matrix
from raters.booklets.models import Item
from raters.booklets.selectors import items_of, load_item
from raters.coding import corrections
from raters.studies.access import OWNER, UNBLINDED, SignedInRequest, study_view
from raters.studies.models import Membership, Phase, User
from raters.studies.web import refusal_on


class CorrectionForm(forms.Form):
    def __init__(self, item: Item, *data: Any) -> None:
        super().__init__(*data)
        self.item = item
        self.fields |= self.questions()
        if item.study.phase != Phase.SETUP:
            self.fields["reason"] = forms.CharField(max_length=500, help_text="It goes in the study's log.")

    def questions(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def correct(self, reason: str, by: User) -> None:
        raise NotImplementedError


class KeyCorrection(CorrectionForm):
    prefix = "key"

    def questions(self) -> dict[str, forms.Field]:
        choices = [(one.number, f"Option {one.number}") for one in self.item.options.all() if not one.is_key]
        return {"key": forms.TypedChoiceField(label="The right answer", choices=choices, coerce=int)}

    def correct(self, reason: str, by: User) -> None:
        corrections.correct_key(item=self.item, key=self.cleaned_data["key"], reason=reason, by=by)


class PictureCorrection(CorrectionForm):
    prefix = "picture"

    def questions(self) -> dict[str, forms.Field]:
        choices = [(str(option.number), f"Option {option.number}") for option in self.item.options.all()]
        # People see the whole matrix where there is one, and its cells must go on matching it.
        if not self.item.matrix:
            choices += [(name, f"Cell {name}") for name in CELL_NAMES[: len(self.item.cells)]]
        return {
            "place": forms.ChoiceField(label="Replace", choices=[*choices, ("matrix", "The whole matrix")]),
            "file": forms.FileField(label="With this picture"),
        }

    def correct(self, reason: str, by: User) -> None:
        item, place, file = self.item, self.cleaned_data["place"], self.cleaned_data["file"]
        image = read_image(file.read(), file.name, MATRIX_SIDE if place == "matrix" else CELL_SIDE)
        if place.isdigit():
            corrections.correct_option(item=item, number=int(place), image=image, reason=reason, by=by)
            return
        whole = image if place == "matrix" else None
        if whole:
            cells = dict(enumerate(split_matrix(whole, load_item(item).options, item.size)))
        else:
            cells = {CELL_NAMES.index(place): image}
        corrections.correct_matrix(item=item, cells=cells, matrix=whole, reason=reason, by=by)


@study_view(OWNER, UNBLINDED)
def correct(request: SignedInRequest, member: Membership, number: int) -> HttpResponse:
    item = get_object_or_404(items_of(member.study), number=number)
    shown: dict[str, object] = {"item": item}
    for kind in (KeyCorrection, PictureCorrection) if item.cells else (KeyCorrection,):
        form = kind(item, request.POST, request.FILES) if request.POST.get("what") == kind.prefix else kind(item)
        if form.is_valid():
            with refusal_on(form):
                form.correct(form.cleaned_data.get("reason", ""), member.user)
                messages.success(request, f"{item} is corrected.")
                return redirect("correct-item", member.study_id, number)
        shown[f"{kind.prefix}_form"] = form
    return render(request, "booklets/correct.html", shown)
