"""Checks of the loop. They watch the student's operators while it runs."""

import itertools

import numpy as np

from labkit.diophantine import Equation
from labkit.grading.authoring import (
    RNG,
    Call,
    Function,
    Student,
    as_numbers,
    expect_given_rng,
    same,
    show,
    succeeds,
)

from . import checks_flow as flow
from .checks_equation import nearest_solvable, own_equation, solves
from .checks_flow import errors_by_generation

_MANUALS = ("roulette", "reset")
_IMPROVED = ("tournament", "creep")
#: It passes both quick tests, but no positive numbers solve it.
_GAP = Equation([6, 10, 15], 60)


def _arguments(equation: Equation, operators: tuple[str, str], size: int, generations: int) -> list:
    problem = [list(equation.coefficients), equation.target]
    return [*problem, *map(Function, operators), size, generations, RNG]


def _runs(
    student: Student,
    equation: Equation,
    operators: tuple[str, str],
    size: int,
    generations: int,
    times: int = 1,
) -> list[Call]:
    """Run the loop with its parts watched. A crash is left for the caller to judge."""
    return student.sample(
        "solve",
        *_arguments(equation, operators, size, generations),
        times=times,
        watch=["error", operators[0], "crossover", operators[1]],
        # Room enough for a loop that works out every error again for each couple.
        max_calls=(size + 20) * size * (generations + 2),
        log=20_000,
        replace={"may_have_solution": "may_have_solution"},
        tolerate=True,
    )


def _outcome(run: Call, equation: Equation, generations: int) -> tuple[list | None, list]:
    """Expect a run to have ended in time, with a true solution or None, and a history."""
    history = run.value[1] if isinstance(run.value, list) and len(run.value) == 2 else None
    too_long = isinstance(history, list) and len(history) > generations + 1
    if too_long or (run.crash and run.crash.kind == "WorkLimit"):
        raise run.mistake(
            "no-generation-limit",
            "Your loop must give up after `generations` generations, or it will never end on "
            "an equation that has no solution.",
            f"a stop after {generations} generations",
            "it kept going",
        )
    run.expect_no_crash()
    if not isinstance(history, list) or as_numbers(history) is None:
        hint = "Return two things, whether or not a solution was found."
        raise run.mistake("wrong-shape", hint, "a solution or None, and a list of best errors")
    solution = run.value[0]
    if solution is not None and not solves(solution, equation):
        hint = "Return a chromosome only if its error is 0, and None otherwise."
        raise run.mistake("not-a-solution", hint, f"a solution of {equation}, or None")
    if solution is None and 0 in history:
        hint = "The run met a solution but did not return it."
        raise run.mistake("solution-missed", hint, "the solution")
    return solution, history


def _expect_a_search(student: Student) -> None:
    """On an equation small enough for brute force, see whether the loop breeds at all."""
    equation = Equation(student.rng.permutation([1, 3, 5, 7]), int(student.rng.integers(150, 200)))
    (run,) = _runs(student, equation, _IMPROVED, 10, 5)
    evaluations = run.counts["error"]
    bred = sum(run.counts.values()) > evaluations
    if run.crash and run.crash.kind != "WorkLimit" and not bred:
        run.expect_no_crash()
    found = run.value[0] if isinstance(run.value, list) and run.value else None
    if bred or (0 < evaluations <= 30 and solves(found, equation)):  # luck in generation 0
        return
    expected = "a search by your own selection, crossover and mutation"
    if evaluations == 0 and isinstance(found, list) and not solves(found, equation):
        hint = "This does not solve the equation that was given. A stored answer is not a search."
        raise run.mistake("pasted-answer", hint, expected)
    hint = "Trying values in turn or at random is not a GA: children must be bred from parents."
    raise run.mistake("not-a-ga", hint, expected, "none of the three was called")


def _expect_first_genes_in_range(student: Student) -> None:
    (run,) = _runs(student, _GAP, _MANUALS, 80, 1)
    first = itertools.takewhile(lambda seen: seen.name == "error", run.log)
    genes = as_numbers([seen.arguments[0] for seen in first])
    bounds = _GAP.bounds()[1]
    if genes is not None and genes.shape[1:] == (3,):
        student.risk += 6 * (1 - 1 / max(bounds)) ** 79
        expected = f"first genes from [1, 1, 1] to {show(bounds)}"
        got = f"from {show(genes.min(axis=0))} to {show(genes.max(axis=0))}"
        if genes.min() < 1:
            hint = "The first population holds genes of 0 or less. They must be positive."
            raise run.mistake("gene-below-one", hint, expected, got)
        if len(genes) > 1 and np.all(genes == genes[0]):
            hint = "The first individuals are all the same. Draw each anew: `[x] * n` only repeats."
            raise run.mistake("one-draw-for-all", hint, expected, got)
        if np.any(genes.max(axis=0) != bounds) or np.any(genes.min(axis=0) != 1):
            hint = "Draw each first gene from 1 to its value in `upper_bounds`, both included."
            raise run.mistake("range-off-by-one", hint, expected, got)
    _outcome(run, _GAP, 1)


def _expect_stop_at_a_solution(student: Student) -> None:
    """On a tiny equation solutions turn up everywhere, in generation 0 and at position 0 too."""
    equation = Equation([1, 2], 7)
    runs = _runs(student, equation, _IMPROVED, 4, 2, times=60)
    overlooked = [
        (run, errors)
        for run in runs
        for errors in [e for e in errors_by_generation(run, "tournament") if 0 in e][:1]
    ]
    if overlooked:
        run, errors = overlooked[0]
        label = "division-by-zero"
        hint = "Look for a solution before you select: roulette would divide by its error of 0."
        if all(errors[0] == 0 for _, errors in overlooked):
            label = "solution-at-index-0"
            hint = "A solution at position 0 is overlooked. In an `if`, 0 counts as False."
        got = f"selection went ahead on the errors {show(errors)}"
        raise run.mistake(label, hint, "a stop as soon as an error is 0", got)
    for run in runs:
        _outcome(run, equation, 2)


def _expect_elite(student: Student, equation: Equation) -> None:
    arguments = _arguments(equation, _MANUALS, 6, 12)
    run = student.call("solve", *arguments, watch=["roulette"], replace={"reset": "scramble"})
    bests = [min(errors) for errors in errors_by_generation(run, "roulette")]
    if bests != sorted(bests, reverse=True):
        hint = "The best individual gets lost. Copy it, unmutated, into the next generation."
        got = f"{show(bests)}, when mutation changes every gene"
        raise run.mistake("no-elite", hint, "a best error that never rises", got)


def _expect_history(run: Call, history: list, generations: int) -> None:
    bests = [min(errors) for errors in errors_by_generation(run, "roulette")]
    if run.value[0] is None and len(history) < generations:
        hint = "Go on until a solution or the limit, and note the best error of every generation."
        raise run.mistake("wrong-history", hint, f"{generations + 1} best errors")
    if history[:1] != bests[:1] or not set(bests) <= set(history):
        hint = "The history holds the smallest error of each generation, starting with the first."
        raise run.mistake("wrong-history", hint, f"a history that starts {show(bests[:5])}")


def check_solve(student: Student) -> None:
    _expect_a_search(student)
    # With numbers this large no two chromosomes share an error, so each can be followed.
    huge = Equation(
        student.rng.permutation([53, 64, 75, 97]), int(student.rng.integers(10**9, 2 * 10**9))
    )
    student.risk += 1e-6  # that one of its 520 chromosomes is a solution, which cuts the run short
    (run,) = _runs(student, huge, _MANUALS, 20, 25)
    flow.expect_no_crash(run)
    flow.expect_operators_used(run)
    flow.expect_genetic_flow(run, huge, *_MANUALS)
    student.earned(0.4)
    flow.expect_size(run, "roulette", 20, slack=1)  # one too many or too few costs less, below
    _, history = _outcome(run, huge, 25)
    _expect_first_genes_in_range(student)
    student.earned(0.5)
    _expect_stop_at_a_solution(student)
    student.earned(0.6)
    _expect_elite(student, huge)
    _expect_history(run, history, 25)
    student.earned(0.7)
    expect_given_rng(student, "solve", *_arguments(huge, _MANUALS, 6, 2), times=2)
    student.earned(0.8)
    flow.expect_size(run, "roulette", 20, slack=0)
    flow.expect_rate(run, "reset", genes=4)
    # Tournaments, since a wheel may fairly give nearly every spin to one individual.
    (run,) = _runs(student, Equation(huge.coefficients[:3], huge.target), _IMPROVED, 40, 3)
    student.risk += 1e-6  # that every couple of three generations is one individual twice
    flow.expect_two_parents(run)
    flow.expect_rate(run, "creep", genes=3)
    _expect_own_equation_solved(student)


def _expect_own_equation_solved(student: Student) -> None:
    equation = nearest_solvable(own_equation(student))
    runs = []

    def attempt() -> bool:
        arguments = _arguments(equation, _IMPROVED, 50, 300)
        runs.append(student.call("solve", *arguments, seconds=20))
        return _outcome(runs[-1], equation, 300)[0] is not None

    if not succeeds(student, attempt, chance=0.6, needed=2):
        hint = "The parts work, but the search is weak. Compare your loop with the six steps."
        got = f"fewer than 2 of {len(runs)} runs solved it"
        raise runs[-1].mistake("rarely-solves", hint, "most runs to solve your equation", got)


def check_several_runs(student: Student) -> None:
    lent = {name: name for name in ("solve", "tournament", "creep", "roulette", "reset")}
    for operators, count in ((_IMPROVED, 3), (_MANUALS, 5)):
        seeds = (student.rng.permutation(1000)[:count] + 10).tolist()
        arguments = [[2, 3], 20 + count, *map(Function, operators), seeds]
        call = student.call("several_runs", *arguments, replace=lent)
        results = call.value if isinstance(call.value, list) else []
        if len(results) != count or not all(isinstance(r, list) and len(r) == 2 for r in results):
            hint = "Call your `solve` once for each seed, and collect what it returns."
            raise call.mistake("wrong-shape", hint, f"a list of {count} results of `solve`")
        if any(result[0] != [2, 3, 20 + count, *operators] for result in results):
            hint = "Pass on to `solve` the equation and the operators that you were given."
            got = f"`solve` was called with {show(results[0][0])}"
            raise call.mistake("fixed-equation", hint, "the same arguments", got)
        student.earned(0.5)
        draws = [np.random.default_rng(seed).random() for seed in seeds]
        told = as_numbers([result[1] for result in results])
        if told is None or told.shape != (count, 3) or not same(told[:, 0].tolist(), draws):
            hint = "Give each run a new generator of its own, made from that run's seed."
            raise call.mistake("seeds-ignored", hint, "one run for each seed", "other runs")
        if np.any(told[:, 1:] != [50, 150]):
            hint = "Give `solve` the task's population size and generation limit, in that order."
            got = f"{told[0, 1]:g} and {told[0, 2]:g}"
            raise call.mistake("wrong-settings", hint, "size 50 and 150 generations", got)
