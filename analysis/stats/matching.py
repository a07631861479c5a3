"""Matching groups on score: the most tuples within the tolerance and, of those, the most that are exact."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from analysis.stats.coding import Floats, Rows


class Matcher:
    """An integer programme over the scores, so its size does not grow with the number of respondents.

    A window is a range of scores that a tuple may span: one score, or a score and the `tolerance` above it. The
    unknowns are the tuples in each window, and how many of each group's members with each score fill them.
    """

    def __init__(self, scores: Sequence[Rows], tolerance: int) -> None:
        self._members = [{int(score): np.flatnonzero(own == score) for score in np.unique(own)} for own in scores]
        present = sorted(set().union(*self._members))
        spans = [range(low, low + width + 1) for width in sorted({0, tolerance}) for low in present]
        self._windows = [span for span in spans if all(not own.keys().isdisjoint(span) for own in self._members)]
        self._seats = [
            (window, group, score)
            for window, span in enumerate(self._windows)
            for group, own in enumerate(self._members)
            for score in span
            if score in own
        ]
        self._constraints: list[object] = []
        if self._windows:
            self._constrain()

    def _constrain(self) -> None:
        from scipy.optimize import LinearConstraint
        from scipy.sparse import dok_array

        groups, windows = len(self._members), len(self._windows)
        supplies = {key: at for at, key in enumerate(dict.fromkeys(seat[1:] for seat in self._seats))}
        filling = dok_array((windows * groups, windows + len(self._seats)))
        drawing = dok_array((len(supplies), windows + len(self._seats)))
        for at, (window, group, score) in enumerate(self._seats, windows):
            filling[window * groups + group, window] = -1
            filling[window * groups + group, at] = drawing[supplies[group, score], at] = 1
        available = [len(self._members[group][score]) for group, score in supplies]
        self._constraints += [LinearConstraint(filling.tocsr(), 0, 0), LinearConstraint(drawing.tocsr(), 0, available)]
        for counted in ([True] * windows, [len(span) == 1 for span in self._windows]):
            goal = np.concatenate([counted, np.zeros(len(self._seats))])
            best = goal @ self._solve(-goal)
            self._constraints.append(LinearConstraint(goal, best, best))

    def _solve(self, cost: Floats) -> Rows:
        from scipy.optimize import milp

        found = milp(cost, integrality=np.ones(len(cost)), constraints=self._constraints, options={"mip_rel_gap": 0})
        return np.asarray(found.x.round(), dtype=np.intp)

    def draw(self, rng: np.random.Generator) -> Rows:
        """A row for each tuple and a column for each group, holding positions in that group's scores."""
        if not self._windows:
            return np.empty((0, len(self._members)), dtype=np.intp)
        # Random costs choose among the equally good plans, which the solver would otherwise do in a way of its own.
        plan = self._solve(rng.random(len(self._windows) + len(self._seats)))[len(self._windows) :]
        queues = [{score: rng.permutation(rows).tolist() for score, rows in own.items()} for own in self._members]
        columns: dict[int, list[int]] = defaultdict(list)
        for (_, group, score), count in zip(self._seats, plan.tolist(), strict=True):
            columns[group] += [queues[group][score].pop() for _ in range(count)]
        return np.array([columns[group] for group in range(len(self._members))], dtype=np.intp).T
