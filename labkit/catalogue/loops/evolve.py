"""The check of a function that hands the student's own parts to `ga.evolve`."""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from labkit.catalogue.loops.breeding import Cross, Mutate
from labkit.catalogue.loops.loop import Problem, Watcher, judge_stages
from labkit.catalogue.loops.runs import Run
from labkit.catalogue.loops.stages import Decode, Part
from labkit.grading.authoring import (
    EVOLVE,
    WORKS,
    Student,
    expect_fresh_draws,
    expect_handed_on,
    expect_settings,
)
from labkit.grading.checks.student import Answer

_STOP_RULES = {"target", "patience", "time_limit", "max_evaluations", "generations"}


class Evolve(Watcher):
    """A search on `ga.evolve`: its parameters, and its parts in the order that a child passes them.

    `problems` each make its arguments, but for `seed`. `length(given)` is the number of genes,
    `settings(given)` what `ga.evolve` must get, and `children(given)` about how many a run breeds.
    `ends` are the lab's own checks of a `Run`, and each counts as a stage.
    """

    def __init__(
        self,
        takes: str,
        *parts: Part,
        problems: Sequence[Problem],
        length: Callable[[Any], int],
        settings: Callable[[Any], Mapping[str, Any]],
        children: Callable[[Any], int],
        ends: Sequence[Callable[[Student, Run], None]],
        hints: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(takes, parts)
        self.problems, self._length, self.settings = problems, length, settings
        self.children, self.ends, self.hints = children, ends, dict(hints or {})
        self.operators = [part for part in parts if isinstance(part, (Cross, Mutate))]

    def length(self, run: Run) -> int:
        """Return the number of genes."""
        return self._length(run.given)

    def ordinary_runs(self, run: Run) -> list[Run]:
        """One run is long enough to show what is never called."""
        return [run]

    def must_breed(self, run: Run) -> bool:
        """The problems are too hard to be solved at once."""
        return True

    def breeding_starts(self, run: Run) -> int:
        """No part has a rival."""
        return 0

    def why_not_a_chromosome(self, run: Run, genes: list[Any]) -> tuple[str, str] | None:
        """Expect the right length."""
        if len(genes) == run.length:
            return None
        hint = f"A chromosome has {run.length} genes here, not {len(genes)}."
        return "wrong-length", f"{hint} {self.hints.get('length', '')}".strip()

    def one_at_a_time(self, count: int) -> str:
        """Say what to do about passing a whole population."""
        return "`ga.each` hands a function one at a time."

    def run(
        self, student: Student, answer: Answer, values: Mapping[str, Any], children: int = 0
    ) -> Run:
        """Watch one run, and cut it short if it breeds far more than it should, or than this."""
        values = {"seed": int(student.rng.integers(1000)), **values}
        arguments = self.arguments(values)
        given = SimpleNamespace(**values)
        most = (len(self.called) + 1) * (children or self.children(given) + 200)
        options = {"watch": [EVOLVE, *self.names(values)], "max_calls": most, "log": most}
        return Run(self, student, student.call(answer, *arguments, tolerate=True, **options))

    def judge(self, student: Student, answer: Answer) -> None:
        """Each part, the settings and each of `ends` earn an equal share."""
        problems = [problem(student, 0) for problem in self.problems]
        count = len(self.called) + 1 + len(self.ends)
        for values in problems:
            run = self.run(student, answer, values)
            self._expect_a_ga(student, run, WORKS / count)
            if failed := judge_stages(student, self._checks(student, run)):
                student.earned(WORKS * (1 - len(failed) / count))
                return
        student.earned(WORKS)
        self._expect_nothing_kept(student, answer, problems)
        self._expect_seed_obeyed(student, answer, problems[0])

    def _checks(self, student: Student, run: Run) -> Iterator[tuple[Any, Callable[[], None]]]:
        do = functools.partial
        if not any(part.calls(run) for part in self.operators):  # a low target ends a run at once
            yield "settings", do(self._expect_settings, student, run)
            yield "settings", do(self._expect_no_other_stop, run)
        yield from (
            (part, do(part.check_run, student, run)) for part in self.in_order_of_calls(run)
        )
        yield "settings", do(self._expect_settings, student, run)
        yield "settings", do(self._expect_budget, run)
        for giver, taker in itertools.pairwise(self.called):
            yield giver, do(self._expect_handed_on, run, giver, taker)
        yield from ((end, do(end, student, run)) for end in self.ends)

    def _expect_a_ga(self, student: Student, run: Run, share: float) -> None:
        names = {part.name for part in self.operators}
        bred = any(part.calls(run) for part in self.operators) or run.call.seen(EVOLVE)
        if bred or "evolve" in student.names_used(run.call.name):
            student.earned(share)  # it is written, whatever stops it
        self.expect_no_crash(student, run)
        if not bred:
            hint = (
                "A stored answer is no search, and trying values in turn or at random is no GA."
                f" Evolve them with your `{'` and `'.join(sorted(names))}`."
            )
            raise run.call.mistake("not-a-ga", hint, "calls to your operators", "none")

    def expect_passed_on(self, student: Student, run: Run) -> None:
        """Check the arguments and the settings of a further run, which one of `ends` has made."""
        for part in self.called:
            part.check_calls(student, run)
        self._expect_settings(student, run)

    def _expect_settings(self, student: Student, run: Run) -> None:
        self.expect_no_crash(student, run)
        for name, value in self.settings(run.given).items():
            hint = self.hints.get(name, "Pass on the settings as the task gives them.")
            expect_settings(
                run.call, {name: value}, hint, read=_rounded_up if name == "target" else float
            )
        crosses = any(isinstance(part, Cross) for part in self.called)
        for given in self._evolved(run) if not crosses else ():
            usual = ("OnePoint",) if "Bits" in str(given.get("encoding")) else ("Line", "Blend")
            if not str(given.get("crossover", usual[0])).startswith(usual):
                hint = "Leave the crossover at its default."
                raise run.call.mistake("wrong-setting", hint, "no `crossover`", given["crossover"])

    def _evolved(self, run: Run) -> list[dict[str, Any]]:
        """The settings of each call to `ga.evolve`."""
        return [seen.arguments[0] for seen in run.call.seen(EVOLVE)]

    def _expect_no_other_stop(self, run: Run) -> None:
        """Explain a run that has ended too soon."""
        given = {name for each in self._evolved(run) for name in each if each[name] is not None}
        for name in sorted(given & _STOP_RULES - self.settings(run.given).keys()):
            hint = f"`ga.evolve` gets `{name}`, which ends the run early. The task sets none."
            raise run.call.mistake("wrong-setting", hint, f"no `{name}`", "the run was cut short")

    def _expect_budget(self, run: Run) -> None:
        """A fitness that remembers its results is called less often, so children are counted."""
        wanted, last = self.children(run.given), self.operators[-1]
        for part in reversed(self.operators):
            made = len(part.calls(run)) * getattr(part, "children", 1)
            few, many = 0 < made < 0.95 * wanted, made > 1.05 * wanted and part is last
            if few or many or run.endless:
                if few and not run.endless:
                    self._expect_no_other_stop(run)
                hint, got = self._why_other_budget(run, part, many), f"`{part.name}` made {made}"
                got = "it kept going" if run.endless else got
                raise run.call.mistake("wrong-budget", hint, f"about {wanted} children", got)

    def _why_other_budget(self, run: Run, part: Part, many: bool) -> str:
        evolved = self._evolved(run)
        if len(evolved) > 1:
            return "`ga.evolve` is called more than once. One search is one call."
        needed = self.settings(run.given).keys() & {"population", *_STOP_RULES}
        if not evolved or needed - evolved[0].keys():
            amount = "more" if run.endless or many else "fewer"
            told = f"One run breeds {amount} children than it should."
            return f"{told} {self.hints.get('children', '')}".strip()
        if run.endless and not many:
            part = max(self.called, key=lambda each: run.call.counts[run.watched(each.name)])
        if run.endless or many:
            return f"`{part.name}` is called more than once for a child. Once is enough."
        return f"Only some children go through `{part.name}`, as when a draw decides. All must."

    def _expect_handed_on(self, run: Run, giver: Part, taker: Part) -> None:
        """What each part makes must reach the next. A right run passes on nearly all of it."""
        calls = giver.calls(run)
        if isinstance(giver, Cross) and all(s.arguments[0] == s.arguments[1] for s in calls):
            hint = "One parent is crossed with itself, which only copies it. Pass on both."
            raise run.call.mistake("one-parent", hint, "a mother and a father", "one twice")
        if not run.call.crash and self.is_in_use(run, giver) and self.is_in_use(run, taker):
            hint = f"What `{giver.name}` returns does not reach `{taker.name}` unchanged."
            hint += " Look at what your code does with it between the two."
            made = getattr(giver, "results", lambda seen: [seen.value])
            names = run.watched(giver.name), run.watched(taker.name)
            expect_handed_on(run.call, *names, "result-dropped", hint, made)

    def is_in_use(self, run: Run, part: Part) -> bool:
        """Say whether a part does its job throughout, and not only for the result."""
        if not getattr(part, "optional", False):
            return True
        most = max(len(each.calls(run)) for each in self.called if isinstance(each, Decode))
        return 2 * len(part.calls(run)) >= most > 2

    def _expect_nothing_kept(self, student: Student, answer: Answer, problems: Any) -> None:
        """A cache outside the function shows when the same chromosomes meet other arguments."""
        first, last = problems[0] | {"seed": 0}, problems[-1]
        for name in (name for name in last if np.isscalar(last[name]) and student.keeping):
            for values in first, first | {name: last[name]}:
                self.run(student, answer, values)  # only what `student` notices counts

    def _expect_seed_obeyed(self, student: Student, answer: Answer, values: Any) -> None:
        """Compare the first children of three runs. A seed of 0 is a seed too."""
        runs = [self.run(student, answer, {**values, "seed": seed}, 150) for seed in (0, 0, 417)]
        # A cache saves other calls, but never one to an operator.
        logs = [self.operators[0].calls(run) for run in runs]
        first, again, other = (log[: min(map(len, logs)) - 1] for log in logs)
        if first != again:
            hint = "Two runs differ from the start. Does `ga.evolve` get `seed`, even if it is 0?"
            if first[0].arguments == again[0].arguments:
                hint = "Give your operators the `rng` that `ga.evolve` hands you, and no other."
            raise runs[0].call.mistake("seed-ignored", hint, "the same run from a seed", "another")
        if first[:1] == other[:1]:
            hint = "Use the `seed` that is passed in, not one of your own."
            raise runs[0].call.mistake(
                "seed-ignored", hint, "another run from another seed", "the same"
            )
        expect_fresh_draws(runs[0].call, self.operators[-1].name)


def _rounded_up(target: float) -> float:
    """For a fitness that counts, any target above one less has the same effect."""
    return -(-target // 1)
