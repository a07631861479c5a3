"""The results as tidy tables at full precision, for CSV files and the workbook."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from analysis.reporting.report import Report
from analysis.reporting.results import MODEL_CAVEAT
from analysis.reporting.sample import missing_rates
from analysis.respondents import NO_CHOICE, NOT_ADMINISTERED, NOT_REACHED, OMITTED
from analysis.stats import breakdowns
from analysis.stats.analysis import Analysis
from analysis.stats.classical import mean_and_sd
from analysis.stats.coding import TYPES
from analysis.stats.comparison import Comparison, Result
from core.codebook import CRITERIA, code_text
from core.codes import OptionCodes

Rows = Iterator[Sequence[object]]
"""A header, and then the rows."""

_EFFECTS = {"chi_square": "cramers_v", "fit": "cohens_w", "anova": "eta_squared", "t": "hedges_g", "chance": "cohens_d"}


def tables(report: Report) -> dict[str, Callable[[], Rows]]:
    """Each table that this report has, by name, not yet computed."""
    analysis = report.analysis
    makers: dict[str, Callable[[], Rows]] = {
        "proportions": partial(_proportions, analysis.main),
        "tests": partial(_tests, analysis, analysis.main),
        "respondents": partial(_respondents, analysis),
        "descriptives": partial(_descriptives, analysis),
        "breakdowns": partial(_breakdowns, analysis),
        "criteria": partial(_criteria, analysis),
        "overlap-tests": partial(_overlap_tests, analysis),
        "makeup": partial(_makeup, analysis),
    }
    if analysis.main.matched:
        makers["proportions-unmatched"] = partial(_proportions, analysis.full)
        makers["tests-unmatched"] = partial(_tests, analysis, analysis.full)
    if report.with_key:
        makers["items"] = partial(_items, analysis)
    return {name: partial(_marked, make, "; ".join(report.marks)) for name, make in makers.items()}


def choices(report: Report) -> Rows:
    """A row for each response."""
    return _marked(partial(_choices, report.analysis), "; ".join(report.marks))


def _choices(analysis: Analysis) -> Rows:
    def described(item: str, options: list[OptionCodes]) -> dict[int, tuple[object, ...]]:
        chosen = {o.option: (item, o.option, o.correct, "+".join(o.shares(analysis.settings.rule))) for o in options}
        return {**chosen, **{response: (item, NO_CHOICE[response], False, "") for response in (OMITTED, NOT_REACHED)}}

    cells = [described(options[0].item, options) for options in analysis.coding.options]
    yield "respondent", "group", "item", "choice", "correct", "error_type"
    for group in analysis.groups:
        for row in np.sort(group.rows).tolist():
            given = zip(cells, analysis.choices[row].tolist(), strict=True)
            yield from ((analysis.respondents.ids[row], group.name, *cell[at]) for cell, at in given if at in cell)


def _marked(make: Callable[[], Rows], marks: str) -> Rows:
    rows = make()
    return ((*row, marks if at else "caution") for at, row in enumerate(rows)) if marks else rows


def _proportions(comparison: Comparison) -> Rows:
    yield "group", "error_type", "n", "mean", "sd", "ci_low", "ci_high", "chance", "errors", "overlap_rule", "matched"
    for cell in comparison.proportions:
        interval = comparison.interval(cell.error_type, cell.group) or (None, None)
        yield (
            *(cell.group.name, cell.error_type, cell.n, cell.mean, cell.sd, *interval, cell.chance, cell.errors),
            *(comparison.settings.rule, comparison.matched),
        )


_TEST_HEADER = (
    *("test", "groups", "error_type", "statistic", "p", "p_holm", "df", "df2", "n"),
    *("difference", "ci_low", "ci_high", "effect", "effect_size", "note"),
)


def _test_row(result: Result) -> Sequence[object]:
    outcome = result.outcome
    effect = next((name for ending, name in _EFFECTS.items() if f"_{result.test}".endswith(f"_{ending}")), "")
    notes = [outcome.note, "For comparison with the paper only." * (result.test == "chi_square_fit")]
    return (
        *(result.test, result.label, result.error_type or "", outcome.statistic, outcome.p, result.p_holm),
        *(outcome.df, outcome.df2, outcome.n, outcome.difference, *(result.interval or (None, None))),
        *("" if outcome.effect is None else effect, outcome.effect),
        " ".join(filter(None, [*notes, MODEL_CAVEAT * result.involves_model])),
    )


def _tests(analysis: Analysis, comparison: Comparison) -> Rows:
    yield _TEST_HEADER
    yield from map(_test_row, [*comparison.results, *analysis.measure_tests(comparison.groups)])


def _overlap_tests(analysis: Analysis) -> Rows:
    yield "overlap_rule", *_TEST_HEADER
    for rule, comparison in analysis.by_rule.items():
        yield from ((rule, *_test_row(result)) for result in comparison.headline)


def _respondents(analysis: Analysis) -> Rows:
    errors, respondents = analysis.full.errors, analysis.respondents
    groups = {row: group.name for group in analysis.groups for row in group.rows.tolist()}
    excluded = {exclusion.row: exclusion.reason for exclusion in analysis.exclusions if not exclusion.overruled}
    groups |= {exclusion.row: exclusion.group for exclusion in analysis.exclusions}
    numbers: dict[str, Iterable[object]] = {name: values.tolist() for name, values in analysis.measures.items()}
    numbers["score"] = analysis.scores.tolist()
    numbers["items"] = (analysis.choices != NOT_ADMINISTERED).sum(axis=1).tolist()
    for response, name in NO_CHOICE.items():
        numbers[name.replace("-", "_")] = (analysis.choices == response).sum(axis=1).tolist()
    numbers["untyped_errors"] = analysis.untyped_errors.tolist()
    for prefix, values in (("errors_", errors.counts), ("", errors.proportions), ("chance_", errors.chance)):
        numbers |= {prefix + kind: column for kind, column in zip(TYPES, values.T.tolist(), strict=True)}
    if analysis.main.matched:
        tuples = {row: at for group in analysis.main.groups for at, row in enumerate(group.rows.tolist(), 1)}
        numbers["match"] = (tuples.get(row, "") for row in range(len(respondents)))
    yield "respondent", "group", "kind", "excluded", "reason", *numbers
    for row, cells in enumerate(zip(*numbers.values(), strict=True)):
        if row in groups:
            who = respondents.ids[row], groups[row], respondents.kinds[row]
            yield *who, row in excluded, excluded.get(row, ""), *cells


def _descriptives(analysis: Analysis) -> Rows:
    yield "group", "matched", "measure", "n", "mean", "sd"
    for comparison in (analysis.full, analysis.main)[: 1 + analysis.main.matched]:
        for group in comparison.groups:
            for name, values in analysis.measures.items():
                yield group.name, comparison.matched, name, *mean_and_sd(values[group.rows])
            for name, rate in zip(NO_CHOICE.values(), missing_rates(analysis, group), strict=True):
                yield group.name, comparison.matched, f"{name.replace('-', '_')}_rate", len(group.rows), rate, None


def _breakdowns(analysis: Analysis) -> Rows:
    yield "by", "part", "group", "error_type", "n", "mean", "sd", "chance", "errors"
    rules = {str(rule): comparison for rule, comparison in analysis.by_rule.items()}
    ways = {"set": breakdowns.by_set(analysis), "score": breakdowns.by_score_band(analysis), "overlap_rule": rules}
    for way, parts in ways.items():
        for part, comparison in parts.items():
            for c in comparison.proportions:
                yield way, part, c.group.name, c.error_type, c.n, c.mean, c.sd, c.chance, c.errors


def _criteria(analysis: Analysis) -> Rows:
    yield "group", "criterion", "error_type", "n", "mean", "sd"
    for group, values in breakdowns.by_criterion(analysis).items():
        for column, criterion in zip(values.T, CRITERIA.values(), strict=True):
            yield group, criterion.number, criterion.error_type, *mean_and_sd(column)


def _makeup(analysis: Analysis) -> Rows:
    yield "type", "options", "share"
    for name, amount in analysis.coding.makeup(analysis.settings.rule).items():
        yield name, amount, amount / len(analysis.coding.codes)


def _items(analysis: Analysis) -> Rows:
    yield "group", "item", "option", "correct", "kind1", "kind2", "error_type", "n", "chose", "share"
    for group, tally in breakdowns.by_item(analysis).items():
        for counts, options in zip(tally, analysis.coding.options, strict=True):
            given = int(np.sum(counts[:NOT_ADMINISTERED]))
            for option in options:
                chose, types = int(counts[option.option]), "+".join(option.shares(analysis.settings.rule))
                codes = option.correct, code_text(option.kind1), code_text(option.kind2), types
                yield group, option.item, option.option, *codes, given, chose, chose / given if given else None
