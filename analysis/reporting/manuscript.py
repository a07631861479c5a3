"""A methods and results text in APA style, filled in with the study's own figures."""

from collections import Counter
from collections.abc import Iterator

from analysis.reporting.blocks import (
    Block,
    Heading,
    Manuscript,
    Paragraph,
    count,
    fraction,
    number,
    p_value,
    percent,
    plural,
)
from analysis.reporting.report import Agreement, Report
from analysis.reporting.results import MODEL_CAVEAT, notices, rule_dependent
from analysis.respondents import RespondentKind
from analysis.stats.analysis import Analysis
from analysis.stats.coding import TYPES
from analysis.stats.comparison import Result
from analysis.stats.groups import Group
from analysis.stats.resampling import PERMUTATIONS
from core.codebook import Kind, OverlapRule
from core.names import listing

# Italics are marked with a character that no table's cell can hold, so a group's name cannot switch them on.
_I = "\0"
SD, N, SMALL_N, F, P, T = (f"{_I}{symbol}{_I}" for symbol in ("SD", "N", "n", "F", "p", "t"))
_RULES = {
    OverlapRule.IC_FIRST: "counted as incomplete correlates",
    OverlapRule.SPLIT: "counted half toward each type",
    OverlapRule.REPETITION_FIRST: "counted as repetitions if they were such, and otherwise as incomplete correlates",
}
_ALL = 1000


def manuscript(report: Report) -> Iterator[Block]:
    yield Paragraph("A draft to edit. Check it against your own procedure before you use it.")
    for title, text in _parts(report).items():
        yield Heading(title)
        yield Manuscript([(run, bool(at % 2)) for at, run in enumerate(text.split(_I))])


def plain_text(report: Report) -> str:
    parts = [notice.text for notice in notices(report)]
    parts += [f"{title}\n\n{text.replace(_I, '')}" for title, text in _parts(report).items()]
    return "\n\n".join(parts) + "\n"


def _parts(report: Report) -> dict[str, str]:
    return {"Method": " ".join([*_coding(report), *_method(report.analysis)]), "Results": " ".join(_results(report))}


def _coding(report: Report) -> Iterator[str]:
    coding, provenance = report.analysis.coding, report.provenance
    yield (
        f"The {plural(len(coding.distracters), 'distracter')} of the {plural(len(coding.items), 'item')} were "
        "classified as repetition, difference, wrong principle or incomplete correlate errors, by the criteria of "
        "Kunda, Soulières, Rozga and Goel (2013)."
    )
    if reworded := provenance.reworded:
        criteria = "criterion" if len(reworded) == 1 else "criteria"
        yield f"We revised the wording or example of {criteria} {listing(map(str, reworded), _ALL)} for this study."
    if provenance.model_labelled:
        yield "The codes were model-labelled, and no rater checked them."
    elif provenance.agreement:
        raters = plural(provenance.raters, "rater")
        simulated = " (of whom at least one was simulated)" if provenance.simulated_raters else ""
        stages = {
            False: f"Coding independently, {raters}{simulated} agreed on",
            True: "After negotiation, consensus was",
        }
        for negotiated, opening in stages.items():
            figures = [_agreement(one) for one in provenance.agreement if one.negotiated == negotiated]
            if figures:
                yield f"{opening} {listing(figures)}."
    if provenance.adjudicated:
        yield f"Adjudication settled {plural(provenance.adjudicated, 'code')}."
    if report.provisional:
        yield "The coding was not final, so these results are provisional."
    if overlaps := coding.overlaps():
        yield f"Distracters that held both kinds of code ({overlaps:,}) {_RULES[report.analysis.settings.rule]}."
    yield from provenance.disclosures


def _agreement(figures: Agreement) -> str:
    if figures.negotiated:
        return f"{percent(figures.percent, 0)} for {figures.kind} codes"
    scope = "all options, including the correct answers" if figures.kind == Kind.ONE.label else "the distracters"
    kappa = "" if figures.kappa is None else f"; {figures.kappa_name} = {fraction(figures.kappa)}"
    return f"{percent(figures.percent, 0)} of {figures.kind} codes (over {scope}; {SMALL_N} = {figures.n:,}{kappa})"


def _method(analysis: Analysis) -> Iterator[str]:
    settings = analysis.settings
    groups = (f"{group.name} ({SMALL_N} = {len(group.rows):,})" for group in analysis.groups)
    yield f"We analysed the responses of {listing(groups, _ALL)}."
    reasons = Counter(
        "answered nothing, or chose one position on more than half of the items" if one.by_rule else one.reason
        for one in analysis.exclusions
        if not one.overruled
    )
    if reasons:
        detail = "; ".join(f"{reason}: {amount:,}" for reason, amount in reasons.items())
        yield f"We excluded {plural(reasons.total(), 'respondent')} ({detail})."
    if not analysis.analysed.all():
        yield f"Errors were counted on {plural(analysis.analysed.sum(), 'item')}."
    if not analysis.same_items:
        yield "Respondents were given different items, so total scores were not compared."
    if analysis.main.matched:
        yield (
            f"Respondents were matched individually on total score, within {plural(settings.tolerance, 'point')}, "
            f"leaving {len(analysis.main.groups[0].rows):,} in each group."
        )
    yield (
        "For each respondent, we divided the errors of each type by all of their typed errors. "
        "Omissions were not counted as errors, and respondents with no errors were left out."
    )
    if len(analysis.groups) > 1:
        yield (
            f"Each pair of groups was compared by a permutation test on the sum of the four squared Welch {T} values "
            f"({PERMUTATIONS:,} draws{' within matched sets' * analysis.main.matched}, seed {settings.seed}). "
            f"We report {P} values after Holm's adjustment within each family of tests."
        )
    if analysis.has(RespondentKind.MODEL):
        yield MODEL_CAVEAT


def _results(report: Report) -> Iterator[str]:
    analysis, main = report.analysis, report.analysis.main
    for at, group in enumerate(main.groups):
        cells = main.proportions[at * len(TYPES) : (at + 1) * len(TYPES)]
        means = (f"{fraction(c.mean)} ({SD} = {fraction(c.sd)}) for {c.error_type.label.lower()}" for c in cells)
        if cells[0].n:
            yield f"In {group.name} ({SMALL_N} = {cells[0].n:,}), the mean proportion of errors was {listing(means)}."
        yield from _without_proportions(analysis, group)
    for raw, corrected, pooled in zip(main.permutation, main.permutation_chance, main.chi_square, strict=True):
        names = listing(group.name for group in raw.groups)
        if raw.p_holm is None:
            yield f"The error profiles of {names} could not be compared. {raw.outcome.note}"
            continue
        verdict = "differed" if raw.significant else "did not differ significantly"
        details = [f"allowing for chance, {_p(corrected)}"]
        if pooled.p_holm is not None:
            chi = pooled.outcome
            details.append(f"pooled χ²({count(chi.df)}, {N} = {count(chi.n)}) = {number(chi.statistic)}, {_p(pooled)}")
        test = f"Σ{T}² = {number(raw.outcome.statistic)}, {_p(raw)}"
        yield f"The error profiles of {names} {verdict}, {test} ({'; '.join(details)})."
        if not raw.significant:
            yield _equivalence([r for r in main.equivalence if r.label == raw.label], analysis.settings.margin)
    for significant, opening in ((True, "differed"), (False, "did not differ significantly")):
        tests = [_anova(r) for r in main.anova if r.p_holm is not None and r.significant == significant]
        if tests:
            yield f"In one-way ANOVAs, the groups {opening} in {'; '.join(tests)}."
    if len(main.groups) > 1 and analysis.coding.overlaps():
        yield f"Under the two other overlap rules, the conclusion changed for {rule_dependent(analysis) or 'no test'}."


def _without_proportions(analysis: Analysis, group: Group) -> Iterator[str]:
    none_typed = analysis.main.errors.counts[group.rows].sum(axis=1) == 0
    untyped = analysis.untyped_errors[group.rows] > 0
    for reason, rows in (("no errors", none_typed & ~untyped), ("only untyped errors", none_typed & untyped)):
        if amount := int(rows.sum()):
            verb = "was" if amount == 1 else "were"
            yield f"Of the {len(group.rows):,} in {group.name}, {amount:,} made {reason} and {verb} left out."


def _equivalence(tests: list[Result], margin: float) -> str:
    shown = [test.error_type.label.lower() for test in tests if test.significant and test.error_type]
    return f"Equivalence within ±{margin:g} was shown for {listing(shown) or 'no type of'} error{'s' * bool(shown)}."


def _anova(result: Result) -> str:
    outcome, name = result.outcome, result.error_type.label.lower() if result.error_type else ""
    df = f"{outcome.df:.0f}, {outcome.df2:.0f}"
    return f"{name} errors, {F}({df}) = {number(outcome.statistic)}, {_p(result)}, η² = {fraction(outcome.effect)}"


def _p(result: Result) -> str:
    text = p_value(result.p_holm)
    return f"{P} {text}" if text.startswith(("<", ">")) else f"{P} = {text}"
