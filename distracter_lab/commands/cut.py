"""Cut scanned pages into a booklet of separate cells."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from core.archive import open_files
from core.booklet import set_of
from core.booklet_folder import KEY_COLUMNS, picture_files
from core.cutting.items import assemble, count, examine
from core.cutting.layout import Order
from core.cutting.naming import Plan, Role, guess_pattern, sort_files
from core.cutting.sources import survey
from core.errors import UserError
from core.keys import keys_from_table
from core.tables import csv_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pages", type=Path, help="a PDF, a TIFF, an image, or a folder or zip of them")
    parser.add_argument("--out", type=Path, required=True, metavar="BOOKLET", help="a new or empty folder")
    parser.add_argument(
        "--order",
        type=Order,
        choices=list(Order),
        help="how the options are numbered (default: as their labels read, or else by rows)",
    )
    parser.add_argument("--pattern", help="how option files are named, such as {item}_Answers_{option}.png")


def run(args: argparse.Namespace) -> None:
    if args.out.exists() and any(args.out.iterdir()):
        raise UserError(f"{args.out} is not empty. Choose a new folder, so that two booklets are not mixed.")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        found = survey(_files(args.pages), folder)
        sorting = sort_files(found.sources, guess_pattern(found.sources) if args.pattern is None else args.pattern)
        faults, options, sizes = [*found.faults, *sorting.problems], {}, {}
        for source in sorting.unused:
            print(f"{source}: left out, as it belongs to no item.", file=sys.stderr)
        for plan in sorting.plans:
            try:
                if shape := _cut(plan, folder, args):
                    options[plan.name], sizes[plan.name] = shape
            except UserError as error:
                faults.append(str(error))
        if not options:
            raise UserError("\n".join(faults) or f"No item was found in {args.pages}.")
        keys = {}
        if key := found.key_file:
            try:
                keys = keys_from_table((folder / key.path).read_bytes(), key.name, options)
            except UserError as error:
                faults.append(str(error))
    rows = [(name, keys.get(name, ""), set_of(name), size) for name, size in sizes.items()]
    (args.out / "key.csv").write_text(csv_text(KEY_COLUMNS, rows), "utf-8")
    advice = "" if len(keys) == len(rows) else " Enter the answers in its key.csv."
    print(f"Cut {len(rows)} of {len(sorting.plans)} into {args.out}.{advice}", file=sys.stderr)
    if faults:
        raise UserError("\n".join(faults))


def _files(pages: Path) -> list[tuple[str, Path]]:
    if pages.is_file():
        return [(pages.name, pages)]
    with open_files(pages) as files:
        return [(str(file.path), pages / file.path) for file in files]


def _cut(plan: Plan, folder: Path, args: argparse.Namespace) -> tuple[int, int] | None:
    """Write one item's pictures, and return how many options it has and its size."""
    parts = examine(plan, folder, args.order)
    if not (count(parts, Role.OPTION) and count(parts, Role.CELL)):
        print(f"{parts[-1].source}: left out, as no item was found there.", file=sys.stderr)
        return None
    for part in parts:
        for doubt in part.finding.doubts:
            print(f"{part.source}: unsure, so check item {plan.name}. {doubt}", file=sys.stderr)
    item = assemble(plan.name, parts)
    for name, content in picture_files(item):
        (args.out / name).parent.mkdir(parents=True, exist_ok=True)
        (args.out / name).write_bytes(content)
    return len(item.options), item.size
