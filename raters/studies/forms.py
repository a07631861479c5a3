from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from core.codebook import OverlapRule
from raters.studies.models import Role, Study, User

ROLE_CHOICES = [
    (Role.RATER, "Rater: codes every option blind, then negotiates"),
    (Role.ADJUDICATOR, "Adjudicator: settles what the raters leave open"),
    (Role.VIEWER, "Viewer: reads the booklet, agreement and reports"),
    (Role.OWNER, "Owner: runs the study"),
]


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match.",
    }

    def clean_username(self) -> str:
        return str(self.cleaned_data["username"]).casefold()


class NewAccountForm(auth_forms.BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["name", "username"]
        field_classes = {"username": auth_forms.UsernameField}
        labels = {"name": "Your name"}
        help_texts = {
            "name": "As your colleagues will see it.",
            "username": "For signing in. An email address will do.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus")
        self.fields["password1"].help_text = "At least 10 characters, and not a common password."
        self.fields["password2"].help_text = ""

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if User.objects.filter(name__iexact=name, is_simulated=False).exists():
            raise forms.ValidationError(
                "Someone here has this name. Add an initial, so that your codes can be told apart."
            )
        return name

    def clean_username(self) -> str:
        return str(self.cleaned_data["username"]).casefold()


class StudyForm(forms.ModelForm):  # type: ignore[type-arg]
    overlap_rule = forms.ChoiceField(
        label="When a distracter has both a Kind I and a Kind II code",
        widget=forms.RadioSelect,
        initial=OverlapRule.IC_FIRST,
        choices=[
            (OverlapRule.IC_FIRST, "Count it as an incomplete correlate (ic-first, the usual choice)"),
            (OverlapRule.SPLIT, "Count half toward each type (split)"),
            (OverlapRule.REPETITION_FIRST, "As ic-first, but a repetition stays a repetition (repetition-first)"),
        ],
        help_text="Decide before you see any result. Reports also show the other two rules.",
    )

    class Meta:
        model = Study
        fields = ["name", "description", "overlap_rule"]
        widgets = {"description": forms.Textarea({"rows": 2})}


class NewStudyForm(StudyForm):
    roles = forms.MultipleChoiceField(
        label="Besides owning it, I will be",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=ROLE_CHOICES[:2],
        help_text="You are then blinded like anyone else in that role.",
    )


class SettingsForm(StudyForm):
    class Meta(StudyForm.Meta):
        fields = [*StudyForm.Meta.fields, "key_downloads_allowed", "embargo_lifted", "evidence_shown"]
        labels = {
            "key_downloads_allowed": "Let all members download files that show the booklet or its key",
            "embargo_lifted": "Let raters and adjudicators see results before the coding is final",
            "evidence_shown": "Show the model coder's evidence in negotiation and adjudication",
        }
        help_texts = {
            "key_downloads_allowed": "Leave this off for a secure test. Owners can always download them.",
            "embargo_lifted": "This is logged and every report says so. The blind passes stay blind.",
            "evidence_shown": "This is logged and every report says so.",
        }


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, choices=ROLE_CHOICES, initial=[Role.RATER])


class InvitationForm(RolesForm):
    note = forms.CharField(label="Who it is for", required=False, max_length=150, help_text="A reminder for you.")


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)
