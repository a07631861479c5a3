"""The replication bundle: the inputs and settings from which the `report` command gives the same numbers."""

import io
import json
import zipfile
from dataclasses import asdict
from typing import Any

from analysis.reading.checks import CHECKS
from analysis.reporting.report import Provenance, Report
from analysis.respondents import KIND_COLUMN, NO_CHOICE, RESPONSE_VALUES
from analysis.stats.groups import MEASURES
from analysis.stats.settings import Settings
from core.codes import codes_table
from core.errors import UserError
from core.tables import column_key, csv_text

_README = """Replication bundle from Distracter Lab
{marks}
This bundle reveals the test's answer key. Share it only with people who may hold the test.

codes.csv      every option's codes, and which option is the key
responses.csv  each respondent's ID and choices, with {columns}
settings.json  the analysis settings, with their seed

To make the report again, in this folder:

    distracter-lab report --codes codes.csv --responses responses.csv --settings settings.json --out report
"""


def bundle(report: Report) -> bytes:
    analysis, respondents = report.analysis, report.analysis.respondents
    needed = ["group", *(analysis.settings.group_by or []), *(t for titles, _, _ in MEASURES.values() for t in titles)]
    keys = set(map(column_key, needed))
    attributes = {title: values for title, values in respondents.attributes.items() if column_key(title) in keys}
    texts = [NO_CHOICE.get(response, str(response)) for response in range(RESPONSE_VALUES)]
    header = ["respondent", KIND_COLUMN, *attributes, *(item.name for item in analysis.coding.items)]
    rows = (
        [*cells, *map(texts.__getitem__, choices.tolist())]
        for choices, *cells in zip(
            respondents.choices, respondents.ids, respondents.kinds, *attributes.values(), strict=True
        )
    )
    saved = {
        "settings": asdict(analysis.settings),
        "provenance": asdict(report.provenance),
        # These responses passed the checks, or were accepted, when they were first read.
        "answers": {f"check:{name}": "accept" for name in CHECKS} | {"id": "respondent", "items": "*"},
    }
    marks = f"Caution: {'; '.join(report.marks)}.\n" if report.marks else ""
    return zipped(
        {
            "README.txt": _README.format(marks=marks, columns=", ".join([KIND_COLUMN, *attributes])).encode(),
            "codes.csv": csv_text(*codes_table(analysis.coding.codes)).encode(),
            "responses.csv": csv_text(header, rows).encode(),
            "settings.json": json.dumps(saved, indent=2, ensure_ascii=False).encode(),
        }
    )


def read_settings(data: bytes, name: str) -> tuple[Settings, Provenance, dict[str, str]]:
    """A bundle's settings, provenance and answers."""
    try:
        saved: dict[str, Any] = json.loads(data)
        return Settings.from_json(saved["settings"]), Provenance.from_json(saved["provenance"]), dict(saved["answers"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UserError(f"{name} is not the settings file of a replication bundle.") from error


def zipped(files: dict[str, bytes]) -> bytes:
    """With no time stamps, so that the same files give the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()
