from typing import Any

from django import forms

from core.booklet import MAX_OPTIONS


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    files = forms.Field(  # type: ignore[assignment]  # Form.files is only shadowed until the class is built
        label="Booklet files", widget=FilesInput, error_messages={"required": "Choose at least one file."}
    )
    paths = forms.CharField(required=False, widget=forms.HiddenInput)
    """A line for each file of a dropped folder, since an upload carries bare names only."""

    def names(self) -> list[str]:
        files = self.cleaned_data["files"]
        paths = self.cleaned_data["paths"].splitlines()
        return [path[-500:] for path in paths] if len(paths) == len(files) else [str(file.name) for file in files]


class ProofForm(forms.Form):
    name = forms.CharField(max_length=200)
    boxes = forms.JSONField(widget=forms.HiddenInput)

    def clean_boxes(self) -> list[dict[str, Any]]:
        try:
            return [
                {
                    group: [(float(a), float(b), float(c), float(d)) for a, b, c, d in part[group][: MAX_OPTIONS + 1]]
                    for group in ("cells", "options", "matrix")
                }
                for part in self.cleaned_data["boxes"]
            ]
        except (TypeError, ValueError, KeyError, OverflowError) as error:
            raise forms.ValidationError("The boxes could not be read. Reload the page.") from error


class KeyForm(forms.Form):
    line = forms.CharField(
        required=False,
        label="Paste the answers",
        help_text="One for each item, in order, as numbers or letters: 4 5 1 2, or d e a b.",
        widget=forms.Textarea({"rows": 2}),
    )
    file = forms.FileField(
        required=False, label="Or choose a spreadsheet", help_text="CSV or Excel, with the columns item and answer."
    )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["line"]) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError("Either paste the answers or choose a spreadsheet.")
