"""The stages that make children: choosing parents, crossing them, and changing what comes out."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.loops.runs import Generation, Key, Run, tally
from labkit.catalogue.loops.stages import Part, Stage
from labkit.grading.authoring import (
    Seen,
    Student,
    as_numbers,
    expect_fresh_draws,
    plausible,
    show,
)
from labkit.grading.verdicts import clip

#: What is given to selection in place of the fitness, as a function of the fitness.
_DISGUISES: dict[str, Callable[[Any], Any]] = {
    "1 divided by each": lambda fitness: 1 / fitness,
    "1 divided by 1 more than each": lambda fitness: 1 / (1 + fitness),
    "each with the other sign": lambda fitness: -fitness,
    "the square of each": lambda fitness: fitness**2,
}


def _only_the_first_breed(run: Run) -> bool:
    first = set(run.generations[0].population)
    return all(run.keys(each.parents).keys() <= first for each in run.generations)


def _are_leftovers(parents: list[Any], generation: Generation) -> bool:
    run, old = generation.run, generation.previous
    return bool(old and run.keys(parents).keys() <= {*old.population, *run.keys(old.children)})


class Select(Part):
    """Each parent is picked by a function of everybody's fitness, which gives one position or many.

    With `ranked_by` it gets what that function makes of the fitness. `mistaken` names other
    numbers that students pass, each as a function of a chromosome and the loop's arguments.
    """

    chromosomes = 0

    def __init__(
        self,
        name: str,
        takes: str = "",
        /,
        ranked_by: str = "",
        mistaken: Mapping[str, Callable[[Any, Any], Any]] | None = None,
        **more: Any,
    ) -> None:
        super().__init__(name, takes, **more)
        self.ranked_by, self.mistaken = ranked_by, dict(mistaken or {})

    def check_calls(self, student: Student, run: Run) -> None:
        """Expect a list with one fitness for each individual, and not the individuals."""
        reader = Part(self.ranked_by) if self.ranked_by else self
        # A later call to the ranking may come from inside another part.
        for seen in reader.calls(run)[:1] + self.calls(run)[-1:] * (reader is self):
            given, several = as_numbers(seen.arguments[0]), bool(self.ranked_by)
            genes = given is not None and given.shape[1:] == (run.length,)
            if given is None or given.ndim != 1 + several or genes:
                what = "the chromosomes themselves" if genes else "something else"
                hint = f"`{reader.name}` needs each individual's {run.loop.word}, and gets {what}."
                raise reader.blame(
                    student, run, "wrong-argument", hint, "a list", seen.arguments[0]
                )
        super().check_calls(student, run)

    def offered(self, generation: Generation, seen: Seen) -> list[Key]:
        """Return the fitness of each position of one call."""
        run, given = generation.run, seen.arguments[0]
        if self.ranked_by:
            # A later population can have the very same standings, so look only backwards.
            earlier = list(itertools.takewhile(lambda each: each is not seen, run.call.log))
            rankings = (each for each in reversed(earlier) if each.name == self.ranked_by)
            given = next((each.arguments[0] for each in rankings if each.value == given), [])
        return list(map(run.known, given))

    def shown(self, generation: Generation) -> list[Key]:
        """Return the population as selection saw it."""
        return self.offered(generation, generation.of(self)[0])

    def picks(self, generation: Generation) -> Counter[Key]:
        """Count the winners."""
        picked: Counter[Key] = Counter()
        for seen in generation.of(self):
            keys = self.offered(generation, seen)
            picked.update(keys[int(at)] for at in np.ravel(seen.value) if 0 <= at < len(keys))
        return picked

    def check(self, generation: Generation) -> None:
        """Expect the present population to be offered, and each winner to be a parent once."""
        run = generation.run
        if self.ranked_by:
            self._expect_ranked(generation)
        for given in {repr(seen.arguments[0]): seen for seen in generation.of(self)}.values():
            self._expect_population(generation, self.offered(generation, given))
        parents, picks = run.keys(generation.parents), self.picks(generation)
        if not parents.keys() <= picks.keys():
            raise self._why_other_parents(generation, picks)
        needed = 2 * run.loop.couples(run)[0]
        if isinstance(generation.of(self)[0].value, list):
            if picks.total() < needed:
                hint = "Too few parents are selected. Each crossover needs two of its own."
                got = f"{picks.total()} were selected"
                raise generation.fault("too-few-parents", hint, f"{needed} parents", got)
        elif picks.total() > max(parents.total(), 2 * run.loop.couples(run)[1]):
            hint = f"Some winners are not used. Take each one as `{self.name}` gives it."
            got = f"{picks.total()} calls, for {parents.total()} parents"
            raise generation.fault("parent-redrawn", hint, "one call for each parent", got)
        if parents - picks:
            raise self._why_reused(generation)

    def _expect_ranked(self, generation: Generation) -> None:
        for seen in generation.of(self):
            if len(self.offered(generation, seen)) != generation.run.size:
                hint = (
                    f"Give `{self.name}` the `{self.ranked_by}` of the present population, worked"
                    " out afresh in every generation, for the survivors alone."
                )
                if Counter(map(generation.run.known, seen.arguments[0])) == Counter(
                    generation.tracked or ()
                ):
                    hint = f"`{self.name}` gets the {generation.run.loop.word} itself. {hint}"
                got = f"it got {show(seen.arguments[0])}"
                raise generation.fault("stale-standings", hint, f"the {self.ranked_by}", got)

    def _expect_population(self, generation: Generation, offered: list[Key]) -> None:
        run, tracked, word = generation.run, generation.tracked, generation.run.loop.word
        reader = self.ranked_by or self.name
        got = f"`{reader}` got {show(offered)}"
        if len(offered) != run.size:
            hint = f"`{reader}` needs one {word} for each of the {run.size} individuals."
            raise generation.fault("population-size", hint, f"{run.size} of them", got)
        if tracked is None or Counter(offered) == Counter(tracked):
            return
        if disguise := self._disguise(generation, offered):
            raise generation.fault("not-the-fitness", disguise, show(tracked), got)
        label, hint = "not-the-fitness", f"Give `{reader}` the {word} of every individual."
        rankings = [len(seen.arguments[0]) for seen in run.call.seen(self.ranked_by)]
        if generation.number and rankings.count(run.size) == 1:
            label = "stale-standings"
            hint = (
                f"`{self.name}` keeps getting the `{reader}` of the first population. Work them out"
                " again in every generation."
            )
        elif generation.number:
            label = "stale-fitness"
            hint = (
                f"`{reader}` does not get the {word} of the present population. When the"
                f" population changes, the list with the {word} of each must change with it."
            )
        raise generation.fault(label, hint, show(tracked), got)

    def _disguise(self, generation: Generation, offered: list[Key]) -> str:
        run, parents = generation.run, generation.parents
        tried = {words: lambda genes, _, f=f: f(run.key(genes)) for words, f in _DISGUISES.items()}
        for words, number in (
            (tried | self.mistaken).items() if parents and not self.ranked_by else ()
        ):
            try:
                numbers = [float(number(genes, run.given)) for genes in parents]
            except ZeroDivisionError:
                continue
            if all(any(math.isclose(x, y) for y in offered) for x in numbers):
                word = run.loop.word
                return f"`{self.name}` needs the {word} of each individual. You give it {words}."
        return ""

    def _why_other_parents(self, generation: Generation, picks: Counter[Key]) -> Exception:
        run, word = generation.run, generation.run.loop.word
        strangers = [genes for genes in generation.parents if run.key(genes) not in picks]
        made = [tally(stage.made(generation)).keys() for stage in run.loop.operators]
        changed = run.loop.operators[1:2]
        label = "selection-ignored"
        hint = (
            f"The parents are not the individuals that `{self.name}` picked. It returns positions:"
            f" take the chromosomes there, and keep each {word} at its own chromosome's position."
        )
        if changed and changed[0].comes_before_crossover(generation):
            label = "wrong-order"
            hint = "You mutate the parents and then cross them. Cross first; mutate the children."
        elif run.keys(strangers).keys() <= set(generation.population):
            pass
        elif generation.number and _only_the_first_breed(run):
            label = "population-not-replaced"
            hint = (
                "The parents of every generation come from the first population. When the"
                f" population changes, replace the chromosomes too, and not only each {word}."
            )
        elif all(any(tuple(genes) in each for each in made) for genes in strangers):
            label = "parents-overwritten"
            hint = (
                "Some parents are children of this same generation, as when children go into the"
                " population while it is still read. Collect them in a new list."
            )
        elif generation.tracked and _are_leftovers(strangers, generation):
            label = "lists-out-of-step"
            hint = (
                f"A parent is one that did not survive. Each {word} must stay at the position of"
                " its chromosome: join the two lists, and choose from them, in the same order."
            )
        elif disguise := self._disguise(generation, self.shown(generation)):
            label, hint = "not-the-fitness", disguise
        elif generation.tracked is None:
            label = "not-the-fitness"
            hint = f"The numbers that `{self.name}` gets are not the {word} of each individual."
        if label == "not-the-fitness":
            got = f"`{self.name}` got {show(self.shown(generation))}"
            return generation.fault(label, hint, f"the {word} of each individual", got)
        return generation.fault(
            label, hint, "the winners as parents", f"a parent was {clip(show(strangers[0]), 120)}"
        )

    def _why_reused(self, generation: Generation) -> Exception:
        couples = [seen.arguments[:2] for seen in generation.of(generation.run.loop.cross)]
        label = "winner-reused"
        hint = "A winner is a parent more than once. Each parent needs a pick of its own."
        if isinstance(generation.of(self)[0].value, list):
            hint += " Pair the picks off: first with second, third with fourth."
        if self.picks(generation).total() == 2 < len(couples):
            label = "parents-chosen-once"
            hint = (
                "The same two parents have all the children. Select two new ones for each couple,"
                " inside the loop that makes the children."
            )
        elif all(mother == father for mother, father in couples):
            label, hint = "one-parent", "Each parent is crossed with itself, which only copies it."
        elif list(map(sorted, couples[::2])) == list(map(sorted, couples[1::2])):
            label, hint = "crossed-twice", "Each pair is crossed twice. Cross it once."
        return generation.fault(
            label, hint, "each pick to be a parent once", "some were used again"
        )

    def check_all(self, student: Student, runs: Sequence[Run]) -> None:
        """Expect a list of winners not to be sorted, which would pair like with like."""
        for first in (run.generations[0] for run in runs if run.generations and run.size >= 16):
            run, seen = first.run, first.of(self)[0]
            parents, offered = list(map(run.key, first.parents)), self.offered(first, seen)
            by_place = [offered[int(at)] for at in np.sort(seen.value, axis=None)]
            if len(set(parents)) > 6 and parents in (by_place, run.ranked(parents)):
                hint = "The winners are sorted, so like mates with like. Pair them as they come."
                raise first.fault("sorted-picks", hint, "parents in no special order", "sorted")

    def check_special(self, student: Student, runs: Sequence[Run]) -> None:
        """A right loop may make a spare child, but how many it makes never depends on the draws."""
        loop = runs[0].loop
        # `father is mother` can be true only in a list.
        for as_given in {False, student.form == "arrays"} if loop.small else ():
            tiny = [run for run in loop.small_runs(student, 8, 1, 20, as_given) if run.generations]
            for part, label, hint in (
                (loop.cross, "children-dropped", "Some children are thrown away and made again."),
                (self, "parent-redrawn", "Some parents are selected again."),
            ):
                counts = [len(run.generations[0].of(part)) for run in tiny]
                if len(set(counts)) > 1:
                    hint += " Take each as it comes, even one that equals another."
                    call, expected = (
                        tiny[np.argmax(counts)].call,
                        f"{min(counts)} calls to `{part.name}`",
                    )
                    raise call.mistake(label, hint, expected, max(counts))


class RandomParents(Stage):
    """Two different members of the population are drawn, all with the same chance."""

    def shown(self, generation: Generation) -> list[Key]:
        """No function sees the population."""
        raise LookupError("with RandomParents, the start and the survival must be seen")

    def check_all(self, student: Student, runs: Sequence[Run]) -> None:
        """Among four individuals that differ in fitness, all six couples are equally likely."""
        loop = runs[0].loop
        for run in runs:
            for old in run.generations:
                if len(set(old.population)) == run.size and old.parents[0] == old.parents[1]:
                    hint = "An individual is both mother and father. Draw two different positions."
                    raise old.fault("same-parent", hint, "two different parents", "one twice")
        many = loop.small_runs(student, 4, 20, 60)
        couples = np.zeros((2, 4, 4), int)  # numbered by fitness, and by place in the list
        for run in many:
            loop.expect_no_crash(student, run)
            for old in run.generations:
                loop.survival.check(old)
                mother, father = map(run.key, old.parents[:2])
                for counts, order in zip(
                    couples, (sorted(old.population), old.population), strict=True
                ):
                    counts[order.index(mother), order.index(father)] += len(set(order)) == 4
        if couples[0].trace():
            hint = (
                f"Two of the same {loop.word} are in the population. Compare the child's"
                f" {loop.word} with those that are there now, of earlier children too."
            )
            got = f"two parents with the same {loop.word}"
            raise many[0].call.mistake("wrong-survivor", hint, f"no {loop.word} twice", got)
        # Which of the two is the mother is left to the student.
        pairs = np.ravel([(counts + counts.T)[np.triu_indices(4, 1)] for counts in couples])
        if not plausible(student, pairs, couples[0].sum(), 1 / 6):
            hint = "Some breed more often than others. Draw both parents evenly from everybody."
            raise many[0].call.mistake(
                "uneven-parents", hint, "every couple as often", "they were not"
            )


class Cross(Part):
    """Two parents give two `children`, or one.

    With `cuts=True`, the loop draws two different cuts from 0 to the length, and passes them next.
    """

    chromosomes = 2

    def __init__(
        self, name: str, takes: str = "", /, children: int = 2, cuts: bool = False, **more: Any
    ) -> None:
        super().__init__(name, takes, **more)
        self.children, self.cuts = children, cuts

    def results(self, seen: Seen) -> list[Any]:
        """Return the children of one call."""
        return seen.value if self.children == 2 else [seen.value]

    def made(self, generation: Generation) -> list[Any]:
        """Return the children of one generation."""
        return [child for seen in generation.of(self) for child in self.results(seen)]

    def check(self, generation: Generation) -> None:
        """Expect as many crossovers as the children need."""
        fewest, most = generation.run.loop.couples(generation.run)
        if not fewest <= (count := len(generation.of(self))) <= most:
            generation.run.loop.returned(generation.run)  # a result of the wrong form says more
            each = "two children, and both are kept" if self.children == 2 else "one child"
            hint = (
                f"`{self.name}` is called too {'seldom' if count < fewest else 'often'}. Every pair"
                f" of parents is crossed, once. That gives {each}."
            )
            if len(generation.children) > count * self.children:
                hint = (
                    f"Some children are made without `{self.name}`, as with a rate. Always cross."
                )
            elif count == 1 < fewest:
                hint += (
                    " One call is all that `[child()] * n` makes, or a loop that holds `return`."
                )
            raise generation.fault(
                "wrong-pair-count", hint, f"{fewest} calls", f"there were {count}"
            )

    def check_all(self, student: Student, runs: Sequence[Run]) -> None:
        """Count the cuts."""
        if not self.cuts:
            return
        many = runs[0].loop.small_runs(student, 4, 20, 60)
        cuts = [tuple(seen.arguments[2:4]) for run in many for seen in self.calls(run)]
        places = range(runs[0].loop.start.length(many[0]) + 1)
        ends = [sum(place in pair for pair in cuts) for place in places]
        allowed = set(cuts) <= set(itertools.combinations(places, 2))
        if not (allowed and plausible(student, ends, len(cuts), 2 / len(ends))):
            hint = "Draw two different cuts from 0 to the length, and pass the lower one first."
            if not ends[-1]:
                hint = (
                    f"No cut ever falls at {places[-1]}, the number of genes. Look at the upper"
                    f" limit of your draw: it must be 1 more than the number of genes. {hint}"
                )
            elif 0 in ends:
                hint = f"No cut ever falls at {ends.index(0)}. {hint}"
            elif any(start >= stop for start, stop in cuts):
                hint = f"Sometimes the first cut is not below the second. {hint}"
            elif allowed:
                hint = "Some cuts are more likely than others. Draw both at once, then sort them."
            expected = f"cuts from 0 to {places[-1]}, all as often"
            raise self.blame(student, many[0], "wrong-cuts", hint, expected, cuts[:6])


class Mutate(Part):
    """Every child goes through this function: a mutation, a repair or a local search.

    `only_if(chromosome, given)` says which children need it, if the others may go past it.
    """

    def __init__(self, name: str, takes: str = "", /, only_if: Any = None, **more: Any) -> None:
        super().__init__(name, takes, **more)
        self.only_if = only_if

    def results(self, seen: Seen) -> list[Any]:
        """Return the mutant of one call."""
        return [seen.value]

    def in_role(self, run: Run) -> list[Seen]:
        """A mutation may also help to make the first population, with other arguments."""
        if run.call.crash:
            return self.calls(run)[-1:]
        return [s for s in run.call.log[run.loop.breeding_starts(run) :] if s.name in self.names]

    def _before(self, run: Run) -> Any:
        return run.loop.operators[run.loop.operators.index(self) - 1]

    def _needs(self, run: Run, genes: Any) -> bool:
        return not self.only_if or self.only_if(genes, run.given)

    def _calls(self, generation: Generation) -> list[Seen]:
        return [s for s in generation.of(self) if self._needs(generation.run, s.arguments[0])]

    def _spared(self, generation: Generation) -> list[Any]:
        children = self._before(generation.run).made(generation) if self.only_if else []
        return [genes for genes in children if not self._needs(generation.run, genes)]

    def made(self, generation: Generation) -> list[Any]:
        """Return the children as they leave this stage."""
        return [seen.value for seen in self._calls(generation)] + self._spared(generation)

    def is_due(self, run: Run) -> bool:
        """It may be that no child needs it."""
        if not (super().is_due(run) and self.only_if):
            return super().is_due(run)
        children = (genes for old in run.generations for genes in self._before(run).made(old))
        return any(self._needs(run, genes) for genes in children)

    def comes_before_crossover(self, generation: Generation) -> bool:
        """Say whether the parents were this stage's mutants."""
        mutants = tally(seen.value for seen in generation.of(self))
        return bool(mutants) and tally(generation.parents).keys() <= mutants.keys()

    def check(self, generation: Generation) -> None:
        """Expect each child of the stage before to be given once."""
        run, before = generation.run, self._before(generation.run)
        given = tally(seen.arguments[0] for seen in self._calls(generation))
        expected = f"each result of `{before.name}` to go to `{self.name}` once"
        needed = min(run.loop.survival.children(run), len(before.made(generation)))
        if (count := len(self.made(generation))) < needed:  # then even needless calls may tell why
            given = tally(seen.arguments[0] for seen in generation.of(self))
        if strangers := given - tally(before.made(generation)):
            label, hint = self._why_strangers(generation, given, strangers)
            got = f"`{self.name}` got {show(next(iter(strangers)))}"
            raise generation.fault(label, hint, expected, got)
        if count < needed:
            label, hint = self._why_too_few(run)
            raise generation.fault(label, hint, expected, f"{count} of {needed} did")

    def _why_too_few(self, run: Run) -> tuple[str, str]:
        if any(old.of(self) for each in run.loop.ordinary_runs(run) for old in each.generations):
            return "children-not-mutated", (
                f"Only some of the children go to `{self.name}`, as when a test or a random draw"
                " decides. Give it every child."
            )
        hint = f"No child ever goes to `{self.name}`. Give it every child."
        if hasattr(run.given, self.name):
            hint += (
                f" Call the `{self.name}` that is passed in, and no other function in its place."
            )
        return "operator-not-used", hint

    def _why_strangers(
        self, generation: Generation, given: Counter[Any], strangers: Counter[Any]
    ) -> tuple[str, str]:
        run, before = generation.run, self._before(generation.run)
        later = run.loop.operators[run.loop.operators.index(self) + 1 :]
        keep = f"`{before.name}` returns something new: keep that, and give it to `{self.name}`."
        if given.total() > 1 and run.keys(strangers) == {run.ranked(generation.population)[0]: 1}:
            return "elite-mutated", "The elite is mutated too, so the best can be lost."
        order = [seen.name for seen in run.call.log[generation.at :]]
        first = [
            order.index(run.watched(stage.name)) for stage in (self, before) if generation.of(stage)
        ]
        if len(first) == 2 and first[0] < first[1]:
            return "wrong-order", f"`{before.name}` must come before `{self.name}`."
        for stage in later:
            if strangers.keys() <= tally(seen.value for seen in generation.of(stage)).keys():
                return "wrong-order", f"`{self.name}` must come before `{stage.name}`."
        own = tally(seen.value for seen in generation.of(self))
        if given.total() > len(before.made(generation)) and strangers.keys() <= own.keys():
            return "mutated-twice", f"Children go through `{self.name}` more than once."
        inputs = tally(g for s in generation.of(before) for g in s.arguments[: before.chromosomes])
        if given.keys() <= inputs.keys():
            return "result-dropped", f"`{self.name}` gets what went into `{before.name}`. {keep}"
        if strangers.keys() <= inputs.keys():
            hint = f"Only some results of `{before.name}` are kept. Keep each, even a worse one."
            return "result-dropped", hint
        if generation.previous and strangers.keys() & tally(generation.previous.children).keys():
            hint = f"`{self.name}` also gets earlier children. Start their list afresh each time."
            return "children-pile-up", hint
        if strangers.keys() <= tally(before.made(generation)).keys():
            return (
                "child-used-twice",
                "One child is used twice, and another is lost. Keep them all.",
            )
        hint = f"`{self.name}` must get each child just as `{before.name}` returned it."
        return "result-dropped", hint

    def check_special(self, student: Student, runs: Sequence[Run]) -> None:
        """Expect fresh random numbers in every call."""
        for run in runs if "rng" in self.parameters else ():
            name = run.watched(self.name)
            changes = [np.not_equal(seen.value, seen.arguments[0]) for seen in run.call.seen(name)]
            if np.any(changes) and not np.all(changes):
                expect_fresh_draws(run.call, name)
