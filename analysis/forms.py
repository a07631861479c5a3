from dataclasses import asdict
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode

from analysis.stats.settings import MAX_SEED, MAX_TOLERANCE, Settings
from core.errors import UserError
from core.tables import column_key


class Names(forms.MultipleChoiceField):
    """Tick boxes whose choices depend on the data. The analysis itself refuses a name that it does not know."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return True


class SettingsForm(forms.Form):
    """An analysis as a query string, for the pages and the API alike. What is left out takes its default."""

    group_by = Names(label="Group people by", help_text="Tick two columns to cross them. Each model is its own group.")
    age_cutoff = forms.FloatField(
        label="Split each group at this age", help_text="The paper counts those under 17 as children."
    )
    only = Names(label="Compare only these groups", help_text="With none ticked, all are compared.")
    match = forms.BooleanField(label="Match the groups on total score")
    tolerance = forms.IntegerField(
        label="Points by which matched scores may differ", min_value=0, max_value=MAX_TOLERANCE
    )
    items = forms.CharField(
        label="Count errors on these items or sets only", help_text="Such as B, C1, C2. Scores still count every item."
    )
    common_items = forms.BooleanField(label="Use only the items that everyone was given")
    margin = forms.FloatField(label="Equivalence margin", help_text="A proportion: 0.05 is five percentage points.")
    seed = forms.IntegerField(label="Seed for random draws", min_value=0, max_value=MAX_SEED)
    keep = Names(label="Keep, in spite of the exclusion rule")
    exclude = forms.CharField(
        label="Also exclude", help_text="One a line, as ID = reason.", widget=forms.Textarea({"rows": 2})
    )
    on_suggestions = forms.BooleanField(label="Use the model coder's codes, for a provisional report")

    def __init__(self, query: QueryDict) -> None:
        data = query.copy()
        for name in ("tolerance", "margin", "seed"):
            data[name] = data.get(name, "").strip() or getattr(Settings, name)
        super().__init__(data)
        for field in self.fields.values():
            field.required = False

    def offer(self, name: str, choices: list[str]) -> None:
        cast(Names, self.fields[name]).choices = [(choice, choice) for choice in choices]

    def clean_items(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["items"].split(",") if name.strip()]

    def clean_exclude(self) -> dict[str, str]:
        pairs = [line.partition("=") for line in self.cleaned_data["exclude"].splitlines() if line.strip()]
        if not all(name.strip() and reason.strip() for name, _, reason in pairs):
            raise forms.ValidationError("Give each as ID = reason, such as 017 = fell asleep.")
        return {name.strip(): reason.strip() for name, _, reason in pairs}

    @property
    def wants_suggestions(self) -> bool:
        self.is_valid()
        return bool(self.cleaned_data.get("on_suggestions"))

    def settings(self) -> Settings:
        if not self.is_valid():
            raise UserError(" ".join(f"{self[name].label}: {errors[0]}" for name, errors in self.errors.items()))
        # A blank `group_by` asks for no grouping, and none at all for the default.
        group_by = [title for title in self.cleaned_data["group_by"] if title] if "group_by" in self.data else None
        return Settings.from_json(self.cleaned_data | {"group_by": group_by})

    def settings_for(self, attributes: list[str]) -> Settings:
        """As `settings`, for a form that will be shown: it offers these columns to group by, and ticks the default."""
        self.offer("group_by", attributes)
        settings = self.settings()
        if settings.group_by is None:
            default = [title for title in attributes if column_key(title) == "group"]
            cast(QueryDict, self.data).setlist("group_by", default)
        return settings


def query_for(settings: Settings, *, on_suggestions: bool) -> str:
    """The shortest query string that `SettingsForm` reads as these settings."""
    defaults = asdict(Settings())
    changed: dict[str, Any] = {name: value for name, value in asdict(settings).items() if value != defaults[name]}
    spelled = {
        "group_by": settings.group_by or [""],
        "items": ", ".join(settings.items),
        "exclude": "\n".join(f"{name} = {reason}" for name, reason in settings.exclude.items()),
    }
    query = {name: spelled.get(name, value) for name, value in changed.items() if name in SettingsForm.base_fields}
    return urlencode(query | ({"on_suggestions": True} if on_suggestions else {}), doseq=True)
