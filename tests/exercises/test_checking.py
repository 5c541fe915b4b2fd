import numpy as np
import pytest

from labkit import exercises
from labkit.exercises import Question, Quiz, checking, exercise, expect, require, right, same, wrong


@exercise(mistake=len)
def count_ones(answer):
    slips = [(3, "That is the length.")]
    bits = np.array([1, 0, 1])
    expect(answer, bits, gives=2, hint="Add `bits` up.", mistakes=slips, keeps_input=True)
    return "Well counted."


@exercise(mistake=0.5)
def a_quarter(answer):
    require(abs(answer - 0.25) < 1e-9, "Halve it twice.", got=answer)


def not_implemented(bits):
    raise NotImplementedError


def test_a_right_answer_is_praised():
    assert repr(count_ones.check(sum)) == "✓ Correct. Well counted."
    assert a_quarter.check(1 / 4).status == "right"


@pytest.mark.parametrize(
    "blank",
    [..., None, (1, ...), {"a": ...}, lambda bits: ..., lambda bits: ... + 1, not_implemented],
)
def test_a_blank_is_unanswered(blank):
    assert count_ones.check(blank).status == "unanswered"


def test_a_wrong_answer_gets_input_expected_got_and_a_hint():
    verdict = count_ones.check(min)
    assert verdict.status == "wrong"
    assert verdict.details == {"Input": "min([1, 0, 1])", "Expected": "2", "Got": "0"}
    assert "<code>bits</code>" in verdict._repr_html_()
    assert count_ones.check(len).hint == "That is the length."


def test_an_error_is_explained_with_the_readers_own_line():
    def answer(bits):
        return np.sum(bits, axis=1)

    details = count_ones.check(answer).details
    assert details["Error"].startswith("AxisError")
    assert "return np.sum(bits, axis=1)" in details.values()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda bits: None, "returned nothing"),
        (2, "function itself"),
        (lambda bits: bits[len(bits) / 2], "must be a whole number"),
        (lambda bits: bits.count(1), "method of lists"),
        (lambda bits: bits.sort() or 2, "changed its input"),
        (lambda: 2, "TypeError"),
        (lambda bits: bits, "Expected: 2"),
    ],
)
def test_common_slips_are_named(answer, words):
    assert words in repr(count_ones.check(answer))


def test_a_value_of_the_wrong_kind_does_not_raise():
    assert a_quarter.check("a quarter").status == "wrong"


def test_an_endless_loop_ends_in_a_message(monkeypatch):
    def endless(bits):
        while True:
            pass

    with monkeypatch.context() as patch:
        patch.setattr(checking, "SECONDS_ALLOWED", 0.05)
        assert "still running" in count_ones.check(endless).message
    assert count_ones.check(sum).status == "right"


def test_the_readers_text_stays_text():
    assert "<script>" not in count_ones.check(lambda bits: "<script>")._repr_html_()


def test_same_minds_shape_and_whole_numbers_but_not_the_container():
    assert same(([1, 2], np.array([3, 4])), np.array([[1, 2], [3, 4]]))
    assert not same([1, 1], 1)
    assert not same([[1, 2]], [1, 2])
    assert not same(10**12 + 1, 10**12)
    assert not same("0.5", 0.5)


def test_a_quiz_explains_every_option_in_plain_html():
    html = Quiz(Question("Is `1` odd?", wrong("No", "Halve it."), right("Yes", "*Just* so.")))
    html = html._repr_html_()
    assert html.count("<details") == 2
    assert "<code>1</code>" in html
    assert html.index("Not quite") < html.index("Halve it.") < html.index("Right.")


def test_a_question_needs_exactly_one_right_option():
    with pytest.raises(ValueError, match="exactly one"):
        Question("?", wrong("a", "why"), wrong("b", "why"))


def test_an_unknown_topic_is_an_attribute_error():
    assert not hasattr(exercises, "astrology")
