"""Checks of training, which watch the student's own parts at work, and of what it finds."""

import itertools

import numpy as np

from labkit import ga, perceptron
from labkit.grading.authoring import Call, Mistake, Student, as_numbers, same, show, succeeds

from .checks_network import wrong_rows
from .variants import numbered

HIDDEN, POPULATION, WIDTH, FRACTION_BITS, RATE = 4, 50, 8, 4, 0.1
#: In the order in which a child passes through them.
_PARTS = ("cross_segments", "mutate_segments", "decode_weights", "count_right")
_OWN_PARTS = (
    "These weights come from your own functions, so mend any earlier task first, and then run "
    "this cell again."
)


def _train(student: Student, table: tuple[list, list], hidden: int, limit: int, seed: int) -> Call:
    """Train with every part watched, and stop a run that goes far past its limit."""
    calls = 4 * POPULATION * (limit + 2)
    options = {"watch": _PARTS, "max_calls": calls, "log": calls, "tolerate": True, "seconds": 10}
    run = student.call("train", *table, hidden, limit, seed, **options)
    _expect_length(run)
    _expect_given_table(run)
    if run.crash and run.crash.kind != "WorkLimit":
        unfinished = {seen.name for seen in run.log if seen.value is None}
        if unfinished and run.crash.kind in ("ValueError", "AttributeError"):
            hint = (
                f"Your `{unfinished.pop()}` passed its own check, but fails on what it gets here. "
                "`ga.evolve` passes arrays. If it needs lists, hand it `chromosome.tolist()`."
            )
            raise run.mistake("array-for-list", hint, got=run.crash)
        run.expect_no_crash()
    return run


def _weight_count(run: Call) -> int:
    rows, _, hidden = run.arguments[:3]
    return perceptron.Network(len(rows[0]), hidden, 1).weight_count


def _expect_length(run: Call) -> None:
    """A chromosome of the wrong length makes sound parts crash, so this is looked at first."""
    given = next((seen.arguments[0] for seen in run.log if seen.name == "decode_weights"), None)
    if given is not None and len(given) != _weight_count(run) * WIDTH:
        hint = (
            "Count the weights from `hidden` and the length of a row. Every neuron has a bias, "
            "the output neuron too, and every weight takes `WIDTH` bits."
        )
        expected = f"chromosomes of {_weight_count(run) * WIDTH} bits"
        raise run.mistake("wrong-length", hint, expected, f"{len(given)} bits")


def _expect_given_table(run: Call) -> None:
    """So does another table than the one passed in."""
    given = next((seen.arguments[1:] for seen in run.log if seen.name == "count_right"), ())
    for got, value in zip(given, run.arguments[:3], strict=False):
        if not same(got, value):
            hint = "Use the `rows`, `answers` and `hidden` that are passed in, in that order."
            raise run.mistake("fixed-table", hint, f"`count_right` to get {show(value)}", show(got))


def _scores(run: Call) -> list[int]:
    return [seen.value for seen in run.log if seen.name == "count_right" and seen.value is not None]


def _expect_parts_used(run: Call) -> None:
    unused = [part for part in _PARTS if not run.counts[part]]
    if len(unused) == len(_PARTS):
        hint = "None of your functions was called. Stored weights are not training."
        raise run.mistake("pasted-answer", hint, "a search with your own parts")
    if unused[:2] == list(_PARTS[:2]):
        hint = "Networks must be bred with your crossover and your mutation, not guessed."
        raise run.mistake("not-a-ga", hint, "calls to both", "none to either")
    for part in unused:
        hint = f"`train` must use your own `{part}`, not labkit's or a copy of its code."
        raise run.mistake("operator-not-used", hint, f"calls to `{part}`", "none")


def _expect_settings(run: Call) -> None:
    given: dict[str, dict[int, float]] = {
        "cross_segments": {2: WIDTH},
        "mutate_segments": {1: WIDTH, 2: RATE},
        "decode_weights": {1: WIDTH, 2: FRACTION_BITS},
    }
    first = {seen.name: seen.arguments for seen in reversed(run.log)}
    for part, expected in given.items():
        for position, value in expected.items():
            if not same(first[part][position], value):
                hint = "Use `WIDTH`, `FRACTION_BITS` and `RATE` as given."
                told = f"`{part}` to get {show(value)}"
                raise run.mistake("wrong-setting", hint, told, show(first[part][position]))


def _expect_chain(run: Call) -> None:
    """What each part makes must reach the next. A right run passes on nearly all of it."""
    labels = ("crossover-ignored", "mutation-ignored", "not-decoded")
    for label, (giver, taker) in zip(labels, itertools.pairwise(_PARTS), strict=True):
        taken = {tuple(seen.arguments[0]) for seen in run.log if seen.name == taker}
        arrived = [
            tuple(made) in taken
            for seen in run.log
            if seen.name == giver
            for made in (seen.value if giver == "cross_segments" else [seen.value])
            if made not in seen.arguments
        ]
        if sum(arrived) < 0.7 * len(arrived):
            hint = f"What `{giver}` returns never reaches `{taker}`. Is its result thrown away?"
            raise run.mistake(label, hint, "each step to work on the one before", "a broken chain")


def _outcome(run: Call) -> tuple[int, int]:
    """The score of the weights that came back, and the generations that were reported."""
    rows, answers, hidden = run.arguments[:3]
    count = _weight_count(run)
    pair = run.value if isinstance(run.value, list) and len(run.value) == 2 else [None, None]
    weights = as_numbers(pair[0])
    if weights is None or weights.shape != (count,) or not isinstance(pair[1], int):
        hint = "Return two things: the best network's weights, decoded, and a number."
        raise run.mistake("wrong-shape", hint, f"{count} weights, and the generations used")
    return len(rows) - len(wrong_rows(weights, rows, answers, hidden)), pair[1]


def _expect_limit_and_best(run: Call, limit: int) -> None:
    evaluations = POPULATION * (limit + 1)
    if run.crash or not evaluations - POPULATION <= len(_scores(run)) <= evaluations + POPULATION:
        hint = "Pass `generations` and `**shared` on, so that a hopeless run ends when it should."
        expected = f"{limit} generations of {POPULATION}, after the first population"
        if run.crash:
            raise run.mistake("no-generation-limit", hint, expected, "it kept going")
        raise run.mistake("wrong-budget", hint, expected, f"{len(_scores(run))} evaluations")
    score, generations = _outcome(run)
    if score != max(_scores(run)):
        label, hint = "not-the-best", "Return the weights of the best network that the run met."
        if score == min(_scores(run)):
            label, hint = "wrong-goal", "The run returns its worst network. More right is better."
        raise run.mistake(label, hint, f"{max(_scores(run))} right answers", score)
    if generations != limit:
        hint = "The second result is the number of generations that were bred."
        raise run.mistake("wrong-count", hint, limit, generations)


def _expect_stop_when_perfect(student: Student, seed: int) -> None:
    """Any population can learn a table of two rows, nearly always from the start."""
    run = _train(student, ([[0, 1], [1, 1]], [1, 0]), 2, 8, seed)
    scores = _scores(run)
    if 2 in scores and len(scores) - scores.index(2) > 2 * POPULATION:
        hint = "The run goes on after every answer is right. What is the `target` for this table?"
        raise run.mistake("no-target", hint, "a stop at the first perfect network", "it went on")
    if 2 in scores and _outcome(run)[1] > len(scores) // POPULATION:
        hint = "Return the generations that this run used, not its limit."
        raise run.mistake("wrong-count", hint, len(scores) // POPULATION - 1, _outcome(run)[1])


def check_train(student: Student) -> None:
    own, seed = (student.variant.rows, student.variant.answers), int(student.rng.integers(1000))
    # With one hidden neuron no variant can be learnt, so these runs must go to their limit.
    run = _train(student, own, 1, 4, seed)
    _expect_parts_used(run)
    _expect_settings(run)
    if not run.crash:
        _expect_chain(run)
    student.earned(0.4)
    _expect_limit_and_best(run, 4)
    student.earned(0.6)
    _expect_stop_when_perfect(student, seed)
    first, again, other = (_train(student, own, 1, 1, s).log for s in (seed, seed, seed + 1))
    if first != again or first == other:
        hint = "Pass `seed` to `ga.evolve`, and give your operators the `rng` that it hands you."
        got = "different runs from one seed" if first != again else "one run from different seeds"
        raise run.mistake("seed-ignored", hint, "one run for each seed", got)
    student.earned(0.8)
    _expect_learning(student, own)


def _expect_learning(student: Student, own: tuple[list, list]) -> None:
    """In eight generations selection raises the mean score by about two, and chance by nothing."""
    runs: list[Call] = []
    means: list[float] = []

    def attempt() -> bool:
        runs.append(_train(student, own, HIDDEN, 8, int(student.rng.integers(1000))))
        scores = _scores(runs[-1])
        means[:] = float(np.mean(scores[:POPULATION])), float(np.mean(scores[-POPULATION:]))
        return _outcome(runs[-1])[0] == len(own[0]) or means[1] - means[0] > 0.8

    if not succeeds(student, attempt, chance=0.9):
        hint = "The parts work, but the networks get no better. Are parents selected by fitness?"
        got = "it went from {:.1f} to {:.1f}".format(*means)
        raise runs[-1].mistake("no-selection", hint, "a mean score that rises", got)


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
        raise Mistake("wrong-shape", hint, "rival", show(list(baseline)), show(rival))
    changed = [name for name in baseline if rival[name] != baseline[name]]
    if not changed:
        hint = "Change one value. Note that `rival = baseline` makes no copy: both would change."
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
