"""Checks of the network's two layers. The right answers come from `labkit.hamming`."""

from typing import Any

import numpy as np

from labkit import hamming
from labkit.grading.authoring import (
    Call,
    Student,
    Wrong,
    as_numbers,
    expect_numbers,
    expect_unchanged,
    expect_values,
    same,
    show,
)

SETTLED = 1.2345e-4  # not a round number, so that no real step falls exactly on it
NOT_BIPOLAR = "The zeros are still there. Paper must become -1 before the network sees it."
NO_BIAS = "The bias is missing: without it a score is not the number of matching pixels."
CLIPPED = "Values are cut off at n/2. Scores reach n, so no ceiling may be lower than that."
ZERO_EPSILON = "ε is 0, so nobody inhibits anybody. `//` and `int` round a fraction down to 0."
SHARED = (
    "The old and the new outputs share one array, so changing one changes the other. "
    "`b = a` makes no copy."
)


def check_to_bipolar(student: Student) -> None:
    shapes = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (7, 5)] * 6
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
    ]
    expect_values(student, "to_bipolar", cases, right, "Ink is +1, paper -1, row by row.", wrong)


def _pattern_sets(student: Student) -> list[np.ndarray]:
    sizes = [(1, 1), (1, 2), (2, 1), (2, 3), (3, 2), (3, 3), (4, 9), (8, 35)] * 5
    return [student.rng.choice([-1, 1], size) for size in sizes]


def check_first_layer(student: Student) -> None:
    calls = student.calls("first_layer", [(patterns,) for patterns in _pattern_sets(student)])
    calls.sort(key=lambda call: np.size(call.arguments[0]))
    networks = [hamming.Network(call.arguments[0]) for call in calls]
    for call, network in zip(calls, networks, strict=True):
        if not isinstance(call.value, list) or len(call.value) != 2:
            hint = "Return two things: the weights, then the bias."
            raise call.mistake("wrong-shape", hint, show([network.weights, network.bias]))
        weights = call.value[0]
        if not same(weights, network.weights):
            label, hint = _cause_of_wrong_weights(calls)
            raise call.mistake(label, hint, f"the weights {show(network.weights)}", show(weights))
    expect_unchanged(calls)
    student.earned(0.5)
    for call, network in zip(calls, networks, strict=True):
        bias = call.value[1]
        if not (same(bias, network.bias) or same(bias, [network.bias] * network.m)):
            label, hint = "wrong-bias", "The bias depends on n, the pixels in one pattern. Use `/`."
            if not any(np.any(as_numbers(other.value[1])) for other in calls):
                label, hint = "no-bias", NO_BIAS
            raise call.mistake(label, hint, f"the bias {network.bias}", show(bias))


def _cause_of_wrong_weights(calls: list[Call]) -> tuple[str, str]:
    rounded = "Halves are lost in `//` and in an array of integers."
    for known in (
        Wrong("not-halved", lambda p: p, "These are the patterns themselves, not yet halved."),
        Wrong("transposed", lambda p: p.T / 2, "Give a row of weights for each pattern."),
        Wrong("rounded", lambda p: p // 2, rounded),
        Wrong("rounded", lambda p: 0 * p, rounded),
    ):
        if all(same(c.value[0], known.behaviour(np.array(c.arguments[0]))) for c in calls):
            return known.label, known.hint
    return "wrong-value", "Each weight comes from one pixel of one pattern."


def check_match_scores(student: Student) -> None:
    cases = []
    for network in map(hamming.Network, _pattern_sets(student)):
        for x in student.rng.choice([-1, 1], network.n), network.patterns[0], -network.patterns[0]:
            cases.append((network.weights, network.bias, x))

    def right(weights: np.ndarray, bias: float, x: np.ndarray) -> np.ndarray:
        return hamming.Network(np.sign(weights)).recall(x).scores

    wrong = [
        Wrong("no-bias", lambda w, b, x: right(w, b, x) - b, NO_BIAS),
        Wrong("no-bias", lambda w, b, x: np.maximum(right(w, b, x) - b, 0), NO_BIAS),
        Wrong("clipped-at-half", lambda w, b, x: np.minimum(right(w, b, x), b), CLIPPED),
        Wrong("halved-twice", lambda w, b, x: (right(w, b, x) + b) / 2, "Do not halve again."),
        Wrong("distances", lambda w, b, x: 2 * b - right(w, b, x), "Count matches, not misses."),
    ]
    hint = "Each neuron adds up its weights times the input, and then its bias."
    expect_values(student, "match_scores", cases, right, hint, wrong)


def check_choose_epsilon(student: Student) -> None:
    calls = student.calls("choose_epsilon", [(m,) for m in [*range(2, 40), 100, 1000]])
    for call, epsilon in zip(calls, expect_numbers(calls, (), "one number"), strict=True):
        m = call.arguments[0]
        expected = f"a number from {0.1 / m:.3g} to {1 / m:.3g}"
        if epsilon == 0:
            raise call.mistake("zero-epsilon", ZERO_EPSILON, expected)
        if epsilon < 0:
            raise call.mistake("negative-epsilon", "ε is positive: the step subtracts.", expected)
        if epsilon * m > 1 + 1e-9:
            hint = "Keep to the manual's limit of 1/m: more neurons need a smaller ε."
            raise call.mistake("large-epsilon", hint, expected)
        if epsilon * m < 0.1 - 1e-9:
            raise call.mistake("small-epsilon", "So weak a contest takes too long.", expected)


def _contests(student: Student) -> list[tuple[np.ndarray, float, int]]:
    """Make scores with a sole leader, from two neurons up, each with an ε and a pixel count."""
    contests = []
    for m, n in [(2, 4), (2, 6), (3, 8), (4, 9), (5, 12), (8, 35)] * 6:
        best = student.rng.integers(n // 2 + 1, n + 1)
        scores = student.rng.permutation([best, *student.rng.integers(0, best, m - 1)])
        contests.append((scores.astype(float), round(student.rng.uniform(0.4, 1) / m, 2), n))
    return contests


def check_maxnet_step(student: Student) -> None:
    edges = [[4.0], [0.0, 0.0], [3.0, 3.0], [0.0, 4.0], [2.5, 0.25, 0.0]]
    cases = [*_contests(student), *[(np.array(outputs), 0.25, 4) for outputs in edges]]

    def right(outputs: np.ndarray, epsilon: float, n: int) -> np.ndarray:
        return hamming.inhibit(outputs, epsilon)

    def one_by_one(outputs: np.ndarray, epsilon: float, n: int) -> np.ndarray:
        outputs = outputs.copy()
        for neuron in range(len(outputs)):
            outputs[neuron] = right(outputs, epsilon, n)[neuron]
        return outputs

    def ramp_at_the_end(outputs: np.ndarray, epsilon: float, n: int) -> np.ndarray:
        outputs = outputs.copy()
        for neuron in range(len(outputs)):
            outputs[neuron] += epsilon * (outputs[neuron] - outputs.sum())
        return outputs.clip(0)

    def skips_equals(outputs: np.ndarray, epsilon: float, n: int) -> np.ndarray:
        return (outputs - epsilon * ((outputs[:, None] != outputs) @ outputs)).clip(0)

    def mean_of_others(outputs: np.ndarray, epsilon: float, n: int) -> np.ndarray:
        return right(outputs, epsilon / max(1, len(outputs) - 1), n)

    equals = "Neurons with equal outputs push each other too. Pick the others by position."
    itself = "Each neuron inhibits itself too. Only the others belong in its sum."
    wrong = [
        Wrong("self-inhibition", lambda y, e, n: (right(y, e, n) - e * y).clip(0), itself),
        Wrong("self-inhibition", lambda y, e, n: 0 * y, itself),
        Wrong("shared-array", one_by_one, f"{SHARED} All neurons must read the old outputs."),
        Wrong("shared-array", ramp_at_the_end, f"{SHARED} All neurons must read the old outputs."),
        Wrong("clipped-at-half", lambda y, e, n: right(y, e, n).clip(0, n / 2), CLIPPED),
        Wrong("clipped-at-half", lambda y, e, n: right(y, e, n).clip(0, n // 2), CLIPPED),
        Wrong("zero-epsilon", lambda y, e, n: y, f"Nothing changed. Perhaps {ZERO_EPSILON}"),
        Wrong("skips-equals", skips_equals, equals),
        Wrong("mean-of-others", mean_of_others, "Take the sum of the others, not their mean."),
        Wrong("no-ramp", lambda y, e, n: y + e * (y - y.sum()), "No output may fall below 0."),
        Wrong("rounded", lambda y, e, n: right(y, e, n).astype(int), "Keep the fractions."),
    ]
    hint = "Each neuron loses ε times the sum of the others, and then passes through the ramp."
    expect_values(student, "maxnet_step", cases, right, hint, wrong)


def check_maxnet(student: Student) -> None:
    simple = [(np.array([4.0, 0.0, 3.0]), 0.25, 4), (np.array([0.0, 2.0]), 0.25, 4)]
    cases = sorted([*simple, *_contests(student)], key=lambda case: (len(case[0]), case[0].sum()))
    calls = student.calls("maxnet", cases, watch=["maxnet_step"], log=0)
    failures = [call for call in calls if not _is_right_trace(call)]
    if failures:
        expected = show(hamming.compete(*failures[0].arguments[:2]))
        raise failures[0].mistake(*_cause_of_wrong_traces(calls), expected)
    for call in calls:
        if call.counts["maxnet_step"] < len(_settled(call.value)) - 1:
            hint = "Take each step by calling your own `maxnet_step`."
            raise call.mistake("own-parts-unused", hint, got="too few calls to it")
    expect_unchanged(calls)
    student.earned(0.7)
    for limit in 1, 5, int(student.rng.integers(6, 12)):
        call = student.call("maxnet", np.array([3.0, 3.0]), 0.25, 4, limit, seconds=1)
        if len(call.value) != limit + 1:
            hint = "A tie never settles, so the loop must end after `max_steps` steps."
            got = f"{len(call.value)} rows"
            raise call.mistake("no-step-limit", hint, f"the scores and {limit} more rows", got)


def _settled(trace: Any) -> np.ndarray:
    """Drop the last rows while they repeat the one before: showing the repeat is optional."""
    rows = np.array(trace, dtype=float)
    while len(rows) > 1 and np.abs(rows[-1] - rows[-2]).max() < SETTLED:
        rows = rows[:-1]
    return rows


def _is_table(call: Call) -> bool:
    rows = as_numbers(call.value)
    return rows is not None and rows.shape[1:] == (len(call.arguments[0]),)


def _is_right_trace(call: Call) -> bool:
    if not _is_table(call) or call.value[-3:] == [call.value[-1]] * 3:
        return False
    return same(_settled(call.value).tolist(), _settled(hamming.compete(*call.arguments[:2])), 1e-7)


def _cause_of_wrong_traces(calls: list[Call]) -> tuple[str, str]:
    if not all(map(_is_table, calls)):
        return "wrong-shape", "Return the whole trace: a list of rows, one row for each step."
    traces = [(np.array(c.value, float), hamming.compete(*c.arguments[:2])) for c in calls]
    if all(same(got[0].tolist(), want[1]) for got, want in traces):
        if all(len(got) > 1 and (got == got[0]).all() for got, _ in traces):
            return "shared-array", f"{SHARED} Every row of your trace is that same array."
        return "scores-left-out", "The first row of the trace is the scores themselves."
    if all((got == got[0]).all() and len(got) > 1 for got, _ in traces):
        if all(same(got[0].tolist(), want[0]) for got, want in traces):
            return "zero-epsilon", f"Nothing changes. Perhaps {ZERO_EPSILON}"
        return "shared-array", f"{SHARED} Every row of your trace is that same array."
    if all(len(got) <= 2 for got, _ in traces):
        return "one-step", f"It stops after one step. If you did write a loop: {SHARED}"
    if all(same(got.tolist(), want[: len(got)]) for got, want in traces):
        if all((got[-1] == got[-2]).any() for got, _ in traces if len(got) > 1):
            return "any-unchanged", "It stops when one neuron is unchanged. All of them must be."
        return "stops-early", "It stops while some outputs are still changing."
    if all(same(_settled(got).tolist(), _settled(want)) for got, want in traces):
        return "runs-on", "It goes on after the outputs have stopped changing."
    if all(
        got[1:].max(initial=0) <= c.arguments[2] / 2
        for (got, _), c in zip(traces, calls, strict=True)
    ):
        return "clipped-at-half", CLIPPED
    return "wrong-value", "Start from the scores, and make each row from the one before it."
