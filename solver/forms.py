from typing import Any

from django import forms

from solver.interface import Model


class SwitchesForm(forms.Form):
    def __init__(self, model: Model, data: Any = None) -> None:
        choices = {switch.name: switch.label for switch in model.switches}
        super().__init__(data, initial={"on": list(choices)}, auto_id=f"{model.name}-%s")
        self.fields["on"] = forms.MultipleChoiceField(
            label="Mechanisms", choices=choices, required=False, widget=forms.CheckboxSelectMultiple
        )
