"""Accuracy and CPU time of the model coder.

python -m benchmarks.coder --seeds 101 102                      # drawn booklets, as drawn and as reprinted
python -m benchmarks.coder --booklet DIR --labels labels.csv    # item,option,generator_label,error_type
"""

import argparse
import csv
import io
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from core.booklet import Item
from core.booklet_folder import open_booklet
from core.codebook import CRITERIA, ErrorType, Kind, OverlapRule, type_shares
from core.drawing import DrawnItem, draw_booklet
from solver.coder import code_item
from solver.coder.finding import STRONG, Finding

Reprint = Callable[[Image.Image, np.random.Generator], Image.Image]


def scanned(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Slightly askew, out of place, blurred, grainy and compressed."""
    slip = tuple(rng.uniform(-2, 2, 2))
    moved = image.convert("L").rotate(rng.uniform(-0.5, 0.5), Image.Resampling.BILINEAR, translate=slip, fillcolor=255)
    tones = np.asarray(moved.filter(ImageFilter.GaussianBlur(0.7))) * 0.88 + 15 + rng.normal(0, 5, moved.size[::-1])
    out = io.BytesIO()
    Image.fromarray(tones.clip(0, 255).astype(np.uint8)).save(out, "JPEG", quality=70)
    return Image.open(out)


REPRINTS: dict[str, Reprint] = {
    "as drawn": lambda image, _: image,
    "coloured": lambda image, _: ImageOps.colorize(image.convert("L"), "#1040b0", "#fff8e0"),
    "framed": lambda image, _: ImageOps.expand(ImageOps.expand(image, 3, "black"), 6, "white"),
    "small": lambda image, _: image.resize((90, 90), Image.Resampling.LANCZOS),
    "scanned": scanned,
}


def timed(items: Iterable[Item]) -> tuple[list[dict[tuple[int, Kind], Finding]], str]:
    coded, seconds = [], []
    for item in items:
        start = time.process_time()
        coded.append(code_item(item))
        seconds.append(time.process_time() - start)
    return coded, f"CPU {mean(seconds):.3f} s an item, at most {max(seconds):.3f} s"


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({mean(hits):.1%})" if hits else "none"


def on_drawn(drawn: Sequence[DrawnItem], name: str) -> None:
    rng = np.random.default_rng(0)

    def reprinted(images: Iterable[Image.Image]) -> tuple[Image.Image, ...]:
        return tuple(REPRINTS[name](image, rng) for image in images)

    coded, cpu = timed(replace(d.item, cells=reprinted(d.item.cells), options=reprinted(d.item.options)) for d in drawn)
    hits = defaultdict(list)
    for one, findings in zip(drawn, coded, strict=True):
        for (option, kind), found in findings.items():
            true = one.codes[option - 1]
            right = found.criterion == (true.kind1 if kind is Kind.ONE else true.kind2)
            hits[kind.label].append(right)
            if found.confidence >= STRONG:
                hits["strong evidence"].append(right)
            if kind is Kind.TWO:
                types = type_shares(findings[option, Kind.ONE].criterion, found.criterion, OverlapRule.IC_FIRST)
                hits["error type"].append(types == true.shares(OverlapRule.IC_FIRST))
                if true.kind2:
                    hits["IC found"].append(bool(found.criterion))
    print(f"{name}: " + "; ".join(f"{what} {share(hits[what])}" for what in sorted(hits)) + f"; {cpu}")


def on_booklet(booklet: Path, labels: Path | None, left_out: Sequence[str]) -> None:
    with open_booklet(booklet) as files:
        items = [each.load() for each in files]
    coded, cpu = timed(items)
    print(f"{booklet.name}: {cpu}")
    if labels is None:
        return
    by_name = {item.name: findings for item, findings in zip(items, coded, strict=True)}
    recalled, second_kind = defaultdict(list), defaultdict(list)
    for row in csv.DictReader(labels.read_text().splitlines()):
        first, second = (by_name[row["item"]][int(row["option"]), kind].criterion for kind in Kind)
        wanted, label = row["error_type"], row["generator_label"]
        recalled[label].append(bool(second) if wanted == ErrorType.IC else CRITERIA[first].error_type == wanted)
        second_kind[label].append(bool(second))
    for label in sorted(recalled):
        print(f"{label}: recall {share(recalled[label])}; Kind II code {share(second_kind[label])}")
    print("All:", share([hit for label, hits in recalled.items() if label not in left_out for hit in hits]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="*", default=[])
    parser.add_argument("--reprints", nargs="*", choices=REPRINTS, default=list(REPRINTS))
    parser.add_argument("--booklet", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="LABEL", help="of the total")
    args = parser.parse_args()
    if drawn := [item for seed in args.seeds for item in draw_booklet(seed)]:
        for name in args.reprints:
            on_drawn(drawn, name)
    if args.booklet:
        on_booklet(args.booklet, args.labels, args.leave_out)


if __name__ == "__main__":
    main()
