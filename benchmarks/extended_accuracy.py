"""The extended model's score, its score with the matrix blanked, its mean confidence and its CPU time.

python -m benchmarks.extended_accuracy BOOKLET [BOOKLET ...]
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from PIL import Image

from benchmarks.solver_speed import milliseconds
from core.booklet import Item
from core.booklet_folder import open_booklet
from solver.extended.ablation import EXTENDED
from solver.interface import Answer


def answer(item: Item) -> Answer:
    return EXTENDED.solve(item, [EXTENDED.setting(item.size)])[0]


def blanked(item: Item) -> Item:
    return replace(item, cells=tuple(Image.new("L", cell.size, 255) for cell in item.cells))


def report(booklet: Path) -> None:
    with open_booklet(booklet) as files:
        items = [one.load() for one in files]
    answers = [answer(item) for item in items]
    right = sum(one.choice == item.key for one, item in zip(answers, items, strict=True))
    blind = sum(answer(blanked(item)).choice == item.key for item in items)
    print(f"{booklet.name}: {right}/{len(items)}, mean confidence {fmean(one.confidence or 0 for one in answers):.2f}")
    print(f"  matrix blanked: {blind}, where chance is {sum(1 / len(item.options) for item in items):.1f}")
    for name, grid in EXTENDED.grids.items():
        if times := [milliseconds(partial(EXTENDED.solve, item, grid.plan[3])) for item in items if item.size == 3]:
            print(f"  CPU for a 3×3 item's {name} grid: mean {fmean(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("booklets", nargs="+", type=Path)
    for path in parser.parse_args().booklets:
        report(path)
