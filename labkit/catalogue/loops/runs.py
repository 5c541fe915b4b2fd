"""One watched run of a student's loop, and the generations that it falls into.

Only the calls to the parts are seen, so the fitness may be worked out in any way. An individual is
known by its fitness, which the check works out for itself.
"""

import bisect
import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import Any

from labkit.grading.authoring import Call, Function, Mistake, Seen, Student
from labkit.grading.running.messages import as_data

#: A fitness as something to count: a number or, for several costs, a tuple.
Key = Any


def tally(chromosomes: Iterable[Any]) -> Counter[Any]:
    """Count chromosomes."""
    return Counter(map(tuple, chromosomes))


class Run:
    """A `call` of a `loop`. `given` has the call's arguments by name."""

    def __init__(
        self, loop: Any, student: Student, call: Call, size: int = 0, limit: int = 1
    ) -> None:
        self.loop, self.student, self.call = loop, student, call
        #: The size of the population, and the generations that were asked for.
        self.size, self.limit = size, limit
        #: Whether the problem is one on which many individuals are alike.
        self.small = False
        self.given = SimpleNamespace(**dict(zip(loop.parameters, call.arguments, strict=True)))
        self._numbers: list[float] = []
        self._keys: dict[tuple[Any, ...], Key] = {}

    @property
    def endless(self) -> bool:
        """Whether the run was stopped for doing far too much."""
        return bool(self.call.crash and self.call.crash.kind == "WorkLimit")

    @functools.cached_property
    def length(self) -> int:
        """The number of genes."""
        return self.loop.length(self)

    def value(self, setting: Any) -> Any:
        """Work out a stage's setting, which may be a function of the loop's arguments."""
        return setting(self.given) if callable(setting) else setting

    def watched(self, part: str) -> str:
        """Name the function that a part is in this run. It may have come as an argument."""
        argument = getattr(self.given, part, None)
        return argument.name if isinstance(argument, Function) else part

    def known(self, fitness: Any) -> Key:
        """Turn a fitness into a key. Numbers that differ only by rounding get the same one."""
        if isinstance(fitness, list):
            return tuple(map(self.known, fitness))
        if not isinstance(fitness, float) or fitness.is_integer():
            return fitness
        at = bisect.bisect(self._numbers, fitness)
        for near in self._numbers[max(at - 1, 0) : at + 1]:
            if math.isclose(near, fitness, rel_tol=1e-9, abs_tol=1e-12):
                return near
        self._numbers.insert(at, fitness)
        return fitness

    def key(self, genes: Sequence[Any]) -> Key:
        """Work out a chromosome's fitness."""
        if tuple(genes) not in self._keys:
            self._keys[tuple(genes)] = self.known(as_data(self.loop.fitness(genes, self.given)))
        return self._keys[tuple(genes)]

    def keys(self, chromosomes: Iterable[Any]) -> Counter[Key]:
        """Count chromosomes by their fitness."""
        return Counter(map(self.key, chromosomes))

    def ranked(self, keys: Iterable[Key]) -> list[Key]:
        """Sort keys from the best to the worst."""
        return sorted(keys, reverse=self.loop.goal == "max")

    @functools.cached_property
    def start(self) -> list[Seen]:
        """The calls before anything is crossed."""
        crossovers = self.loop.operators[0].names
        return list(itertools.takewhile(lambda seen: seen.name not in crossovers, self.call.log))

    @functools.cached_property
    def generations(self) -> list["Generation"]:
        """The generations that were bred. One that a crash cut short is left out."""
        found = self._split(math.inf)
        # Two generations in a row can hold the same individuals. Tell those apart by count.
        counts = [len(each.of(self.loop.cross)) for each in found] or [0]
        fewest, most = self.loop.couples(self)
        usual = [n for n in (min(counts), counts[0] / max(self.limit, 1)) if fewest <= n <= most]
        if max(counts) > most and (min(counts) in usual or len(found) < self.limit or self.small):
            found = self._split([*usual, most][0])
        for old, new in itertools.pairwise(found):
            old.next, new.previous = new, old
        return found[:-1] if self.call.crash else found

    def _split(self, couples: float) -> list["Generation"]:
        loop, parts = self.loop, self.loop.parts
        found: list[Generation] = []
        last: Generation | None = None
        for at, seen in enumerate(self.call.log):
            stage = parts.get(seen.name)
            if seen.value is None or stage is None:
                continue
            if stage is loop.opener and (not last or loop.survival.has_ended(last, seen, couples)):
                found.append(last := Generation(self, len(found), at))
            if last:
                last.calls[stage].append(seen)
        return found


class Generation:
    """What was done to breed from one population. `at` is where that starts in the run's log."""

    def __init__(self, run: Run, number: int, at: int) -> None:
        self.run, self.number, self.at = run, number, at
        self.calls: dict[Any, list[Seen]] = defaultdict(list)
        self.previous: Generation | None = None
        self.next: Generation | None = None

    def of(self, stage: Any) -> list[Seen]:
        """Return the calls to a stage's part."""
        return self.calls[stage]

    @functools.cached_property
    def tracked(self) -> list[Key] | None:
        """The population that there should be, where the stages before tell it exactly."""
        loop = self.run.loop
        return loop.survival.after(self.previous) if self.previous else loop.start.first(self.run)

    @functools.cached_property
    def population(self) -> list[Key]:
        """The population that there should be or, failing that, the one that selection saw."""
        return self.tracked or self.run.loop.parents.shown(self)

    @property
    def parents(self) -> list[Any]:
        """The chromosomes that were crossed."""
        return [each for seen in self.of(self.run.loop.cross) for each in seen.arguments[:2]]

    @functools.cached_property
    def children(self) -> list[Any]:
        """The chromosomes that came out of the last operator."""
        return self.run.loop.operators[-1].made(self)

    def fault(self, label: str, hint: str, expected: object, got: object) -> Mistake:
        """Make a mistake that says when it happened."""
        when = f"in generation {self.number}, " * (self.run.limit > 1)
        if self.run.loop.survival.steady:
            when = f"at birth {self.number + 1}, "
        return self.run.call.mistake(label, hint, expected, f"{when}{got}")
