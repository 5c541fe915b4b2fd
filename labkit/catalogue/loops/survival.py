"""Who makes up the next population."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from labkit.catalogue.loops.runs import Generation, Key, Run
from labkit.catalogue.loops.stages import Part, Stage
from labkit.grading.authoring import Seen, Student, Wrong, as_numbers, show


class Survival(Stage):
    """The stage that ends a generation."""

    #: Whether one child is made at a time.
    steady = False

    def children(self, run: Run) -> int:
        """Return the number of children that a generation needs."""
        return run.size

    def has_ended(self, generation: Generation, seen: Seen, couples: float) -> bool:
        """Say whether a call that may open a generation does, given the couples that each has."""
        raise NotImplementedError

    def after(self, generation: Generation) -> list[Key] | None:
        """Return the next population, if the calls tell it exactly."""
        return None

    def bests(self, generation: Generation) -> list[Key]:
        """List what the best fitness of the next population may be."""
        return generation.run.ranked(self.after(generation) or ())[:1]


class Elitism(Survival):
    """The children replace the population, but for its best `count`, who stay as they are."""

    def __init__(self, count: Any = 1) -> None:
        self.count = count

    def children(self, run: Run) -> int:
        """The elite may take the place of children, or none be made for it."""
        return run.size - run.value(self.count)

    def has_ended(self, generation: Generation, seen: Seen, couples: float) -> bool:
        """Selection is offered another population."""
        loop = generation.run.loop
        if not loop.repeats:
            return False
        old, new = generation.of(loop.opener)[0].arguments[0], seen.arguments[0]
        changed = old != new and sorted(old) != sorted(new)
        return changed or len(generation.of(loop.cross)) >= couples

    def bests(self, generation: Generation) -> list[Key]:
        """Any child may have made way for the elite."""
        run = generation.run
        elite = run.ranked(generation.population)[: run.value(self.count)]
        children = run.ranked(map(run.key, generation.children))
        spare = len(children) - self.children(run)
        return [run.ranked([*elite, child])[0] for child in children[: spare + 1]]

    def check(self, generation: Generation) -> None:
        """Expect the children and the elite, and nobody else."""
        run = generation.run
        if (
            keys := generation.next.population if generation.next else run.loop.returned(run)
        ) is None:
            return
        count, new = run.value(self.count), Counter(keys)
        if len(keys) != run.size:
            hint = "The new population must be as large as the old one."
            hint += " The elite counts too: it takes the place of a child." * (len(keys) > run.size)
            if len(keys) < min(run.size, len(generation.children)):
                hint += " Some children are left out. Keep all, even one that equals another."
            got = f"the next had {len(keys)}"
            raise generation.fault("population-size", hint, f"{run.size} individuals", got)
        others = new - run.keys(generation.children)
        if others.total() > count:
            label, hint = self._why_others(generation, new, others)
            expected = "the children and the elite to be the next population"
            got = f"{others.total()} in the next had the {run.loop.word} of no child"
            if label == "stale-fitness":
                expected = f"the {run.loop.word} of each child, and of the elite"
                got = f"selection got {show(keys)} for the next"
            raise generation.fault(label, hint, expected, got)
        elite = Counter(run.ranked(generation.population)[:count])
        if elite - new or others - elite:
            label, hint = self._why_no_elite(generation, others)
            expected = f"the elite, with {run.loop.word} {show(list(elite.elements()))}, to go on"
            raise generation.fault(label, hint, expected, f"the next had {show(run.ranked(keys))}")

    def _why_others(
        self, generation: Generation, new: Counter[Key], others: Counter[Key]
    ) -> tuple[str, str]:
        run, old = generation.run, Counter(generation.population)
        count, word, children = run.value(self.count), run.loop.word, run.keys(generation.children)
        if generation.next and not run.keys(generation.next.parents).keys() <= new.keys():
            hint = f"Work out the {word} again for the new population, after its last change."
            return "stale-fitness", f"The list that selection gets is out of date. {hint}"
        if new == old:
            hint = "The population never changes. The children must become the new population."
            return "population-not-replaced", hint
        if len(children) > 2 and max(new.values()) >= run.size - count:
            return "copies", (
                "All the children go on as one and the same, as when one list is filled again and"
                " again, or one child is written into every row."
            )
        for before, stage in zip(
            run.loop.operators[-2::-1], run.loop.operators[::-1], strict=False
        ):
            if (new - run.keys(before.made(generation))).total() <= count:
                hint = (
                    f"The children go on as they were before `{stage.name}`. Keep what it returns."
                )
                return "result-dropped", hint
        if run.ranked(new.elements()) == run.ranked((old + children).elements())[: run.size]:
            return "best-of-both", (
                "You keep the best of the old generation and the children together. Only the elite"
                " survives: the children replace all the others."
            )
        if others <= old:
            hint = f"{others.total()} or more of the old generation survive. The elite is {count}."
            return "old-ones-survive", hint
        if others.keys() - set(run.ranked(old)[:count]) and others.keys() <= old.keys():
            hint = "Some parents go on in place of children. A child goes on even if it is worse."
            return "old-ones-survive", hint
        if others.keys() <= children.keys() | set(run.ranked(old)[:count]):
            return "copies", (
                "Some individuals go on more than once, in place of other children. Each child goes"
                " on once, however good it is."
            )
        last = run.loop.operators[-1].name
        return "strangers", (
            f"Some in the new population are neither the elite nor a child as `{last}` returned it."
            f" Look at what happens to a child after `{last}`: it must go on unchanged."
        )

    def _why_no_elite(self, generation: Generation, others: Counter[Key]) -> tuple[str, str]:
        run = generation.run
        best = f"the {'highest' if run.loop.goal == 'max' else 'smallest'} {run.loop.word}"
        if not others:
            return "no-elite", (
                "The best of the old generation is missing from the new one. It always goes on,"
                " unchanged, whether or not it was picked as a parent."
            )
        elite = run.ranked(generation.population)[0]
        new = others.keys() - set(generation.population)  # a child too may equal the elite
        for seen in (seen for stage in run.loop.operators[1:] for seen in stage.calls(run)):
            if run.key(seen.arguments[0]) == elite and run.key(seen.value) in new:
                return "elite-mutated", "The elite is mutated too, so the best can be lost."
        if run.ranked(generation.population)[-1] in others:
            return "wrong-elite", f"The worst is kept as the elite. The best has {best}."
        if others.keys() <= run.keys(generation.children).keys() - set(generation.population):
            return "wrong-elite", (
                "A child is copied as the elite. Take the best of the old generation, before you"
                " replace it."
            )
        hint = f"The one that is kept does not have {best} of the old generation."
        earlier = [run.ranked(old.population)[0] for old in run.generations[: generation.number]]
        if others.keys() <= set(earlier):
            return "wrong-elite", f"{hint} It was the best of an earlier one: find it afresh."
        return "wrong-elite", f"{hint} Find that {run.loop.word}'s position in the old population."


#: Gives the place that a child takes, or None, from the costs now, those at the start and its own.
Rule = Callable[[list[float], list[float], float], int | None]


class ReplaceWorst(Survival):
    """A steady-state loop: each child replaces the worst individual, if it is better.

    With `unique`, it stays out if anybody has exactly its fitness.
    """

    steady = True

    def __init__(self, unique: bool = False) -> None:
        self.unique = unique

    def children(self, run: Run) -> int:
        """One at a time."""
        return 1

    def has_ended(self, generation: Generation, seen: Seen, couples: float) -> bool:
        """A child has been made."""
        return bool(generation.of(generation.run.loop.cross))

    def _challenge(self, place: int, now: list[float], child: float) -> int | None:
        return place if child < now[place] and not (self.unique and child in now) else None

    def _right(self, now: list[float], start: list[float], child: float) -> int | None:
        return self._challenge(now.index(max(now)), now, child)

    def _apply(self, rule: Rule, generation: Generation, population: list[Key]) -> list[Key]:
        run, population = generation.run, list(population)
        sign = 1 if run.loop.goal == "min" else -1
        start = [sign * key for key in run.generations[0].population]
        for child in map(run.key, generation.children[:1]):
            if (place := rule([sign * key for key in population], start, sign * child)) is not None:
                population[place] = child
        return population

    def after(self, generation: Generation) -> list[Key]:
        """Follow the rule."""
        return self._apply(self._right, generation, generation.population)

    def _follows(self, run: Run, rule: Rule) -> bool:
        """Would every parent have been in the population, under this rule?"""
        population = run.generations[0].population if run.generations else []
        for generation in run.generations:
            if not run.keys(generation.parents).keys() <= set(population):
                return False
            population = self._apply(rule, generation, population)
        return True

    def check(self, generation: Generation) -> None:
        """Expect the parents to be in the population that the rule gives."""
        run, last = generation.run, generation.run.loop.operators[-1]
        for parent in generation.parents:
            if run.key(parent) in generation.population:
                continue
            calls = last.calls(run)
            label, hint = "wrong-parent", f"Parents are individuals as `{last.name}` returned them."
            if any(parent == seen.value for seen in calls):
                label, hint = self._why(generation, run.key(parent))
            elif any(parent == seen.arguments[0] for seen in calls):
                hint = f"The population holds one from before `{last.name}`. Keep its result."
            expected = (
                f"parents with a {run.loop.word} among {show(run.ranked(generation.population))}"
            )
            raise generation.fault(label, hint, expected, f"one had {show(run.key(parent))}")

    def _why(self, generation: Generation, stray: Key) -> tuple[str, str]:
        run = generation.run
        word, telling = run.loop.word, run.loop.ordinary_runs(run)
        if not all(self._follows(each, self._right) for each in telling):
            for label, mistaken, hint in self._mistakes(word):
                if all(self._follows(each, mistaken) for each in telling):
                    return label, hint
        ask = f"Look at whom a child competes with, and at which {word} you store for each."
        if any(stray in old.population for old in run.generations[: generation.number]):
            return "wrong-survivor", (
                "This parent was the worst of the whole population at an earlier birth, and that"
                f" child should have replaced it. {ask}"
            )
        unique = f", and nobody there has its {word}" * self.unique
        return "wrong-survivor", (
            "This parent is a child that should not have got in. A child gets in only if it is"
            f" better than the worst of the whole population{unique}. {ask}"
        )

    def _mistakes(self, word: str) -> Iterator[Wrong]:
        def worst(costs: list[float]) -> int:
            return costs.index(max(costs))

        hint = f"No child ever becomes a parent. Test its own {word}, and put the child itself in."
        yield Wrong("nobody-gets-in", lambda now, start, child: None, hint)
        hint = f"When a child gets in, its {word} must replace the old one in your list too."
        yield Wrong(
            "stale-fitness", lambda now, start, child: self._right(start, start, child), hint
        )
        hint = "Children always take the same position. Find the worst anew for each birth."
        yield Wrong(
            "stale-worst", lambda now, at, child: self._challenge(worst(at), now, child), hint
        )
        hint = "A child gets in even if it is worse than the worst. Compare the two first."
        yield Wrong("worse-gets-in", lambda now, start, child: worst(now), hint)
        yield Wrong(
            "worse-gets-in", lambda now, _, child: None if child in now else worst(now), hint
        )
        yield Wrong(
            "only-records-get-in",
            lambda now, start, child: worst(now) if child < min(now) else None,
            "A child gets in only if it beats the best. It need only beat the worst.",
        )
        yield Wrong(
            "best-replaced",
            lambda now, start, child: self._challenge(now.index(min(now)), now, child),
            "The child competes with the best individual. It must compete with the worst.",
        )
        yield Wrong(
            "comparison-reversed",
            lambda now, start, child: worst(now) if child > max(now) else None,
            "A child gets in only if it is worse than the worst. Turn the comparison round.",
        )


class Survivors(Survival, Part):
    """Parents and children compete: a function of their fitness and a count gives positions."""

    chromosomes = 0

    def has_ended(self, generation: Generation, seen: Seen, couples: float) -> bool:
        """The function has been called."""
        return bool(generation.of(self))

    def check_calls(self, student: Student, run: Run) -> None:
        """Expect fitness, and not chromosomes."""
        for seen in self.calls(run):
            given = as_numbers(seen.arguments[0])
            if given is None or given.shape[1:] == (run.length,):
                hint = f"`{self.name}` needs the {run.loop.word} of each individual."
                raise self.blame(student, run, "wrong-argument", hint, "a list", seen.arguments[0])
        super().check_calls(student, run)

    def after(self, generation: Generation) -> list[Key] | None:
        """Take the positions that came back."""
        for seen in generation.of(self)[:1]:
            return [generation.run.known(seen.arguments[0][at]) for at in seen.value]
        return None

    def check(self, generation: Generation) -> None:
        """Expect one call, with all the parents and all the children."""
        run, calls = generation.run, generation.of(self)
        if len(calls) != 1:
            hint = f"Call `{self.name}` once in each generation."
            raise generation.fault("wrong-count", hint, "one call", f"there were {len(calls)}")
        offered = Counter(map(run.known, calls[0].arguments[0]))
        parents, children = Counter(generation.population), run.keys(generation.children)
        if offered != parents + children:
            label = "wrong-pool"
            hint = (
                f"`{self.name}` needs the {run.loop.word} of all the parents and all the children."
            )
            if offered == children:
                label, hint = "parents-dropped", f"Only the children compete. {hint}"
            else:
                old, new = (offered & parents).total(), ((offered - parents) & children).total()
                more = offered.total() - old - new
                hint += f" It gets {old} of the parents, {new} of the children, and {more} more."
                earlier = run.keys(generation.previous.children if generation.previous else ())
                if earlier and earlier <= offered - parents - children:
                    hint += " Those are earlier children: start that list afresh each time."
                elif any(seen.value == calls[0].arguments[0] for seen in run.call.log):
                    hint += f" Those are what another function made of each {run.loop.word}."
                elif not old + new and more == run.size:
                    hint += " On arrays, `+` adds. `np.concatenate` joins."
            expected = show(list((parents + children).elements()))
            raise generation.fault(label, hint, expected, f"it got {show(calls[0].arguments[0])}")
        if calls[0].arguments[1] != run.size:
            hint = f"Ask `{self.name}` for as many as the population holds."
            raise generation.fault("wrong-count", hint, run.size, f"it got {calls[0].arguments[1]}")
