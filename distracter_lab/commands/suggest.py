"""Print the model coder's codes for a booklet, as a codes table."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from core.booklet import Item
from core.codebook import NONE, Kind, code_text
from core.codes import HEADER, MODEL_LABELLED
from core.tables import write_csv
from distracter_lab.commands.loading import every_item
from solver.coder import code_item

COLUMNS = (*HEADER, "kind1_confidence", "kind1_evidence", "kind2_confidence", "kind2_evidence", "set", "source")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("booklet", type=Path, help="a booklet folder or zip")


def run(args: argparse.Namespace) -> None:
    write_csv(sys.stdout, COLUMNS, [row for item in every_item(args.booklet) for row in _rows(item)])


def _rows(item: Item) -> Iterator[tuple[object, ...]]:
    findings = code_item(item)
    for option in range(1, len(item.options) + 1):
        first, second = findings[option, Kind.ONE], findings.get((option, Kind.TWO))
        codes = (first.criterion, code_text(second.criterion if second else NONE))
        reasons = (first.confidence, first.evidence, *((second.confidence, second.evidence) if second else ("", "")))
        yield item.name, option, option == item.key, *codes, *reasons, item.set, MODEL_LABELLED
