import argparse
import sys
from pathlib import Path

from distracter_lab.environment import add_data_argument, data_folder, start_django
from distracter_lab.processes import use_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by the backup command")
    parser.add_argument("--replace", action="store_true", help="erase the data that is there")
    add_data_argument(parser)


def run(args: argparse.Namespace) -> None:
    start_django(args.data)

    from distracter_lab.backup import restore

    with use_of(data_folder()):
        restore(args.file, replace=args.replace)
    print(f"Restored {args.file}.", file=sys.stderr)
