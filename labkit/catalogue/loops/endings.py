"""When a loop stops, and what it returns."""

import itertools
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import names_in
from labkit.catalogue.loops.runs import Key, Run
from labkit.catalogue.loops.stages import Stage
from labkit.grading.authoring import Student, as_numbers, same, show
from labkit.grading.checks.diagnosis import wrong_kind
from labkit.grading.lab.labs import LabError

_ITEMS = {
    "population": "the whole last population",
    "best": "the best chromosome",
    "solution": "a solution or None",
    "history": "a flat list with one number for each generation",
}


class Returns(Stage):
    """What the loop returns, in order: any of "population", "best", "solution" and "history".

    The history holds the best fitness of each population, from the first to the last. A solution is
    a chromosome whose fitness is `target`, at which the loop stops, or else None. `easy` then makes
    a problem on which solutions turn up all the time.
    """

    def __init__(self, items: str, target: Any = 0, easy: Any = None) -> None:
        self.items, self.target, self.easy = names_in(items), target, easy
        if unknown := [item for item in self.items if item not in _ITEMS]:
            raise LabError(f"A loop cannot return {unknown[0]}, but only: {', '.join(_ITEMS)}.")

    def read(self, run: Run) -> dict[str, Any]:
        """Return the items of a run's result by name, if they have the right form."""
        value, length = run.call.value, run.length
        values = [value] if len(self.items) == 1 else value
        shapes = {"population": (2, length), "best": (1, length), "solution": (1, length)}

        def fits(item: str, value: Any) -> bool:
            if (numbers := as_numbers(value)) is None:
                return item == "solution" and value is None
            return (
                (numbers.ndim, numbers.shape[-1:]) == (shapes[item][0], (length,))
                if item in shapes
                else numbers.ndim == 1
            )

        expected = ", and then ".join(_ITEMS[item] for item in self.items)
        hint = f"Return {expected}."
        if isinstance(values, list) and len(values) == len(self.items):
            if all(map(fits, self.items, values)):
                return dict(zip(self.items, values, strict=True))
            if all(map(fits, self.items, values[::-1])):
                hint = f"The results are in the wrong order. {hint}"
        if self.items == ["population"] and value is not None:
            hint = f"{wrong_kind(value, np.zeros((run.size, length)).tolist())[1]} {hint}"
        if value is None:
            hint = f"Your function gives back None here. {hint}"
        raise run.call.mistake("wrong-shape", f"{hint} A chromosome has {length} genes.", expected)

    def has_solution(self, run: Run) -> bool:
        """Say whether a run claims to have ended at a solution."""
        value = run.call.value
        if "solution" not in self.items or run.call.crash:
            return False
        if len(self.items) > 1:
            at = self.items.index("solution")
            value = value[at] if isinstance(value, list) and len(value) > at else None
        return value is not None

    def check_all(self, student: Student, runs: Sequence[Run]) -> None:
        """Check each run's end, and then those of runs that find solutions."""
        for run in runs:
            self.check_end(student, run)
        if not self.easy:
            return
        limits = [(2, 50), (1, 25), (runs[0].loop.fewest, 8)]
        easy = [
            run for n, times in limits for run in runs[0].loop.runs(student, self.easy, 4, n, times)
        ]
        self._expect_stop(easy)
        for run in easy:
            self.check_end(student, run)

    def _expect_stop(self, runs: Sequence[Run]) -> None:
        missed = [
            old
            for run in runs
            for old in [each for each in run.generations if self.target in each.population][:1]
        ]
        if not missed:
            return
        label, hint = (
            "solution-overlooked",
            "Look for a solution before you select, and stop there.",
        )
        if len(missed) > 4 and all(old.population[0] == self.target for old in missed):
            label = "solution-at-index-0"
            hint = "A solution at position 0 is overlooked. In an `if`, 0 counts as False."
        elif len(missed) > 4 and not any(old.number for old in missed):
            hint = f"A solution in generation 0 is overlooked. {hint}"
        got = f"selection went ahead on {show(missed[0].population)}"
        raise missed[0].fault(label, hint, "a stop at the first solution", got)

    def check_end(self, student: Student, run: Run) -> None:
        """Check the number of generations of one run, and its result."""
        run.loop.expect_no_crash(student, run)
        result = self.read(run)
        if "solution" in result:
            self._expect_solution(run, result)
        solved = result.get("solution") is not None
        count = len(run.generations) if solved else run.limit
        # A loop may breed once more after its last look, and throw that generation away.
        spare = "history" in result and run.loop.survival.children(run) > 1
        if not count <= len(run.generations) <= min(count, run.limit) + (spare and not solved):
            label = "no-generation-limit" if len(run.generations) > run.limit else "stops-early"
            unit = run.loop.generations
            hint = f"It makes {len(run.generations)} {unit}, and `{unit}` is {run.limit}."
            hint += " The first population is not one of them." * (
                abs(len(run.generations) - count) == 1
            )
            if 1 < len(run.generations) < count - 1:
                hint += " Does it have a reason to stop that the task does not give?"
            raise run.call.mistake(label, hint, f"{run.limit} {unit}", len(run.generations))
        bests = [run.ranked(old.population)[0] for old in run.generations[:count]]
        finals = self._finals(run, count)
        if "history" in result:
            self._expect_history(run, list(map(run.known, result["history"])), bests, finals)
            finals = [run.known(result["history"][-1])]
        if "best" in result and finals and run.key(result["best"]) not in finals:
            told = self._why_not_the_best(run, result["best"], bests)
            hint = f"{told} Return the best chromosome of the last population.".strip()
            got = f"one with {show(run.key(result['best']))}"
            raise run.call.mistake("not-the-best", hint, f"{run.loop.word} {show(finals[0])}", got)
        if "population" in result:
            self._expect_last_population(run, result["population"])

    def _why_not_the_best(self, run: Run, returned: list[Any], bests: list[Key]) -> str:
        if run.key(returned) in bests:
            return "Yours was the best of an earlier population, and a later child has beaten it."
        last = run.generations[-1].children if run.generations else []
        if run.generations and (alive := run.loop.survival.after(run.generations[-1])):
            seen = (genes for old in run.generations for genes in (*old.parents, *old.children))
            last = [genes for genes in seen if run.key(genes) in alive]
        if len(last) > 2 and not min(last) < returned < max(last):
            return (
                "Yours comes first or last in the order of its genes, as when `min` or `max` is"
                " given the chromosomes themselves."
            )
        return ""

    def _finals(self, run: Run, count: int) -> list[Key]:
        """List what the best fitness of the last population may be, if anything tells."""
        if count < len(run.generations):
            return run.ranked(run.generations[count].population)[:1]
        if count:
            return run.loop.survival.bests(run.generations[-1])
        return run.ranked(run.loop.start.first(run) or ())[:1]

    def _expect_last_population(self, run: Run, population: list[Any]) -> None:
        if len(population) != run.size:
            hint = "Return the whole last population."
            raise run.call.mistake("population-size", hint, run.size, len(population))
        last = (
            run.loop.survival.after(run.generations[-1]) if run.limit else run.loop.start.first(run)
        )
        if last and run.keys(population) != Counter(last):
            hint = "Return the survivors of the last generation."
            raise run.call.mistake("not-the-survivors", hint, f"those with {show(last)}")

    def _expect_solution(self, run: Run, result: dict[str, Any]) -> None:
        solution, met = result["solution"], self.target in result.get("history", ())
        word = f"{run.loop.word} is {self.target}"
        if solution is None and met:
            hint = "The run met a solution but returned None. Look for one before you give up."
            raise run.call.mistake("solution-missed", hint, "the solution")
        if solution is not None and run.key(solution) != self.target:
            hint = f"Return a chromosome only if its {word}, and None otherwise."
            if met:
                hint = f"The run met a solution, but returns another. Return the one whose {word}."
            raise run.call.mistake("not-a-solution", hint, "a solution, or None")
        if solution is not None:
            run.loop.start.expect_in_range(run, np.array([solution]))
        if solution is not None and result.get("history", [self.target])[-1:] != [self.target]:
            hint = "The history must end with the generation that holds the solution."
            raise run.call.mistake("wrong-history", hint, f"a last entry of {self.target}")

    def _expect_history(
        self, run: Run, history: list[Key], bests: list[Key], finals: list[Key]
    ) -> None:
        if history[:-1] == bests and history and (not finals or history[-1] in finals):
            return
        after = "after every birth" if run.loop.survival.steady else "of every later one"
        hint = (
            f"The history holds the best {run.loop.word} of the first population, and then {after}."
        )
        expected = f"{len(bests) + 1} entries, starting {show([*bests, *finals[:1]][:8])}"
        told = self._why_other_history(run, history, bests)
        raise run.call.mistake("wrong-history", f"{told} {hint}".strip(), expected, show(history))

    def _why_other_history(self, run: Run, history: list[Key], bests: list[Key]) -> str:
        if history[: len(bests)] == bests:
            extra = len(history) - len(bests) - 1
            return {
                -1: "The last population is missing from it.",
                0: "Its last entry is wrong.",
            }.get(extra, f"It has {extra} too many.")
        populations = [old.population for old in run.generations]
        children = [run.ranked(map(run.key, old.children))[0] for old in run.generations]
        others = {
            "It holds the worst of each population.": [
                run.ranked(keys)[-1] for keys in populations
            ],
            f"It holds the position of the best, and not its {run.loop.word}.": [
                keys.index(run.ranked(keys)[0]) for keys in populations
            ],
            "It holds the means.": [statistics.fmean(keys) for keys in populations],
            "It holds the first individual's.": [keys[0] for keys in populations],
            "The first population is missing.": bests[1:],
            "It is one step late: the first population is there twice.": bests[:1] + bests,
            "It holds the children's, whether or not they are the best.": bests[:1] + children,
            "An entry is added only when the population changes.": [
                run.ranked(keys)[0] for keys, _ in itertools.groupby(populations)
            ],
            "An entry is added only when the best improves.": list(dict.fromkeys(bests)),
        }
        for digits in range(6):
            if history[: len(bests)] == [round(best, digits) for best in bests]:
                return "Its entries are rounded. Keep them exact."
        for words, other in others.items():
            if len(other) > 1 and same(history[: len(other)], other[: len(history)]):
                return words
        return ""
