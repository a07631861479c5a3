"""The five sets of a booklet. Each is a ladder of ways to make a puzzle, easiest first."""

from core.drawing.sets import analogies, operations, patterns, permutations, progressions

LADDERS = {
    "A": patterns.LADDER,
    "B": analogies.LADDER,
    "C": progressions.LADDER,
    "D": permutations.LADDER,
    "E": operations.LADDER,
}
