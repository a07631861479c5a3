"""Blocks as HTML, and charts as SVG."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.reporting.blocks import Block
from analysis.reporting.figures import WIDTH, Chart
from analysis.reporting.report import Report
from analysis.reporting.results import notices
from analysis.reporting.sections import SECTIONS
from analysis.reporting.workbook import CONTROL_CHARACTERS


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("analysis.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda part: type(part).__name__
    templates.globals["chart_width"] = WIDTH
    return templates


def fragment(blocks: Iterable[Block]) -> str:
    """Escaped HTML with no style or script, to go inside a page."""
    return _templates().get_template("blocks.html").render(blocks=blocks)


def document(report: Report) -> str:
    """The whole report as one file that needs nothing else."""
    shown = {slug: section for slug, section in SECTIONS.items() if report.with_key or not section.reveals_key}
    return (
        _templates()
        .get_template("report.html")
        .render(report=report, notices=notices(report), sections=shown, blocks_css=stylesheet())
    )


def stylesheet() -> str:
    """The rules for `fragment`'s markup."""
    return files("analysis.reporting").joinpath("templates/blocks.css").read_text(encoding="utf-8")


def svg(chart: Chart) -> str:
    return CONTROL_CHARACTERS.sub("", _templates().get_template("chart.svg").render(chart=chart))
