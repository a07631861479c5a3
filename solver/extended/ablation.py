"""The extended model's mechanisms, and the grids that ablate them."""

from collections.abc import Sequence
from itertools import product

from solver.asti.ablation import ASTI, cumulative, subsets
from solver.asti.rules import COLUMNS, COMPOSITION, DIAGONALS, ROTATION, ROWS
from solver.extended.answers import solve
from solver.extended.explain import explain
from solver.extended.mechanisms import DISTRIBUTION, ELIMINATION, NOISE, NUMBER, PARTS, SALIENCE, SCALING, SHADE, WHOLE
from solver.interface import Grid, Model, Plan, Setting, Switch

_SWITCHES = (
    *(switch for switch in ASTI.switches if switch.is_direction),
    Switch(WHOLE, "Prediction from the whole matrix", sizes=(3,)),
    Switch(ELIMINATION, "Response elimination"),
    Switch(SHADE, "Fill, shade and texture"),
    Switch(SCALING, "Size and shape"),
    Switch(NUMBER, "Number"),
    Switch(ROTATION, "Rotation, reflection and movement"),
    Switch(PARTS, "Separate parts and colours"),
    Switch(DISTRIBUTION, "Distribution of three", sizes=(3,)),
    Switch(COMPOSITION, "Composition and arithmetic", sizes=(3,)),
    SALIENCE,
    NOISE,
)
_VISUAL = (SHADE, SCALING, NUMBER, ROTATION, PARTS, DISTRIBUTION, COMPOSITION)
_PULL = SALIENCE.at(0.5)


def _plan(visual: Sequence[Setting], graded: Setting) -> Plan:
    crossed = product(subsets((WHOLE, ELIMINATION)), visual, subsets(graded))
    settings = [(ROWS, COLUMNS, DIAGONALS, *remedies, *seen, *pull) for remedies, seen, pull in crossed]
    larger_only = {switch.name for switch in _SWITCHES if 2 not in switch.sizes}
    smaller = (tuple(entry for entry in setting if entry not in larger_only) for setting in settings)
    return {2: list(dict.fromkeys(smaller)), 3: settings}


EXTENDED = Model(
    name="extended",
    label="Extended ASTI",
    version=1,
    switches=_SWITCHES,
    grids={
        "table2": Grid("Standard sweep", "Extended ASTI", _plan(cumulative(_VISUAL), _PULL + NOISE.at(1))),
        "full": Grid("Every combination of mechanisms", "Extended ASTI full grid", _plan(subsets(_VISUAL), _PULL)),
    },
    solve=solve,
    explain=explain,
    is_yoked=True,
)
