"""The report's sections. The web page and the HTML file both show exactly these."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from analysis.reporting import breakdowns, manuscript, results, sample
from analysis.reporting.blocks import Block
from analysis.reporting.report import Report


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Callable[[Report], Iterable[Block]]
    reveals_key: bool = False


SECTIONS = {
    "results": Section("Main result", results.headline),
    "sample": Section("Sample and booklet", sample.sample),
    "tests": Section("Tests by type", results.by_type),
    "robustness": Section("Robustness", results.robustness),
    "breakdowns": Section("Breakdowns", breakdowns.breakdowns),
    "items": Section("Items", breakdowns.items, reveals_key=True),
    "text": Section("Text for a paper", manuscript.manuscript),
}
