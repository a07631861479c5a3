"""Print a model's answers to a booklet, as a long responses table."""

import argparse
import sys
from pathlib import Path

from core.booklet_folder import open_booklet
from core.errors import UserError
from core.tables import write_csv
from solver.catalogue import MODELS

HEADER = ("respondent", "group", "item", "choice", "correct")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    grids = dict.fromkeys(grid for model in MODELS.values() for grid in model.grids)
    parser.add_argument("booklet", type=Path, help="a booklet folder or zip")
    parser.add_argument("--model", choices=MODELS, default="asti", help="default: %(default)s")
    parser.add_argument("--grid", choices=grids, help="one respondent for each configuration of this ablation grid")


def run(args: argparse.Namespace) -> None:
    model = MODELS[args.model]
    solved, faults = [], []
    with open_booklet(args.booklet) as items:
        for files in items:
            try:
                item = files.load()
            except UserError as error:
                faults.append(f"Item {files.name}: {error}")
                continue
            settings = model.grids[args.grid][item.size] if args.grid else [model.configuration([item.size])[item.size]]
            choices = {on: answer.choice for on, answer in zip(settings, model.solve(item, settings), strict=True)}
            solved.append((item.name, item.key, item.size, choices))
    # A table without those items would pass for a complete one in a report, so none is printed.
    if faults:
        raise UserError("\n".join(faults))

    sizes = [size for _, _, size, _ in solved]
    configurations = model.grid(args.grid, sizes) if args.grid else [model.configuration(sizes)]
    respondents = {model.respondent(configuration): configuration for configuration in configurations}
    rows = (
        (respondent, model.label, name, choices[on[size]], choices[on[size]] == key)
        for respondent, on in respondents.items()
        for name, key, size, choices in solved
    )
    write_csv(sys.stdout, HEADER, rows)
