"""Write an error report from a codes table and response files."""

import argparse
import shlex
import sys
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from analysis.reading.decisions import Decision
from analysis.reading.responses import read_responses
from analysis.reporting.bundle import read_settings
from analysis.reporting.downloads import OPTIONAL_FILES, downloads
from analysis.reporting.report import Provenance, Report
from analysis.reporting.results import notices
from analysis.respondents import ItemKey, Respondents
from analysis.stats.analysis import Analysis
from analysis.stats.coding import Coding
from analysis.stats.settings import Settings
from core import codes
from core.archive import open_files
from core.codebook import OverlapRule
from core.errors import UserError
from core.names import listing, natural_order
from core.tables import open_table

_TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".sav"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--codes", type=Path, required=True, metavar="FILE", help="the codes table")
    add("--responses", type=Path, required=True, nargs="+", action="extend", metavar="FILE", help="files or folders")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--group", dest="group_by", action="append", metavar="COLUMN", help="group by this column; repeat to cross")
    add("--age-cutoff", type=float, metavar="YEARS", help="split each group at this age (the paper uses 17)")
    add("--only", nargs="+", action="extend", metavar="GROUP", help="compare only these groups")
    add("--match", action="store_true", default=None, help="match the groups on total score")
    add("--tolerance", type=int, metavar="POINTS", help="how far matched scores may differ (default 1)")
    add("--rule", type=OverlapRule, choices=list(OverlapRule), help="the overlap rule (default ic-first)")
    add("--items", nargs="+", action="extend", metavar="NAME", help="count errors on these items or sets only")
    add("--common-items", action="store_true", default=None, help="use only the items that everyone was given")
    add("--margin", type=float, help="the equivalence margin, as a proportion (default 0.05)")
    add("--seed", type=int, help="for matching, permutations and the bootstrap (default 2013)")
    add("--keep", nargs="+", action="extend", metavar="ID", help="overrule the exclusion of these respondents")
    add("--exclude", type=_pair, action="append", metavar="ID=REASON", help="leave a respondent out")
    add("--answer", type=_pair, action="append", default=[], metavar="KEY=VALUE", help="say how to read the files")
    add("--model-labelled", action="store_true", help="mark the codes as a model's, if their table does not")
    add("--settings", type=Path, metavar="FILE", help="start from a replication bundle's settings.json")
    add("--with-key", action="store_true", help="also write the item tables and the bundle, which reveal the key")


def run(args: argparse.Namespace) -> None:
    settings, provenance, answers = Settings(), Provenance(), dict[str, str]()
    if args.settings:
        settings, provenance, answers = read_settings(args.settings.read_bytes(), args.settings.name)
    given: dict[str, Any] = vars(args) | {"exclude": args.exclude and dict(args.exclude)}
    settings = replace(settings, **{f.name: given[f.name] for f in fields(Settings) if given[f.name] is not None})
    coding = Coding(codes.read_codes(open_table(args.codes, codes.REQUIRED)))
    if args.model_labelled or codes.is_model_labelled(coding.codes):
        provenance = replace(provenance, model_labelled=True)
    respondents = _read(args.responses, coding.items, answers, dict(args.answer))
    report = Report(Analysis(coding, respondents, settings), provenance, with_key=args.with_key)

    files = {args.out / name: make() for name, make in downloads(report).items()}
    inputs = {path.resolve() for path in (args.codes, *args.responses)}
    if clashes := [path for path in files if path.resolve() in inputs]:
        raise UserError(f"The report would overwrite {listing(clashes)}. Choose another folder for --out.")
    args.out.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        path.write_bytes(data)
    for notice in notices(report):
        print(notice.text, file=sys.stderr)
    # An earlier run's files must not pass for this one's, least of all those that hold the key.
    if left_over := [name for name in OPTIONAL_FILES if args.out / name not in files and (args.out / name).exists()]:
        print(f"Not part of this report, and left as they were: {listing(left_over)}.", file=sys.stderr)
    print(f"Wrote {args.out / 'report.html'} and {len(files) - 1} more files.", file=sys.stderr)


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals and value):
        raise argparse.ArgumentTypeError(f"“{text}” should be two parts with = between them")
    return key, value


def _files(paths: list[Path]) -> Iterator[tuple[str, bytes]]:
    names = [path.name for path in paths]
    for path in dict.fromkeys(paths):
        if path.is_dir():
            with open_files(path) as files:
                tables = [file for file in files if file.path.suffix.lower() in _TABLES]
                for file in sorted(tables, key=lambda file: natural_order(str(file.path))):
                    yield str(file.path), file.read()
        else:
            yield path.name if names.count(path.name) == 1 else str(path), path.read_bytes()


def _read(paths: list[Path], items: list[ItemKey], saved: dict[str, str], answers: dict[str, str]) -> Respondents:
    reading = read_responses(_files(paths), items, saved | answers)
    made = reading.decisions.made
    for key, value in answers.items():
        if key in made and made[key].answer is None:
            raise UserError(f"“{value}” is no answer to {key}. {_options(made[key])}")
    if reading.error:
        raise UserError(reading.error)
    if reading.respondents is None or reading.decisions.open:
        first = reading.decisions.open[0]
        raise UserError(" ".join(filter(None, [first.problem, first.evidence, _options(first)])))
    if unused := [key for key in answers if key not in made]:
        raise UserError(f"Nothing in the files is decided by --answer {unused[0]}. There are: {', '.join(made)}.")
    for note in reading.decisions.notes:
        print(note.text, file=sys.stderr)
    return reading.respondents


def _options(decision: Decision) -> str:
    lines = [
        f"  --answer {shlex.quote(f'{decision.key}={choice}')}" + (f"  ({meaning})" if meaning != choice else "")
        for choice, meaning in list(decision.choices.items())[:20]
    ]
    return "\n".join(["Correct the file, or run again with one of:", *lines])
