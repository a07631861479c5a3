"""The sections that compare the groups."""

import statistics
from collections.abc import Callable, Iterator, Sequence

from analysis.reporting.blocks import (
    Block,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    count,
    fraction,
    number,
    p_value,
    plural,
    span,
)
from analysis.reporting.figures import Bar, Chart, bar_chart
from analysis.reporting.report import Report
from analysis.stats.analysis import Analysis
from analysis.stats.coding import TYPES
from analysis.stats.comparison import Comparison, Proportion, Result
from analysis.stats.resampling import PERMUTATIONS
from core.names import listing

MODEL_CAVEAT = (
    "Model configurations are a designed grid, not a sample, so tests that involve them describe this grid only."
)
TYPE_LABELS = [error_type.label for error_type in TYPES]

Column = Callable[[Result], str]


def notices(report: Report) -> Iterator[Notice]:
    """What a reader must know before any number. Every page of the report starts with these."""
    analysis, provenance = report.analysis, report.provenance
    if provenance.model_labelled:
        yield Notice("Provisional: the codes are model-labelled. No rater has checked them.")
    untyped = analysis.coding.untyped(analysis.settings.rule)
    if untyped:
        lost = plural(analysis.untyped_errors[analysis.rows].sum(), "error")
        yield Notice(
            f"Provisional: the coding is not final. With {plural(untyped, 'distracter')} still without a type, "
            f"{lost} could not be typed. Untyped errors are left out of every proportion."
        )
    elif provenance.unfinished:
        yield Notice("Provisional: the coding is not final. Every distracter has a type, but codes may still change.")
    if simulated := [mark for mark in report.marks if mark.startswith("simulated")]:
        yield Notice(f"This report uses {listing(simulated)}. It is no evidence about real people.")
    if not analysis.same_items:
        yield Notice(
            f"Respondents were given different items: {analysis.common.sum()} of {analysis.scored.sum()} were given "
            "to everyone. Total scores are not compared. Items differ in the errors that they offer, so rely on "
            "the test that allows for chance."
        )
    if not analysis.analysed.all():
        names = (item.name for item, used in zip(analysis.coding.items, analysis.analysed, strict=True) if used)
        yield Notice(
            f"Errors are counted on {analysis.analysed.sum()} of {len(analysis.analysed)} items: {listing(names, 30)}."
        )
    if left_out := sum(not exclusion.overruled for exclusion in analysis.exclusions):
        yield Notice(f"Excluded: {plural(left_out, 'respondent')}. “Sample and booklet” gives the reasons.")
    yield from map(Notice, [*provenance.cautions, *provenance.disclosures])


def proportions_chart(report: Report, comparison: Comparison) -> Chart:
    series: dict[str, list[Bar]] = {}
    for cell in comparison.proportions:
        series.setdefault(f"{cell.group.name} (n = {cell.n:,})", []).append(Bar(cell.mean, cell.sd, cell.chance))
    return bar_chart("Mean proportion of errors", TYPE_LABELS, series, report.marks)


def proportion_rows(comparison: Comparison) -> Iterator[list[str]]:
    """A row for each group: its name, n, and the four means with their SDs."""
    cells = comparison.proportions
    for at in range(0, len(cells), len(TYPES)):
        yield [cells[at].group.name, count(cells[at].n), *map(_mean_sd, cells[at : at + len(TYPES)])]


def _mean_sd(cell: Proportion) -> str:
    return fraction(None) if cell.mean is None else f"{fraction(cell.mean, 3)} ({fraction(cell.sd, 3)})"


def result_table(
    title: str, results: Sequence[Result], labels: dict[str, Column], numbers: dict[str, Column], note: str = ""
) -> Iterator[Table]:
    """Tests with their p values. What a test has to say for itself goes under the table, behind a letter."""
    if not results:
        return
    remarks = dict.fromkeys(result.outcome.note for result in results if result.outcome.note)
    marks = dict(zip(remarks, "ᵃᵇᶜᵈᵉᶠᵍʰ", strict=False))
    if any(result.involves_model for result in results):
        marks[MODEL_CAVEAT] = "†"
    rows = []
    for result in results:
        row = [column(result) for column in (labels | numbers).values()]
        # Beside a p value, any mark would be read as "significant".
        row[0] += " †" * result.involves_model
        row[len(labels) - 1] += marks.get(result.outcome.note, "")
        rows.append([*row, p_value(result.outcome.p), p_value(result.p_holm)])
    note = " ".join([note, *(f"{mark} {remark}" for remark, mark in marks.items())]).strip()
    yield Table(title, [*labels, *numbers, "p", "Holm p"], rows, note, labels=len(labels))


GROUPS: dict[str, Column] = {"Groups": lambda result: result.label}
_TYPE: dict[str, Column] = {"Error type": lambda result: result.error_type.label if result.error_type else "All"}
_N: dict[str, Column] = {"N": lambda result: count(result.outcome.n)}
_DIFFERENCE: dict[str, Column] = {"Difference": lambda result: fraction(result.outcome.difference, 3)}


def statistic(symbol: str, effect: str = "") -> dict[str, Column]:
    """The columns for a statistic, its degrees of freedom and its effect size."""
    columns: dict[str, Column] = {
        symbol: lambda result: number(result.outcome.statistic),
        "df": lambda result: count(result.outcome.df) + (f", {count(df2)}" if (df2 := result.outcome.df2) else ""),
    }
    return columns | ({effect: lambda result: number(result.outcome.effect)} if effect else {})


def _permutation_table(title: str, results: Sequence[Result], note: str = "") -> Iterator[Table]:
    verdict: dict[str, Column] = {"Finding": _finding}
    return result_table(title, results, GROUPS | verdict, _N | {"Σt²": lambda r: number(r.outcome.statistic)}, note)


def _finding(result: Result) -> str:
    return "Cannot be tested" if result.p_holm is None else "Differ" if result.significant else "No clear difference"


def _overview(report: Report, comparison: Comparison) -> Iterator[Block]:
    settings = report.analysis.settings
    who = (
        f"{plural(len(comparison.groups[0].rows), 'tuple')} matched on score" if comparison.matched else "whole groups"
    )
    yield Figure(
        proportions_chart(report, comparison),
        f"Mean proportion of each error type, for {who}, under the overlap rule {settings.rule}. Whiskers show one SD. "
        "A diamond shows what guessing on the same items would give.",
    )
    sizes = sum(len(group.rows) for group in comparison.groups)
    faultless = sizes - sum(cell.n for cell in comparison.proportions[:: len(TYPES)])
    note = f"Left out of the means for making no typed error: {plural(faultless, 'respondent')}." if faultless else ""
    yield Table("Proportions, as mean (SD)", ["Group", "n", *TYPE_LABELS], list(proportion_rows(comparison)), note)
    within = " within tuples" if comparison.matched else ""
    yield from _permutation_table(
        "Do the groups make different kinds of error?",
        comparison.permutation,
        f"Permutation test on respondents, with {PERMUTATIONS:,} draws{within} (seed {settings.seed}). "
        "Finding no difference does not show that there is none: see the equivalence tests.",
    )


def headline(report: Report) -> Iterator[Block]:
    main = report.analysis.main
    if not any(cell.n for cell in main.proportions):
        yield Paragraph(
            "No error has a type yet, so there is nothing to show here. Scores are in “Sample and booklet”."
        )
        return
    yield from _overview(report, main)
    if len(main.groups) < 2:
        yield Paragraph("There is one group, so there is nothing to compare it with but chance.")
    yield from _permutation_table(
        "Do they still differ, allowing for which items they got wrong?",
        main.permutation_chance,
        "The same test on observed minus chance proportions.",
    )
    yield from _rule_warning(report)
    yield from result_table(
        "The paper's χ² test, on pooled errors",
        main.chi_square,
        GROUPS,
        _N | statistic("χ²", "Cramér's V"),
        "This treats one respondent's errors as independent, so it overstates significance.",
    )
    yield from result_table("The paper's ANOVA for each type", main.anova, _TYPE, statistic("F", "η²"))


def rule_dependent(analysis: Analysis) -> str:
    """The headline tests whose conclusion depends on the overlap rule, in words."""
    names = {"permutation": "the permutation test", "chi_square": "the χ² test", "anova": "the ANOVA"}
    return listing(
        f"{names[result.test]} of {f'{result.error_type.label.lower()} errors' if result.error_type else result.label}"
        for result in analysis.rule_dependent
    )


def _rule_warning(report: Report) -> Iterator[Notice]:
    if tests := rule_dependent(report.analysis):
        yield Notice(f"Under another overlap rule, the conclusion changes for {tests}.")


def by_type(report: Report) -> Iterator[Block]:
    main, margin = report.analysis.main, report.analysis.settings.margin
    yield Table(
        "Means with 95% bootstrap intervals",
        ["Group", "Error type", "Errors", "Mean", "95% interval", "Chance"],
        [
            [
                *(cell.group.name, cell.error_type.label, count(cell.errors), fraction(cell.mean, 3)),
                *(span(main.interval(cell.error_type, cell.group)), fraction(cell.chance, 3)),
            ]
            for cell in main.proportions
        ],
        labels=2,
    )
    yield from result_table(
        "Where do the groups differ?",
        main.welch,
        GROUPS | _TYPE,
        _DIFFERENCE | {"95% interval": lambda result: span(result.interval)} | statistic("t", "Hedges' g"),
        "Welch's t for the first group minus the second, with a bootstrap interval.",
    )
    yield from result_table(
        f"Are they equivalent, within ±{margin:g}?",
        main.equivalence,
        GROUPS | _TYPE | {"Finding": lambda result: "Equivalent" if result.significant else "Not shown"},
        _DIFFERENCE | statistic("t"),
        "Two one-sided tests. A small p shows that the difference is smaller than the margin.",
    )
    yield from result_table(
        "Does each group differ from guessing?",
        main.against_chance,
        {"Group": GROUPS["Groups"]} | _TYPE,
        _DIFFERENCE | statistic("t", "Cohen's d"),
        "One-sample t on observed minus chance proportions.",
    )
    yield from result_table(
        "Goodness of fit, for comparison with the paper only",
        main.chi_square_fit,
        GROUPS,
        _N | statistic("χ²", "Cohen's w"),
        "The first group's errors against the second's proportions, taken as if they were known exactly.",
    )


def robustness(report: Report) -> Iterator[Block]:
    analysis = report.analysis
    yield Heading("Overlap rules")
    yield Paragraph(
        f"Of {plural(len(analysis.coding.distracters), 'distracter')}, {analysis.coding.overlaps():,} hold both kinds "
        f"of code. This report uses the rule {analysis.settings.rule}."
    )
    yield from _rule_warning(report)
    rules = analysis.by_rule
    rows = [[rule, *row] for rule, comparison in rules.items() for row in proportion_rows(comparison)]
    yield Table("Proportions under each rule, as mean (SD)", ["Rule", "Group", "n", *TYPE_LABELS], rows, labels=2)
    if len(analysis.groups) > 1:
        names = {"permutation": "Permutation", "chi_square": "χ²", "anova": "ANOVA"}
        tests = zip(*(each.headline for each in rules.values()), strict=True)
        rows = [
            [
                names[same[0].test],
                same[0].error_type.label if same[0].error_type else same[0].label,
                "Changes" if len({test.significant for test in same}) > 1 else "Holds",
                *(p_value(test.p_holm) for test in same),
            ]
            for same in tests
        ]
        yield Table("Holm p under each rule", ["Test", "Of", "Conclusion", *rules], rows, _caveat(analysis.main), 3)
    if analysis.main.matched:
        yield from _matching(report)


def _caveat(comparison: Comparison) -> str:
    return MODEL_CAVEAT * any(result.involves_model for result in comparison.chi_square)


def _matching(report: Report) -> Iterator[Block]:
    analysis = report.analysis
    yield Heading("Other draws of the matches")
    yield Table(
        "The permutation test when tied matches are drawn again",
        ["Groups", "Draws", "Significant after Holm", "Lowest p", "Median p", "Highest p"],
        [
            [
                *(pair.label, count(pair.draws), count(pair.significant)),
                *(p_value(pick(pair.p_values) if pair.p_values else None) for pick in (min, statistics.median, max)),
            ]
            for pair in analysis.redraws
        ],
        f"Each draw has as many tuples, and as many exact ones, as the main result. {_caveat(analysis.main)}",
    )
    yield Heading("Whole groups, without matching")
    yield from _overview(report, analysis.full)
