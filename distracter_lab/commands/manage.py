import argparse

from django.core.management import execute_from_command_line

from distracter_lab.environment import add_data_argument, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_argument(parser)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="the command and its arguments")


def run(args: argparse.Namespace) -> None:
    start_django(args.data)
    execute_from_command_line(["distracter-lab manage", *args.arguments])
