"""The section that describes who and what was analysed."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.reporting.blocks import (
    Block,
    Figure,
    Heading,
    Paragraph,
    Table,
    count,
    fraction,
    mean_sd,
    percent,
    plural,
)
from analysis.reporting.figures import Bar, Chart, bar_chart
from analysis.reporting.report import Report
from analysis.reporting.results import GROUPS, Column, result_table, statistic
from analysis.respondents import NOT_ADMINISTERED, NOT_REACHED, OMITTED
from analysis.stats.analysis import Analysis
from analysis.stats.coding import defined
from analysis.stats.groups import MEASURES, Group, measure

MEASURE_LABELS = {"score": "Score", "age": "Age", "iq": "IQ"}
_MOST_LISTED = 500


def sample(report: Report) -> Iterator[Block]:
    analysis = report.analysis
    yield Heading("Respondents")
    yield from _descriptives(analysis, analysis.groups, "Whole groups")
    for name in MEASURES:
        if unusable := measure(analysis.respondents, name)[1]:
            _, low, high = MEASURES[name]
            yield Paragraph(
                f"{MEASURE_LABELS[name]} is taken as missing where it is not a number between {low} and {high}: "
                f"{plural(unusable, 'respondent')}."
            )
    if analysis.main.matched:
        yield Paragraph(
            f"Matching within {plural(analysis.settings.tolerance, 'point')} gave "
            f"{plural(len(analysis.main.groups[0].rows), 'tuple')}, {analysis.exact_tuples:,} of them exact."
        )
        yield from _descriptives(analysis, analysis.main.groups, "Matched groups")
    yield Table(
        "Items without a choice",
        ["Group", "Omitted", "Not reached", "Not administered"],
        [[group.name, *map(percent, missing_rates(analysis, group))] for group in analysis.groups],
        "Omitted and not reached are shares of the items given, and score 0. Not administered is a share of all.",
    )
    yield from _exclusions(analysis)
    yield Heading("Booklet")
    options = len(analysis.coding.codes)
    yield Figure(makeup_chart(report), f"The make-up of the booklet's {options:,} options.")
    makeup = analysis.coding.makeup(analysis.settings.rule)
    rows = [[name, count(amount), percent(amount / options)] for name, amount in makeup.items()]
    yield Table("Options by type", ["Type", "Options", "Share"], rows)
    if agreement := report.provenance.agreement:
        stages = {False: "Independent (reliability)", True: "After negotiation (consensus)"}
        rows = [[a.kind, stages[a.negotiated], percent(a.percent), fraction(a.kappa)] for a in agreement]
        yield Table("Raters' agreement", ["Kind", "Stage", "Agreement", agreement[0].kappa_name], rows, labels=2)


def makeup_chart(report: Report) -> Chart:
    coding = report.analysis.coding
    makeup = coding.makeup(report.analysis.settings.rule)
    bars = [Bar(amount / len(coding.codes)) for amount in makeup.values()]
    return bar_chart("Share of options", list(makeup), {"the booklet": bars}, report.marks)


def missing_rates(analysis: Analysis, group: Group) -> tuple[float, float, float]:
    choices = analysis.choices[group.rows]
    omitted, not_reached, withheld = (int(np.sum(choices == kind)) for kind in (OMITTED, NOT_REACHED, NOT_ADMINISTERED))
    given = max(choices.size - withheld, 1)
    return omitted / given, not_reached / given, withheld / choices.size


def _descriptives(analysis: Analysis, groups: Sequence[Group], title: str) -> Iterator[Block]:
    def cell(group: Group, name: str) -> str:
        values = defined(analysis.measures[name][group.rows])
        return mean_sd(values) + (f", n = {len(values):,}" if 0 < len(values) < len(group.rows) else "")

    rows = [
        [group.name, count(len(group.rows)), *(cell(group, name) for name in analysis.measures)] for group in groups
    ]
    note = f"Scores are out of {analysis.scored.sum()}." if analysis.same_items else "Scores are on different items."
    yield Table(
        f"{title}, as mean (SD)", ["Group", "n", *map(MEASURE_LABELS.__getitem__, analysis.measures)], rows, note
    )
    tests = analysis.measure_tests(groups)
    label: dict[str, Column] = {"Measure": lambda result: MEASURE_LABELS[result.test.partition("_")[0]]}
    overall = [result for result in tests if result.test.endswith("anova")]
    yield from result_table(f"{title}: ANOVA", overall, label, statistic("F", "η²"))
    pairs = [result for result in tests if result.test.endswith("welch_t")]
    yield from result_table(f"{title}: Welch's t for each pair", pairs, label | GROUPS, statistic("t", "Hedges' g"))


def _exclusions(analysis: Analysis) -> Iterator[Block]:
    if not analysis.exclusions:
        yield Paragraph("Nobody was excluded.")
        return
    rows = [
        [analysis.respondents.ids[one.row], one.group, one.reason, "Kept: overruled" if one.overruled else "Excluded"]
        for one in analysis.exclusions[:_MOST_LISTED]
    ]
    note = "respondents.csv lists the rest." if len(analysis.exclusions) > len(rows) else ""
    yield Table("Exclusions", ["Respondent", "Group", "Reason", "Outcome"], rows, note, labels=4)
