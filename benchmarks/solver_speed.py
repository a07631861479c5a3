"""A model's scores and CPU time on booklets, against the FFT yardstick.

python -m benchmarks.solver_speed BOOKLET [BOOKLET ...]
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy import fft

from core.booklet_folder import ItemFiles, open_booklet
from solver.catalogue import MODELS
from solver.interface import Model
from solver.sweep import SolvedItem, Sweep

SPECTRUM = fft.rfft2(np.random.default_rng(0).random((128, 128), dtype=np.float32))


def yardstick() -> None:
    """264 inverse real FFTs of 128×128 float32, on one thread."""
    for _ in range(264):
        fft.irfft2(SPECTRUM)


def milliseconds(action: Callable[[], object]) -> float:
    """The CPU time of the quickest of three goes."""
    times = []
    for _ in range(3):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def solve(model: Model, files: ItemFiles, grid: str | None) -> SolvedItem:
    item = files.load()
    return SolvedItem.of(item, model.solve(item, model.plan([item.size], grid)[item.size]))


def report(model: Model, booklet: Path) -> None:
    with open_booklet(booklet) as items:
        solved = [solve(model, files, None) for files in items]
        swept = [solve(model, files, "table2") for files in items]
        # Taking turns gives all three the same share of whatever else the machine is doing.
        times = [
            [milliseconds(action) for action in (yardstick, *(partial(solve, model, files, g) for g in ("full", None)))]
            for files, item in zip(items, solved, strict=True)
            if item.size == 3
        ]
    sets = defaultdict(list)
    for item in solved:
        sets[item.set].append(item.choices[0] == item.key)
    by_set = ", ".join(f"{name} {sum(right)}/{len(right)}" for name, right in sets.items() if name)
    scores = Sweep(model, model.plan((item.size for item in swept), "table2"), swept).scores
    print(f"{booklet.name}\n  every mechanism on: {sum(map(sum, sets.values()))}/{len(solved)}  {by_set}")
    print(f"  table2: {len(scores)} configurations score {scores.min()} to {scores.max()}, mean {scores.mean():.2f}")
    if times:
        unit, grid, one = (fmean(column) for column in zip(*times, strict=True))
        slowest = max(row[1] for row in times)
        print(f"  a 3×3 item, from its files to the full grid: {grid:.1f} ms; yardstick {unit:.1f} ms")
        print(f"  {grid / unit:.2f}× the yardstick (slowest item {slowest / unit:.2f}×)")
        print(f"  {grid / one:.2f}× the configuration with every mechanism on")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("booklets", nargs="+", type=Path)
    parser.add_argument("--model", choices=MODELS, default="asti")
    args = parser.parse_args()
    for path in args.booklets:
        report(MODELS[args.model], path)
