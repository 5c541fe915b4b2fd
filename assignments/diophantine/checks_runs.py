"""The check of several runs."""

from typing import Any

import numpy as np

from labkit.grading.authoring import WORKS, Function, Student, same, show

MANUALS, RIVALS = ("roulette", "reset"), ("tournament", "creep")


def check_several_runs(student: Student) -> None:
    """A stand-in `solve` tells what it was given, and fails if its first draw is high."""
    lent = {name: name for name in ("solve", *MANUALS, *RIVALS)}
    for operators, count in (RIVALS, 12), (MANUALS, 5), (("roulette", "creep"), 1):
        seeds = (student.rng.permutation(1000)[:count] + 10).tolist()
        seeds[-1] = seeds[0]
        arguments = [[2, 3], 20 + count, *map(Function, operators), seeds]
        call = student.call("several_runs", *arguments, replace=lent)
        draws = [np.random.default_rng(seed).random() for seed in seeds]
        results = call.value if isinstance(call.value, list) else []
        if not results or not all(map(_is_a_run, results)):
            hint = "Return a list that holds, for each seed, the whole pair that `solve` returns."
            raise call.mistake("wrong-shape", hint, f"a list of {count} pairs", "something else")
        told = [history for _, history in results]
        if len(told) != count:
            hint = "Call `solve` once for each seed, and keep every result."
            if len(told) == sum(draw < 0.5 for draw in draws) and all(r[0] for r in results):
                hint = f"The runs that find nothing are left out. {hint}"
            elif len(told) == 1:
                hint = f"Only one run is returned, as when `return` is inside the loop. {hint}"
            raise call.mistake("wrong-count", hint, f"{count} results", f"{len(told)} results")
        if wrong := [row[3:7] for row in told if row[3:7] != [[2, 3], 20 + count, *operators]]:
            hint = (
                "Pass on to `solve` the equation and the operators that you were given, in order."
            )
            raise call.mistake(
                "fixed-equation", hint, "the same arguments", f"`solve` got {show(wrong[0])}"
            )
        student.earned(WORKS / 2)
        if not same(got := [row[0] for row in told], draws):
            raise call.mistake(
                "seeds-ignored", _why_other_runs(got, draws), "one run for each seed", "other runs"
            )
        if wrong := [row[1:3] for row in told if row[1:3] != [50, 150]]:
            hint = "Give `solve` the task's population size and generation limit, in that order."
            raise call.mistake(
                "wrong-settings",
                hint,
                "size 50 and 150 generations",
                f"`solve` got {show(wrong[0])}",
            )


def _is_a_run(result: Any) -> bool:
    return isinstance(result, list) and len(result) == 2 and isinstance(result[1], list)


def _why_other_runs(got: list[Any], draws: list[float]) -> str:
    """Tell from each run's first random number where its generator came from."""
    if None in got:
        return (
            "`solve` needs a generator, `np.random.default_rng(seed)`, not the seed or another"
            " kind."
        )
    if sorted(got) == sorted(draws):
        return "The results are in another order. Keep them in the order of the seeds."
    why = "The runs do not follow their seeds."
    if len(set(got)) == 1:
        why = "Every run starts from the same seed."
    elif got[0] == draws[0]:
        why = "The runs share one generator."
    elif got[1] == np.random.default_rng(1).random():
        why = "The runs are seeded with 0, 1, 2 and so on, not with the seeds that are passed in."
    return f"{why} Give each run a new generator of its own, made from that run's seed."
