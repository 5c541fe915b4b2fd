"""The check of the whole competition in the second layer."""

from typing import Any

import numpy as np

from labkit import hamming
from labkit.catalogue.networks import contests
from labkit.grading.authoring import (
    WORKS,
    Call,
    Student,
    as_numbers,
    expect_no_memory,
    expect_passed,
    expect_unchanged,
    same,
    show,
)

SETTLED = 1.2345e-4  # not a round number, so that no real step falls exactly on it
_ROWS_ALIKE = (
    "All the rows of your trace are equal, as when one array is added again and again and then "
    "changed. Each row must be an array or a list of its own."
)


def check_maxnet(student: Student) -> None:
    simple = [(np.array(scores), 0.25, 9) for scores in ([6, 8, 4], [4.0, 0.0, 3.0], [0.0, 2.0])]
    cases = [*simple, *sorted(contests(student), key=lambda case: (len(case[0]), case[0].sum()))]
    calls = student.calls("maxnet", cases, watch=["maxnet_step"], log=2)
    student.earned(WORKS / 3 * any(call.log for call in calls))
    for call in calls:
        given = "Pass on the one that `maxnet` was given."
        passed = {1: ("epsilon", call.arguments[1], given), 2: ("n", call.arguments[2], given)}
        expect_passed(call, "maxnet_step", passed)
    if failures := [call for call in calls if not _is_right_trace(call)]:
        expect_no_memory(student, "maxnet", calls[:2])
        expected = show(hamming.compete(*failures[0].arguments[:2]))
        raise failures[0].mistake(*_cause_of_wrong_traces(calls), expected)
    student.earned(WORKS * 2 / 3)
    for call in calls:
        if call.counts["maxnet_step"] < len(_settled(call.value)) - 1:
            hint = "Take each step by calling your own `maxnet_step`."
            raise call.mistake("own-parts-unused", hint, got="too few calls to it")
    student.earned(WORKS)
    expect_unchanged(calls)
    _expect_step_limit(student)
    if student.edition > 1:
        _expect_exact_stop(student)


def _expect_exact_stop(student: Student) -> None:
    """This tie fades so fast that its rows are soon close to each other, but never equal."""
    tie = np.array([3.0, 3.0]), 0.25, 4, 100
    call = student.call("maxnet", *tie, replace={"maxnet_step": "maxnet_step"})
    if len(call.value) <= 100:
        hint = (
            "It stops while the outputs are still changing a little, as with `np.allclose`."
            " Compare the rows exactly."
        )
        got = f"the scores and {len(call.value) - 1} more rows"
        raise call.mistake("stops-when-close", hint, "the scores and 100 more rows", got)


def _expect_step_limit(student: Student) -> None:
    """A tie fades for ever, and so slowly here that no row is close to the one before."""
    tie = np.array([30.0, 30.0]), 0.002, 35
    limits = [5, 1, int(student.rng.integers(6, 12)), 1000]
    cases = [*((*tie, limit) for limit in limits[:-1]), tie]
    calls = student.calls(
        "maxnet", cases, watch=["maxnet_step"], log=0, max_calls=5000, carry_on=True
    )
    if calls[-1].crash and calls[-1].crash.kind == "WorkLimit":
        hint = "A tie never settles, so the loop must end after `max_steps` steps."
        raise calls[-1].mistake("no-step-limit", hint, "a stop", "it kept going")
    for call in calls:
        call.expect_no_crash()
    extra = [len(call.value) - 1 - limit for call, limit in zip(calls, limits, strict=True)]
    for call, limit, more in zip(calls, limits, extra, strict=True):
        if more:
            label, hint = "no-step-limit", "On a tie it does not take just `max_steps` steps."
            if set(extra) == {1}:
                label, hint = (
                    "one-step-too-many",
                    "On a tie it takes one step more than `max_steps`.",
                )
            elif set(extra) == {-1}:
                label, hint = (
                    "one-step-short",
                    (
                        "On a tie its trace is one step short of `max_steps`. The row of scores is"
                        " not a step."
                    ),
                )
            elif not any(extra[:-1]):
                hint = "Keep the default of `max_steps` at 1000."
            got = f"the scores and {limit + more} more rows"
            raise call.mistake(label, hint, f"the scores and {limit} more rows", got)
    calls = student.calls("maxnet", [(np.array([6, 8, 4]), 0.25, 9, 2), (np.array([2, 9]), 0.1, 9)])
    if len(calls[0].value) != 3:
        hint = "`max_steps` is a limit for every competition, not only for a tie."
        raise calls[0].mistake("no-step-limit", hint, "the scores and 2 more rows")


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
    # Where no step changes anything, a trace without its first row is empty.
    calls = [call for call in calls if call.value != []] or calls
    if not all(map(_is_table, calls)):
        return (
            "wrong-shape",
            "This is not a trace. Return a list of rows: the scores, and one row for each step.",
        )
    traces = [(np.array(c.value, float), hamming.compete(*c.arguments[:2])) for c in calls]
    first = traces[:2]  # both take several steps
    if all(len(got) <= 2 for got, want in traces if len(want) > 2) and all(
        len(got) > 9 for got, want in traces if len(want) == 2
    ):
        return "test-reversed", "It stops when something changes, and goes on when nothing does."
    if all(same(got[1:2].tolist(), want[1:2]) and (got[0] != want[0]).any() for got, want in first):
        return "shared-array", "The first row is changed after it is added. Add a copy."
    if all(same(got[0].tolist(), want[1]) for got, want in traces):
        if all(len(got) > 1 and (got == got[0]).all() for got, _ in traces):
            return "shared-array", _ROWS_ALIKE
        return "scores-left-out", "The first row of the trace is the scores themselves."
    longer = [got for got, _ in traces if len(got) > 1]
    if longer and all((got == got[0]).all() for got in longer):
        if all(same(got[0].tolist(), want[0]) for got, want in traces):
            return (
                "zero-epsilon",
                "Every row of your trace is the scores. Make each row from the one before it.",
            )
        return "shared-array", _ROWS_ALIKE
    steps = [call.seen("maxnet_step") for call in calls[:2]]
    if all(len(seen) == 2 and seen[0].arguments == seen[1].arguments for seen in steps):
        return "same-step", "`maxnet_step` gets the scores again. Give it the latest row."
    if all(len(got) <= 2 for got, _ in traces):
        if all(len(got) == 1 for got, _ in traces):
            return (
                "no-step",
                (
                    "The trace holds only one row. Is the test for stopping the right way round,"
                    " and is each new row added?"
                ),
            )
        return (
            "one-step",
            (
                "It stops after one step. Print the two things that your test for stopping"
                " compares. Is `return` after the loop?"
            ),
        )
    if all(len(got) > 2 and (got[1:] == got[1]).all() for got, want in traces if len(want) > 3):
        return "same-step", "Every step gives the same row. Start each from the row before."
    if all(same(got.tolist(), want[: len(got)]) for got, want in traces):
        if all((got[-1] == got[-2]).any() for got, _ in traces if len(got) > 1):
            return "any-unchanged", "It stops when one neuron is unchanged. All of them must be."
        if all(np.count_nonzero(want[len(got) :][:1]) <= 1 for got, want in traces):
            return "last-row-missing", (
                "The last row is missing: the one in which only the winner is left. Add each new"
                " row that differs from the one before, and only then stop."
            )
        return "stops-early", "It stops while some outputs are still changing."
    if all(same(_settled(got).tolist(), _settled(want)) for got, want in traces):
        return "runs-on", (
            "It goes on after the outputs have stopped changing. Compare each new row with the one"
            " just before it."
        )
    if any(got.min() >= 0 and not (got % 1).any() and (want % 1).any() for got, want in traces):
        return "rounded", "Some traces have lost their fractions, as in an array of whole numbers."
    return "wrong-value", "Start from the scores, and make each row from the one before it."
