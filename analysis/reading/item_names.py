"""Finding items in the labels that a file uses for them: `A1`, `spm_a01`, `img/A1.png`, `Q7`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from analysis.respondents import ItemKey
from core.names import fold, natural_order

Words = tuple[str, ...]

PRACTICE = frozenset({"practice", "prac", "example", "demo", "training", "feedback", "sample", "instructions"})
_PICTURE = re.compile(r"[^\s\"'<>=]{1,300}\.(?:png|jpe?g|gif|bmp|svg|webp|tiff?)\b", re.IGNORECASE)
_LONGEST_LABEL = 2000


@dataclass(frozen=True)
class Family:
    """Labels of one pattern, such as `* rt` or `q *`, and the item that each would stand for."""

    pattern: str
    items: dict[str, int]
    named: bool
    """Whether the labels spell out the items' names, and do not just share a number with them."""
    certain: bool
    by_position: bool = False

    def describe(self) -> str:
        first, *rest = self.items
        span = f"{first} to {rest[-1]}" if rest else first
        return f"{span}, in the booklet's order" if self.by_position else span


def words(label: str) -> Words:
    """The words and numbers of a label. Of HTML that shows a picture, those of the picture's path."""
    label = label[:_LONGEST_LABEL]
    picture = _PICTURE.search(label) if "<" in label else None
    return tuple(fold(picture[0] if picture else label).split())


def shape(label: str) -> Words:
    """What `A1` and `F12` have in common."""
    return tuple("9" if word.isdigit() else "a" if len(word) == 1 else word for word in words(label))


class ItemNames:
    def __init__(self, items: Sequence[ItemKey]) -> None:
        self.count = len(items)
        names = [words(item.name) for item in items]
        self._full = {name: at for at, name in enumerate(names)}
        # `mx45` also answers to `45`, if every item's name starts with `mx`.
        shared = sum(len({name[:end] for name in names}) == 1 for end in range(1, min(map(len, names))))
        self._short = {name[shared:]: at for at, name in enumerate(names)}
        self._lengths = sorted({len(name) for name in (*self._full, *self._short)} - {0}, reverse=True)

    def families(self, labels: Iterable[str]) -> list[Family]:
        """The ways to read these labels as items, likeliest first."""
        split = {label: words(label) for label in labels if label}
        split = {label: parts for label, parts in split.items() if PRACTICE.isdisjoint(parts) or parts in self._full}
        found: dict[tuple[str, bool], dict[str, int]] = defaultdict(dict)
        series: dict[str, list[str]] = defaultdict(list)
        for label, parts in split.items():
            if match := self._find(parts):
                pattern, named, item = match
                found[pattern, named][label] = item
            if numbers := [at for at, word in enumerate(parts) if word.isdigit()]:
                series[_pattern(parts, numbers[-1], 1)].append(label)
        families = {}
        for (pattern, named), items in found.items():
            # A bare number is weak evidence: `Q1` to `Q60` say nothing of a booklet whose items are 1 to 12.
            whole = set(series.get(pattern, ())) <= set(items) and 2 * len(set(items.values())) > self.count
            if named or pattern not in families:
                families[pattern] = Family(pattern, items, named, certain=named or whole)
        for pattern, members in series.items():
            by_name = families.get(pattern)
            if len(members) == self.count and not (by_name and by_name.certain):
                in_order = {label: at for at, label in enumerate(sorted(members, key=natural_order))}
                families[pattern] = Family(pattern, in_order, named=False, certain=False, by_position=True)
        return sorted(families.values(), key=lambda family: (not family.certain, not family.named, -len(family.items)))

    def _find(self, parts: Words) -> tuple[str, bool, int] | None:
        """The longest name among these words, and of several the last, as a path ends in its file's name."""
        for names in (self._full, self._short):
            for length in self._lengths:
                for start in range(len(parts) - length, -1, -1):
                    if (name := parts[start : start + length]) in names:
                        named = names is self._full and not "".join(name).isdigit()
                        return _pattern(parts, start, length), named, names[name]
        return None


def _pattern(parts: Words, start: int, length: int) -> str:
    return " ".join((*parts[:start], "*", *parts[start + length :]))
