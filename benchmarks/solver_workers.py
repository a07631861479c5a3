"""A sweep of a long booklet: through the command, then through the web app with one worker and with two.

    python -m benchmarks.solver_workers BOOKLET [--items 600]

The booklet's items are repeated to make up the number. Memory is read from /proc, so this needs Linux.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from core.booklet_folder import open_booklet
from core.tables import csv_text
from distracter_lab.environment import start_django

COMMAND = [sys.executable, "-m", "distracter_lab"]


def lengthen(booklet: Path, count: int, out: Path) -> None:
    with open_booklet(booklet) as items, zipfile.ZipFile(out, "w") as archive:
        keys = []
        for number, item in zip(range(count), cycle(items)):
            for file in filter(None, (*item.cells, *item.options, item.matrix)):
                archive.writestr(f"X{number}/{file.path.name}", file.read())
            keys.append((f"X{number}", item.key))
        archive.writestr("key.csv", csv_text(("item", "answer"), keys))


def time_command(booklet: Path) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, "solve", booklet, "--grid", "full"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("solve failed.")
    print(f"solve --grid full: {time.perf_counter() - start:.1f} s, at most {usage.ru_maxrss / 1024:.0f} MB")


def make_study(booklet: Path) -> tuple[int, str]:
    """A study that holds the booklet, and its owner's API token."""
    from django.core.files import File
    from django.core.management import call_command

    from raters.booklets.services import upload_booklet
    from raters.jobs.attempts import claim, perform
    from raters.studies.models import User, fingerprint, new_secret
    from raters.studies.services import create_study

    call_command("migrate", verbosity=0)
    owner, token = User.objects.create(username="owner", name="Owner"), new_secret()
    owner.tokens.create(name="Benchmark", fingerprint=fingerprint(token))
    study = create_study(by=owner, name="Benchmark", roles=[]).study
    with booklet.open("rb") as file:
        perform(claim(upload_booklet(study=study, file=File(file, booklet.name), by=owner).pk))
    return study.pk, token


@contextmanager
def serving(data: Path, workers: int) -> Iterator[tuple[str, int]]:
    log = data.with_suffix(".log")
    with log.open("w") as out:
        arguments = ["serve", "--data", data, "--port", "0", "--processes", str(workers)]
        process = subprocess.Popen([*COMMAND, *arguments], stdout=out, stderr=out)
    try:
        while not (address := re.search(r"running at (http://127.0.0.1:\d+)", log.read_text())):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.1)
        yield address[1], process.pid
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


def megabytes(pid: int) -> float:
    """The memory of a process and its descendants, with shared pages counted once."""
    own = int(re.search(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1024
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return own + sum(megabytes(int(child)) for child in children.split())


def time_app(data: Path, workers: int, study: int, token: str) -> tuple[float, dict[str, int]]:
    with serving(data, workers) as (address, pid):

        def api(path: str, body: object = None) -> Any:
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            sent = json.dumps(body).encode() if body else None
            with urlopen(Request(f"{address}/api/studies/{study}/{path}", sent, headers)) as response:
                return json.load(response)

        time.sleep(3)  # The worker starts after the pages do.
        start, memory = time.perf_counter(), {}
        run = api("runs/", {"grid": "full"})
        while (job := api(f"jobs/{run['job']}/"))["is_active"]:
            if (fifth := 5 * job["done"] // job["total"]) and fifth not in memory:
                memory[fifth] = megabytes(pid)
            time.sleep(0.25)
        seconds = time.perf_counter() - start
        if job["state"] != "done":
            sys.exit(job["error"])
        trend = ", ".join(f"{size:.0f}" for size in memory.values())
        print(f"web app, {workers} at a time: {seconds:.1f} s; MB after each fifth of the items: {trend}")
        return seconds, api(f"runs/{run['id']}/result/")["scores"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("booklet", type=Path)
    parser.add_argument("--items", type=int, default=600)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        long_booklet, data = Path(scratch, "booklet.zip"), Path(scratch, "data")
        lengthen(args.booklet, args.items, long_booklet)
        time_command(long_booklet)
        # A benchmark must never write into the lab's own database or queue.
        os.environ |= {"DATABASE_URL": "", "REDIS_URL": ""}
        start_django(data)
        study, token = make_study(long_booklet)
        (one, first_scores), (two, second_scores) = (time_app(data, workers, study, token) for workers in (1, 2))
        print(f"two workers are {one / two:.2f}× one; same scores: {first_scores == second_scores}")
