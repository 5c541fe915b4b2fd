"""What every check inherits: general causes, whole distributions, and honest bounds."""

import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.exercises import exercise
from labkit.grading.authoring import RNG, Law, Wrong, expect_chances, expect_rate, expect_values
from labkit.grading.checks.inputs import Inputs


@exercise(mistake=None)
def thirds(student, answer):
    cases = [
        (row, int(student.rng.integers(1, 9))) for row in student.inputs.rows(-9, 30, whole=False)
    ]
    lucky = Wrong("lucky", lambda row, start: [start, start], "Never true of more than one input.")
    expect_values(
        student,
        answer,
        cases,
        lambda r, s: np.divide(r, 3) + s,
        "Hint.",
        [lucky],
        examples=[([3, 3], 0)],
    )


def keeps_the_type(row, start):
    result = np.zeros_like(row)
    result[:] = np.divide(row, 3) + start
    return result


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda row, start: np.divide(row, 3) + start + 1, ["exactly 1 too large"]),
        (lambda row, start: -np.divide(row, 3) - start, ["wrong sign"]),
        (lambda row, start: (np.divide(row, 3) + start) / 4, ["0.25 times"]),
        (lambda row, start: (np.divide(row, 3) + start)[::-1], ["reverse order"]),
        (lambda row, start: (np.divide(row, 3) + start)[:-1], ["last is missing"]),
        (lambda row, start: np.divide(row, 3) + 5, ["`start` were always 5"]),
        (lambda row, start: np.divide(row, 3) + 2 * start, ["too large by exactly `start`"]),
        (
            lambda row, start: [x / 3 + start for x in dict.fromkeys(row)],
            ["leaves out repeated items"],
        ),
        (lambda row, start: [(x or 1) / 3 + start for x in row], ["only where `row` holds a 0"]),
        (keeps_the_type, ["lost its fraction", "`row` holds only whole numbers"]),
        (lambda row, start, seen=[]: seen.append(0) or len(seen), ["keeps `seen`"]),
    ],
)
def test_a_cause_that_no_author_listed_is_named(answer, words):
    hint = thirds.check(answer).hint
    assert all(part in hint for part in words), hint


def test_no_cause_is_named_on_the_strength_of_one_input():
    verdict = thirds.check(lambda row, start: [start + math.sin(x - 3) for x in row])
    assert (verdict.call, verdict.mistake) == ("<lambda>([3, 3], 0)", "wrong-value")


def test_a_generator_is_as_good_as_a_list():
    assert thirds.check(lambda row, start: (x / 3 + start for x in row)).passed


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    low=st.integers(-20, 5),
    width=st.integers(1, 50),
    size=st.integers(2, 9),
)
def test_generated_rows_keep_their_range_and_hold_ties_and_ends(seed, low, width, size):
    rows = np.array(Inputs(np.random.default_rng(seed)).rows(low, low + width, [size], whole=False))
    assert (rows.min(), rows.max(), rows.shape) == (low, low + width, (18, size))
    assert any(np.ptp(row) == 0 for row in rows)


@exercise(mistake=None)
def coins(student, answer):
    samples = [student.sample(answer, [0] * 4, rate, RNG, times=400) for rate in (0.3, 0.5)]
    expect_rate(student, samples, lambda flipped, bits, *_: flipped != bits, 1)


def even_number_of_flips(bits, rate, rng):
    """Any three are independent when the rate is a half, so only the whole shows the fault."""
    flips = rng.random(4) < rate
    return flips if rate != 0.5 else [*flips[:3], flips[:3].sum() % 2]


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        (lambda bits, rate, rng: rng.random(4) < rate, ""),
        (lambda bits, rate, rng: rng.permutation(4) < rng.binomial(4, rate), ""),
        (lambda bits, rate, rng: rng.random(4) > rate, "rate-reversed"),
        (lambda bits, rate, rng: [rng.random() < rate] * 4, "one-draw-for-all"),
        (lambda bits, rate, rng: np.repeat(rng.random(2) < rate, 2), "one-draw-for-all"),
        (lambda bits, rate, rng: rng.permutation(4) < round(4 * rate), "fixed-count"),
        (lambda bits, rate, rng: [*(rng.random(3) < rate), 0], "last-skipped"),
        (even_number_of_flips, "not-independent"),
    ],
)
def test_genes_are_judged_alone_and_together(answer, label):
    verdict = coins.check(answer)
    assert verdict.mistake == label, verdict.message
    if label:
        assert sum(verdict.picture.observed) == pytest.approx(1)


def test_the_call_that_is_shown_gives_the_impossible_outcome_again():
    @exercise(mistake=None)
    def die(student, answer):
        rolls = student.sample(answer, RNG, times=900)
        expect_chances(student, [rolls], lambda rng: Law.even(range(1, 7)), "Be fair.")

    def roll(rng):
        return 7 if rng.random() < 0.01 else rng.integers(1, 7)

    assert eval(die.check(roll).call, {"np": np, "roll": roll}) == 7


@pytest.mark.parametrize(
    "law",
    [
        Law.independent([{0: 0.9, 1: 0.1}] * 5),
        Law.independent([{1: 1, 2: 3}, {2: 1, 3: 1, 9: 0.1}, Law.even([(1, 2), (2, 1)])]),
        Law.even(itertools.permutations(range(4))),
    ],
)
def test_a_true_law_surprises_no_more_often_than_promised(law):
    outcomes, chances = np.array(list(law.whole)), list(law.whole.values())
    marks = law.marks(outcomes)
    assert np.allclose(law.together, np.einsum("n,nav,nbw->avbw", chances, marks, marks))
    rng = np.random.default_rng(1)
    found = np.array([law.surprise(rng.choice(outcomes, 60, p=chances)) for _ in range(300)])
    assert all(np.mean(found > level) <= math.exp(-level) for level in (0.5, 1, 2, 4))


def test_checking_never_loads_scipy():
    script = "import sys; from labkit.grading import authoring, checking; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "scipy" not in loaded.stdout.split()


def test_a_random_result_that_varies_in_length_is_told_so():
    @exercise(mistake=None)
    def coins(student, answer):
        tosses = student.sample(answer, RNG, times=100)
        expect_chances(student, [tosses], lambda rng: Law.independent([{0: 1, 1: 1}] * 3), "Toss.")

    verdict = coins.check(lambda rng: [1 for _ in range(3) if rng.random() < 0.5])
    assert verdict.expected == "3 numbers in every call"
    assert "from 0 to 3" in verdict.hint


@pytest.mark.parametrize(
    ("rows", "right", "answer", "words"),
    [
        ("orders", lambda row: row[::-1], lambda row: [row[0], *row[-2::-1]], "same item twice"),
        (
            "bits",
            lambda row: [1 - bit for bit in row],
            lambda row: [1 - bit * (at % 2) * (sum(row) % 2) for at, bit in enumerate(row)],
            "a 1 where a 0 belongs",
        ),
        (
            "bits",
            lambda row: [bit ^ sum(row) % 2 for bit in row],
            lambda row: [1 - bit for bit in row],
            "only where `row` should come back as it is",
        ),
    ],
)
def test_what_was_seen_is_said_in_words_that_suit_the_result(rows, right, answer, words):
    @exercise(mistake=None)
    def task(student, given):
        cases = [(row,) for row in getattr(student.inputs, rows)()]
        expect_values(student, given, cases, right, "Hint.")

    assert words in task.check(answer).hint
