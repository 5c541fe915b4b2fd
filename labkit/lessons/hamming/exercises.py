"""The exercises and the quiz of the lesson on the Hamming network."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, right, wrong
from labkit.grading.authoring import (
    Student,
    Wrong,
    expect_numbers,
    expect_unchanged,
    expect_values,
    refuse,
)


@exercise(mistake=lambda dot, n: (n + dot) / 2)
def distance_from_dot(student: Student, answer: Any) -> None:
    """Recover the Hamming distance from a dot product of ±1 vectors."""
    mistakes = [
        Wrong(
            "matches",
            lambda dot, n: (n + dot) / 2,
            "That counts the pixels that match. We want those that differ.",
        ),
        Wrong(
            "not-halved",
            lambda dot, n: n - dot,
            "A difference turns a +1 into a -1, so it lowers the sum by 2.",
        ),
        *(
            Wrong("brackets", half, "Only `dot` is halved. Put the subtraction in brackets.")
            for half in (lambda dot, n: n - dot / 2, lambda dot, n: n - dot // 2)
        ),
        Wrong(
            "absolute",
            lambda dot, n: (n - abs(dot)) / 2,
            "Keep the sign of `dot`: below 0, most pixels differ.",
        ),
        Wrong(
            "share",
            lambda dot, n: (n - dot) / (2 * n),
            "That is the share of the pixels that differ. Give their number.",
        ),
        Wrong(
            "n-halved",
            lambda dot, n: n / 2 - dot,
            "Only `n` is halved. Put the subtraction in brackets.",
        ),
    ]
    cases = [(n - 2 * distance, n) for n in (1, 4, 5, 9, 35) for distance in range(n + 1)]
    hint = "Equal vectors have the dot product `n`. How much does each difference take off?"
    expect_values(
        student, answer, cases, lambda dot, n: (n - dot) // 2, hint, mistakes, examples=[(3, 5)]
    )


class _FatalEpsilon(Worked):
    inputs = "scores"
    hint = "The leader is the last to fall. For which ε is its new output exactly 0?"
    may_change = True

    @step
    def leader(self) -> Any:
        return self.scores.argmax()

    @step
    def rivals(self) -> Any:
        return np.delete(self.scores, self.leader)

    @step
    def inhibition(self) -> Any:
        return self.rivals.sum()

    @step
    def result(self) -> Any:
        return self.scores[self.leader] / self.inhibition

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        rows = student.inputs.rows(0, 35, (2, 3, 5, 10), whole=False)
        return ((np.array(row),) for row in rows if np.count_nonzero(row) > 1)

    def mistakes(self) -> Iterator[Known]:
        hint = "A neuron does not inhibit itself: leave it out of the sum."
        yield mistake("inhibits-itself", hint, rivals=lambda c: c.scores)
        hint = "That limit is for the worst case. Use these scores."
        yield mistake("worst-case", hint, result=lambda c: 1 / (len(c.scores) - 1))
        hint = "That silences only the weakest. The leader must fall too."
        yield mistake("weakest", hint, leader=lambda c: c.scores.argmin())
        hint = (
            "A rival that ties with the leader inhibits it too. Leave out only the leader itself."
        )
        yield mistake("tied-rival", hint, rivals=lambda c: c.scores[c.scores != c.scores[c.leader]])
        hint = "All the rivals inhibit the leader, and not only the strongest."
        yield mistake("runner-up", hint, inhibition=lambda c: c.rivals.max())
        hint = "The leader need not be the first neuron. Find the largest score."
        yield mistake("first-neuron", hint, leader=0)
        hint = "The leader need not be the last neuron. Find the largest score."
        yield mistake("last-neuron", hint, leader=-1)
        hint = "Those silence each neuron in turn. Return the one value that silences all."
        yield mistake("every-neuron", hint, result=lambda c: c.scores / (c.scores.sum() - c.scores))
        hint = "The leader loses ε times the sum of its rivals, and not their mean."
        yield mistake("mean-rival", hint, inhibition=lambda c: c.rivals.mean())
        hint = "The leader loses ε times the sum of its rivals, and not their number."
        yield mistake("counted-rivals", hint, inhibition=lambda c: len(c.rivals))
        hint = "That is the usual, safe value. Use these scores."
        yield mistake("usual", hint, result=lambda c: 1 / len(c.scores))
        hint = "The fraction is upside down. The leader's score goes on top."
        yield mistake("upside-down", hint, result=lambda c: 1 / c.result)
        hint = "You subtract the leader after you divide. Put the subtraction in brackets."
        yield mistake(
            "brackets", hint, result=lambda c: c.scores.max() / c.scores.sum() - c.scores.max()
        )


@exercise(mistake=lambda scores: max(scores) / sum(scores))
def fatal_epsilon(student: Student, answer: Any) -> None:
    """Find the least inhibition that silences every neuron in the first step."""
    _FatalEpsilon(examples=[(np.array([6, 8, 4]),)]).check(student, answer)


def _why_not_midway(middles: np.ndarray, cases: Any, middle: Any, a: Any, b: Any) -> str:
    advice = "Start from `a`, and change half of the pixels in which it differs from `b`."
    half = len(a) // 2
    places = np.arange(len(a))
    by_place = {
        "You cut the row in the middle": [places < half, places < len(a) - half],
        "You take every second pixel of the whole row": [places % 2 == 0],
    }
    for told, masks in by_place.items():
        for mask in (*masks, *np.logical_not(masks)):
            if len(a) > 2 and np.array_equal(middles, [np.where(mask, *case) for case in cases]):
                return f"{told}, but the differences may lie anywhere. {advice}"
    if (middle != a)[a == b].any():
        return f"You change a pixel in which `a` and `b` agree. {advice}"
    for at, name in enumerate("ab"):
        if np.array_equal(middles, [case[at] for case in cases]):
            return f"Your result is just `{name}`. {advice}"
    for sign, pick in ("+1", np.maximum), ("-1", np.minimum):
        if np.array_equal(middles, [pick(*case) for case in cases]):
            return f"Every pixel in which they differ becomes {sign}. {advice}"
    return f"You change {(middle != a).sum()} of the {(a != b).sum()} pixels that differ. {advice}"


@exercise(mistake=lambda a, b: (a + b) // 2, lists_too=True)
def halfway(student: Student, answer: Any) -> str:
    """Build an input that lies midway between two patterns."""
    for n, distance in (2, 2), (4, 2), (5, 4), (6, 6), (12, 6), (35, 8), (3, 0):
        signs = [-1] * distance + [1] * (n - distance)
        cases = [
            (a, a * student.rng.permutation(signs)) for a in student.rng.choice([-1, 1], (8, n))
        ]
        calls = student.calls(answer, cases)
        expect_unchanged(calls)
        middles = expect_numbers(calls, (n,), f"one row of {n} pixels")
        hint = "A bipolar row holds only +1 and -1. Take each pixel whole, from `a` or from `b`."
        refuse(calls, np.abs(middles) != 1, "not-bipolar", hint)
        for call, middle, (a, b) in zip(calls, middles, cases, strict=True):
            apart = (middle != a).sum(), (middle != b).sum()
            if apart != (distance // 2, distance // 2):
                hint = _why_not_midway(middles, cases, middle, a, b)
                got = f"distance {apart[0]} from a and {apart[1]} from b"
                raise call.mistake("not-midway", hint, f"distance {distance // 2} from each", got)
    return "No rule could choose between the two on such an input."


@exercise(mistake=lambda distance: distance // 2)
def safe_flips(student: Student, answer: Any) -> None:
    """Find how many flips are always repaired, from the least distance between patterns."""
    tie = "Exactly halfway there is a tie. Stay short of it, in whole flips."
    mistakes = [
        Wrong("tie", lambda distance: distance // 2, tie),
        Wrong("tie", lambda distance: distance / 2, tie),
        Wrong(
            "fraction",
            lambda distance: (distance - 1) / 2,
            "Flips are whole: round down, with `//`.",
        ),
        Wrong(
            "odd",
            lambda distance: distance // 2 - 1,
            "At an odd distance there is no tie, so one more flip is safe.",
        ),
        Wrong(
            "too-far",
            lambda distance: distance - 1,
            "Past the halfway point the rival is already nearer.",
        ),
        Wrong(
            "past-halfway",
            lambda distance: (distance + 1) // 2,
            "That is halfway to the rival, or past it. Stay short of halfway.",
        ),
        Wrong(
            "past-halfway",
            lambda distance: distance // 2 + 1,
            "That is past halfway, where the rival is nearer. Stay short of halfway.",
        ),
        Wrong(
            "rounded",
            lambda distance: round(distance / 2),
            "Exactly halfway there is a tie, and `round` may even go up. Stay short of halfway.",
        ),
    ]
    cases = [(distance,) for distance in range(1, 36)]
    hint = "After k flips you are k from home, and may be only `distance - k` from a rival."
    expect_values(
        student,
        answer,
        cases,
        lambda distance: (distance - 1) // 2,
        hint,
        mistakes,
        examples=[(6,), (7,)],
    )


quiz = Quiz(
    Question(
        "A first-layer neuron scores 28 on an input of 35 pixels. What does that tell you?",
        wrong("The input has 28 inked pixels.", "Matching paper counts as much as matching ink."),
        right("The input differs from its pattern in 7 pixels.", "The score counts matches."),
        wrong("Its pattern is the winner.", "Another neuron may have scored more."),
    ),
    Question(
        "Ten patterns are stored. You lower ε from 0.09 to 0.01. What changes?",
        wrong("A different pattern may win.", "Inhibition never changes the order of the outputs."),
        wrong("Ties become rarer.", "Ties are made by the first layer, which has no ε in it."),
        right("The competition takes longer.", "The gaps grow more slowly, to the same end."),
    ),
    Question(
        "Two neurons share the best score, and after 200 steps your program names one. Why?",
        right("Rounding made them differ.", "The competition then magnified the difference."),
        wrong("It found the better match.", "The scores are all it sees, and they were equal."),
        wrong("The first of equals always wins.", "The rule treats all neurons alike."),
    ),
    Question(
        "A friend's network names the right digit on every test. What may still be wrong?",
        wrong("Nothing that matters.", "Its distances, and so its rejections, may be nonsense."),
        right(
            "The bias may be missing, or the loop may stop early.",
            "Neither changes which neuron leads, so check the scores and the trace too.",
        ),
        wrong("The signs of all its weights may be reversed.", "It would name the farthest digit."),
    ),
    Question(
        "Which set of patterns is sure to survive 4 flipped pixels?",
        wrong("Any set of fewer than four patterns.", "Even two patterns can be one pixel apart."),
        wrong("One whose closest pair is 8 apart.", "Four flips can land midway: a tie."),
        wrong("One whose pairs are 15 apart on average.", "The closest pair decides."),
        right(
            "One whose closest pair is 9 apart.",
            "The right one is 4 away, and any rival at least 5.",
        ),
    ),
)
