"""Checks of the whole network, and of the message that it reads."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit import catalogue, hamming
from labkit.grading.authoring import (
    WORKS,
    Call,
    Mistake,
    Student,
    Wrong,
    expect_passed,
    expect_values,
    show,
)

from . import checks_layers as layers
from . import stand_ins

NOISE = catalogue.FlipExactly("grid, flips, rng")
PARTS = ("to_bipolar", "first_layer", "match_scores", "choose_epsilon", "maxnet")
PASTED = "The answer is written into the code. It must come from calling your `{}`."
OTHER_VARIANT = "These are not the data of your variant. Take them from `lab.variant`."


def _inputs(student: Student) -> list[tuple[np.ndarray, np.ndarray, int]]:
    """Make small cases rich in ties and near misses, and large ones from the student's glyphs."""
    rng = student.rng
    pair = np.array([[[1, 0]], [[0, 1]]])
    cases = [(pair, np.array([row]), limit) for row in ([1, 0], [0, 1], [1, 1]) for limit in (0, 2)]
    for m, *shape in [(2, 1, 3), (2, 2, 2), (3, 2, 3), (4, 3, 3), (6, 2, 2)] * 9:
        glyphs, grid = rng.integers(0, 2, (m, *shape)), rng.integers(0, 2, shape)
        distance = hamming.Network(glyphs).recall(grid).distance
        cases.append((glyphs, grid, int(rng.choice([max(distance - 1, 0), distance, grid.size]))))
    own = np.array(student.variant.glyphs)
    for glyph in [*own, *own]:
        cases.append((own, NOISE.stand_in(glyph, int(rng.integers(12)), rng), 8))
    return cases


def check_recognise(student: Student) -> None:
    cases = _inputs(student)
    clear = [(g, x, x.size) for g, x, _ in cases if stand_ins.recognise(g, x, x.size) != "tie"]
    calls = student.calls("recognise", clear[::5], watch=PARTS, log=100, tolerate=True)
    student.earned(WORKS / 3 * any(calls[0].counts.values()))
    _expect_sound_wiring(calls, student.variant.glyphs)
    student.earned(WORKS * 2 / 3)
    hint = "Go through the three rules in order, with the scores. A distance is n minus a score."
    if any(map(_names_a_loser, calls)):
        hint = "The winner is the neuron that is still above 0 in the last row of `maxnet`'s trace."
    expect_values(
        student, "recognise", cases, stand_ins.recognise, hint, _mistakes(), easier=(WORKS, clear)
    )
    _expect_winner_from_maxnet(student, clear[-6:])


def _names_a_loser(call: Call) -> bool:
    winners = [np.argmax(seen.value[-1]) for seen in call.seen("maxnet")]
    return isinstance(call.value, int) and bool(winners) and call.value not in winners


def _deciding(
    far: Callable[..., Any] = lambda scores, n, limit: n - scores.max() > limit,
    tied: Callable[..., Any] = lambda scores: (scores == scores.max()).sum() > 1,
    winner: Callable[..., Any] = np.argmax,
    signs: tuple[Any, Any] = ("unknown", "tie"),
) -> Callable[..., Any]:
    """Behave as a network does whose three rules are these."""

    def behaviour(glyphs: np.ndarray, grid: np.ndarray, limit: int) -> Any:
        scores = hamming.Network(glyphs).recall(grid).scores
        rules = far(scores, grid.size, limit), tied(scores), True
        return (*signs, winner(scores))[rules.index(True)]

    return behaviour


def _mistakes() -> list[Wrong]:
    def is_tied(scores: np.ndarray) -> Any:
        return (scores == scores.max()).sum() > 1

    distance = "`limit` is compared with a score. It is a distance, which is n minus a score."
    tie = "A tie is never reported. Look for equal best scores before MAXNET runs."
    return [
        Wrong("tie-as-first", _deciding(tied=lambda s: False), tie),
        Wrong(
            "tie-as-first", _deciding(lambda *_: False, lambda s: False), f"{tie} Use `limit` too."
        ),
        Wrong(
            "losers-tie",
            _deciding(tied=lambda s: len(set(s)) < len(s)),
            "Equal losers are no tie: only the best score counts.",
        ),
        Wrong(
            "tie-of-two-only",
            _deciding(tied=lambda s: (s == s.max()).sum() == 2),
            "Three or more equal best scores are a tie too.",
        ),
        Wrong(
            "tie-of-three",
            _deciding(tied=lambda s: (s == s.max()).sum() > 2),
            "Two equal best scores are a tie already.",
        ),
        Wrong(
            "tie-of-all",
            _deciding(tied=lambda s: len(set(s)) == 1),
            "It is a tie when any two share the best score, not only when all do.",
        ),
        Wrong(
            "always-tied",
            _deciding(tied=lambda s: True),
            "Every input is a tie. The best score always equals itself: a tie needs two.",
        ),
        Wrong(
            "near-tie",
            _deciding(tied=lambda s: (s >= s.max() - 1).sum() > 1),
            "A lead of one pixel is a win, not a tie.",
        ),
        Wrong(
            "no-rejection", _deciding(lambda *_: False), "Nothing is ever 'unknown'. Use `limit`."
        ),
        Wrong(
            "limit-off-by-one",
            _deciding(lambda s, n, limit: n - s.max() >= limit),
            "A distance of exactly `limit` is still accepted.",
        ),
        Wrong(
            "limit-off-by-one",
            _deciding(lambda s, n, limit: n - s.max() > limit + 1),
            "A distance of `limit` + 1 is accepted. It is too far.",
        ),
        Wrong(
            "limit-reversed",
            _deciding(lambda s, n, limit: n - s.max() < limit),
            "The test of `limit` is the wrong way round.",
        ),
        Wrong(
            "tie-before-limit",
            _deciding(lambda s, n, limit: n - s.max() > limit and not is_tied(s)),
            "Too far is 'unknown', even when there is a tie. Test that first.",
        ),
        Wrong("limit-as-score", _deciding(lambda s, n, limit: s.max() < limit), distance),
        Wrong("limit-as-score", _deciding(lambda s, n, limit: s.max() > limit), distance),
        Wrong(
            "farthest-glyph",
            _deciding(lambda s, n, limit: n - s.min() > limit),
            "The farthest glyph decides on 'unknown'. It must be the nearest.",
        ),
        Wrong(
            "fixed-size",
            _deciding(lambda s, n, limit: 35 - s.max() > limit),
            "n is taken to be 35. Count the pixels of the `grid` that is passed in.",
        ),
        Wrong(
            "fixed-limit",
            _deciding(lambda s, n, limit: n - s.max() > 8),
            "The limit is always 8. Use the `limit` that is passed in.",
        ),
        Wrong(
            "m-for-n",
            _deciding(lambda s, n, limit: len(s) - s.max() > limit),
            "The distance is taken from the number of glyphs. Take it from n, the number of"
            " pixels.",
        ),
        Wrong(
            "counted-from-one",
            _deciding(winner=lambda s: s.argmax() + 1),
            "Positions count from 0.",
        ),
        Wrong(
            "silent-neuron",
            _deciding(winner=lambda s: int(s.argmax() == 0)),
            "That is the first neuron that has fallen silent. The winner has the largest output.",
        ),
        Wrong(
            "signs-swapped", _deciding(signs=("tie", "unknown")), "'tie' and 'unknown' are swapped."
        ),
    ]


def _expect_sound_wiring(calls: list[Call], own: Any) -> None:
    """Look at what `recognise` hands to each part: a wrong network may still name the winner."""
    for call in calls:
        for name, arguments, _ in call.log:
            got = f"a call to {name} with {arguments}"
            if (
                name == "to_bipolar"
                and arguments[0] in own
                and len(call.arguments[1]) != len(own[0])
            ):
                hint = "It reads `my_glyphs`. Use the parameter `glyphs`, so that any set works."
                raise call.mistake("ignores-glyphs", hint, got="a network of other glyphs")
            pixels = {"first_layer": arguments[:1], "match_scores": arguments[2:]}.get(name, [])
            if any(0 in np.ravel(values) for values in pixels):
                raise call.mistake("not-bipolar", layers.NOT_BIPOLAR, got=got)
            if name == "match_scores" and not np.any(arguments[1]):
                raise call.mistake("no-bias", layers.NO_BIAS, got=got)
            if name == "maxnet" and arguments[1] == 0:
                raise call.mistake("zero-epsilon", layers.ZERO_EPSILON, got=got)
            if name == "maxnet" and arguments[2] < np.size(call.arguments[1]):
                hint = (
                    f"`maxnet` gets {show(arguments[2])} as its n. That must be the number of"
                    " pixels, or a ceiling would cut scores off."
                )
                raise call.mistake("wrong-n", hint, got=got)
        neurons = (
            "m",
            len(call.arguments[0]),
            "It takes the number of neurons, which is that of the glyphs.",
        )
        expect_passed(call, "choose_epsilon", {0: neurons})
        for chosen in call.seen("choose_epsilon")[:1]:
            expect_passed(
                call,
                "maxnet",
                {1: ("epsilon", chosen.value, "Give it what `choose_epsilon` returns.")},
            )
        for scores in call.seen("match_scores")[:1]:
            expect_passed(
                call,
                "maxnet",
                {0: ("scores", scores.value, "Give it what `match_scores` returns.")},
            )
        call.expect_no_crash()
        for trace in call.seen("maxnet")[-1:]:
            if isinstance(call.value, float) and call.value % 1 and call.value in trace.value[-1]:
                hint = "That is the winning neuron's output. Return its position."
                raise call.mistake("output-not-position", hint)
    unused = [f"`{name}`" for name in PARTS if not any(call.counts[name] for call in calls)]
    if unused:
        hint = f"`recognise` never calls your {', '.join(unused)}. Build it from all five parts."
        if not any(isinstance(call.value, (int, float)) for call in calls):
            return  # it never gets as far as a winner, and its values will show why
        raise calls[0].mistake("own-parts-unused", hint, got=f"no call to {', '.join(unused)}")


def _expect_winner_from_maxnet(student: Student, cases: list[Any]) -> None:
    """Swap in a MAXNET that crowns the next neuron, and expect the answer to follow it."""
    shifted = [(stand_ins.recognise(*case) + 1) % len(case[0]) for case in cases]
    for rigged in "shifted_maxnet_array", "shifted_maxnet_list":
        calls = student.calls("recognise", cases, replace={"maxnet": rigged}, tolerate=True)
        if [call.value for call in calls] == shifted:
            return
    hint = (
        "The winner does not come from the end of the trace. Read it from the last row that"
        " `maxnet` returns, not from the scores or an earlier row."
    )
    got = "the same answer from a rigged `maxnet`, whose last row crowns another neuron"
    raise Mistake("winner-not-from-trace", hint, got=got)


def check_read_message(student: Student) -> None:
    own = student.variant
    answers = [stand_ins.recognise(own.glyphs, grid, own.limit) for grid in own.message]
    signs: dict[Any, str] = {"tie": "?", "unknown": "_", **dict(enumerate(own.names))}
    call = student.call("read_message", watch=["recognise"])
    if not call.log:
        raise call.mistake("pasted-answer", PASTED.format("recognise"))
    if any(
        seen.arguments[0] != own.glyphs or seen.arguments[1] not in own.message for seen in call.log
    ):
        raise call.mistake("other-variant", OTHER_VARIANT)
    rigged = student.call("read_message", replace={"recognise": "always_first"})
    if rigged.value != call.value and rigged.value in ("_" * len(answers), "?" * len(answers)):
        hint = "Position 0 is a winner like any other, but `if` and `not` treat 0 as false."
        expected = f"{own.names[0]} for a grid that `recognise` answers with 0"
        raise call.mistake("zero-as-false", hint, expected, rigged.value[0])
    limit = "limit", own.limit, "Use your variant's rejection distance, `my_limit`."
    expect_passed(call, "recognise", {2: limit})
    message = "".join(signs[answer] for answer in answers)
    if call.value != message:
        expected = f"{len(answers)} characters, with one ? and one _"
        raise call.mistake("wrong-value", _why_misread(call.value, message, own.names), expected)
    if rigged.value != own.names[0] * len(answers):
        raise call.mistake("pasted-answer", PASTED.format("recognise"))


def _why_misread(got: Any, message: str, names: str) -> str:
    """Say what is wrong without showing the message, which could be pasted."""

    def respelt(old: str, new: Any) -> str:
        return message.translate(dict(zip(map(ord, old), new, strict=True)))

    causes = [
        (None, "It gives back None. Printing is not returning."),
        (list(message), "The characters are right. Join them into one string."),
        (respelt("?_", "_?"), "The signs for a tie and for an unknown are swapped."),
        (respelt("_", "?"), "An unknown is written as a tie."),
        (respelt("?", "_"), "A tie is written as an unknown."),
        (respelt("?_", ["", ""]), "Ties and unknowns are left out."),
        (respelt(names, map(str, range(8))), "These are positions. Look up their names."),
        (respelt(names, names[-1] + names[:-1]), "Each name is that of the glyph before."),
        (message[::-1], "The message is back to front."),
        (message[:-1], "The last grid is left out."),
        (message[1:], "The first grid is left out."),
        (message[0], "Only the first grid is read, as when `return` is inside the loop."),
        (message[-1], "Only the last character is kept."),
        (" ".join(message), "Leave out the spaces."),
    ]
    told = next((words for result, words in causes if got == result), "")
    return (
        f"{told} Give one string: a name for each winner, ? for a tie and _ for an unknown.".strip()
    )
