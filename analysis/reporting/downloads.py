"""Every file that a report can be saved as."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial

from analysis.reporting import html, manuscript, tidy
from analysis.reporting.bundle import bundle
from analysis.reporting.figures import Chart, print_ready
from analysis.reporting.report import Report
from analysis.reporting.results import notices, proportions_chart
from analysis.reporting.sample import makeup_chart
from analysis.reporting.workbook import workbook
from core.tables import csv_text

OPTIONAL_FILES = ("proportions-unmatched.csv", "tests-unmatched.csv", "items.csv", "choices.csv", "replication.zip")
FIGURES = {"proportions": "Error proportions", "makeup": "The booklet's make-up"}
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "txt": "text/plain; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def downloads(report: Report) -> dict[str, Callable[[], bytes]]:
    """Each file's name, and a function that makes it."""
    tables = tidy.tables(report)
    files: dict[str, Callable[[], bytes]] = {
        "report.html": lambda: html.document(report).encode(),
        "report.xlsx": lambda: workbook({"about": _about(report)} | {name: make() for name, make in tables.items()}),
        "methods-and-results.txt": lambda: manuscript.plain_text(report).encode(),
    }
    files |= {f"{name}.csv": partial(_csv, make) for name, make in tables.items()}
    charts = {"proportions": proportions_chart(report, report.analysis.main), "makeup": makeup_chart(report)}
    for name, chart in charts.items():
        files |= {f"{name}.{file_type}": partial(_figure, chart, file_type) for file_type in ("svg", "pdf", "png")}
    if report.with_key:
        # Too long for a sheet, so it is not in the workbook.
        files["choices.csv"] = partial(_csv, partial(tidy.choices, report))
        files["replication.zip"] = partial(bundle, report)
    return files


def _csv(make: Callable[[], tidy.Rows]) -> bytes:
    rows = make()
    return csv_text([str(title) for title in next(rows)], rows).encode()


def _figure(chart: Chart, file_type: str) -> bytes:
    return html.svg(chart).encode() if file_type == "svg" else print_ready(chart, file_type)


def _about(report: Report) -> Iterator[tuple[str, object]]:
    yield "Report", report.provenance.title
    yield from (("Caution", notice.text) for notice in notices(report))
    if report.with_key:
        yield "Caution", "The items sheet reveals the test's answer key."
    for name, value in asdict(report.analysis.settings).items():
        yield name, ", ".join(value) if isinstance(value, list | dict) else "" if value is None else value
