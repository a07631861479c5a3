"""Raters coding once a second during a sweep, an import and an export, then a burst.

python -m benchmarks.load                                 20 raters on SQLite
python -m tests.services python -m benchmarks.load        75 raters on PostgreSQL, Redis and gunicorn
"""

import os
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np

from benchmarks.harness import checked, import_responses, milliseconds, page, serving, sweep
from benchmarks.seed import responses_file
from tests.server import COMMAND, Server

SECONDS, BURST = 30, 200


def save(server: Server, rater: int, number: int) -> float:
    entry = {"revision": str(number), "after": "", "item": number // 6 + 1, "label": "abcdef"[number % 6], "code": 1}

    def send() -> None:
        (receipt,) = checked(server.api(f"rater{rater + 1}", "passes/1/", {"entries": [entry]}))
        if receipt["outcome"] != "saved":
            raise RuntimeError(receipt["reason"])

    return milliseconds(send)


def measure(server: Server, raters: int) -> None:
    start = time.monotonic() + 1
    people = responses_file(server.seeded["items"], 10_000)

    def code(rater: int) -> list[float]:
        times = []
        for second in range(SECONDS):
            time.sleep(max(0, start + second + rater / raters - time.monotonic()))
            times.append(save(server, rater, second))
        return times

    def keep_doing(work: Callable[[], object]) -> int:
        rounds = 0
        while time.monotonic() < start + SECONDS:
            work()
            rounds += 1
            time.sleep(2)
        return rounds

    background = {
        "sweeps": lambda: sweep(server),
        "imports of 10,000 people": lambda: import_responses(server, people),
        "exports": lambda: page(server, "owner", "report/files/respondents.csv"),
    }
    with ThreadPoolExecutor(BURST) as pool:
        others = {name: pool.submit(keep_doing, work) for name, work in background.items()}
        times = np.concatenate(list(pool.map(code, range(raters))))
        typical, slow = np.percentile(times, [50, 95])
        print(f"{raters} raters, {len(times)} saves: median {typical:.0f} ms, p95 {slow:.0f} ms")
        print("Meanwhile:", ", ".join(f"{done.result()} {name}" for name, done in others.items()))

        together = threading.Barrier(BURST)
        burst = list(
            pool.map(lambda n: (together.wait(), save(server, n % raters, SECONDS + n // raters))[1], range(BURST))
        )
        print(f"A burst of {BURST}: the slowest took {max(burst):.0f} ms")
    stored = sum(row["coded"] for row in checked(server.api("owner", "progress/?page_size=1000"))["results"])
    print(f"Codes stored: {stored} of {len(times) + BURST}")


if __name__ == "__main__":
    on_a_server = bool(os.environ.get("DATABASE_URL"))
    count = 75 if on_a_server else 20
    with ExitStack() as stack:
        running = stack.enter_context(serving("coding", raters=count, arguments=["web" if on_a_server else "serve"]))
        if on_a_server:
            stack.callback(
                stack.enter_context(subprocess.Popen([*COMMAND, "worker"], env=running.environment)).terminate
            )
        measure(running, count)
