"""The main comparison again, in parts: by set, score band, criterion and item."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from analysis.respondents import NOT_ADMINISTERED, tally
from analysis.stats.analysis import Analysis
from analysis.stats.coding import Floats, Rows, count_errors
from analysis.stats.comparison import Comparison


def by_set(analysis: Analysis) -> dict[str, Comparison]:
    sets, lookup = np.array(analysis.coding.sets), analysis.coding.by_type(analysis.settings.rule)
    names = dict.fromkeys(sets[analysis.analysed].tolist())
    if len(names) < 2:
        return {}
    return {
        name or "No set": replace(
            analysis.main, errors=count_errors(analysis.choices, lookup, analysis.analysed & (sets == name))
        )
        for name in names
    }


def by_score_band(analysis: Analysis) -> dict[str, Comparison]:
    """Bands cut at the quartiles of everyone's scores, or of percentages if they were given different items."""
    scores, unit = analysis.scores, ""
    if not analysis.same_items:
        given = np.maximum((analysis.choices != NOT_ADMINISTERED).sum(axis=1), 1)
        scores, unit = np.round(100 * scores / given).astype(np.intp), "%"
    pooled = np.concatenate([scores[group.rows] for group in analysis.main.groups])
    tops = np.unique(np.quantile(pooled, [0.25, 0.5, 0.75, 1], method="lower")).tolist()
    bands = {}
    for below, top in pairwise([pooled.min() - 1, *tops]):
        inside = (scores > below) & (scores <= top)
        groups = [replace(group, rows=group.rows[inside[group.rows]]) for group in analysis.main.groups]
        name = f"{top}{unit}" if top == below + 1 else f"{below + 1} to {top}{unit}"
        bands[name] = replace(analysis.main, groups=groups, matched=False)
    return bands


def by_criterion(analysis: Analysis) -> dict[str, Floats]:
    """For each group, its respondents' proportions of the 17 criteria."""
    lookup = analysis.coding.by_criterion(analysis.settings.rule)
    return {
        group.name: count_errors(analysis.choices[group.rows], lookup, analysis.analysed).proportions
        for group in analysis.main.groups
    }


def by_item(analysis: Analysis) -> dict[str, Rows]:
    """For each whole group, how many gave each response to each item."""
    return {group.name: tally(analysis.respondents.choices[group.rows]) for group in analysis.groups}
