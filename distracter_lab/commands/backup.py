import argparse
import sys
from pathlib import Path

from distracter_lab.environment import add_data_argument, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a new file")
    add_data_argument(parser)


def run(args: argparse.Namespace) -> None:
    start_django(args.data)

    from distracter_lab.backup import back_up

    back_up(args.file)
    print(f"Saved {args.file}. It holds every booklet, key and response, so keep it private.", file=sys.stderr)
