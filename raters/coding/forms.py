from typing import Any

from django import forms

from core.codebook import CODES, Kind
from raters.coding.models import MAX_TEXT


class RewordingForm(forms.Form):
    wording = forms.CharField(label="The option is…", max_length=300, widget=forms.Textarea({"rows": 2}))
    reason = forms.CharField(label="Why change it", max_length=MAX_TEXT, required=False)
    example = forms.FileField(
        label="Your own example picture",
        required=False,
        help_text="Raters see it in the blind passes, so do not use an item of this study's booklet.",
        widget=forms.FileInput({"accept": "image/*"}),
    )
    seen = forms.IntegerField(widget=forms.HiddenInput)


class JudgementForm(forms.Form):
    """A rater's position or an adjudicator's ruling."""

    code = forms.TypedChoiceField(coerce=int, error_messages={"required": "Choose a code."})
    text = forms.CharField(max_length=MAX_TEXT, required=False)
    after = forms.CharField(required=False)

    def __init__(self, kind: Kind, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].choices = [(code, code) for code in CODES[kind]]  # type: ignore[attr-defined]


class CodesFileForm(forms.Form):
    file = forms.FileField(
        label="Codes table",
        help_text="CSV or Excel, with the columns item, option and correct, then kind1 and kind2, or error_type.",
    )
