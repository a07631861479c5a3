"""How accurately and quickly pages are cut. All pages are simulated, except any published ones that are named.

Run as `python -m benchmarks.cutting [--published PAGES TRUE_BOOKLET]`.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory

from core.booklet import Item
from core.booklet_folder import open_booklet, picture_files
from core.cutting.items import assemble, count, examine
from core.cutting.naming import Plan, Role
from core.cutting.sources import Source
from core.drawing import draw_booklet
from solver.catalogue import MODELS
from solver.sweep import SolvedItem, Sweep
from tests.core.cutting.pages import STYLES, is_cut_right, laid_out, printed, scanned

DEMO_SEED = 2013


def answer(item: Item) -> object:
    model = MODELS["asti"]
    plan = model.plan([item.size], None)
    return next(iter(Sweep(model, plan, [SolvedItem.of(item, model.solve(item, plan[item.size]))]).responses("")))[3]


def enlarged(item: Item) -> Item:
    """A control: how many answers change with no scan and no cutting."""
    cells, options = (tuple(one.resize((250, 250)) for one in group) for group in (item.cells, item.options))
    return replace(item, cells=cells, options=options)


def measure(title: str, pages: Iterable[tuple[Item, bytes, str]], *, solve: bool = False) -> None:
    tally: Counter[str] = Counter()
    seconds: dict[str, list[float]] = {}
    wrong = []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for true, content, kind in pages:
            (folder / "page").write_bytes(content)
            start = time.process_time()
            parts = examine(Plan(true.name, [(Role.PAGE, Source("page", "page"))]), folder)
            item = assemble(true.name, parts, true.key)
            for _, png in picture_files(item):
                (folder / "out").write_bytes(png)
            seconds.setdefault(kind, []).append(time.process_time() - start)
            is_right, is_unsure = is_cut_right(item, true), bool(parts[0].finding.doubts) or not count(parts, Role.CELL)
            tally[f"{'right' if is_right else 'wrong'}{' and unsure' if is_unsure else ''}"] += 1
            wrong += [] if is_right else [f"{true.name} ({kind})"]
            if solve and item.cells:
                expected = answer(true)
                is_same = answer(item) == expected
                tally["same ASTI answer from clean cells merely enlarged"] += answer(enlarged(true)) == expected
                tally["same ASTI answer"] += is_same
                wrong += [] if is_same else [f"{true.name} (answer)"]
    print(f"{title}: {dict(sorted(tally.items()))}. Wrong: {', '.join(wrong) or 'none'}")
    if len(seconds) < 5:
        for kind, times in seconds.items():
            print(f"  CPU a page, {kind}: mean {sum(times) / len(times):.2f} s, most {max(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published", nargs=2, type=Path, metavar=("PAGES", "TRUE_BOOKLET"))
    parser.add_argument("--seed", type=int, default=DEMO_SEED)
    args = parser.parse_args()
    items = [drawn.item for drawn in draw_booklet(args.seed)]
    tabs = (
        (item, scanned(printed(item, dpi), args.seed * 100 + at), f"{dpi} dpi")
        for at, (item, dpi) in enumerate(zip(items, cycle((150, 200, 300))))
    )
    measure("Tab style, scanned", tabs, solve=True)
    layouts = cycle(product(STYLES, STYLES, (False, True)))
    others = (
        (item, scanned(laid_out(item, cells, options, beside=beside), at), f"{cells}, {options}")
        for at, (item, (cells, options, beside)) in enumerate(zip(items[12:], layouts, strict=False))
    )
    measure("Other layouts, scanned", others)
    if args.published:
        pages, booklet = args.published
        with open_booklet(booklet) as known:
            measure(
                pages.name, ((one.load(), (pages / f"{one.name}.png").read_bytes(), "as published") for one in known)
            )


if __name__ == "__main__":
    main()
