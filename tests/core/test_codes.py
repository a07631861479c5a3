import pytest

from core.codebook import NONE, ErrorType, OverlapRule
from core.codes import REQUIRED, OptionCodes, codes_table, read_codes
from core.errors import UserError
from core.tables import csv_text, read_table

HEADER = "item,option,correct,kind1,kind2\n"


def read(text):
    return read_codes(read_table(text.encode(), "codes.csv", REQUIRED))


def test_codes_read_back_as_they_were_written():
    codes = [
        OptionCodes("=A1", 1, True, 3, NONE, set="first"),
        OptionCodes("=A1", 2, False, 1, 13, set="first"),
        OptionCodes("=A1", 3, False, None, None, set="first"),
        OptionCodes("B1", 1, False, None, None, ErrorType.WP),
        OptionCodes("B1", 2, True, None, NONE),
    ]
    assert read(csv_text(*codes_table(codes))) == codes


def test_a_blank_kind_two_is_none_and_uncoded_is_unfinished():
    _, blank, unfinished = read(HEADER + "A1,1,1,,\na01,2,0,5,\nA1,C,FALSE,5.0,Uncoded\n")
    assert blank.shares(OverlapRule.IC_FIRST) == {ErrorType.D: 1}
    assert unfinished.shares(OverlapRule.IC_FIRST) == {}


def test_a_published_coding_may_give_types_in_words():
    codes = read("Item;Option;Correct;Error type\nA1;1;yes;\nA1;2;no;wrong principle\n")
    assert codes[1].shares(OverlapRule.SPLIT) == {ErrorType.WP: 1}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "has no codes"),
        ("A1,1,1,,\nA1,2,0,11,\n", "line 3: kind1 is “11”"),
        ("A1,1,1,,\nA1,2,0,1,5\n", "line 3: kind2 is “5”"),
        ("A1,1,1,,\nA1,3,0,1,\n", "item A1 has no row for option 2"),
        ("A1,1,0,1,\nA1,2,0,1,\n", "no option is marked correct"),
        ("A1,1,1,,\nA1,2,1,,\n", "options 1 and 2 are marked correct"),
        ("A1,1,1,,\nA1,2,0,1,\nA1,2,0,2,\n", "line 4: option 2 of A1 is listed twice"),
        ("A1,0,1,,\n", "line 2: option “0”"),
        ("A1,1,maybe,,\n", "line 2: correct is “maybe”"),
    ],
)
def test_a_faulty_table_names_the_place(rows, message):
    with pytest.raises(UserError, match=message):
        read(HEADER + rows)
