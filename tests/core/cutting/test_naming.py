from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.cutting.naming import guess_pattern, sort_files
from core.cutting.sources import Source
from core.errors import UserError
from core.keys import keys_from_line


def sources(names):
    return [Source(name, "") for name in names.split()]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("page_1.png page_2.png page_3.png", {"page_1": "the page", "page_2": "the page", "page_3": "the page"}),
        ("a/p.png b/p.png", {"a p": "the page", "b p": "the page"}),
        ("x_1.PNG x_1_answers.png x.png x_answers.png", dict.fromkeys(["x", "x_1"], "the matrix, the answer sheet")),
        ("i/7/m.gif i/7/1.gif i/7/2.gif i/7/a.gif", {"7": "the matrix, 3 options"}),
        ("B1/A.png B1/B.png B1/C.png B1/1.png B1/2.png", {"B1": "3 cells, 2 options"}),
    ],
)
def test_usual_names_need_no_pattern(names, expected):
    files = sources(names)
    assert {plan.name: str(plan) for plan in sort_files(files, guess_pattern(files)).plans} == expected


def test_a_typed_pattern_orders_options_by_number_and_reports_a_gap():
    files = sources("q1.png q1r2.png q1r1.png q2.png q2r1.png q2r3.png logo.png")
    sorting = sort_files(files, "{item}r{option}.png")
    assert [source.name for _, source in sorting.plans[0].parts] == ["q1.png", "q1r1.png", "q1r2.png"]
    assert (sorting.problems, sorting.unused) == (["Item q2 lacks option 2."], files[-1:])


@given(st.lists(st.sampled_from(["{item}", "{option}", "*", "_", "/", "(", "{", ".png", "\\", "1"])).map("".join))
def test_any_pattern_is_refused_or_uses_each_file_once_at_most(pattern):
    with suppress(UserError):
        plans = sort_files(sources("a.png a_1.png a_2.png b/1.png b/2.png b/m.png"), pattern).plans
        used = [source for plan in plans for _, source in plan.parts]
        assert len(used) == len(set(used))


@pytest.mark.parametrize("line", ["4 5 1", "d,E;a", "451", "4\n5\n1\n", "de a"])
def test_a_pasted_key_is_read_however_it_is_spaced(line):
    assert keys_from_line(line, {"A1": 6, "A2": 6, "A3": 6}) == {"A1": 4, "A2": 5, "A3": 1}
