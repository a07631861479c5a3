"""Comparing the names that people type for items and columns."""

import re
import unicodedata
from collections.abc import Iterable

_PARTS = re.compile(r"\d+|[^\W\d_]+")


def _parts(name: str) -> list[str]:
    return _PARTS.findall(unicodedata.normalize("NFKC", name).casefold())


def fold(name: str) -> str:
    """Reduce a name to what matters in it, so that `A01`, `a1` and `A-1` are equal, and `A1_1` is not `A11`."""
    return " ".join(part.lstrip("0") or "0" for part in _parts(name))


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts `A2` before `A10`."""
    return [(len(part) if part.isdigit() else 1000, part) for part in fold(name).split()]


def listing(names: Iterable[object], most: int = 6) -> str:
    """Join names for a message: `A1, A2 and A3`, or `A1, A2 and 58 more`."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
