"""The sections that take the result apart."""

from collections.abc import Iterable, Iterator

from analysis.reporting.blocks import Block, Heading, Paragraph, Picture, Table, fraction, percent
from analysis.reporting.report import Report
from analysis.reporting.results import TYPE_LABELS, proportion_rows
from analysis.respondents import NOT_ADMINISTERED, NOT_REACHED, OMITTED
from analysis.stats import breakdowns as parts
from analysis.stats.classical import mean_and_sd
from analysis.stats.coding import Rows
from analysis.stats.comparison import Comparison
from core.codebook import CRITERIA, OverlapRule
from core.codes import OptionCodes


def breakdowns(report: Report) -> Iterator[Block]:
    analysis = report.analysis
    yield Paragraph("These tables describe. To test one set, or any other subset, choose its items for the analysis.")
    if sets := parts.by_set(analysis):
        yield _in_parts("By set, as mean (SD)", "Set", sets)
    yield _in_parts("By score band, as mean (SD)", "Score", parts.by_score_band(analysis))
    if any(option.kind1 or option.kind2 for option in analysis.coding.distracters):
        groups = parts.by_criterion(analysis)
        rows = [
            [f"{number}. {criterion.name}", criterion.error_type.label]
            + [fraction(mean_and_sd(values[:, at])[1], 3) for values in groups.values()]
            for at, (number, criterion) in enumerate(CRITERIA.items())
        ]
        yield Table("By criterion, as mean proportion", ["Criterion", "Error type", *groups], rows, labels=2)


def _in_parts(title: str, label: str, comparisons: dict[str, Comparison]) -> Table:
    rows = [[name, *row] for name, comparison in comparisons.items() for row in proportion_rows(comparison)]
    note = "n counts the respondents with a typed error in that part."
    return Table(title, [label, "Group", "n", *TYPE_LABELS], rows, note, labels=2)


def items(report: Report, positions: Iterable[int] | None = None) -> Iterator[Block]:
    """Each option's picture and code, and the share of each whole group that chose it."""
    coding, tallies, pictures = report.analysis.coding, parts.by_item(report.analysis), report.pictures()
    for at in range(len(coding.items)) if positions is None else positions:
        name = coding.items[at].name
        yield Heading(f"Item {name}")
        if matrix := pictures.get((name, None)):
            yield Picture(matrix, f"The matrix of item {name}")
        drawn = (name, 1) in pictures
        rows: list[list[str | Picture]] = []
        for option in coding.options[at]:
            label = f"Option {option.option}"
            picture = [Picture(pictures[name, option.option], label)] if drawn else []
            code = _code(option, report.analysis.settings.rule)
            rows.append([label, *picture, code, *(_share(tally[at], option.option) for tally in tallies.values())])
        labels = ["Option", *["Picture"] * drawn, "Code"]
        unanswered = [_share(tally[at], OMITTED, NOT_REACHED) for tally in tallies.values()]
        rows.append(["No choice", *[""] * (len(labels) - 1), *unanswered])
        groups = [f"{group} (n = {tally[at, :NOT_ADMINISTERED].sum():,})" for group, tally in tallies.items()]
        yield Table(f"Choices on item {name}", [*labels, *groups], rows, labels=len(labels))


def _share(tally: Rows, *responses: int) -> str:
    given = tally[:NOT_ADMINISTERED].sum()
    return percent(tally[list(responses)].sum() / given if given else None)


def _code(option: OptionCodes, rule: OverlapRule) -> str:
    if option.correct:
        return "Key"
    types = " and ".join(error_type.label for error_type in option.shares(rule)) or "Not coded yet"
    criteria = "; ".join(f"{code}. {CRITERIA[code].name}" for code in (option.kind1, option.kind2) if code)
    return f"{types} ({criteria})" if criteria else types
