"""Every feature through its page, its API route and its command, at the paper's size and at ten times that.

    python -m benchmarks.features [--scales 1 10]

Requests are the median of five on a warm server, over loopback. Jobs and commands run once.
"""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import checked, import_responses, milliseconds, page, run_job, serving, sweep
from benchmarks.seed import responses_file
from tests.server import COMMAND, Server

# Who asks, and the pages and API routes that they ask for, at each stage of a study.
REQUESTS = {
    "coding": [("rater1", ["", "coding/", "coding/1/", "coding/1/practice/", "codebook/"], ["passes/1/", "progress/"])],
    "negotiation": [("rater1", ["", "negotiation/", "negotiation/1/1/a/", "negotiation/1/1/a/positions/"], [])],
    "final": [
        (
            "owner",
            ["/", "", "team/", "log/", "booklet/", "agreement/", "agreement/?breakdown", "adjudication/"],
            ["codes/", "agreement/1/", "codes/all-layers.csv"],
        ),
        ("owner", ["model/", "model/runs/1/", "model/seen/", "model/asti/items/30/"], ["runs/1/result/"]),
        ("owner", ["model/extended/items/30/", "model/coder/", "model/coder/items/30/", "model/fit/"], ["model-fit/"]),
        (
            "owner",
            [
                "participants/",
                *(f"report/{tab}" for tab in ("", "sample/", "tests/", "robustness/", "breakdowns/", "items/")),
            ],
            ["respondents/", "report/", "report/files/proportions.csv", "report/files/report.xlsx"],
        ),
    ],
}

Timings = Iterator[tuple[str, float]]


def requests(server: Server, stage: str) -> Timings:
    for who, pages, routes in REQUESTS[stage]:
        for path in pages:
            yield f"page {path or f'overview, {stage}'}", milliseconds(partial(page, server, who, path), 5)
        for path in routes:
            yield f"API {path}", milliseconds(lambda who=who, path=path: checked(server.api(who, path)), 5)


def commands(server: Server, folder: Path, people: bytes) -> Timings:
    def run(*arguments: object) -> None:
        subprocess.run([*COMMAND, *map(str, arguments)], env=server.environment, check=True, capture_output=True)

    def download(name: str, path: str) -> None:
        (folder / name).write_bytes(page(server, "owner", path))

    files = {
        "codes.csv": "codes/final.csv",
        "ratings.csv": "codes/kind1-initial.csv",
        "booklet.zip": "booklet/booklet.zip",
        "booklet.pdf": "booklet/booklet.pdf",
    }
    for name, path in files.items():
        yield f"download {path}", milliseconds(partial(download, name, path))
    (folder / "people.csv").write_bytes(people)
    report = ("--codes", folder / "codes.csv", "--responses", folder / "people.csv", "--out", folder / "report")
    for name, arguments in {
        "agreement": [folder / "ratings.csv"],
        "solve": [folder / "booklet.zip", "--grid", "table2"],
        "solve --model extended": [folder / "booklet.zip", "--grid", "table2"],
        "suggest": [folder / "booklet.zip"],
        "cut": [folder / "booklet.pdf", "--out", folder / "cut"],
        "report": report,
        "backup": [folder / "backup"],
    }.items():
        yield f"command {name}", milliseconds(partial(run, *name.split(), *arguments))
    server.stop()
    yield "command restore", milliseconds(partial(run, "restore", folder / "backup", "--replace"))
    yield "restart, to the first page", milliseconds(lambda: (server.start(), page(server, "owner", "")))


def study(scale: int) -> Timings:
    for stage in ("coding", "negotiation"):
        with serving(stage, scale) as server:
            yield from requests(server, stage)
    with serving("final", scale) as server, tempfile.TemporaryDirectory() as folder:
        yield "job: the ASTI sweep", milliseconds(partial(sweep, server))
        yield "job: the extended model's sweep", milliseconds(partial(sweep, server, model="extended"))
        yield "job: the model coder", milliseconds(partial(run_job, server, "suggestions/", {}))
        yield from requests(server, "final")
        people = responses_file(server.seeded["items"], 360 * scale)
        yield "API import of responses", milliseconds(partial(import_responses, server, people))
        yield from commands(server, Path(folder), people)


def first_start() -> float:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder, "data"), DATABASE_URL="", REDIS_URL="")
        took = milliseconds(
            lambda: (server.start(), checked(server.request(server.first_link.removeprefix(server.url))))
        )
        server.stop()
    return took


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    scales = parser.parse_args().scales
    print(f"First start, to the first page: {first_start():,.0f} ms\n")
    table = defaultdict(list)
    for scale in scales:
        for name, took in study(scale):
            table[name].append(took)
    print("| Milliseconds |", " | ".join(f"{60 * scale} items, {360 * scale:,} people" for scale in scales), "|")
    print("|---|" + "---:|" * len(scales))
    for name, times in table.items():
        print(f"| {name} |", " | ".join(f"{took:,.0f}" for took in times), "|")
