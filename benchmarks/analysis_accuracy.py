"""Check the analysis against reference values, published response files and simulations with no group difference.

    python -m benchmarks.analysis_accuracy DATA

DATA holds worked-example/, as-published/openpsychometrics-iq1/ and as-published/icar/.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from analysis.reading.responses import read_responses
from analysis.respondents import ItemKey, Respondents, right
from analysis.stats import classical, resampling
from analysis.stats.analysis import Analysis
from analysis.stats.coding import Coding, Floats
from analysis.stats.settings import Settings
from core import codes
from core.tables import open_table

SIMULATIONS = 2000


def read(path: Path, items: list[ItemKey], answers: dict[str, str]) -> Respondents:
    reading = read_responses([(path.name, path.read_bytes())], items, answers)
    assert reading.respondents is not None, (reading.error, reading.decisions.open)
    assert reading.ready, reading.decisions.open
    return reading.respondents


def worked_example(folder: Path) -> None:
    coding = Coding(codes.read_codes(open_table(folder / "codes.csv", codes.REQUIRED)))
    expected = json.loads((folder / "expected.json").read_bytes())
    theirs = [row[name] for row in expected["proportions"] for name in ("n", "mean", "sd")]
    theirs += [row[name] for row in (*expected["chi_square"], *expected["anova"]) for name in ("statistic", "p")]
    for path in sorted(folder.glob("responses*")):
        main = Analysis(coding, read(path, coding.items, {}), Settings(group_by=["group"])).main
        assert [cell.group.name for cell in main.proportions] == [row["group"] for row in expected["proportions"]]
        ours = [value for cell in main.proportions for value in (cell.n, cell.mean, cell.sd)]
        ours += [
            value for test in (*main.chi_square, *main.anova) for value in (test.outcome.statistic, test.outcome.p)
        ]
        gap = np.abs(np.array(ours) / theirs - 1).max()
        print(f"{path.name}: {len(ours)} values, the furthest {gap:.2%} from its rounded reference")


def published(folder: Path) -> None:
    # Its key is a.png, beside 1.png to 7.png, and is recorded as 10.
    items = [ItemKey(str(number), 8, 8) for number in range(1, 26)]
    people = read(folder / "openpsychometrics-iq1/data.csv", items, {"value:10": "correct", "value:0": "omitted"})
    gaps = right(people.choices, items).sum(axis=1) - np.array(people.attribute("score"), dtype=int)
    print(f"Open Psychometrics: our score equals the file's for {np.sum(gaps == 0)} of {len(people)} people")
    items = [ItemKey(name, 6, key) for name, key in {"45": 5, "46": 2, "47": 2, "55": 4}.items()]
    people = read(folder / "icar/iqitems.csv", items, {"value:0": "omitted"})
    print(f"ICAR: {len(people):,} people, item accuracies {right(people.choices, items).mean(axis=0).round(3)}")


def false_positives(*groups: tuple[int, int, int]) -> None:
    """Each group is its size, and its fewest and most errors. Everyone has leanings of their own, drawn alike."""
    rng = np.random.default_rng(0)

    def counts(size: int, fewest: int, most: int) -> Floats:
        return rng.multinomial(rng.integers(fewest, most + 1, size), rng.dirichlet([1.5, 1, 1, 1.5], size))

    permutation = pooled = 0
    for _ in range(SIMULATIONS):
        a, b = (counts(*group) for group in groups)
        shares = (own / own.sum(axis=1, keepdims=True) for own in (a, b))
        permutation += resampling.permutation_test(*shares, rng).p < classical.ALPHA
        pooled += classical.chi_square(a.sum(axis=0), b.sum(axis=0)).p < classical.ALPHA
    described = " against ".join(f"{size} people with {fewest}–{most} errors" for size, fewest, most in groups)
    print(f"{described}: permutation rejects {permutation / SIMULATIONS:.1%}, pooled χ² {pooled / SIMULATIONS:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    worked_example(data / "worked-example")
    published(data / "as-published")
    false_positives((38, 10, 30), (38, 10, 30))
    false_positives((20, 2, 8), (100, 15, 40))
    false_positives((20, 15, 40), (100, 2, 8))


if __name__ == "__main__":
    main()
