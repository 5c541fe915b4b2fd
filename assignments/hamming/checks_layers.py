"""Checks of the first layer and of ε. The right answers come from `labkit.hamming`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit import hamming
from labkit.grading.authoring import (
    WORKS,
    Student,
    Wrong,
    expect_numbers,
    expect_values,
)

NOT_BIPOLAR = "The zeros are still there. Paper must become -1 before the network sees it."
NO_BIAS = "The bias is missing: without it a score is not the number of matching pixels."
ZERO_EPSILON = "ε is 0, so nobody inhibits anybody, as when `//` or `int` drops a fraction."


def check_to_bipolar(student: Student) -> None:
    shapes = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (7, 5), (9, 8)] * 5
    grids = [student.rng.integers(0, 2, shape) for shape in shapes]
    cases = [(grid,) for grid in [*grids, np.zeros((2, 2), int), np.ones((2, 2), int)]]

    def right(grid: np.ndarray) -> np.ndarray:
        return hamming.bipolar(grid).ravel()

    wrong = [
        Wrong("not-bipolar", np.ravel, NOT_BIPOLAR),
        Wrong("not-bipolar", np.array, NOT_BIPOLAR),
        Wrong("not-flat", hamming.bipolar, "The signs are right. Now lay them out in one row."),
        Wrong("signs-swapped", lambda grid: -right(grid), "Ink is +1 and paper is -1."),
        Wrong("by-columns", lambda grid: right(grid.T), "Read row by row, not column by column."),
        Wrong(
            "first-row-only",
            lambda grid: right(grid[:1]),
            "Only the first row comes back, as when `return` is inside the loop.",
        ),
        Wrong(
            "last-row-only",
            lambda grid: right(grid[-1:]),
            "Only the last row comes back. Start the list before the loop.",
        ),
        Wrong("not-bipolar", lambda grid: grid.ravel() - 1, "Ink becomes 0. It must become +1."),
    ]
    hint, examples = "Ink is +1, paper -1, row by row.", [(np.array([[1, 0], [0, 0]]),)]
    expect_values(student, "to_bipolar", cases, right, hint, wrong, examples=examples)


def _pattern_sets(student: Student) -> list[np.ndarray]:
    sizes = [(1, 1), (1, 2), (2, 1), (2, 3), (3, 2), (3, 3), (4, 9), (8, 35)] * 5
    return [student.rng.choice([-1, 1], size) for size in sizes]


def check_first_layer(student: Student) -> None:
    cases = [(patterns,) for patterns in _pattern_sets(student)]
    first = student.call("first_layer", student.rng.choice([-1, 1], (2, 3)))
    pair = first.value if isinstance(first.value, list) and len(first.value) == 2 else [None, None]
    if not isinstance(pair[0], list) or not any(isinstance(row, list) for row in pair[0]):
        hint = "Return two things: first the weights, a row for each neuron, and then the bias."
        raise first.mistake("wrong-shape", hint, "2 rows of 3 weights, and one number")
    rounded = "The weights have lost their halves, as they do in `//` and in an array of integers."
    wrong = [
        Wrong(
            "not-halved",
            lambda p: p,
            "The weights are the patterns themselves. Then one wrong pixel costs 2, not 1.",
        ),
        Wrong(
            "transposed",
            lambda p: p.T / 2,
            "The weights have a column for each pattern. Give a row for each.",
        ),
        Wrong("rounded", lambda p: p // 2, rounded),
        Wrong("rounded", lambda p: 0 * p, rounded),
        Wrong(
            "not-bipolar",
            lambda p: (p + 1) / 2,
            "The weights are 0 and 1. Paper must weigh as much as ink, with the other sign.",
        ),
        Wrong(
            "wrong-scale",
            lambda p: p / p.shape[1],
            "The weights are divided by n. One wrong pixel must cost exactly 1.",
        ),
    ]
    hint = "Look at the weights: each comes from one pixel of one pattern."
    expect_values(
        student,
        "first_layer",
        cases,
        lambda p: hamming.Network(p).weights,
        hint,
        wrong,
        read=lambda pair: pair[0],
    )
    student.earned(WORKS / 2)
    biases: list[tuple[str, Callable[[int, int], float], str]] = [
        ("no-bias", lambda m, n: 0, NO_BIAS),
        (
            "bias-from-m",
            lambda m, n: m / 2,
            (
                "The bias comes from m, the number of patterns. It must come from n, the pixels in"
                " one."
            ),
        ),
        (
            "bias-from-m",
            lambda m, n: m * n / 2,
            "The bias counts the pixels of all the patterns. It must come from those of one.",
        ),
        (
            "bias-rounded",
            lambda m, n: n // 2,
            "The bias has lost its half when n is odd, as with `//`.",
        ),
        (
            "bias-not-halved",
            lambda m, n: n,
            "The bias is n. A stored pattern would then score more than n.",
        ),
    ]
    wrong = [
        Wrong(label, lambda p, bias=bias: bias(*p.shape), told) for label, bias, told in biases
    ]
    hint = "The weights are right, but not the bias. It depends on n, the pixels in one pattern."
    expect_values(
        student, "first_layer", cases, lambda p: hamming.Network(p).bias, hint, wrong, read=_bias
    )


def _bias(pair: list[Any]) -> Any:
    """The same bias, once for each neuron, will do too."""
    weights, bias = pair
    return bias[0] if isinstance(bias, list) and bias == bias[:1] * len(weights) else bias


def check_choose_epsilon(student: Student) -> None:
    calls = student.calls("choose_epsilon", [(m,) for m in [*range(2, 40), 100, 1000]])
    for call, epsilon in zip(calls, expect_numbers(calls, (), "one number"), strict=True):
        m = call.arguments[0]
        expected = f"a number from {0.1 / m:.3g} to {1 / m:.3g}"
        if epsilon == 0:
            hint = f"ε is 0 when m is {m}, so nobody inhibits anybody. It must stay above 0."
            always = not any(other.value for other in calls)
            raise call.mistake("zero-epsilon", ZERO_EPSILON if always else hint, expected)
        if epsilon < 0:
            raise call.mistake("negative-epsilon", "ε is positive: the step subtracts.", expected)
        if epsilon * m > 1 + 1e-9:
            hint = "ε is above the manual's limit of 1/m. More neurons need a smaller ε."
            raise call.mistake("large-epsilon", hint, expected)
        if epsilon * m < 0.1 - 1e-9:
            raise call.mistake(
                "small-epsilon",
                "ε is below a tenth of 1/m, and so weak a contest takes too long.",
                expected,
            )
