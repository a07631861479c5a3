from typing import Any

from django import forms
from django.http import QueryDict

from solver.interface import MOST_STRENGTH, Model


class SwitchesForm(forms.Form):
    """A box to tick for each mechanism, and a number for one that has a strength. `on` is cleaned to hold them all."""

    def __init__(self, model: Model, data: QueryDict | None = None) -> None:
        self._graded = [switch for switch in model.switches if switch.has_strength]
        choices = {switch.name: switch.label for switch in model.switches if not switch.has_strength}
        super().__init__(data and self._with_strengths(data), initial={"on": list(choices)}, auto_id=f"{model.name}-%s")
        self.fields["on"] = forms.MultipleChoiceField(
            label="Mechanisms", choices=choices, required=False, widget=forms.CheckboxSelectMultiple
        )
        for switch in self._graded:
            self.fields[switch.name] = forms.FloatField(
                label=f"Strength of {switch.label.lower()}",
                help_text=f"0 is off. {switch.strength_help}",
                min_value=0,
                max_value=MOST_STRENGTH,
                initial=0,
                required=False,
            )

    def _with_strengths(self, data: QueryDict) -> QueryDict:
        """A link lists a setting as it is stored, with each strength among the switches."""
        data = data.copy()
        for switch in self._graded:
            if entry := switch.entry(data.getlist("on")):
                data.setlist("on", [other for other in data.getlist("on") if other != entry])
                data[switch.name] = entry.partition("=")[2]
        return data

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        graded = [entry for switch in self._graded for entry in switch.at(cleaned.get(switch.name) or 0)]
        return cleaned | {"on": [*cleaned.get("on", ()), *graded]}
