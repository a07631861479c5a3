"""The `distracter-lab` command."""

import argparse
import io
import os
import sys
from importlib import import_module

from core.errors import UserError
from distracter_lab import __version__

COMMANDS = {
    "serve": "run the app and its worker (the default)",
    "solve": "print a model's answers to a booklet",
    "cut": "cut scanned pages into a booklet",
    "suggest": "print a codes table made by the model",
    "agreement": "print agreement statistics for a table of ratings",
    "report": "write an error report from codes and responses",
    "web": "run only the web app, under gunicorn",
    "worker": "run only a worker",
    "backup": "save all data to one file",
    "restore": "bring a backup back",
    "manage": "run a Django management command",
}


def parse(arguments: list[str]) -> argparse.Namespace:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    parser = argparse.ArgumentParser(prog="distracter-lab")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Importing only the chosen command keeps Django, SciPy and matplotlib out of the others' start.
        if name == arguments[0]:
            module = import_module(f"distracter_lab.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Our arrays are small, so threads inside NumPy cost more than they give. This must precede its import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    args = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader (`head`, say) has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        about_a_file = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}."
        print(f"distracter-lab: {about_a_file or error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
