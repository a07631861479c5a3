"""Working out from their names which files make up each item."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import PurePosixPath

from core.booklet import CELL_NAMES, MAX_ITEMS, MAX_OPTIONS, MIN_OPTIONS
from core.cutting.sources import Source
from core.errors import UserError
from core.names import fold, natural_order

MAX_PATTERN = 200
_FIELDS = {"{item}": r"(?P<item>[^/]+?)", "{option}": r"(?P<option>\d{1,2}|[a-l])", "*": r"[^/]*"}
_WORDS = r"answers?|options?|choices?|responses?|alternatives?|ans|opt"
_USUAL = (
    re.compile(rf".+?([-_ /](?:{_WORDS})[-_ /]?)(\d\d?|[a-l])", re.IGNORECASE),
    re.compile(rf".+?([-_ /](?:{_WORDS}|a))()", re.IGNORECASE),
    re.compile(r".+([-_ /])(\d\d?)"),
)


class Role(StrEnum):
    PAGE = "page"
    SHEET = "answer sheet"
    MATRIX = "matrix"
    OPTION = "option"
    CELL = "cell"


@dataclass(frozen=True)
class Plan:
    """The files of one item. Options and cells are in order."""

    name: str
    parts: list[tuple[Role, Source]]

    def __str__(self) -> str:
        counts = Counter(role for role, _ in self.parts)
        return ", ".join(f"{count} {role}s" if count > 1 else f"the {role}" for role, count in counts.items())


@dataclass
class Sorting:
    plans: list[Plan] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unused: list[Source] = field(default_factory=list)


def sort_files(sources: list[Source], pattern: str) -> Sorting:
    """`pattern` names an item's options, or its answer sheet. Without one, each file or page is an item."""
    sorting = _by_pattern(sources, _compile(pattern)) if pattern else Sorting(_as_pages(sources))
    if len(sorting.plans) > MAX_ITEMS:
        raise UserError(f"That makes {len(sorting.plans):,} items. A booklet has {MAX_ITEMS:,} at most.")
    seen: Counter[str] = Counter()
    for at, plan in enumerate(sorting.plans):
        name = plan.name[:150] if fold(plan.name) else "item"
        seen[fold(name)] += 1
        sorting.plans[at] = replace(plan, name=f"{name} copy {seen[fold(name)]}" if seen[fold(name)] > 1 else name)
    return sorting


def guess_pattern(sources: list[Source]) -> str:
    """The usual way of naming that accounts for most of the files, or nothing if they seem to be pages."""
    guesses: Counter[str] = Counter()
    for source in sources:
        if match := next(filter(None, (usual.fullmatch(_stem(source)) for usual in _USUAL)), None):
            guesses["{item}" + match[1] + ("{option}" if match[2] else "")] += 1
    used = {
        pattern: sum(len(plan.parts) for plan in _by_pattern(sources, _compile(pattern)).plans)
        for pattern, _ in guesses.most_common(3)
    }
    return next((pattern for pattern, count in used.items() if count > 0.6 * len(sources)), "")


def _stem(source: Source) -> str:
    return source.name.removesuffix(PurePosixPath(source.name).suffix)[-255:]


def _shared_start(one: str, other: str) -> str:
    return one[: next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(other))]


def _as_pages(sources: list[Source]) -> list[Plan]:
    names = [PurePosixPath(source.name).stem for source in sources]
    if len(set(names)) < len(paths := {source.name for source in sources}):
        shared = _shared_start(min(paths), max(paths)).rfind("/") + 1
        names = [_stem(source)[shared:].replace("/", " ") for source in sources]
    return [
        Plan(name if source.page is None else f"{name}-{source.page + 1:02}", [(Role.PAGE, source)])
        for name, source in zip(names, sources, strict=True)
    ]


def _compile(pattern: str) -> re.Pattern[str]:
    pattern = re.sub(r"\.(\*|[a-zA-Z]{3,4})$", "", pattern.strip().replace("\\", "/"))
    parts = re.split(r"(\{[^{}]*\}|\*)", pattern.lower())
    fields = parts[1::2]
    if unknown := set(fields) - set(_FIELDS):
        raise UserError(f"A pattern can hold {{item}}, {{option}} and *, but not {min(unknown)}.")
    if fields.count("{item}") != 1 or fields.count("{option}") > 1 or fields.count("*") > 1:
        raise UserError("A pattern needs {item} once. It can also hold {option} once, and * once.")
    return re.compile("(?:^|/)" + "".join(_FIELDS.get(part) or re.escape(part) for part in parts) + "$", re.IGNORECASE)


def _by_pattern(sources: list[Source], pattern: re.Pattern[str]) -> Sorting:
    """Each file that the pattern leaves over goes to the item whose name it bears, as its matrix or a cell."""
    sorting = Sorting()
    matched: dict[str, list[tuple[str, Source]]] = defaultdict(list)
    others = []
    for source in sources:
        if match := pattern.search(_stem(source)):
            matched[match["item"]].append(((match.groupdict().get("option") or "").upper(), source))
        else:
            others.append(source)
    by_words = {fold(name): name for name in matched}
    rest: dict[str, list[Source]] = defaultdict(list)
    for source in others:
        words = fold(_stem(source)).split()[-12:]
        runs = (" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))
        claims = [
            (len(_shared_start(source.name, matched[name][0][1].name)), len(name), name)
            for run in runs
            if (name := by_words.get(run))
        ]
        (rest[max(claims)[2]] if claims else sorting.unused).append(source)
    for name in sorted(matched, key=natural_order):
        try:
            sorting.plans.append(Plan(name, _parts(matched[name], rest[name])))
        except UserError as error:
            sorting.problems.append(f"Item {name} {error}")
    return sorting


def _parts(matched: list[tuple[str, Source]], rest: list[Source]) -> list[tuple[Role, Source]]:
    labels = [label for label, _ in matched]
    if len(set(labels)) < len(labels):
        raise UserError("matches several files in the same way. Make the pattern more exact.")
    letters = "".join(sorted(filter(str.isalpha, labels)))
    numbers = sorted(int(label) for label in labels if label.isdigit())
    wholes, cells = (rest, []) if len(rest) == 1 else ([], rest)
    if numbers and letters in (CELL_NAMES[:3], CELL_NAMES) and not cells:
        cells = [dict(matched)[letter] for letter in letters]
        matched = [pair for pair in matched if pair[0].isdigit()]
    if len(cells) not in (3, 4, 8, 9) and not wholes:
        raise UserError(f"has {len(rest)} other files. It needs one matrix, or 3 or 8 cells.")
    # A fourth or ninth cell is the blank.
    matrix = [(Role.MATRIX, one) for one in wholes] + [(Role.CELL, one) for one in cells[: 3 if len(cells) < 8 else 8]]
    if labels == [""]:
        return [*matrix, (Role.SHEET, matched[0][1])]
    if numbers and (gaps := set(range(min(numbers[0], 1), numbers[-1])) - set(numbers)):
        raise UserError(f"lacks option {min(gaps)}.")
    if not MIN_OPTIONS <= len(matched) <= MAX_OPTIONS:
        raise UserError(f"has {len(matched)} options. An item has {MIN_OPTIONS} to {MAX_OPTIONS}.")
    return matrix + [(Role.OPTION, source) for _, source in sorted(matched, key=lambda pair: natural_order(pair[0]))]
