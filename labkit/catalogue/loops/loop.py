"""The one check of a loop. It watches a few runs, and lets each stage judge what it saw."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from labkit.catalogue.definition import names_in
from labkit.catalogue.loops.breeding import Cross, Mutate, RandomParents, Select
from labkit.catalogue.loops.endings import Returns
from labkit.catalogue.loops.runs import Key, Run
from labkit.catalogue.loops.stages import Part, Stage
from labkit.catalogue.loops.starts import Given, Start
from labkit.catalogue.loops.survival import Survival
from labkit.grading.authoring import (
    RNG,
    WORKS,
    Function,
    Mistake,
    Student,
    expect_given_rng,
    expect_unchanged,
)
from labkit.grading.checks.student import Answer
from labkit.grading.lab.labs import LabError

#: Makes the loop's own arguments, by name, for a population of this size.
Problem = Callable[[Student, int], Mapping[str, Any]]
#: An input that takes more characters than this is named, and not written out.
_LONGEST_INPUT = 320
#: A few individuals and many generations, so that a stop rule of the student's own shows.
_LONG = 4, 160


class Watcher:
    """What the checks of a student's own loop, and of one on `ga.evolve`, have in common."""

    def __init__(self, takes: str, stages: Sequence[Stage]) -> None:
        self.parameters, self.stages = names_in(takes), list(stages)
        self.called = [stage for stage in stages if isinstance(stage, Part)]

    def for_task(self, name: str) -> Callable[[Student], None]:
        """Return the check of the student's function of this name."""
        return functools.partial(self.check, answer=name)

    def __call__(self, student: Student) -> None:
        """Refuse to check, since only a `Task` knows the name of the student's function."""
        raise LabError("Give a loop to a Task, or call its check(student, name).")

    def check(self, student: Student, answer: Answer) -> None:
        """Check a student's loop, and keep its input short in whatever is found."""
        found: list[Mistake] = []
        try:
            self.judge(student, answer)
        except Mistake as mistake:
            found.append(mistake)
            raise
        finally:
            for each in *found, *student.mistakes:
                if len(each.call) > _LONGEST_INPUT and each.rerun:
                    name = each.rerun.partition("(")[0]
                    each.call = (
                        f"{name}({', '.join(self.parameters)})  # Too long to show."
                        f' lab.rerun("{name}") makes this call.'
                    )

    def judge(self, student: Student, answer: Answer) -> None:
        """Watch runs, and judge them."""
        raise NotImplementedError

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        """Put the values in the order of the parameters, and note which functions play a part."""
        if missing := [name for name in self.parameters if name not in values]:
            raise LabError(f"The loop takes {missing[0]}, but its problem gives no such value.")
        for part in self.called:
            if isinstance(values.get(part.name), Function):
                part.names |= {values[part.name].name}
        return [values[name] for name in self.parameters]

    def names(self, values: Mapping[str, Any]) -> list[str]:
        """List the functions to watch. A parameter's own name is none, unless it is defined so."""
        names: set[str] = set()
        for part in self.called:
            given = values.get(part.name)
            names |= part.names - {part.name} | {given.name if given else part.name}
        return sorted(names)

    def in_order_of_calls(self, run: Run) -> list[Part]:
        """Sort the parts by their first calls: the earliest wrong call is the one to tell."""
        first = {seen.name: at for at, seen in reversed(list(enumerate(run.call.log)))}
        return sorted(self.called, key=lambda part: first.get(run.watched(part.name), -1))

    def expect_no_crash(self, student: Student, run: Run) -> None:
        """Blame the call, and not the part, for a crash that comes of a wrong argument."""
        if run.call.crash and not run.endless:
            for part in self.in_order_of_calls(run):
                part.check_calls(student, run)
            run.call.expect_no_crash()


def judge_stages(student: Student, checks: Iterable[tuple[Any, Callable[[], None]]]) -> set[Any]:
    """Make each stage's checks until one fails, and return the stages that failed."""
    failed = set()
    for stage, check in checks:
        if stage not in failed:
            failed.add(stage)
            with student.part(0):
                check()
                failed.remove(stage)
    return failed


class Loop(Watcher):
    """A student's own loop: its parameters as in its `def` line, and then its stages in order.

    `problems` each make the loop's own arguments. The check adds `size`, `generations` and `rng`.
    `fitness(chromosome, given)` is an individual's fitness, where `given` has the arguments by
    name. Let few individuals share one. `small` makes a problem in which many do. `word` is the
    task's word for the fitness, `generations` its name for that parameter, and `fewest` the least
    that it may be. `replace` puts stand-ins in the place of the student's functions.
    """

    def __init__(
        self,
        takes: str,
        *stages: Stage,
        problems: Sequence[Problem],
        fitness: Callable[[Any, Any], Any],
        goal: str = "max",
        small: Problem | None = None,
        word: str = "fitness",
        generations: str = "generations",
        fewest: int = 1,
        replace: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(takes, stages)
        self.problems, self.fitness, self.goal, self.small = problems, fitness, goal, small
        self.word, self.generations, self.fewest, self.replace = word, generations, fewest, replace
        self.start: Start = self._one("start", Start)
        self.parents = self._one("Select or RandomParents", Select, RandomParents)
        self.cross: Cross = self._one("Cross", Cross)
        self.survival: Survival = self._one("survival", Survival)
        self.ending: Returns = self._one("Returns", Returns)
        self.operators = [self.cross, *(stage for stage in stages if isinstance(stage, Mutate))]
        self.opener = self.parents if isinstance(self.parents, Select) else self.cross
        self.repeats = generations in self.parameters
        #: For each check that is under way, its answer and the runs that stages share.
        self._made: dict[Student, dict[Any, Any]] = {}

    def _one(self, what: str, *kinds: type) -> Any:
        found = [stage for stage in self.stages if isinstance(stage, kinds)]
        if len(found) != 1:
            raise LabError(f"A Loop needs one stage of this kind, and has {len(found)}: {what}.")
        return found[0]

    # What the stages ask.

    @property
    def parts(self) -> dict[str, Part]:
        """The stage of each watched function."""
        return {name: part for part in self.called for name in part.names}

    def couples(self, run: Run) -> tuple[int, int]:
        """Return the fewest and the most crossovers that a generation may have."""
        most = 1 if self.survival.steady else math.ceil(run.size / self.cross.children)
        return math.ceil(self.survival.children(run) / self.cross.children), most

    def must_breed(self, run: Run) -> bool:
        """Say whether a right loop would have bred a generation."""
        return bool(run.limit and (self.cross.calls(run) or not self.ending.has_solution(run)))

    def breeding_starts(self, run: Run) -> int:
        """Find the first selection in a run's log."""
        opening = (at for at, seen in enumerate(run.call.log) if seen.name in self.opener.names)
        return next(opening, 0 if self.must_breed(run) else len(run.call.log))

    def why_not_a_chromosome(self, run: Run, genes: list[Any]) -> tuple[str, str] | None:
        """Give a label and a hint if a row of numbers is no chromosome."""
        return self.start.why_not_a_chromosome(run, genes)

    def length(self, run: Run) -> int:
        """Return the number of genes."""
        return self.start.length(run)

    def one_at_a_time(self, count: int) -> str:
        """Say what to do about passing so many chromosomes at once."""
        pair = f"`{self.cross.name}` returns two children. " * (count == self.cross.children == 2)
        return f"{pair}Pass one at a time."

    def returned(self, run: Run) -> list[Key] | None:
        """Return the population that a run gave back, if it is meant to and did."""
        if "population" not in self.ending.items or run.call.crash:
            return None
        return [run.key(genes) for genes in self.ending.read(run)["population"]]

    def ordinary_runs(self, run: Run) -> list[Run]:
        """Return the runs on ordinary problems that were made in the same check as this one."""
        return self._made[run.student]["ordinary"]

    # Making runs.

    def runs(
        self, student: Student, problem: Problem, size: int, limit: int, times: int = 1, **more: Any
    ) -> list[Run]:
        """Watch runs on one problem. A crash ends them, and is left for the stages to judge."""
        values = {"size": size, self.generations: limit, "rng": RNG, **problem(student, size)}
        arguments, limit = self.arguments(values), limit if self.repeats else 1
        watch = [*self.names(values), *filter(None, [getattr(self.parents, "ranked_by", "")])]
        most = 4 * (len(watch) + 1) * (size + (2 if self.survival.steady else size) * (limit + 1))
        options = {"watch": watch, "max_calls": most, "log": most, "replace": self.replace}
        answer = self._made[student]["answer"]
        calls = student.sample(answer, *arguments, times=times, tolerate=True, **options, **more)
        runs = [Run(self, student, call, size, limit) for call in calls]
        for run in runs:
            run.small = problem not in self.problems
        return runs

    def small_runs(
        self, student: Student, size: int, limit: int, times: int = 1, as_given: bool = False
    ) -> list[Run]:
        """Watch runs on the small problem. Stages that ask for the same ones share them."""
        made, key = self._made[student], (size, limit, times, as_given)
        if key not in made:
            problem = self.small or self.problems[0]
            made[key] = self.runs(student, problem, size, limit, times, as_given=as_given)
        return made[key]

    def _sizes(self) -> list[tuple[int, int]]:
        """The populations and limits to try. The first are small, for a short input to show."""
        if self.survival.steady:
            return [(3, 6), (7, 25), (3, 6), (7, 25), (4, 12), (7, 25), (5, self.fewest), _LONG]
        if not self.repeats:
            odd = self.cross.children == 1
            return [(6 - odd, 1), (6 - odd, 1), (12, 1), (42, 1), (42, 1)]
        sizes = [(6, 3), (16, 4), (9 if self.cross.children == 1 else 12, 5), (8, self.fewest)]
        return [*sizes, _LONG]

    # Judging them.

    def judge(self, student: Student, answer: Answer) -> None:
        """Each stage that works earns an equal share. The earliest fault is the one to tell."""
        self._made[student] = {"answer": answer}
        try:
            self._judge(student, answer)
        finally:
            del self._made[student]

    def _judge(self, student: Student, answer: Answer) -> None:
        for problem in self.problems:  # so that every function that can play a part is watched
            self.arguments({"size": 0, self.generations: 0, "rng": RNG, **problem(student, 6)})
        stages = [stage for stage in self.stages if not isinstance(stage, Given)]
        self._expect_a_ga(student, answer, WORKS / len(stages))
        runs: list[Run] = []
        for number, (size, limit) in enumerate(self._sizes()):
            if not (runs and runs[-1].call.crash):
                runs += self.runs(student, self.problems[number % len(self.problems)], size, limit)
        self._made[student]["ordinary"] = runs
        do = functools.partial
        checks: list[Any] = []
        for run in runs:
            checks += [(self.ending, do(self._expect_an_end, student, run))]
            checks += [(stage, do(stage.check_run, student, run)) for stage in stages]
            checks += [(stage, do(stage.check, old)) for old in run.generations for stage in stages]
        if not runs[-1].call.crash:
            last = sorted(stages, key=lambda stage: stage is not self.ending)
            checks += [(stage, do(stage.check_all, student, runs)) for stage in last]
        failed = judge_stages(student, checks)
        student.earned(WORKS * (1 - len(failed) / len(stages)) * bool(runs[0].generations))
        if student.mistakes:
            return
        expect_unchanged(run.call for run in runs)
        for stage in stages:
            stage.check_special(student, runs)
        first = runs[0].call
        options = {"watch": first.request["watch"], "max_calls": 10**5, "log": 0}
        expect_given_rng(
            student, answer, *first.arguments, times=5, replace=self.replace, **options
        )

    def _expect_a_ga(self, student: Student, answer: Answer, share: float) -> None:
        """See whether it breeds at all, on a problem that is small enough for brute force."""
        (run,) = self.small_runs(student, 6, 3)
        named = isinstance(answer, str) and self.cross.name in student.names_used(answer)
        if named or any(part.calls(run) for part in (*self.operators, self.opener)):
            student.earned(share)  # it is written, whatever stops it
        elif not self.ending.has_solution(run) or self.small:
            self.expect_no_crash(student, run)
            hint = (
                "It never selects, crosses or mutates. A stored answer is no search, and trying"
                " values in turn or at random is no GA: children must be bred from parents."
            )
            raise run.call.mistake("not-a-ga", hint, "calls to your operators", "none")

    def _expect_an_end(self, student: Student, run: Run) -> None:
        self.expect_no_crash(student, run)
        if not run.endless:
            return
        label = "never-stops"
        hint = "It stays in one generation. Does each child go into the list whose length you test?"
        offers = {repr(seen.arguments[0]) for seen in self.opener.calls(run)}
        if self.survival.steady or (len(offers) > 1 and len(run.generations) > min(run.limit, 1)):
            label = "no-generation-limit"
            hint = (
                f"It must end after the `{self.generations}` that are passed in, whatever it finds."
            )
        raise run.call.mistake(label, f"The loop does not stop. {hint}", "an end", "it kept going")
