"""Time importing and reporting on simulated respondents, through the site's own pages on SQLite.

    python -m benchmarks.analysis_speed [--sizes 354 10000 100000] [--long]

Each size runs in a process of its own, so the peak memory is that size's. A rater saves codes throughout the import.
"""

import argparse
import multiprocessing
import os
import resource
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from core.codes import OptionCodes
from core.tables import csv_text
from distracter_lab.environment import start_django

NAMES = [f"{letter}{number}" for letter in "ABCDE" for number in range(1, 13)]
OPTIONS = np.array([6] * 24 + [8] * 36)
KEYS = np.random.default_rng(0).integers(1, OPTIONS + 1)
GROUPS = {"TD children": 54, "AUT children": 108, "TD adults": 52, "AUT adults": 44, "Third group": 96}
MATCHED = "match=on&only=TD+children&only=AUT+children&only=Third+group"


def simulated_codes() -> list[OptionCodes]:
    rng = np.random.default_rng(1)
    return [
        OptionCodes(name, option, bool(option == key), int(rng.integers(1, 11)), int(rng.choice([0, 0, 0, 13])))
        for name, count, key in zip(NAMES, OPTIONS, KEYS, strict=True)
        for option in range(1, count + 1)
    ]


def simulated_file(size: int, long: bool) -> bytes:
    rng = np.random.default_rng(2)
    groups = rng.choice(list(GROUPS), size, p=np.array(list(GROUPS.values())) / sum(GROUPS.values())).tolist()
    guesses = rng.integers(1, OPTIONS + 1, (size, 60), dtype=np.uint8)
    choices = (np.where(rng.random(60) < rng.uniform(0.2, 0.9), KEYS, row).tolist() for row in guesses)
    people = ((f"{at:06}", groups[at], 7 + at % 30, own) for at, own in enumerate(choices))
    if long:
        trials = ((*person, *trial) for *person, own in people for trial in zip(NAMES, own, strict=True))
        return csv_text(["respondent", "group", "age", "item", "choice"], trials).encode()
    return csv_text(["respondent", "group", "age", *NAMES], ((*person, *own) for *person, own in people)).encode()


def busy_rater() -> Callable[[], None]:
    """A function that saves one code in a study of its own."""
    from core.codebook import Kind
    from raters.booklets.models import Item
    from raters.booklets.services import Draft, publish_items
    from raters.coding.passes import Entry, open_coding, save_entries
    from raters.studies.models import Role, User
    from raters.studies.services import create_study

    rater = create_study(by=User.objects.create(username="rater"), name="Coding", roles=[Role.RATER])
    publish_items(study=rater.study, drafts=[Draft(Item(name="A1", key=1), "xy")], by=rater.user, source="nowhere")
    open_coding(study=rater.study, by=rater.user)
    revisions = [""]

    def save() -> None:
        revisions.append(uuid.uuid4().hex)
        [receipt] = save_entries(rater=rater, kind=Kind.ONE, entries=[Entry(revisions[-1], revisions[-2], 1, "a", 1)])
        assert receipt.outcome == "saved", receipt

    return save


def seconds(action: Callable[[], Any]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(size: int, long: bool, folder: Path) -> dict[str, str]:
    os.environ.pop("DATABASE_URL", None)
    start_django(folder)
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.test import Client

    from distracter_lab.startup import migrate
    from raters.coding.imports import import_codes
    from raters.studies.models import User
    from raters.studies.services import create_study

    migrate()
    owner = create_study(by=User.objects.create(username="owner"), name="Benchmark")
    import_codes(study=owner.study, codes=simulated_codes(), source="simulated codes", by=owner.user)
    client, home, save = Client(SERVER_NAME="localhost"), owner.study.get_absolute_url(), busy_rater()
    client.force_login(owner.user, "django.contrib.auth.backends.ModelBackend")
    file = SimpleUploadedFile("responses.csv", simulated_file(size, long))

    def bring_in() -> None:
        address = client.post(f"{home}participants/", {"files": file}).url
        assert f"Import {size:,} respondents" in client.get(address).text
        assert client.post(address, {"confirm": ""}).status_code == 302

    def show(query: str) -> str:
        wall, cpu = time.perf_counter(), time.process_time()
        assert "<svg" in client.get(f"{home}report/?{query}").text
        return f"{time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"

    saves = []
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(seconds, bring_in)
        while not importing.done():
            saves.append(seconds(save))
            time.sleep(0.1)
    figures = {
        "upload, preview and import": f"{importing.result():.2f} s",
        "a rater's save meanwhile, median and worst": f"{1000 * np.median(saves):.0f} and {1000 * max(saves):.0f} ms",
    }
    show(MATCHED)  # warms the server
    figures["report, five groups"] = show("")
    figures["report, three groups matched"] = show(MATCHED)
    return figures | {"peak memory": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[354, 10_000, 100_000])
    parser.add_argument("--long", action="store_true", help="a row for each response, not for each respondent")
    args = parser.parse_args()
    for size in args.sizes:
        spawn = multiprocessing.get_context("spawn")
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, spawn) as pool:
            figures = pool.submit(measure, size, args.long, Path(folder)).result()
        print(f"{size:,} respondents × 60 items", *(f"  {name}: {value}" for name, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
