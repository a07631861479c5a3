"""How well each model's standard sweep predicts people's choice of distracter, on the Open Psychometrics test.

    python -m benchmarks.extended_fit FOLDER

FOLDER is the test as published, with data.csv and questions/.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np

from analysis.respondents import Choices, ItemKey
from benchmarks.analysis_accuracy import read
from core.booklet import Item
from core.images import read_image
from core.matrix import split_matrix
from solver.catalogue import MODELS
from solver.extended.mechanisms import NOISE, SALIENCE
from solver.fit import ChoiceFit, choice_fit
from solver.interface import Model, Setting

STRENGTHS = list(product((0, 0.25, 0.5, 1, 2), (0, 1, 2)))
"""Of salience, and of decision noise."""
RESAMPLES = 10_000


def load_item(folder: Path) -> Item:
    """The key is a.png, beside 1.png to 7.png."""
    matrix, *options = (read_image((folder / f"{name}.png").read_bytes(), name) for name in "q1234567a")
    return Item(folder.name, "", len(options), split_matrix(matrix, options, 3), tuple(options))


def choices(model: Model, items: list[Item], settings: list[Setting]) -> Choices:
    return np.array([[answer.choice for answer in model.solve(item, settings)] for item in items], np.uint8).T


def overlaps(fit: ChoiceFit) -> list[float]:
    """By item. One on which the model never errs scores as chance."""
    each = (item.overlap for item in fit.items)
    return [(one.chance.value if one.model.value is None else one.model.value) or 0 for one in each]


def cross_validated(people: Choices, populations: list[Choices], keys: list[ItemKey]) -> tuple[Choices, list[int]]:
    """Each item's answers come from the population that fits the other items best."""
    by_item = np.array([overlaps(choice_fit(people, population, keys)) for population in populations])
    best = (by_item.sum(axis=1, keepdims=True) - by_item).argmax(axis=0).tolist()
    return np.array([populations[which][:, at] for at, which in enumerate(best)]).T, best


def report(name: str, fit: ChoiceFit, baseline: ChoiceFit) -> None:
    gains = np.subtract(overlaps(fit), overlaps(baseline))
    low, high = np.percentile(np.random.default_rng(0).choice(gains, (RESAMPLES, len(gains))).mean(axis=1), [2.5, 97.5])
    print(f"{name}: overlap {fit.overlap.model.value:.3f}, r {fit.correlation.model.value:.3f}", end="")
    print(f", errs on {fit.predicted} of {fit.scored} items")
    if fit is not baseline:
        print(
            f"  overlap less ASTI's: {gains.mean():+.3f}, 95% bootstrap interval over items {low:+.3f} to {high:+.3f}"
        )


def main(folder: Path) -> None:
    items = [load_item(folder / "questions" / str(number)) for number in range(1, 26)]
    keys = [ItemKey(item.name, len(item.options), len(item.options)) for item in items]
    people = read(folder / "data.csv", keys, {"value:10": "correct", "value:0": "omitted"}).choices
    extended = MODELS["extended"]
    for model in MODELS.values():
        right = np.sum(choices(model, items, [model.setting(3)]) == [key.key for key in keys])
        print(f"{model.label}, every mechanism on: {right}/{len(items)}")

    asti, shipped = (
        choice_fit(people, choices(model, items, list(model.grids["table2"].plan[3])), keys)
        for model in (MODELS["asti"], extended)
    )
    print(f"Chance: overlap {asti.overlap.chance.value:.3f}, r 0")
    print(f"Split-half ceiling: overlap {asti.overlap.ceiling.value:.3f}, r {asti.correlation.ceiling.value:.3f}")
    report("ASTI", asti, asti)
    report("Extended ASTI, standard sweep", shipped, asti)

    sweep = extended.grids["table2"].plan[3]
    quiet = [setting for setting in sweep if not NOISE.entry(setting)]
    report("Extended ASTI, its half without noise", choice_fit(people, choices(extended, items, quiet), keys), asti)

    plain = [setting for setting in quiet if not SALIENCE.entry(setting)]
    settings = [(*setting, *SALIENCE.at(pull), *NOISE.at(noise)) for pull, noise in STRENGTHS for setting in plain]
    populations = np.split(choices(extended, items, settings), len(STRENGTHS))
    for (pull, noise), population in zip(STRENGTHS, populations, strict=True):
        report(f"Salience {pull}, noise {noise}", choice_fit(people, population, keys), asti)
    held_out, best = cross_validated(people, populations, keys)
    chosen = sorted({STRENGTHS[at] for at in best})
    report(f"Both strengths fitted with each item left out, giving {chosen}", choice_fit(people, held_out, keys), asti)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
