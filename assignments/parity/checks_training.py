"""Checks of training, which watch the student's own parts at work, and of what it finds."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit import catalogue, ga
from labkit.catalogue import loops
from labkit.grading.authoring import EVOLVE, Mistake, Student, as_numbers, show, succeeds

from .variants import numbered

HIDDEN, POPULATION, WIDTH, FRACTION_BITS, RATE = 4, 50, 8, 4, 0.1
_OWN_PARTS = (
    "These weights come from your own functions, so mend any earlier task first, and then run "
    "this cell again."
)


def wrong_rows(weights: ArrayLike, rows: list, answers: list[int], hidden: int) -> np.ndarray:
    return np.flatnonzero(1 - catalogue.CountRight().on(weights, rows, answers, hidden).terms)


def _weight_count(given: Any) -> int:
    return given.hidden * (len(given.rows[0]) + 2) + 1


def _score(run: loops.Run, weights: Any) -> int:
    given = run.given
    return len(given.rows) - len(wrong_rows(weights, given.rows, given.answers, given.hidden))


def _scored(run: loops.Run) -> dict[int, int]:
    """The scores of networks that the run met, by their place in its log."""
    log = [(at, seen) for at, seen in enumerate(run.call.log) if seen.value is not None]
    if TRAIN.is_in_use(run, _COUNT):
        return {at: seen.value for at, seen in log if seen.name == "count_right"}
    if TRAIN.is_in_use(run, _DECODE):
        return {at: _score(run, seen.value) for at, seen in log if seen.name == "decode_weights"}
    mothers = {at: seen.arguments[0] for at, seen in log if seen.name == "cross_segments"}
    decoded = catalogue.WeightsDecoder().right
    return {at: _score(run, decoded(bits, WIDTH, FRACTION_BITS)) for at, bits in mothers.items()}


def _outcome(run: loops.Run) -> tuple[int, int]:
    """The score of the weights that came back, and the generations that were reported."""
    count, value = _weight_count(run.given), run.call.value
    pair = value if isinstance(value, list) and len(value) == 2 else [None, None]
    weights = as_numbers(pair[0])
    if weights is None or weights.shape != (count,) or not isinstance(pair[1], int):
        hint = "Return two things: the best network's weights, decoded, and a number."
        raise run.call.mistake("wrong-shape", hint, f"{count} weights, and the generations used")
    return _score(run, weights), pair[1]


def _expect_the_best(student: Student, run: loops.Run) -> None:
    (score, generations), best = _outcome(run), max(_scored(run).values())
    if score < best:
        hint = (
            "The run met a better network than the one that you return. The fitness must be the"
            " number of right answers, and the result its best chromosome, decoded."
        )
        raise run.call.mistake("not-the-best", hint, f"{best} right answers", score)
    if generations != run.given.generations:
        hint = "The second result is the number of generations that were bred."
        raise run.call.mistake("wrong-count", hint, run.given.generations, generations)
    if not any("selection" in seen.arguments[0] for seen in run.call.seen(EVOLVE)):
        _expect_learning(student)


def _expect_learning(student: Student) -> None:
    """In eight generations selection raises the mean score by about two, and chance by nothing."""
    runs = []

    def attempt() -> bool:
        runs.append(run := TRAIN.run(student, "train", _own_table(student, 0, HIDDEN, 8)))
        scores = list(_scored(run).values())
        rise = np.mean(scores[-POPULATION:]) - np.mean(scores[:POPULATION])
        return bool(_outcome(run)[0] == len(run.given.rows) or rise > 0.8)

    if not succeeds(student, attempt, chance=0.9):
        hint = "The parts work, but the networks get no better. Are parents selected by fitness?"
        raise runs[-1].call.mistake("no-selection", hint, "a mean score that rises", "it does not")


def _expect_stop_when_perfect(student: Student, _: loops.Run) -> None:
    """Any population can learn a table of two rows, nearly always from the start."""
    table = {"rows": [[0, 1], [1, 1]], "answers": [1, 0], "hidden": 2, "generations": 8}
    run = TRAIN.run(student, "train", table)
    TRAIN.expect_passed_on(student, run)
    call, perfect = run.call, [at for at, score in _scored(run).items() if score == 2]
    if not perfect:
        return
    bred = math.ceil(sum(s.name == "mutate_segments" for s in call.log[: perfect[0]]) / POPULATION)
    if call.counts["mutate_segments"] > POPULATION * (bred + 1):
        hint = "The run goes on after every answer is right. What is the `target` for this table?"
        if any(seen.arguments[0].get("target") == 2 for seen in call.seen(EVOLVE)):
            hint = (
                "The `target` is right, but a perfect network's fitness does not reach it. The"
                " fitness must be just the number of right answers of that very chromosome."
            )
        raise call.mistake("no-target", hint, "a stop at the first perfect network", "it went on")
    if _outcome(run)[1] != bred:
        hint = "Return the generations that this run used, not its limit."
        raise call.mistake("wrong-count", hint, bred, _outcome(run)[1])


def _own_table(student: Student, _: int, hidden: int = 1, generations: int = 4) -> dict[str, Any]:
    """With one hidden neuron no variant can be learnt, so such a run must go to its limit."""
    own = student.variant
    return {"rows": own.rows, "answers": own.answers, "hidden": hidden, "generations": generations}


# The text lets the fitness decode and count in any way, so either part may be left out.
_DECODE = loops.Decode(
    "decode_weights",
    "chromosome, width, fraction_bits",
    optional=True,
    width=WIDTH,
    fraction_bits=FRACTION_BITS,
)
_COUNT = loops.Evaluate(
    "count_right",
    "weights, rows, answers, hidden",
    optional=True,
    rows=lambda given: given.rows,
    answers=lambda given: given.answers,
    hidden=lambda given: given.hidden,
)
TRAIN = loops.Evolve(
    "rows, answers, hidden, generations, seed",
    loops.Cross("cross_segments", "mother, father, width, rng", width=WIDTH),
    loops.Mutate("mutate_segments", "chromosome, width, rate, rng", width=WIDTH, rate=RATE),
    _DECODE,
    _COUNT,
    problems=[_own_table],
    length=lambda given: WIDTH * _weight_count(given),
    settings=lambda given: {
        "goal": "max",
        "population": POPULATION,
        "selection": ga.Tournament(3),
        "elite": 1,
        "generations": given.generations,
        "target": len(given.rows),
    },
    children=lambda given: POPULATION * given.generations,
    ends=[_expect_the_best, _expect_stop_when_perfect],
    hints={
        "length": "A neuron has a weight for each of its inputs, and a bias, of `WIDTH` bits each.",
        "goal": "More right answers are better.",
        "generations": "Pass on the `generations` given.",
        "target": "That is a perfect fitness: the number of rows in the table that is passed in.",
        "children": "Pass `generations` and `**shared` on, so that it ends when it should.",
    },
)


def check_my_weights(student: Student) -> None:
    own, value = student.variant, student.read("my_weights")
    coding = ga.FixedPoint(25, WIDTH - 1 - FRACTION_BITS, FRACTION_BITS)
    weights = as_numbers(value)
    if weights is None or weights.shape != (coding.count,) or not np.isfinite(weights).all():
        hint = f"`train` returns two things. Keep the first, from a run with hidden={HIDDEN}."
        if weights is not None and weights.ndim == 1:
            hint = f"That is not a 4-{HIDDEN}-1 network. Is hidden={HIDDEN}? {_OWN_PARTS}"
        raise Mistake("wrong-shape", hint, "my_weights", f"{coding.count} weights", show(value))
    missed = [own.rows[row] for row in wrong_rows(weights, own.rows, own.answers, HIDDEN)]
    if missed:
        label = "not-perfect"
        hint = f"{_OWN_PARTS} If they all pass, try other seeds on `my_rows` and `my_answers`."
        for number in range(1, 11):
            other = numbered(number)
            if len(wrong_rows(weights, other["rows"], other["answers"], HIDDEN)) == 0:
                label = "another-variant"
                hint = f"These weights compute the table of variant {number}, which is not yours."
        got = f"wrong answers to {show(missed)}"
        raise Mistake(label, hint, "my_weights", "every answer right", got)
    if np.abs(weights).max() > coding.largest or np.any(weights % coding.precision):
        hint = "Your chromosomes cannot hold these numbers. Keep what `train` returns, unrounded."
        expected = f"multiples of {coding.precision}, below {coding.largest + coding.precision:g}"
        raise Mistake("not-from-train", hint, "my_weights", expected, show(value))


#: What each setting may be, in words and as a list.
_ALLOWED = {
    "hidden": ("a whole number from 1 to 12", range(1, 13)),
    "fraction_bits": ("a whole number from 0 to 15", range(16)),
    "cuts_per": ('"segment" or "chromosome"', ("segment", "chromosome")),
    "tournament": ("a whole number from 1 to 10", range(1, 11)),
}


def check_rival(student: Student) -> None:
    baseline, rival = student.read("baseline"), student.read("rival")
    if not isinstance(rival, dict) or rival.keys() != baseline.keys():
        hint = "Write a dict with the same keys as `baseline`, and check their spelling."
        if rival is None:
            hint = "`rival` is None. `.update` changes a dict, and gives None."
        raise Mistake("wrong-shape", hint, "rival", show(list(baseline)), show(rival))
    changed = [name for name in baseline if rival[name] != baseline[name]]
    if not changed:
        hint = "It equals `baseline`. Change one value in a copy: `baseline | {name: value}`."
        raise Mistake("nothing-changed", hint, "rival", "one difference from `baseline`", "none")
    if len(changed) > 1:
        hint = "If the rival did better, which change would you thank? Make only one."
        raise Mistake("not-controlled", hint, "rival", "one difference", ", ".join(changed))
    (name,), value = changed, rival[changed[0]]
    if name in _ALLOWED:
        expected, values = _ALLOWED[name]
        valid = isinstance(value, (int, str)) and value in values
    else:
        expected, valid = (
            "a chance from 0 to 1",
            isinstance(value, (int, float)) and 0 <= value <= 1,
        )
    if not valid:
        hint = f"Choose a value of `{name}` from the table in the task."
        raise Mistake("impossible-setting", hint, "rival", expected, show(value))
