"""ASTI written plainly: one configuration at a time, every offset tried, in exact fractions. It shares no code."""

from collections import namedtuple
from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

PLANE = (1, 2)
UNARY = {
    "identity": lambda a: a,
    "mirror left to right": lambda a: np.flip(a, 2),
    "mirror top to bottom": lambda a: np.flip(a, 1),
    "rotate 90° clockwise": lambda a: np.rot90(a, -1, PLANE),
    "rotate 180°": lambda a: np.rot90(a, 2, PLANE),
    "rotate 90° anticlockwise": lambda a: np.rot90(a, 1, PLANE),
    "mirror in the falling diagonal": lambda a: np.rot90(np.flip(a, 2), 1, PLANE),
    "mirror in the rising diagonal": lambda a: np.rot90(np.flip(a, 2), -1, PLANE),
}
BINARY = {
    "union": np.maximum,
    "intersection": np.minimum,
    "first minus second": lambda a, b: (a - b).clip(0),
    "second minus first": lambda a, b: (b - a).clip(0),
    "exclusive or": lambda a, b: abs(a - b),
}
PAIRS = {
    2: [("rows", "AB", "C"), ("columns", "AC", "B")],
    3: [
        *[("rows", "AB DE GH", "H"), ("rows", "BC EF", "H"), ("rows", "AC DF", "G")],
        *[("columns", "AD BE CF", "F"), ("columns", "DG EH", "F"), ("columns", "AG BH", "C")],
        *[("diagonals", "FG HC AE", "E"), ("diagonals", "GB CD", "E"), ("diagonals", "FB HD", "A")],
        *[("diagonals", "FH GC BD", "D"), ("diagonals", "HA CE", "D"), ("diagonals", "FA GE", "B")],
    ],
}
TRIPLES = [
    ("rows", "ABC DEF", "GH"),
    ("columns", "ADG BEH", "CF"),
    ("diagonals", "FGB HCD", "AE"),
    ("diagonals", "FHA GCE", "BD"),
]

Found = namedtuple("Found", "analogy similarity offset")
Rule = namedtuple("Rule", "transform found applied_to fit")


def similarity(a, b):
    return Fraction(int(np.minimum(a, b).sum()), int(np.maximum(a, b).sum())) if a.any() or b.any() else Fraction(1)


def on_page(picture, offset=(0, 0)):
    """The picture on a page three times as wide, so that no shift loses ink."""
    side = picture.shape[-1]
    return np.roll(np.pad(picture, ((0, 0), (side, side), (side, side))), offset, PLANE)


def in_frame(page):
    side = page.shape[-1] // 3
    return page[:, side:-side, side:-side]


def search(source, target):
    side = source.shape[-1]
    windows = sliding_window_view(on_page(target), source.shape)[0]
    overlaps = np.array([np.minimum(row, source).sum(axis=(1, 2, 3)) for row in windows])
    offsets = (np.argwhere(overlaps == overlaps.max()) - side).tolist()
    offset = tuple(min(offsets, key=lambda at: (at[0] ** 2 + at[1] ** 2, at)))
    return similarity(on_page(source, offset), on_page(target)), offset


class Reference:
    def __init__(self, item):
        self.cells = {name: cell.astype(np.int16) for name, cell in zip("ABCDEFGH", item.cells, strict=False)}
        self.options = [option.astype(np.int16) for option in item.options]
        self.size, self.full, self.searched = item.size, item.full, {}

    def apply(self, transform, names):
        return (UNARY | BINARY)[transform](*(self.cells[name] for name in names))

    def find(self, transform, analogy):
        if (transform, analogy) not in self.searched:
            self.searched[transform, analogy] = search(self.apply(transform, analogy[:-1]), self.cells[analogy[-1]])
        return Found(analogy, *self.searched[transform, analogy])

    def rules(self, on):
        """Best first. Ties stay in the order of the tables above."""
        allowed = [(name, over) for name in (UNARY if "rotation" in on else ["identity"]) for over in PAIRS[self.size]]
        if "composition" in on:
            allowed += [(name, over) for name in BINARY for over in TRIPLES]
        rules = []
        for transform, (direction, analogies, applied_to) in allowed:
            if direction in on:
                found = [self.find(transform, analogy) for analogy in analogies.split()]
                rules.append(Rule(transform, found, applied_to, sum(one.similarity for one in found) / len(found)))
        return sorted(rules, key=lambda rule: -rule.fit)

    def option_similarities(self, on):
        rule = self.rules(on)[0]
        best = min(rule.found, key=lambda one: (-one.similarity, one.offset[0] ** 2 + one.offset[1] ** 2))
        prediction = on_page(self.apply(rule.transform, rule.applied_to), best.offset)
        if "addition" in on:
            source = on_page(self.apply(rule.transform, best.analogy[:-1]), best.offset)
            target = on_page(self.cells[best.analogy[-1]])
            lost, gained = (source - target).clip(0), (target - source).clip(0)
            prediction = prediction + gained if lost.sum() <= gained.sum() else prediction - lost
        return tuple(float(similarity(in_frame(prediction.clip(0, self.full)), option)) for option in self.options)
