"""What every stage of a loop can check, and what a stage that calls a function checks of that."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from labkit.catalogue.definition import names_in
from labkit.catalogue.loops.runs import Generation, Run
from labkit.grading.authoring import Mistake, Seen, Student, as_numbers, same, show
from labkit.grading.lab.labs import LabError
from labkit.grading.running.messages import as_data
from labkit.grading.verdicts import clip


def _tolerance(name: str) -> float:
    """A rate such as 1/3 may be typed as 0.333."""
    return 1e-3 if "rate" in name else 1e-9


class Stage:
    """One stage of a loop. It earns its share of the points if none of these finds a mistake."""

    def check_run(self, student: Student, run: Run) -> None:
        """Check what needs no generations, and would make nonsense of them."""

    def check(self, generation: Generation) -> None:
        """Check one generation."""

    def check_all(self, student: Student, runs: Sequence[Run]) -> None:
        """Check what shows only in whole runs, or in runs of the stage's own."""

    def check_special(self, student: Student, runs: Sequence[Run]) -> None:
        """Check ties and twins. A mistake here does not cost the stage its share."""


class Part(Stage):
    """A stage that calls the function `name`: one of the notebook's, or a parameter of the loop.

    `takes` is that function's parameters. A keyword gives the value that one of them must get, or
    a function of the loop's arguments that does. `hints` says more, by the parameter's name.
    """

    #: How many of the first arguments are chromosomes.
    chromosomes = 1
    needs = "a chromosome"

    def __init__(
        self,
        name: str,
        takes: str = "",
        /,
        *,
        hints: Mapping[str, str] | None = None,
        **passed: Any,
    ) -> None:
        self.name, self.parameters, self.passed = name, names_in(takes), passed
        if unknown := sorted(passed.keys() - set(self.parameters)):
            raise LabError(f"The stage of {name} sets {unknown[0]}, which is not among ({takes}).")
        self.hints = dict(hints or {})
        #: Every function that has played this part.
        self.names = {name}

    def calls(self, run: Run) -> list[Seen]:
        """Return the calls to this part, those that crashed included."""
        return [seen for seen in run.call.log if seen.name in self.names]

    def check_calls(self, student: Student, run: Run) -> None:
        """Expect the right arguments. A wrong one makes a sound part crash, or go wrong."""
        wanted = {name: as_data(run.value(value)) for name, value in self.passed.items()}
        places = [(self.parameters.index(name), name) for name in wanted]
        for seen in self.in_role(run):
            for at, name in places:
                for got in seen.arguments[at : at + 1]:
                    if got != wanted[name] and not same(got, wanted[name], _tolerance(name)):
                        hint = self._why_other(run, name, got, wanted)
                        label, expected = f"wrong-{name.replace('_', '-')}", show(wanted[name])
                        raise self.blame(student, run, label, hint, f"{name} = {expected}", got)
            for genes in seen.arguments[: self.chromosomes]:
                if problem := self.why_not_a_chromosome(run, genes):
                    label, hint = problem
                    expected = "decoded values" if label == "not-decoded" else self.needs
                    raise self.blame(student, run, label, hint, expected, genes)

    def in_role(self, run: Run) -> list[Seen]:
        """Return the calls in which the function plays this part."""
        return self.calls(run)

    def why_not_a_chromosome(self, run: Run, genes: Any) -> tuple[str, str] | None:
        """Give a label and a hint for something that was passed as a chromosome, and is none."""
        if isinstance(genes, list) and genes and isinstance(genes[0], (int, float)):
            return run.loop.why_not_a_chromosome(run, genes)
        what = "something that is not a row of numbers"
        if isinstance(genes, (int, float)):
            what = "one number. If that is a position, look up the chromosome that stands there"
        elif genes is None:
            what = "None. Does the function that made it have a `return`?"
        elif (rows := as_numbers(genes)) is not None and rows.ndim > 1:
            what = f"{len(rows)} chromosomes at once. {run.loop.one_at_a_time(len(rows))}"
        told = f"`{self.name}` needs a chromosome, and gets {what}"
        return "wrong-argument", told if told.endswith((".", "?")) else f"{told}."

    def _why_other(self, run: Run, name: str, got: Any, wanted: Mapping[str, Any]) -> str:
        told = f"`{self.name}` gets {clip(show(got), 60)} as its `{name}`."
        if other := next((other for other, value in wanted.items() if same(got, value)), None):
            return f"{told} That is its `{other}`: compare the order with its `def` line."
        usual = f"The task asks for {show(self.passed[name])}."
        if callable(self.passed[name]):
            usual = "Work it out from the arguments of this call."
            if hasattr(run.given, name) and same(wanted[name], getattr(run.given, name)):
                usual = f"Pass on the `{name}` that `{run.call.name}` was given."
        return f"{told} {self.hints.get(name, usual)}"

    def blame(
        self, student: Student, run: Run, label: str, hint: str, expected: str, got: Any
    ) -> Mistake:
        """Make the mistake of a wrong call, and name the line that makes the call."""
        calling = re.compile(rf"(?<![\w.])(?<!def ){self.name}\(")
        source = student.sources(run.call.name).get(run.call.name, "")
        lines = [line.strip() for line in source.splitlines() if calling.search(line)]
        if (crash := run.call.crash) and calling.search(crash.place):
            hint += f" The call is at {crash.place}"
        elif len(lines) == 1:
            hint += f" The call is in `{clip(lines[0], 120)}`."
        got = f"it got {clip(show(got), 200)}"
        return run.call.mistake(label, hint, f"`{self.name}` to get {clip(expected, 200)}", got)

    def check_run(self, student: Student, run: Run) -> None:
        """Expect the part to be called, and no rival of it by name."""
        if self.is_due(run):
            self.check_used(run)
        self.check_calls(student, run)

    def is_due(self, run: Run) -> bool:
        """Say whether a right loop must have called this part."""
        return not run.call.crash and run.loop.must_breed(run)

    def check_used(self, run: Run) -> None:
        """Expect a call to the very function that is meant."""
        own, loop = run.watched(self.name), run.call.name
        # Before the first selection any operator may help to make the first population.
        used = {seen.name for seen in run.call.log[run.loop.breeding_starts(run) :]} & self.names
        if rival := min(used - {own}, default=""):
            hint = f"`{loop}` calls `{rival}` by name. Call the `{self.name}` that it is given."
        elif not any(self.calls(each) for each in run.loop.ordinary_runs(run)):
            hint = f"`{loop}` never calls `{self.name}`. Do not leave that step out."
            if hasattr(run.given, self.name):
                hint = f"`{loop}` never calls the `{self.name}` that it is given."
        else:
            return
        raise run.call.mistake("operator-not-used", hint, f"calls to `{self.name}`", "none")


class Decode(Part):
    """Each chromosome is decoded before it is evaluated. `optional` lets it be done in any way."""

    def __init__(self, name: str, takes: str = "", /, optional: bool = False, **more: Any) -> None:
        super().__init__(name, takes, **more)
        self.optional = optional

    def is_due(self, run: Run) -> bool:
        """Any run has a first population to evaluate."""
        return not (self.optional or run.call.crash)


class Evaluate(Decode):
    """The function that gives an individual's fitness or, with `whole`, a whole population's.

    With `once`, it is called only once for each.
    """

    def __init__(
        self, name: str, takes: str = "", /, once: bool = False, whole: bool = False, **more: Any
    ) -> None:
        super().__init__(name, takes, **more)
        self.once, self.whole = once, whole
        self.needs = "the whole population" if whole else self.needs

    def why_not_a_chromosome(self, run: Run, genes: Any) -> tuple[str, str] | None:
        """After decoding, it need only be a flat row, and not the chromosome itself."""
        if self.whole:
            if (rows := as_numbers(genes)) is None or rows.ndim != 2 or len(rows) == 1:
                hint = f"`{self.name}` takes the whole population at once, a row for each."
                return "wrong-argument", hint
            genes = genes[0]
        problem = super().why_not_a_chromosome(run, genes)
        if not any(type(part) is Decode for part in run.loop.stages):
            return problem
        if problem is None:
            return "not-decoded", f"`{self.name}` gets the chromosome itself. Decode it first."
        return problem if problem[0] == "wrong-argument" else None

    def check_used(self, run: Run) -> None:
        """Expect the function that was passed in to be the one that is searched."""
        if not any(seen.name in self.names for seen in run.start):
            hint = (
                f"Evaluate with `{self.name}`. Another function, or a stored answer, will not do."
            )
            raise run.call.mistake("function-ignored", hint, f"calls to `{self.name}`", "none")

    def check_all(self, student: Student, runs: Sequence[Run]) -> None:
        """Count the evaluations."""
        for run in runs if self.once else ():
            made = run.size + sum(len(each.children) for each in run.generations)
            made = run.limit + 1 if self.whole else made
            if (spent := run.call.counts[run.watched(self.name)]) > made:
                each = "population" if self.whole else "individual"
                hint = f"Evaluate each {each} once, when it is made, and keep the result."
                raise run.call.mistake(
                    "wrong-budget", hint, f"{made} calls to `{self.name}`", spent
                )
