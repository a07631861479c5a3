import argparse
import sys
from pathlib import Path

from core.names import listing
from core.ratings import read_ratings
from core.tables import open_table, write_csv
from raters.coding.statistics import Counts, estimate, statistics_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a row per unit and a column per rater")
    parser.add_argument("--raters", nargs="+", default=(), metavar="COLUMN", help="default: all but the label columns")


def run(args: argparse.Namespace) -> None:
    table = open_table(args.table, args.raters)
    raters, ratings = read_ratings(table, args.raters)
    counts = Counts.of(ratings)
    print(f"Raters: {listing(raters, most=20)}.", file=sys.stderr)
    for at in range(len(ratings), len(table.rows)):
        print(f"{table.place(at)} holds totals, and is left out.", file=sys.stderr)
    if dropped := int((counts.raters < 2).sum()):
        print(
            f"Dropped {dropped} of {len(ratings)} units, which have fewer than two ratings. "
            "A lone rating still counts toward the category shares of Fleiss' kappa and AC1.",
            file=sys.stderr,
        )
    estimates = {statistic.__name__: estimate(statistic, counts) for statistic in statistics_for(len(raters))}
    for name, one in estimates.items():
        if one.reason:
            print(f"{name} is undefined: {one.reason}.", file=sys.stderr)
    rows = ((name, one.value, one.se, one.low, one.high, one.n) for name, one in estimates.items())
    write_csv(sys.stdout, ("statistic", "estimate", "se", "low", "high", "n"), rows)
