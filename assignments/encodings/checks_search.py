"""Checks of the two searches. They watch the student's own parts at work on an unseen function."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from labkit.grading.authoring import Call, Function, Seen, Student, as_numbers, same, show, succeeds

from .checks_codings import fewest_bits

BUDGET, POPULATION, FLOAT_RATE = 1200, 30, 0.25
_FUNCTION = "unseen_function"


class Search(NamedTuple):
    """A search, the student's parts that it must use (mutation first), and its own arguments."""

    name: str
    parts: tuple[str, ...]
    arguments: list[Any]

    def run(self, student: Student, seed: int, evaluations: int = BUDGET + 100) -> Call:
        """Run it on the stand-in function, and cut it short if it overspends."""
        limit = (len(self.parts) + 1) * evaluations
        options = {"watch": [_FUNCTION, *self.parts], "max_calls": limit, "log": limit}
        arguments = [Function(_FUNCTION), *self.arguments, seed]
        run = student.call(self.name, *arguments, **options, tolerate=True, seconds=10)
        if run.crash and run.crash.kind != "WorkLimit":
            run.expect_no_crash()
        return run


def _seen(run: Call, name: str) -> list[Seen]:
    return [seen for seen in run.log if seen.name == name and seen.value is not None]


def _ranges(student: Student, count: int) -> tuple[list[int], list[int]]:
    lows = student.rng.integers(-3, 1, count)
    return lows.tolist(), (lows + student.rng.permutation([6, 11, 19])[:count]).tolist()


def _progress(run: Call) -> float:
    """Typical values at the end of the run, as a share of those at its start."""
    values = [seen.value for seen in _seen(run, _FUNCTION)]
    return float(np.median(values[-5 * POPULATION :]) / np.median(values[:POPULATION]))


def _expect_own_parts_and_budget(run: Call, search: Search) -> None:
    evaluations, mutation = run.counts[_FUNCTION], search.parts[0]
    if evaluations == 0:
        hint = "Search the `function` that is passed in. Your own `f` or a stored answer won't do."
        raise run.mistake("function-ignored", hint, "calls to `function`", "none")
    if run.counts[mutation] == 0 and (run.crash or 0.25 < _progress(run) < 2):
        hint = (
            f"Trying points in turn or at random is not a GA. Evolve them with your `{mutation}`."
        )
        raise run.mistake("not-a-ga", hint, f"calls to `{mutation}`", "none")
    for part in search.parts:
        if run.counts[part] == 0:
            hint = f"The search must use your own `{part}`, not labkit's or a copy of its code."
            raise run.mistake("operator-not-used", hint, f"calls to `{part}`", "none")
    if run.crash or abs(evaluations - BUDGET) > 2 * POPULATION:
        hint = "A fair race needs equal budgets. Pass `**shared`, as it was given, to `ga.evolve`."
        got = f"{evaluations}, and no sign of stopping" if run.crash else evaluations
        raise run.mistake("wrong-budget", hint, f"{BUDGET} evaluations", got)


def _expect_handed_on(run: Call, giver: str, taker: str, label: str, hint: str) -> None:
    """Of the new things that `giver` makes, a right search hands on all and a wrong one few."""
    made = [seen.value for seen in _seen(run, giver) if seen.value != seen.arguments[0]]
    taken = {tuple(seen.arguments[0]) for seen in _seen(run, taker)}
    if sum(tuple(item) in taken for item in made) < 0.8 * len(made):
        raise run.mistake(label, hint, f"what `{giver}` returns to be used", "it is dropped")


def _expect_passed(run: Call, part: str, expected: dict[int, tuple[str, Any, str]]) -> None:
    """Expect these values, by position, in the first call to a part."""
    given = _seen(run, part)[0].arguments
    for position, (name, value, hint) in expected.items():
        if not same(given[position], value):
            told = f"`{part}` to get {name} = {show(value)}"
            raise run.mistake(f"wrong-{name}", hint, told, show(given[position]))


def _expect_best_returned(run: Call) -> None:
    best = min(_seen(run, _FUNCTION), key=lambda seen: seen.value).arguments[0]
    point = as_numbers(run.value)
    if point is None or point.shape != (len(best),):
        hint = "Return the best point: not its fitness, its bits or the whole result."
        raise run.mistake("wrong-shape", hint, show(best))
    if np.allclose(point, best, rtol=0, atol=1e-6):
        return
    label, hint = "not-the-best", "Return the best point that the run met."
    for last in _seen(run, "decode_point")[-1:]:
        if not last.arguments[4]:
            label = "gray-as-binary"
            hint = "The search is right, but its best chromosome is then read as plain binary."
    raise run.mistake(label, hint, show(best))


def _descent(student: Student, search: Search, expect_flow: Callable[[Call], None]) -> Call:
    """Return a whole run that used the student's parts and went downhill."""
    runs = []

    def attempt() -> bool:
        runs.append(search.run(student, int(student.rng.integers(1000))))
        _expect_own_parts_and_budget(runs[-1], search)
        expect_flow(runs[-1])
        return _progress(runs[-1]) < 0.25

    if not succeeds(student, attempt, chance=0.95):
        label, hint = "not-a-ga", "The population gets no better. Are parents being selected?"
        if _progress(runs[-1]) > 1.6:
            label, hint = "wrong-goal", "The search climbs. We want the smallest value."
        got = f"they end at {_progress(runs[-1]):.0%} of where they began"
        raise runs[-1].mistake(label, hint, "values that fall", got)
    student.earned(0.5)
    return runs[-1]


def _expect_seed_obeyed(student: Student, search: Search) -> Call:
    """Compare the first few generations of three runs, and return one of them."""
    seed = int(student.rng.integers(1000))
    runs = [search.run(student, given, 4 * POPULATION) for given in (seed, seed, seed + 1)]
    first, again, other = ([seen.value for seen in _seen(run, _FUNCTION)] for run in runs)
    if first != again:
        hint = "Pass `seed` to `ga.evolve`, and give your mutation the `rng` that it hands you."
        raise runs[0].mistake("seed-ignored", hint, "the same run from the same seed", "another")
    if first == other:
        hint = "Use the `seed` that is passed in, not one of your own."
        raise runs[0].mistake("seed-ignored", hint, "another run from another seed", "the same")
    return runs[0]


_KEEP = "Your mutation returns a new chromosome. Hand that one back to `ga.evolve`."
_PASS_ON = "Pass on what the search was given, not a fixed value."


def _floats(student: Student, variables: int, step: float) -> tuple[Search, Callable[..., None]]:
    lows, highs = _ranges(student, variables)

    def expect_flow(run: Call) -> None:
        expected = {
            1: ("range", lows, _PASS_ON),
            2: ("range", highs, _PASS_ON),
            3: ("rate", FLOAT_RATE, f"The task sets the rate at {FLOAT_RATE}."),
            4: ("step", step, _PASS_ON),
        }
        _expect_passed(run, "nudge", expected)
        if not run.crash:
            _expect_handed_on(run, "nudge", _FUNCTION, "mutation-ignored", _KEEP)

    return Search("search_floats", ("nudge",), [lows, highs, step]), expect_flow


def check_floats(student: Student) -> None:
    run = _descent(student, *_floats(student, 2, 0.02))
    _expect_best_returned(run)
    student.earned(0.7)
    search, expect_flow = _floats(student, 3, 0.05)
    expect_flow(_expect_seed_obeyed(student, search))


def _bits(
    student: Student, variables: int, precision: float, gray: bool, flips: int
) -> tuple[Search, Callable[..., None]]:
    lows, highs = _ranges(student, variables)
    widths = list(map(fewest_bits, lows, highs, [precision] * variables))

    def expect_flow(run: Call) -> None:
        expected = {
            1: ("range", lows, _PASS_ON),
            2: ("range", highs, _PASS_ON),
            3: (
                "widths",
                widths,
                "Give each variable the bits that its range and `precision` need.",
            ),
            4: ("gray", gray, _PASS_ON),
        }
        _expect_passed(run, "decode_point", expected)
        rate = "`flips` is for a whole chromosome, on average. What chance is that for each bit?"
        _expect_passed(run, "flip", {1: ("rate", flips / sum(widths), rate)})
        if not run.crash:
            hint = "The function must be given the decoded point, not the bits."
            _expect_handed_on(run, "decode_point", _FUNCTION, "not-decoded", hint)
            _expect_handed_on(run, "flip", "decode_point", "mutation-ignored", _KEEP)

    arguments = [lows, highs, precision, gray, flips]
    return Search("search_bits", ("flip", "decode_point"), arguments), expect_flow


def check_bits(student: Student) -> None:
    run = _descent(student, *_bits(student, 2, 0.001, gray=True, flips=1))
    _expect_best_returned(run)
    student.earned(0.7)
    search, expect_flow = _bits(student, 3, 0.01, gray=False, flips=2)
    expect_flow(_expect_seed_obeyed(student, search))
