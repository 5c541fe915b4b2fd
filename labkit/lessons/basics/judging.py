"""Judge the reader's `breed` and `my_ga` by the children that they make, however they are coded."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit import ga
from labkit.grading.authoring import (
    RNG,
    Call,
    Function,
    Law,
    Mistake,
    Student,
    Wrong,
    as_numbers,
    expect_chances,
    expect_given_rng,
    expect_numbers,
    often_enough,
)
from labkit.lessons.basics.breeding import MISTAKES, Breeding, in_any_order

_OPPOSITES = np.array([[0] * 5, [1] * 5])
_WORDS: dict[str, Any] = {"what": "the gene", "place": "position"}
_POSITIONS = "(Positions 0 to 4 are one child, and 5 to 9 the other.)"
_FIRST_GENE = Function("first_gene_counts", "lambda bits: 1.0 + bits[0]")
_ONLY_FIRST_GENE = Function("only_first_gene", "lambda bits: 1.0 * bits[0]")
_GENTLE = Function("ones_help", "lambda bits: 100.0 + np.sum(bits)")
_FLAT = Function("all_equal", "lambda bits: 1.0")
# So steep that even roulette makes quick progress.
_STEEP = Function("ones_count", "lambda bits: 2.0 ** np.sum(bits)")
_MANY_FLIPS = 9
_PAIRS = {
    "`crossover`": "One call of `select` gives both parents, so call it once.",
    "`mutate`": "`crossover` gives two children, and `mutate` takes one.",
}
_MISCOUNTS = {"one-too-few", "one-too-many"}


def judge_breed(student: Student, breed: Any) -> None:
    """Expect the children that the lesson's three moves give."""
    four = ga.as_bits(["11111", "00100", "11011", "00001"]).astype(int), np.array([0, 3, 0, 1])
    calls = student.sample(breed, *four, RNG, times=5, tolerate=True)
    inside = calls[-1].crash.inside if calls[-1].crash else ""
    calls[-1].expect_no_crash("".join(told for name, told in _PAIRS.items() if name in inside))
    if getattr(as_numbers(calls[0].value), "shape", ()) == (5,):
        raise calls[0].mistake("one-child", "That is one child. Return both, each mutated.")
    expect_numbers(calls, (2, 5), "two children, each as long as a parent")
    expect_given_rng(student, breed, *four, RNG)
    samples = [
        student.sample(breed, _OPPOSITES, np.array([5, 5]), RNG, times=2500),
        student.sample(breed, *four, RNG, times=500),
    ]

    def of_case(law: Callable[..., Law]) -> Callable[..., Law]:
        return lambda population, scores, rng: law(population, scores)

    apart = "Your two children have different parents. Select once, and cross once."
    mistakes = [*MISTAKES, ("two-couples", Breeding().strangers, apart)]
    known = [Wrong(label, of_case(law), hint) for label, law, hint in mistakes]
    hint = f"{_POSITIONS} Call `select` once and `crossover` once, and then `mutate` on each child."
    expect_chances(student, samples, of_case(Breeding().pair), hint, known, **_WORDS)
    _expect_every_couple_crossed(student, breed)


def _expect_every_couple_crossed(student: Student, breed: Any) -> None:
    """Children of 0s and of 1s look like their parents only if the cut is very near an end."""
    calls = student.sample(breed, np.tile([[0], [1]], 200), np.array([5, 5]), RNG, times=600)
    ones = np.sort([np.sum(call.value, axis=1) for call in calls])
    uncrossed = (ones[:, 0] <= 3) & (ones[:, 1] >= 197)
    if not often_enough(student, (~uncrossed).sum(), len(calls), 0.98):
        hint = "Some couples are not crossed, as with a crossover rate. Always cross."
        got = f"{uncrossed.sum()} of {len(calls)} were not"
        raise Mistake("sometimes-skipped", hint, expected="every couple to be crossed", got=got)


def judge_loop(student: Student, loop: Any) -> tuple[float, float]:
    """Expect whole new generations. Return the mean number of ones before and after a run."""
    _expect_scores(student, loop)
    _expect_sizes(student, loop)
    expect_given_rng(student, loop, _FLAT, _OPPOSITES, 2, RNG)
    with student.part(0):
        _expect_parents_by_score(student, loop)
        _expect_no_survivor(student, loop)
        _expect_one_generation(student, loop)
        _expect_new_couples(student, loop)
    with student.part(0):
        _expect_generations(student, loop)
    if student.mistakes:  # a miscounted loop also makes the wrong children, so name it first
        student.mistakes.sort(key=lambda mistake: mistake.label not in _MISCOUNTS)
        raise student.mistakes[0]
    return _expect_progress(student, loop)


def _runs(student: Student, loop: Any, *arguments: Any, times: int) -> list[Call]:
    runs = student.sample(loop, *arguments, RNG, times=times)
    for run in runs:
        run.after = None  # children may replace their parents in the very same table
    return runs


def _expect_scores(student: Student, loop: Any) -> None:
    """Scores of the wrong kind would stop the lesson's `select`, far from their cause."""
    run = student.call(loop, _FLAT, _OPPOSITES, 1, RNG, watch=[_FLAT.name], tolerate=True)
    if run.crash and any(np.ndim(seen.arguments[0]) == 2 for seen in run.seen(_FLAT.name)):
        hint = "You give `fitness` the whole population. It scores one individual at a time."
        raise run.mistake("whole-population", hint)
    if run.crash and run.crash.inside and "no attribute 'sum'" in run.crash.text:
        hint = "`scores` must be an array, with a number for each individual. `np.array` makes one."
        raise run.mistake("scores-not-an-array", hint)
    run.expect_no_crash()


def _expect_sizes(student: Student, loop: Any) -> None:
    for size, generations in (4, 1), (2, 1), (10, 1), (6, 3):
        first = student.rng.integers(0, 2, (size, 7))
        run = student.call(loop, _FLAT, first, generations, RNG)
        last, wanted = as_numbers(run.value), f"{size} rows of 7 genes"
        if last is not None and last.shape == first.shape[1:]:
            hint = "That is one individual. Return the whole of the last population."
            raise run.mistake("one-individual", hint, wanted)
        if last is not None and last.ndim == 3:
            hint = "Your list holds pairs of children. Append each child on its own."
            raise run.mistake("pairs-appended", hint, wanted)
        if last is not None and last.ndim == 2 and len(last) != size:
            hint = "Return as many rows as you were given. Each call of `breed` makes two."
            raise run.mistake("wrong-size", hint, wanted, f"{len(last)} rows")
        expect_numbers([run], first.shape, wanted)
    if run.value == first.tolist():
        hint = "Here you return the first population. Children replace it, however fit they are."
        raise run.mistake("no-children", hint, "a new generation")


def _expect_parents_by_score(student: Student, loop: Any) -> None:
    for row in 9, 0, 4:
        first = np.tile([0] + [1] * 19, (10, 1))
        first[row] ^= 1
        run = student.call(loop, _ONLY_FIRST_GENE, first, 1, RNG)
        if (run.value != first[row]).mean() > 0.25:  # mutation alone changes 5% of the genes
            hint = (
                "Individuals with fitness 0 became parents. Select from the whole population, "
                "by the scores that the given `fitness` gives, in the same order."
            )
            raise run.mistake("unfit-parents", hint, f"only children of row {row}, mutated")


def _expect_no_survivor(student: Student, loop: Any) -> None:
    first = student.rng.integers(0, 2, (10, 20))
    first[3] = 1
    runs = _runs(student, loop, _GENTLE, first, 1, times=25)
    if all([1] * 20 in run.value for run in runs):  # by chance, in fewer than half of them
        hint = "The best parent always survives. Here the children replace all their parents."
        raise runs[0].mistake("parent-survives", hint, "children only")


def _expect_one_generation(student: Student, loop: Any) -> None:
    def of_case(law: Callable[..., Law]) -> Callable[..., Law]:
        return lambda _, rows, *rest: in_any_order(law(rows, 1.0 + rows[:, 0]))

    def shuffled(values: np.ndarray, *case: Any) -> np.ndarray:
        return np.where(student.rng.random((len(values), 1, 1)) < 0.5, values, values[:, ::-1])

    runs = _runs(student, loop, _FIRST_GENE, _OPPOSITES, 1, times=3000)
    known = [Wrong(label, of_case(law), hint) for label, law, hint in MISTAKES]
    hint = (
        f"{_POSITIONS} A generation holds only children of the one before, as `breed` makes them."
    )
    # Keeping one child of each couple wastes work, but the text allows it.
    also = [of_case(Breeding().strangers)]
    expect_chances(
        student, [runs], of_case(Breeding().pair), hint, known, read=shuffled, also=also, **_WORDS
    )


def _expect_new_couples(student: Student, loop: Any) -> None:
    run = student.call(loop, _FLAT, student.rng.integers(0, 2, (30, 40)), 1, RNG)
    different = len(np.unique(run.value, axis=0))
    if different <= 18:  # by chance, about one pair of the 30 is equal
        hint = "The same children are there again and again. Call `breed` anew for each pair."
        raise run.mistake("repeated-children", hint, "about 30 different children", different)


def _flips(passed: Callable[[int], int]) -> Callable[..., Law]:
    """The law of the ones in a descendant of zeros, if so many generations have `passed`."""

    def law(fitness: Any, zeros: np.ndarray, generations: int, rng: Any) -> Law:
        length = zeros.shape[1]
        p = (1 - (1 - 2 / length) ** passed(generations)) / 2
        few = {k: math.comb(length, k) * p**k * (1 - p) ** (length - k) for k in range(_MANY_FLIPS)}
        return Law.of(few | {_MANY_FLIPS: 1 - sum(few.values())})

    return law


def _expect_generations(student: Student, loop: Any) -> None:
    """With no selection, mutations pile up at a known pace: they are a clock."""

    def ones(values: np.ndarray, *case: Any) -> np.ndarray:
        turn = np.arange(len(values))  # relatives share mutations, so take one from each run
        return values[turn, turn % values.shape[1]].sum(axis=1).clip(max=_MANY_FLIPS)

    known = [
        Wrong(
            "one-generation",
            _flips(lambda count: 1),
            "Your result is only one generation from the first, however many are asked for. Is "
            "`return` after the loop? Does each generation start with an empty list of children, "
            "and end with them becoming `population`?",
        ),
        Wrong("one-too-few", _flips(lambda count: count - 1), "One generation too few is bred."),
        Wrong("one-too-many", _flips(lambda count: count + 1), "One generation too many is bred."),
    ]
    samples = [
        _runs(student, loop, _FLAT, np.zeros((size, 20), int), generations, times=300)
        for size, generations in ((16, 1), (2, 3))
    ]
    hint = (
        "Breed exactly `generations` times. Keep the children in a list of their own until it is "
        "full, so that none of them breeds too early."
    )
    what = "the number of genes that have mutated"
    expect_chances(student, samples, _flips(int), hint, known, read=ones, what=what)


def _expect_progress(student: Student, loop: Any) -> tuple[float, float]:
    first = student.rng.integers(0, 2, (40, 20))
    run = student.call(loop, _STEEP, first, 25, RNG, watch=[_STEEP.name])
    start = first.tolist()
    if all(seen.arguments[0] in start for seen in run.seen(_STEEP.name)):
        hint = "No child is ever scored. Make `scores` inside the loop, for each new generation."
        raise run.mistake("stale-scores", hint, "`fitness` to get the children too", "it does not")
    before, after = first.sum(axis=1).mean(), np.sum(run.value, axis=1).mean()
    if after <= 15:  # a right loop ends near 18
        hint = "The population hardly improves. Select by the scores of the present generation."
        expected = "more than 15 ones in 20 bits, when ones are rewarded"
        raise run.mistake("no-progress", hint, expected, f"{after:.1f} on average")
    return before, after
