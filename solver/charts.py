"""The shapes and figures of the sweep page, ready for its templates."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from core.codebook import ErrorType
from solver.sweep import SolvedItem, Sweep, TypeShares

_COLUMN = 14
_MOST_BARS = 61
_LABELS = {
    "right": "Right",
    **{error_type.value: error_type.label for error_type in ErrorType},
    "untyped": "Wrong, not coded yet",
    "on": "Mechanism on",
}


@dataclass(frozen=True)
class Bar:
    lowest: int
    highest: int
    count: int
    x: float
    width: float
    top: float
    """These three are percentages of the chart."""
    is_labelled: bool

    @property
    def scores(self) -> str:
        return str(self.lowest) if self.lowest == self.highest else f"{self.lowest} to {self.highest}"

    @property
    def middle(self) -> float:
        return self.x + self.width / 2


@dataclass(frozen=True)
class Layer:
    outcome: str
    label: str
    path: str
    """In units of one column by one row."""


@dataclass(frozen=True)
class ErrorMap:
    """Configurations from best to worst, down the page. Across it, their switches and then the items."""

    headings: list[tuple[int, str]]
    layers: list[Layer]
    column_width: int
    row_height: int
    width: int
    height: int
    lookup: dict[str, object]
    """What the page's script needs in order to say what is under the pointer."""


def histogram(sweep: Sweep) -> list[Bar]:
    """Every possible score is on the axis. Long booklets put several in a bar."""
    most = len(sweep.items)
    step = math.ceil((most + 1) / _MOST_BARS)
    counts = np.bincount(sweep.scores // step, minlength=most // step + 1).tolist()
    width, every = 100 / len(counts), 1 if len(counts) < 20 else 5
    return [
        Bar(
            lowest=at * step,
            highest=min(at * step + step - 1, most),
            count=count,
            x=at * width,
            width=width,
            top=100 - 100 * count / max(counts),
            is_labelled=at % every == 0,
        )
        for at, count in enumerate(counts)
    ]


def set_scores(sweep: Sweep) -> Iterator[dict[str, object]]:
    sets = np.array([item.set for item in sweep.items])
    for name in dict.fromkeys(sets.tolist()):
        scores = sweep.right[:, sets == name].sum(axis=1)
        count = int((sets == name).sum())
        yield {"name": name, "count": count, "lowest": scores.min(), "mean": scores.mean(), "highest": scores.max()}


def item_rows(sweep: Sweep, places: Sequence[int]) -> Iterator[dict[str, object]]:
    """For each item: how the best configuration answered it, and the percentages that were right and tied."""
    best = int(sweep.scores.argmax())
    for at in places:
        item = sweep.items[at]
        yield {
            "number": at + 1,
            "item": item,
            "on": sweep.configurations[best][item.size],
            "choice": sweep.choices[best, at],
            "confidence": None if sweep.confidences is None else 100 * sweep.confidences[best, at],
            "right": 100 * sweep.right[:, at].mean(),
            "tied": 100 * sum(item.tied) / len(item.tied),
        }


def outcome(item: SolvedItem, choice: int, shares: TypeShares) -> str:
    """`right`, an error type, or `untyped`. A distracter that is split between two types is drawn as IC."""
    types = shares.get((item.name, choice), {})
    return (
        "right" if choice == item.key else str(ErrorType.IC if ErrorType.IC in types else next(iter(types), "untyped"))
    )


def error_map(sweep: Sweep, places: Sequence[int], shares: TypeShares) -> ErrorMap:
    """Map the items at these places in the booklet."""
    order = np.argsort(-sweep.scores, kind="stable").tolist()
    rows = [sweep.configurations[at] for at in order]
    columns = [
        (f"{size}×{size} {switch.name}", ["on" if switch.entry(row[size]) else "" for row in rows])
        for size in sweep.plan
        for switch in sweep.model.switches
        if size in switch.sizes
    ]
    columns.append(("", []))
    first = len(columns)
    for place in places:
        item, choices = sweep.items[place], sweep.choices[order, place].tolist()
        outcomes = {choice: outcome(item, choice, shares) for choice in set(choices)}
        columns.append((item.name, [outcomes[choice] for choice in choices]))

    paths = defaultdict(list)
    for x, (_, cells) in enumerate(columns):
        y = 0
        for kind, alike in groupby(cells):
            count = len(list(alike))
            paths[kind].append(f"M{x} {y}h.92v{count}h-.92z")
            y += count
    row_height = min(_COLUMN, max(1, 600 // len(rows)))
    return ErrorMap(
        headings=[(x * _COLUMN, heading) for x, (heading, _) in enumerate(columns)],
        layers=[Layer(kind, label, "".join(paths[kind])) for kind, label in _LABELS.items() if kind in paths],
        column_width=_COLUMN,
        row_height=row_height,
        width=len(columns) * _COLUMN,
        height=len(rows) * row_height,
        lookup={
            "first": first,
            "items": [{"number": at + 1, "name": sweep.items[at].name, "size": sweep.items[at].size} for at in places],
            "rows": [{"on": row, "score": int(sweep.scores[at])} for at, row in zip(order, rows, strict=True)],
        },
    )
