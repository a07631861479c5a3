"""Print a model's answers to a booklet, as a long responses table."""

import argparse
import sys
from pathlib import Path

from core.errors import UserError
from core.tables import write_csv
from distracter_lab.commands.loading import every_item
from solver.catalogue import MODELS
from solver.sweep import SolvedItem, Sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    grids = dict.fromkeys(grid for model in MODELS.values() for grid in model.grids)
    parser.add_argument("booklet", type=Path, help="a booklet folder or zip")
    parser.add_argument("--model", choices=MODELS, default="asti", help="default: %(default)s")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--grid", choices=grids, help="one respondent for each configuration of this ablation grid")
    which.add_argument(
        "--mechanisms",
        type=lambda text: text.split("+"),
        help="one respondent with only these switches on, such as rows+columns+shade+salience=1.5",
    )
    parser.add_argument("--confidence", action="store_true", help="add a column of the extended model's confidences")


def run(args: argparse.Namespace) -> None:
    model = MODELS[args.model]
    on = model.switched_on(args.mechanisms)
    solved = [
        SolvedItem.of(item, model.solve(item, model.plan([item.size], args.grid, on)[item.size]))
        for item in every_item(args.booklet, may_lack_key=True)
    ]
    sweep = Sweep(model, model.plan((item.size for item in solved), args.grid, on), solved)
    if args.confidence and sweep.confidences is None:
        raise UserError(f"{model.label} has no confidences. Leave out --confidence, or add --model extended.")
    write_csv(sys.stdout, *sweep.table(model.group(args.grid), with_confidence=args.confidence))
