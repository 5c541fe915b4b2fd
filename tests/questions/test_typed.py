"""Answers as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.questions import Part
from labkit.questions.typed import Unreadable

CHANCE = Part("", 0.375, "", [(0.625, "The other one.")], places=3)
COUNT = Part("", 6100, "")
MINUS = Part("", -1.5, "")
ROW = Part("", [0.5, -2.0, 0.25], "")
TOUR = Part("", [2, 0, 3, 1], "")
BITS = Part("", [0, 1, 1, 0], "", signs="01")
LETTER = Part("", "C", "", signs="ABC")

RIGHT = [
    (CHANCE, "0.375|0,375|.375|,375|3/8|3 / 8|⅜|37.5%|37,5 %|p = 0.375|≈0.375|0.375.|3.75e-1"),
    (CHANCE, " 0.3750 |(3/8)|０．３７５|1.5/4|'0.375'|3÷8|0.3755"),
    (COUNT, "6100|6,100|6 100|6\N{NO-BREAK SPACE}100|6.100|6'100|6100.0|+6100|[6100]"),
    (MINUS, "-1.5|−1,5|–1.5|- 1.5|-3/2|3/-2|-1 1/2|-1½|x=-1.5"),
    (ROW, "0.5 -2 0.25|0,5 -2 0,25|0,5; -2; 0,25|0,5, -2, 0,25|[0.5,-2,0.25]|(1/2, −2, 1/4)"),
    (ROW, "½ -2 ¼|0.5, - 2, 0.25|a=0.5, b=-2, c=0.25|0.5, -2 and 0.25|0.5\t-2\n0.25"),
    (TOUR, "2 0 3 1|2,0,3,1|2031|[2, 0, 3, 1]|[[2, 0], [3, 1]]|2;0;3;1;|2-0-3-1|2 → 0 → 3 → 1"),
    (BITS, "0110|01 10|[0, 1, 1, 0]|'0110'|`0110`|0-1-1-0"),
    (LETTER, "C|c|c)|(C)|C.|С"),
]


@pytest.mark.parametrize(
    ("part", "text"), [(part, text) for part, texts in RIGHT for text in texts.split("|")]
)
def test_a_right_answer_is_right_however_it_is_typed(part, text):
    assert part.is_right(part.read(text))


@pytest.mark.parametrize(
    ("part", "text"),
    [(CHANCE, "0.38"), (CHANCE, "37.5"), (CHANCE, "375"), (COUNT, "6,1"), (MINUS, "1.5")],
)
def test_a_wrong_answer_is_not_bent_until_it_fits(part, text):
    assert not part.is_right(part.read(text))


@pytest.mark.parametrize(
    ("part", "text", "told"),
    [
        (CHANCE, "", "Type a number"),
        (CHANCE, "3/0", "below the line"),
        (CHANCE, "0.3 0.4", "not a number"),
        (CHANCE, "nan", "not a number"),
        (COUNT, "100*61", "Work it out"),
        (COUNT, "2³", "Work it out"),
        (COUNT, "9" * 5000, "too long"),
        (ROW, "0.5 -2", "Type 3 numbers"),
        (ROW, "0,5,2,0,25", "Type 3 numbers"),
        (BITS, "011", "a row of 4"),
        (LETTER, "D", "one of these signs: A B C"),
    ],
)
def test_what_cannot_be_read_is_asked_for_again(part, text, told):
    with pytest.raises(Unreadable, match=told):
        part.read(text)


def test_a_known_mistake_is_named_unless_another_leads_to_the_same():
    assert CHANCE.cause(CHANCE.read("5/8")) == "The other one."
    assert CHANCE.cause([0.5]) == ""
    assert Part("", 1, "", [(2, "One."), (2, "Another.")]).cause(2) == ""


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("0123456789.,;/%-+e =()½²٣x", max_size=12) | st.text(max_size=6))
def test_any_text_is_judged_or_refused(text):
    for part, _ in RIGHT:
        try:
            answer = part.read(text)
        except Unreadable:
            continue
        assert len(answer) == len(part.items)
        assert part.is_right(answer) in (True, False)
