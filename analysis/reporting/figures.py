"""Bar charts, laid out once as plain shapes. Pages get them as SVG at once; only PDF and PNG need matplotlib."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle

WIDTH = 720
_LEFT, _RIGHT, _TOP, _PLOT_HEIGHT, _LINE = 64, 16, 14, 280, 20
_LETTER = 7.6
"""A generous width for one letter of the legend."""
_INK, _GRID = "#1a1a1a", "#dddddd"
# Okabe and Ito's colours, ordered so that neighbours differ in lightness too. Hatching tells them apart in grey.
_FILLS = ("#56b4e9", "#d55e00", "#f0e442", "#009e73", "#ffffff", "#cc79a7", "#e69f00")
_HATCHES = ("", "/", "-", "\\", "x", "|")
_HATCH_GAP = 7

Point = tuple[float, float]


@dataclass(frozen=True)
class Bar:
    value: float | None
    spread: float | None = None
    baseline: float | None = None


@dataclass(frozen=True)
class Box:
    corners: tuple[Point, ...]
    fill: str


@dataclass(frozen=True)
class Line:
    start: Point
    end: Point
    width: float = 1
    colour: str = _INK


@dataclass(frozen=True)
class Label:
    at: Point
    text: str
    anchor: str = "start"
    upright: bool = False


@dataclass
class Chart:
    description: str
    height: float = 0
    shapes: list[Box | Line | Label] = field(default_factory=list)


def bar_chart(axis: str, categories: Sequence[str], series: dict[str, list[Bar]], marks: Sequence[str]) -> Chart:
    """A cluster of bars for each category, with whiskers for their spread and a diamond for their baseline."""
    chart = Chart(f"Bar chart. {axis}: {', '.join(categories)}. Shown for {'; '.join(series)}.")
    bars = [bar for row in series.values() for bar in row]
    highest = max(max((bar.value or 0) + (bar.spread or 0), bar.baseline or 0) for bar in bars)
    step = 0.2 if highest > 0.8 else 0.1
    steps = max(1, math.ceil(highest / step))
    floor = _TOP + _PLOT_HEIGHT

    def y(value: float) -> float:
        return floor - _PLOT_HEIGHT * max(value, 0) / (steps * step)

    for tick in (step * at for at in range(steps + 1)):
        chart.shapes += [
            Line((_LEFT, y(tick)), (WIDTH - _RIGHT, y(tick)), colour=_GRID if tick else _INK),
            Label((_LEFT - 8, y(tick) + 4), f"{tick:.1f}", "end"),
        ]
    chart.shapes.append(Label((20, _TOP + _PLOT_HEIGHT / 2), axis, "middle", upright=True))
    slot = (WIDTH - _LEFT - _RIGHT) / len(categories)
    width = min(0.8 * slot / len(series), 64)
    for at, category in enumerate(categories):
        centre = _LEFT + slot * (at + 0.5)
        lines = enumerate(textwrap.wrap(category, int(slot / _LETTER)))
        chart.shapes += [Label((centre, floor + _LINE + 15 * row), line, "middle") for row, line in lines]
        for place, (row, fill, hatch) in enumerate(zip(series.values(), cycle(_FILLS), cycle(_HATCHES))):
            bar, left = row[at], centre + width * (place - len(series) / 2)
            if bar.value is not None:
                chart.shapes += _hatched(left, y(bar.value), width, floor - y(bar.value), fill, hatch)
                if bar.spread:
                    chart.shapes += _whisker(left + width / 2, y(bar.value + bar.spread), y(bar.value - bar.spread))
            if bar.baseline is not None:
                chart.shapes.append(_diamond(left + width / 2, y(bar.baseline)))
    has_baseline = any(bar.baseline is not None for bar in bars)
    _add_legend(chart, list(series) if len(series) > 1 or has_baseline else [], has_baseline, marks)
    return chart


def _add_legend(chart: Chart, names: list[str], has_baseline: bool, marks: Sequence[str]) -> None:
    x, y = float(_LEFT), _TOP + _PLOT_HEIGHT + 2.8 * _LINE
    for at, name in enumerate([*names, *["Expected by chance"] * has_baseline]):
        lines = textwrap.wrap(name, 78)
        needed = 44 + _LETTER * max(map(len, lines))
        if x > _LEFT and x + needed > WIDTH:
            x, y = _LEFT, y + _LINE
        if at < len(names):
            chart.shapes += _hatched(x, y - 12, 22, 15, _FILLS[at % len(_FILLS)], _HATCHES[at % len(_HATCHES)])
        else:
            chart.shapes.append(_diamond(x + 11, y - 4))
        chart.shapes += [Label((x + 28, y + _LINE * row), line) for row, line in enumerate(lines)]
        x, y = x + needed, y + _LINE * (len(lines) - 1)
    if marks:
        y += 1.3 * _LINE * bool(names)
        chart.shapes.append(Label((_LEFT, y), "; ".join(marks).capitalize()))
    chart.height = y + 12


def _whisker(x: float, top: float, bottom: float) -> list[Line]:
    return [Line((x, top), (x, bottom), 1.4), *(Line((x - 4, y), (x + 4, y), 1.4) for y in (top, bottom))]


def _diamond(x: float, y: float) -> Box:
    return Box(((x - 6, y), (x, y - 6), (x + 6, y), (x, y + 6)), "#ffffff")


def _hatched(x: float, y: float, width: float, height: float, fill: str, hatch: str) -> Iterator[Box | Line]:
    yield Box(((x, y), (x + width, y), (x + width, y + height), (x, y + height)), fill)
    for offset in range(_HATCH_GAP, math.ceil(width + height), _HATCH_GAP):
        near, far = max(0, offset - height), min(offset, width)
        if hatch in ("/", "x"):
            yield Line((x + near, y + offset - near), (x + far, y + offset - far), 0.5)
        if hatch in ("\\", "x"):
            yield Line((x + width - near, y + offset - near), (x + width - far, y + offset - far), 0.5)
        if hatch == "-" and offset < height:
            yield Line((x, y + height - offset), (x + width, y + height - offset), 0.5)
        if hatch == "|" and offset < width:
            yield Line((x + offset, y), (x + offset, y + height), 0.5)


def print_ready(chart: Chart, file_type: str) -> bytes:
    """The chart as a PDF, or a PNG at 300 dpi, 7.2 inches wide."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    points = 72 / 100
    figure = Figure(figsize=(WIDTH / 100, chart.height / 100))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(chart.height, 0))
    axes.set_axis_off()
    for order, shape in enumerate(chart.shapes):
        match shape:
            case Box(corners, fill):
                axes.fill(*zip(*corners, strict=True), facecolor=fill, edgecolor=_INK, lw=points, zorder=order)
            case Line(start, end, width, colour):
                axes.plot(*zip(start, end, strict=True), color=colour, lw=width * points, zorder=order)
            case Label(at, text, anchor, upright):
                align = {"start": "left", "middle": "center", "end": "right"}[anchor]
                turn = {"rotation": 90 * upright, "rotation_mode": "anchor"}
                axes.text(*at, text, turn, size=13 * points, color=_INK, ha=align, parse_math=False)
    out = io.BytesIO()
    # Journals ask for TrueType fonts. matplotlib warns of each letter that its font lacks.
    with rc_context({"pdf.fonttype": 42}), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure.savefig(out, format=file_type, dpi=300)
    return out.getvalue()
