"""Round trips: their length, how to build and shorten one, and crossovers that keep one whole."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, relative, step
from labkit.catalogue.exact import Exact, has_ties
from labkit.grading.authoring import Mistake, Student
from labkit.grading.checks.student import Answer


def random_table(student: Student, size: int, longest: int = 99) -> list[list[int]]:
    """Make a table of distances that are the same in both directions."""
    half = np.triu(student.rng.integers(1, longest + 1, (size, size)), 1)
    return (half + half.T).tolist()


def ring_length(tour: Sequence[int], table: Any) -> float:
    """Add up a round trip."""
    return sum(table[a][b] for a, b in itertools.pairwise([*tour, tour[0]]))


class TourLength(Exact):
    """The length of a round trip, by a table of distances."""

    title = "the length of a tour"
    inputs = "tour, table"
    hint = "Add up the table's distance for every edge, the way home included."

    @step
    def route(self) -> list[int]:
        """The towns in the order of the drive."""
        return [*self.tour, self.tour[0]]

    @step
    def edges(self) -> list[float]:
        """The length of each edge."""
        return [self.table[a][b] for a, b in itertools.pairwise(self.route)]

    @step
    def result(self) -> float:
        """Their sum."""
        return sum(self.edges)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try whole distances, and some with fractions."""
        for number, tour in enumerate(student.inputs.orders()):
            table = random_table(student, len(tour))
            yield tour, table if number % 4 else (np.array(table) / 8).tolist()

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong routes."""
        hint = "The edge from the last town back to the first is missing."
        yield mistake("no-way-home", hint, route=lambda c: c.tour)
        hint = "The way home goes to town 0. It must go to the tour's first town, `{tour}[0]`."
        yield mistake("home-is-town-0", hint, route=lambda c: [*c.tour, 0])
        hint = "You look up places in the table. Look up the towns that stand in those places."
        yield mistake("places-as-towns", hint, tour=lambda c: range(len(c.tour)))
        edges: dict[str, Any] = {
            "The first edge is left out.": lambda c: c.edges[1:],
            "The edge into the last town is left out.": lambda c: c.edges[:-2] + c.edges[-1:],
            "The way home is counted twice.": lambda c: c.edges + c.edges[-1:],
            "The way home is added in every turn of the loop.": lambda c: (
                c.edges[:-1] + c.edges[-1:] * (len(c.tour) - 1)
            ),
            "Only the first edge counts. Is `return` inside the loop?": lambda c: c.edges[:1],
            "Only the last edge counts. Add to the total; do not replace it.": lambda c: c.edges[
                -1:
            ],
            "Each distance loses its fraction.": lambda c: np.floor(c.edges),
        }
        for hint, change in edges.items():
            yield mistake("wrong-edges", hint, edges=change)


class NearestNeighbour(Exact):
    """The greedy tour from `home`. Of equally near towns it takes the lowest number."""

    title = "the nearest-neighbour tour"
    inputs = "table, home"
    hint = "Start at `{home}`, and always add the nearest town that is not in the tour yet."
    special_hint = (
        "It goes wrong only where two towns are equally near, or at distance 0. Of equally near"
        " towns, take the lowest number."
    )

    @step
    def distances(self) -> np.ndarray:
        """How far each town seems to be from each."""
        return np.array(self.table, dtype=float)

    @step
    def towns(self) -> Sequence[int]:
        """The towns, in the order that settles a tie."""
        return range(len(self.table))

    @step
    def found(self) -> Any:
        """Find the town to go to, from the distances and the nearest town's number."""
        return lambda row, town: town

    @step
    def result(self) -> list[int]:
        """The tour."""
        tour = [self.home]
        for _ in self.table[1:]:
            row = self.distances[tour[-1]]
            left = [town for town in self.towns if town not in tour]
            tour.append(self.found(row, left[row[left].argmin()]))
        return tour

    @step
    def special(self) -> bool:
        """Some town has two others that are equally near, or one on its own spot."""
        return has_ties(*self.table)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try small distances, which are often equal or 0, and very large ones."""
        sizes = itertools.product((2, 3, 4, 6, 12), (3, 999, 10**6))
        tables = [random_table(student, size, longest) for size, longest in sizes]
        tables += [np.subtract(random_table(student, n, 3), 1).clip(0).tolist() for n in (4, 6, 9)]
        return ((table, home) for table in tables for home in range(len(table)))

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong choices of the next town."""
        yield mistake(
            "zero-distance",
            "A town at distance 0 is passed over, but two towns can stand on the same spot. Leave"
            " out the towns that are in the tour, whatever their distance.",
            distances=lambda c: np.where(c.distances, c.distances, np.inf),
        )
        yield mistake(
            "from-home",
            "You measure from home every time. Measure from the town that you have just reached.",
            distances=lambda c: c.distances[[c.home] * len(c.table)],
        )
        yield mistake(
            "from-home",
            "The towns are sorted by their distance from home. Measure anew from each town.",
            result=lambda c: c.distances[c.home].argsort(kind="stable"),
        )
        yield mistake("farthest", "You go to the farthest town.", distances=lambda c: -c.distances)
        hint = "Of two towns that are equally near, take the one with the lower number."
        yield mistake("tie", hint, towns=lambda c: c.towns[::-1])
        yield mistake(
            "found-by-value",
            "Searching the row for the least distance can find a visited town that is just as"
            " near. Keep the town's number together with its distance.",
            found=lambda c: lambda row, town: row.tolist().index(row[town]),
        )
        yield mistake("home-ignored", "The tour always starts at town 0. Use `{home}`.", home=0)
        yield mistake("home-twice", "Do not list home again.", result=lambda c: [*c.result, c.home])
        yield mistake(
            "home-missing", "The tour starts with `{home}`.", result=lambda c: c.result[1:]
        )


class ReversalGain(Exact):
    """How much shorter a tour gets if the places `first` to `last`, both included, turn round."""

    title = "the gain of a reversal"
    inputs = "tour, table, first, last"
    hint = "Two edges go and two come, at the ends of the stretch."
    special_hint = "It goes wrong only where `{last}` is the last place. After it comes place 0."

    @step
    def before(self) -> int:
        """The town before the stretch."""
        return self.tour[self.first - 1]

    @step
    def after(self) -> int:
        """The town after the stretch."""
        return [*self.tour, self.tour[0]][self.last + 1]

    @step
    def old(self) -> list[float]:
        """The two edges that go."""
        ends = (self.before, self.first), (self.after, self.last)
        return [self.table[town][self.tour[place]] for town, place in ends]

    @step
    def new(self) -> list[float]:
        """The two edges that come."""
        ends = (self.before, self.last), (self.after, self.first)
        return [self.table[town][self.tour[place]] for town, place in ends]

    @step
    def result(self) -> float:
        """The difference."""
        return sum(self.old) - sum(self.new)

    @step
    def special(self) -> bool:
        """The stretch reaches the end."""
        return self.last == len(self.tour) - 1

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try every stretch of a few tours."""
        for tour in student.inputs.orders([4, 7])[2::2]:
            table = random_table(student, len(tour))
            yield from (
                (tour, table, *ends) for ends in itertools.combinations(range(1, len(tour)), 2)
            )

    def check_special(self, student: Student, answer: Answer) -> None:
        """Make the edges that the move leaves alone unreadable: a sum that includes one is NaN."""
        tour, table = student.rng.permutation(8).tolist(), np.array(random_table(student, 8), float)
        for place in 0, 3, 7:
            table[tour[place - 1], tour[place]] = table[tour[place], tour[place - 1]] = np.nan
        case = self.arguments(tour=tour, table=table.tolist(), first=2, last=5)
        call = student.call(answer, *case, tolerate=True)
        if call.crash or not np.isfinite(np.asarray(call.value, float)):
            hint = "The values are right, but you add up edges that do not change. Four will do."
            raise Mistake("whole-tour", hint)

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong towns and the wrong edges."""
        yield mistake(
            "sign", "The gain is the old edges minus the new.", result=lambda c: -c.result
        )
        hint = "The town at `{last}` belongs to the stretch."
        yield mistake("last-left-out", hint, last=lambda c: c.last - 1)
        hint = "The town at `{first}` belongs to the stretch."
        yield mistake("first-left-out", hint, first=lambda c: c.first + 1)
        hint = "`{first}` and `{last}` are places. Look up the towns that stand there."
        yield mistake("places-as-towns", hint, tour=lambda c: range(len(c.tour)))
        ring = "After the last place comes the town at place 0."
        yield mistake("no-way-home", ring, after=lambda c: c.tour[-1] if c.special else c.after)
        yield mistake("home-is-town-0", ring, after=lambda c: 0 if c.special else c.after)
        yield mistake(
            "no-way-home",
            f"At the end of the tour, the way home is left out. {ring}",
            result=lambda c: c.old[0] - c.new[0] if c.special else c.result,
        )
        hint = "One of the new edges is added. Subtract both: `old - (one + other)` needs brackets."
        yield mistake("brackets-missing", hint, new=lambda c: [c.new[0], -c.new[1]])
        yield mistake(
            "wrong-new-edges",
            "The new edges join the wrong towns. The town before the stretch is joined to the town"
            " at `{last}`, and the town at `{first}` to the town after the stretch.",
            new=lambda c: [c.table[c.before][c.after], c.table[c.tour[c.first]][c.tour[c.last]]],
        )
        hint = "Only one end of the stretch is counted. An edge changes at each end."
        yield mistake("one-end", hint, result=lambda c: c.old[0] - c.new[0])


class StretchCrossover(Exact):
    """The child has the mother's `[start:stop]`, and the rest from the father, each item once."""

    inputs = "mother, father, start, stop"

    @step
    def stretch(self) -> range:
        """The places that the mother fills."""
        return range(len(self.mother))[self.start : self.stop]

    @step
    def mapping(self) -> dict[int, int]:
        """For each item in the mother's stretch, the father's at the same place."""
        return {self.mother[at]: self.father[at] for at in self.stretch}

    @step
    def hops(self) -> int:
        """How often the mapping may be followed."""
        return len(self.mapping)

    @step
    def mapped(self) -> list[int]:
        """The other places' items by PMX: the father's, mapped until they are free."""
        items = [item for at, item in enumerate(self.father) if at not in self.stretch]
        for _ in range(self.hops):
            items = [self.mapping.get(item, item) for item in items]
        return items

    @step
    def in_order(self) -> list[int]:
        """The other places' items by linear order crossover: the free ones, from the left."""
        return [item for item in self.father if item not in self.mapping]

    @step
    def wrapped(self) -> list[int]:
        """The other places' items by OX: read and written from the stretch's end onwards."""
        stop = self.stretch.stop
        free = [x for x in [*self.father[stop:], *self.father[:stop]] if x not in self.mapping]
        return np.roll(np.array(free, dtype=int), self.stretch.start).tolist()

    @step
    def rest(self) -> list[int]:
        """The items of the other places, from left to right."""
        raise NotImplementedError

    @step
    def result(self) -> list[int]:
        """The child."""
        start = self.stretch.start
        return [*self.rest[:start], *(self.mother[at] for at in self.stretch), *self.rest[start:]]

    @step
    def special(self) -> bool:
        """The stretch reaches an end."""
        return self.start == 0 or self.stop == len(self.mother)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try strangers, twins, and parents whose mapping has the longest chains."""
        for tour in student.inputs.orders([2, 4, 7, 12]):
            father = student.rng.permutation(tour).tolist()
            cuts = list(itertools.combinations(range(len(tour) + 1), 2))
            yield from ((tour, father, *cuts[at]) for at in student.rng.permutation(len(cuts))[:6])
            yield tour, [*tour[1:], tour[0]], 1, len(tour)
        yield from ((tour, tour, *cuts[at]) for at in (0, 20, 40))

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong stretches, and the other crossovers."""
        yield mistake(
            "clashes-left",
            "No clash is ever mended. An item that is in the stretch already cannot come again.",
            rest=lambda c: c.given(hops=0).mapped,
        )
        hint = "The stretch comes from the mother, and the rest from the father."
        yield mistake("parents-swapped", hint, mother=lambda c: c.father, father=lambda c: c.mother)
        hint = "The place `{stop}` is not in the stretch, just as in a slice."
        yield mistake("stop-included", hint, stop=lambda c: c.stop + 1)
        yield mistake(
            "stop-included",
            hint,
            result=lambda c: [
                *c.result[: c.stop],
                *c.mother[c.stop :][:1],
                *c.result[c.stop + 1 :],
            ],
        )
        hint = "The place `{start}` is in the stretch, just as in a slice."
        yield mistake("start-left-out", hint, start=lambda c: c.start + 1)
        for name, rest, difference in (
            (
                "order crossover",
                "wrapped",
                "Yours keeps the father's order, from after the stretch.",
            ),
            ("linear order crossover", "in_order", "Yours fills the gaps in the father's order."),
            ("PMX", "mapped", "Yours keeps the father's items in their places where it can."),
        ):
            if name != self.title:
                yield relative(name, difference, rest=lambda c, rest=rest: getattr(c, rest))


class PartiallyMappedCrossover(StretchCrossover):
    """PMX: the father's items keep their places where they can."""

    title = "PMX"
    hint = "Keep the mother's stretch. Elsewhere take the father's item, mapped until it is free."

    @step
    def rest(self) -> list[int]:
        """The mapped items."""
        return self.mapped

    def mistakes(self) -> Iterator[Known]:
        """Add the wrong ways to follow the mapping."""
        for known in super().mistakes():
            way = " The mapping leads from the mother's item to the father's, not the other way."
            yield known._replace(hint=known.hint + way * (known.label == "clashes-left"))
        hint = "You follow the mapping only {}. The item that you reach may be in the stretch too."
        yield mistake("mapped-once", hint.format("once"), hops=1)
        yield mistake("mapped-once", hint.format("twice"), hops=2)
        yield mistake(
            "zero-is-false",
            "The mapping is never followed to item 0, as when an item is used as a condition: 0"
            " counts as False. Ask whether the item is `in` the mapping.",
            mapping=lambda c: {hers: his for hers, his in c.mapping.items() if his},
        )
        hint = (
            "A clash is filled with the next item that is missing. Follow the mapping to find which"
            " one belongs there."
        )
        for order in (lambda c: c.father, lambda c: c.mother, lambda c: sorted(c.mother)):
            yield mistake("mapping-ignored", hint, rest=lambda c, by=order: c.filled_from(by(c)))

    def filled_from(self, order: Sequence[int]) -> list[int]:
        """Return the other places' items, if each clash takes the next missing one of `order`."""
        his = self.given(hops=0).mapped
        missing = (item for item in order if item not in self.mapping and item not in his)
        return [next(missing) if item in self.mapping else item for item in his]


class OrderCrossover(StretchCrossover):
    """OX: from the stretch's end onwards, the father's other items follow in his order."""

    title = "order crossover"
    hint = "Keep the mother's stretch. From its end on, add the father's other items in his order."

    @step
    def rest(self) -> list[int]:
        """The items in the father's order, wrapping round."""
        return self.wrapped

    def mistakes(self) -> Iterator[Known]:
        """Add reading and writing from different places."""
        yield from super().mistakes()
        yield mistake(
            "read-from-start",
            "The father is read from his first place. Start reading at `{stop}`.",
            rest=lambda c: np.roll(np.array(c.in_order, dtype=int), c.start).tolist(),
        )
        yield mistake(
            "written-from-start",
            "The child is filled from its first place. Start writing at `{stop}`.",
            rest=lambda c: np.roll(np.array(c.rest, dtype=int), -c.start).tolist(),
        )


class LinearOrderCrossover(StretchCrossover):
    """The gaps are filled from left to right, with the father's other items in his order."""

    title = "linear order crossover"
    hint = "Keep the mother's stretch. Fill the gaps from the left, in the father's order."

    @step
    def rest(self) -> list[int]:
        """The items in the father's order."""
        return self.in_order
