"""ASTI's mechanisms, and the grids that ablate them (Table 2 of Kunda, Soulières, Rozga and Goel, 2013)."""

from itertools import combinations

from solver.asti.answers import solve
from solver.asti.explain import explain
from solver.asti.rules import ADDITION, COLUMNS, COMPOSITION, DIAGONALS, ROTATION, ROWS
from solver.interface import Grid, Model, Setting, Switch

_DIRECTIONS = (ROWS, COLUMNS, DIAGONALS)
_MECHANISMS = (ROTATION, ADDITION, COMPOSITION)


def subsets(names: Setting) -> list[Setting]:
    return [subset for count in range(len(names) + 1) for subset in combinations(names, count)]


def cumulative(names: Setting) -> list[Setting]:
    return [names[:count] for count in range(len(names) + 1)]


def _cross(directions: list[Setting], mechanisms: list[Setting]) -> list[Setting]:
    return [read + used for read in directions if read for used in mechanisms]


_TABLE_2 = {
    2: _cross(cumulative(_DIRECTIONS[:2]), subsets(_MECHANISMS[:2])),
    3: _cross(cumulative(_DIRECTIONS), cumulative(_MECHANISMS)),
}
_FULL = {
    2: _cross(subsets(_DIRECTIONS[:2]), subsets(_MECHANISMS[:2])),
    3: _cross(subsets(_DIRECTIONS), subsets(_MECHANISMS)),
}

ASTI = Model(
    name="asti",
    label="ASTI",
    version=1,
    switches=(
        Switch(ROWS, "Rows", is_direction=True),
        Switch(COLUMNS, "Columns", is_direction=True),
        Switch(DIAGONALS, "Diagonals", sizes=(3,), is_direction=True),
        Switch(ROTATION, "Rotation and reflection"),
        Switch(ADDITION, "Addition and subtraction"),
        Switch(COMPOSITION, "Composition", sizes=(3,)),
    ),
    grids={
        "table2": Grid("Standard sweep", "ASTI", _TABLE_2),
        "full": Grid("Every combination of mechanisms", "ASTI full grid", _FULL),
    },
    solve=solve,
    explain=explain,
)
