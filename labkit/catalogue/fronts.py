"""Several costs at once, all to be lowered: dominance, fronts, crowding and hypervolume."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.catalogue.exact import Exact, has_ties
from labkit.grading.authoring import Mistake, Student, as_numbers, like
from labkit.grading.checks.student import Answer
from labkit.grading.running.messages import as_data


def random_front(student: Student, size: int, costs: int) -> np.ndarray:
    """Make points of which none dominates another: no ties, in any order and unequal units."""
    steps = student.rng.integers(1, 9, (size, costs)).cumsum(axis=0)
    steps[:, 1] = steps[::-1, 1].copy()
    steps[:, 2:] = student.rng.permuted(steps[:, 2:], axis=0)
    units = student.rng.permutation([1, 10, 1 / 64, 3])[:costs]
    front = student.rng.permutation((steps + student.rng.integers(-20, 20, costs)) * units)
    return front if (front % 1).any() else front.astype(int)  # in which a share is cut down to 0


def _populations(student: Student) -> Iterator[list[list[int]]]:
    """No two points share a value, so the order in which a student's sort leaves ties is free."""
    for shape in [(1, 2), (2, 2), (12, 3), (20, 3), *[(n, 2) for n in (4, 6, 9, 14, 20)] * 3]:
        yield student.rng.permutation(99)[: np.prod(shape)].reshape(shape).tolist()


class Dominates(Exact):
    """Whether `one` is no higher than `other` in every cost, and lower in at least one."""

    title = "dominance"
    inputs = "one, other"
    hint = "`{one}` must be no higher in every cost, and lower in at least one."
    special_hint = f"It goes wrong only where costs are equal, or there are more than two. {hint}"

    @step
    def gains(self) -> np.ndarray:
        """By how much `one` is better in each cost."""
        return np.subtract(self.other, self.one)

    @step
    def result(self) -> Any:
        """No loss, and some gain."""
        return self.gains.min() >= 0 < self.gains.max()

    @step
    def special(self) -> bool:
        """A cost is equal, or there are more than two."""
        return 0 in self.gains or len(self.gains) > 2

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try every way to be lower, equal or higher, and single differences among many costs."""
        for size in 2, 3:
            yield from ((list(one), [1] * size) for one in itertools.product(range(3), repeat=size))
        yield from student.inputs.tables(-9, 9, [(2, 2)], whole=False)
        yield from (([0, 3], [1, 1]), ([3, 0], [1, 1]), ([-5, 2], [1, 1]), ([2, -5], [1, 1]))
        for size, change in itertools.product((4, 6), (-0.125, 0.125)):
            for place in range(size):
                other = student.rng.integers(-9, 30, size)
                one = other - student.rng.integers(0, 2) * 1.0
                one[place] = other[place] + change
                yield one.tolist(), other.tolist()

    def mistakes(self) -> Iterator[Known]:
        """Yield the other ways to compare two points."""
        rules: dict[str, tuple[str, Any]] = {
            "equal-dominates": (
                "A point does not dominate an equal point. At least one cost must be lower.",
                lambda c: all(c.gains >= 0),
            ),
            "better-in-all": (
                "It need not be lower in every cost. Lower in one and equal in the rest is enough.",
                lambda c: all(c.gains > 0),
            ),
            "better-in-any": (
                "Lower in one cost is not enough. It must also be no higher in any other.",
                lambda c: any(c.gains > 0),
            ),
            "either-test": (
                "One passed test is taken as enough. Join the two with `and`.",
                lambda c: all(c.gains >= 0) or any(c.gains > 0),
            ),
            "compares-lists": (
                "The first cost that differs decides alone, as with `<` on two lists. Compare all.",
                lambda c: list(c.gains) > [0] * len(c.gains),
            ),
            "compares-sums": (
                "A gain in one cost cannot pay for a loss in another. Do not add them.",
                lambda c: c.gains.sum() > 0,
            ),
            "first-cost-only": (
                "Only the first cost is compared. Is `return` inside the loop?",
                lambda c: c.gains[0] > 0,
            ),
        }
        for label, (hint, rule) in rules.items():
            yield mistake(label, hint, result=rule)
        hint = "This is the wrong way round. Lower is better, and the question is about `{one}`."
        yield mistake("maximises", hint, gains=lambda c: -c.gains)
        hint = "Only the first two costs are compared. There may be any number."
        yield mistake("two-costs-only", hint, gains=lambda c: c.gains[:2])


class FrontNumbers(Exact):
    """Non-dominated sorting: the number of each point's front, from 0."""

    title = "non-dominated sorting"
    inputs = "points"
    hint = "Find all the remaining points that no remaining point dominates; then remove them."
    special_hint = "It goes wrong only where some costs are equal. Equal points share a front."

    @step
    def gains(self) -> np.ndarray:
        """`gains[a, b]` is by how much point a is better than point b, in each cost."""
        return np.array(self.points)[None] - np.array(self.points)[:, None]

    @step
    def beats(self) -> np.ndarray:
        """`beats[a, b]` says whether point a dominates point b."""
        return (self.gains >= 0).all(axis=2) & (self.gains > 0).any(axis=2)

    @step
    def numbers(self) -> np.ndarray:
        """A point lies one front behind the last of those that dominate it."""
        numbers = np.zeros(len(self.points), int)
        for point in self.beats.sum(axis=0).argsort():
            numbers[point] = numbers[self.beats[:, point]].max(initial=-1) + 1
        return numbers

    @step
    def result(self) -> Any:
        """The numbers."""
        return self.numbers

    @step
    def special(self) -> bool:
        """Two points are equal in some cost."""
        return has_ties(*zip(*self.points, strict=True))

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try populations with ties and without, and one long chain."""
        shapes = [(1, 2), (2, 2), (3, 2), (5, 2), (8, 2), (14, 2), (4, 3), (12, 3)]
        chain = [[n, n] for n in range(15, 0, -1)]
        return zip([*student.inputs.tables(-2, 9, shapes), *_populations(student), chain])

    def mistakes(self) -> Iterator[Known]:
        """Yield the other ways to rank."""
        hint = "That is how many points dominate each. Remove one whole front at a time instead."
        yield mistake("counts-dominators", hint, numbers=lambda c: c.beats.sum(axis=0))
        yield mistake(
            "removed-too-soon",
            "A point is set aside as soon as it is found, so those that it dominates slip into its"
            " front. Find the whole front first, and only then remove it.",
            numbers=_removed_at_once,
        )
        hint = "Front 0 is right, but all the rest are in front 1. They need fronts of their own."
        yield mistake("two-fronts-only", hint, numbers=lambda c: c.numbers.clip(max=1))
        hint = "Here the best front has the number 0."
        yield mistake("counts-from-one", hint, result=lambda c: c.result + 1)
        hint = "The worst points come first. Ask whether any other point dominates this one."
        yield mistake("maximises", hint, gains=lambda c: -c.gains)
        hint = "Only the first two costs are compared. There may be any number."
        yield mistake("two-costs-only", hint, gains=lambda c: c.gains[..., :2])
        hint = "A point that is equal in one cost and lower in the rest dominates too."
        yield mistake("better-in-all", hint, beats=lambda c: (c.gains > 0).all(axis=2))
        hint = "The numbers are sorted. Each must stand at the position of its own point."
        yield mistake("order-lost", hint, result=lambda c: np.sort(c.result))
        yield mistake(
            "fronts-listed",
            "These are the fronts, each a list of positions. Return one number for each point.",
            result=lambda c: [np.flatnonzero(c.result == n) for n in np.unique(c.result)],
        )


def _removed_at_once(case: FrontNumbers) -> np.ndarray:
    numbers = np.full(len(case.points), -1)
    for number, point in itertools.product(range(len(numbers)), repeat=2):
        if numbers[point] < 0 and not case.beats[numbers < 0, point].any():
            numbers[point] = number
    return numbers


class CrowdingDistance(Exact):
    """For each point of a front, the sum of the gaps between its neighbours, as shares.

    The ends get infinity, and so do fronts of one or two. A cost in which all are equal is skipped.
    """

    title = "the crowding distance"
    inputs = "front"
    hint = (
        "For each cost, sort the positions by that cost, and add each point's share at its own"
        " position: the gap between its neighbours, divided by the highest value minus the lowest."
    )
    special_hint = (
        "It goes wrong only in special fronts. There may be any number of costs. Skip one in which"
        " all are equal. If there are only one or two points, each gets `inf`, even equal ones."
    )

    @step
    def costs(self) -> np.ndarray:
        """A row for each cost that is not the same for all."""
        return np.transpose(self.front)[np.ptp(self.front, axis=0) > 0]

    @step
    def rising(self) -> np.ndarray:
        """Each row, sorted."""
        return np.sort(self.costs)

    @step
    def gaps(self) -> np.ndarray:
        """The gap around each inner point."""
        return self.rising[:, 2:] - self.rising[:, :-2]

    @step
    def widths(self) -> np.ndarray:
        """The width of the front in each cost."""
        return np.ptp(self.costs, axis=1, keepdims=True)

    @step
    def inner(self) -> np.ndarray:
        """The positions that get the gaps."""
        return self.costs.argsort(kind="stable")[:, 1:-1]

    @step
    def shares(self) -> np.ndarray:
        """What each cost adds to each point."""
        shares = np.zeros(self.costs.shape)
        np.put_along_axis(shares, self.inner, self.gaps / self.widths, axis=1)
        np.put_along_axis(shares, self.costs.argsort(kind="stable")[:, [0, -1]], np.inf, axis=1)
        return shares

    @step
    def result(self) -> Any:
        """The distances."""
        return self.shares.sum(axis=0) if len(self.front) > 2 else np.full(len(self.front), np.inf)

    @step
    def special(self) -> bool:
        """The front is tiny, has a flat cost, or has more than two."""
        return len(self.front) < 3 or not len(self.costs) == len(self.front[0]) == 2

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try fronts of many sizes, some with a cost in which all are equal."""
        shapes = [
            *((n, 2) for n in (3, 4, 5, 7, 12) * 3),
            *itertools.product((1, 2, 3, 6, 9, 14), (2, 3, 4)),
        ]
        fronts = [random_front(student, *shape) for shape in shapes]
        fronts += [
            np.insert(random_front(student, size, 2), size % 3, 7, 1) for size in range(4, 10)
        ]
        return zip([*(front.tolist() for front in fronts), [[2, 2], [2, 2]]])

    def check(self, student: Student, answer: Answer) -> None:
        """Explain NumPy's error for infinity among whole numbers."""
        try:
            super().check(student, answer)
        except Mistake as found:
            if "infinity to integer" in str(found.got):
                found.label = "integer-array"
                found.hint = (
                    "An array of whole numbers can hold neither `inf` nor a fraction. Make the"
                    " array of distances with `dtype=float`."
                )
            raise

    def check_special(self, student: Student, answer: Answer) -> None:
        """However a sort orders three equal points, two costs can put only two at an end."""
        call = student.call(answer, [[0, 10], [5, 5], [0, 10], [10, 0], [0, 10]])
        distances = as_numbers(call.value)
        if distances is None or np.isinf(distances.ravel()[::2]).sum() not in (1, 2):
            hint = (
                "Where values are equal, go by position: in each cost only the first and the last"
                " position of the sorted order get `math.inf`."
            )
            raise call.mistake("found-by-value", hint, "`inf` for one or two of the equal points")

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong gaps, widths and places."""
        hint = "Divide each gap by the width of the front in that cost: highest minus lowest."
        yield mistake("not-a-share", hint, widths=1)
        hint = "The width is the highest value minus the lowest. The lowest need not be 0."
        yield mistake("divided-by-highest", hint, widths=lambda c: c.rising[:, -1:])
        hint = "The gap runs from the neighbour below to the one above, not to the point itself."
        yield mistake("one-neighbour", hint, gaps=lambda c: np.diff(c.rising)[:, 1:])
        yield mistake("one-neighbour", hint, gaps=lambda c: np.diff(c.rising)[:, :-1])
        hint = "The gaps are negative. Take the neighbour below from the neighbour above."
        yield mistake("gap-reversed", hint, gaps=lambda c: -c.gaps)
        hint = "Add the shares. Do not average."
        yield mistake("mean-of-shares", hint, result=lambda c: c.result / len(c.front[0]))
        hint = "Each cost's share replaces the one before it. Add them up, with `+=`."
        yield mistake("last-cost-only", hint, shares=lambda c: c.shares[-1:])
        hint = "Only the first cost counts. Is `return` inside the loop over the costs?"
        yield mistake("first-cost-only", hint, shares=lambda c: c.shares[:1])
        hint = "Only the first two costs count. There may be any number."
        yield mistake("two-costs-only", hint, front=lambda c: [point[:2] for point in c.front])
        hint = "The distances are in the order of the first cost. Keep the order of `{front}`."
        yield mistake("order-lost", hint, front=lambda c: sorted(c.front))
        hint = "The lowest and the highest point in each cost get `math.inf`."
        yield mistake("ends-not-infinite", hint, result=lambda c: np.nan_to_num(c.result, posinf=0))
        yield mistake("ends-not-infinite", hint, shares=lambda c: np.nan_to_num(c.shares, posinf=0))
        yield mistake(
            "sorted-place-as-position",
            "Each share is added at the point's place in the sorted order. If `order` holds the"
            " sorted positions, the share of its item `k` belongs at `order[k]`.",
            inner=lambda c: 0 * c.inner + np.arange(1, len(c.front) - 1),
        )
        yield mistake(
            "stops-at-flat-cost",
            "After a cost of width 0, the later ones are left out too. Skip it with `continue`.",
            costs=lambda c: np.transpose(c.front)[np.ptp(c.front, axis=0).cumprod() > 0],
        )


class Standings(Exact):
    """For each point the pair (front, -distance), with the distance measured within its front."""

    title = "the standings"
    inputs = "points"
    hint = "Give (front, -distance) for each point. Measure the distance within its own front."

    @step
    def fronts(self) -> np.ndarray:
        """The number of each point's front."""
        return _SORTING.on(self.points).result

    @step
    def distances(self) -> np.ndarray:
        """Each point's crowding distance."""
        distances = np.zeros(len(self.points))
        for members in self.fronts == np.c_[np.unique(self.fronts)]:
            distances[members] = _CROWDING.on(np.array(self.points)[members]).result
        return distances

    @step
    def table(self) -> list[tuple[Any, ...]]:
        """The pairs."""
        return list(zip(self.fronts.tolist(), (-self.distances).tolist(), strict=True))

    @step
    def result(self) -> Any:
        """The table."""
        return self.table

    def stand_in(self, *arguments: Any) -> Any:
        """Return tuples, which can be compared, whatever was given."""
        return self.on(*arguments).result

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try populations without ties."""
        return zip(_populations(student))

    def check_special(self, student: Student, answer: Answer) -> None:
        """However a sort orders two equal points, they share the room that one alone would have."""
        call = student.call(answer, [[0, 10], [1, 4], [10, 0], [1, 4]])
        twins = as_numbers(call.value[1::2])
        if twins is None or twins.shape != (2, 2) or not np.allclose(twins.sum(axis=0), [0, -2]):
            hint = (
                "Two equal points each have a distance of their own. `.index` always finds the"
                " first of them, and a dictionary keeps only one. Go by position."
            )
            wanted = "front 0 at the positions 1 and 3, with distances that add up to 2"
            raise call.mistake("found-by-value", hint, wanted)

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong pairs."""
        hint = "Put a minus before the distance, so that more room gives a smaller pair."
        yield mistake("distance-not-negated", hint, table=lambda c: np.abs(c.table).tolist())
        hint = "The distance is measured among all the points. Measure within one front at a time."
        yield mistake(
            "crowding-across-fronts", hint, distances=lambda c: _CROWDING.on(c.points).result
        )
        hint = "The front comes first in each pair, because it matters most."
        yield mistake("pair-reversed", hint, result=lambda c: np.fliplr(c.result))
        hint = "The pairs are grouped by front. Each must stand at the position of its own point."
        yield mistake(
            "order-lost", hint, result=lambda c: sorted(c.result, key=lambda pair: pair[0])
        )
        hint = "The pairs are sorted. Each must stand at the position of its own point."
        yield mistake("order-lost", hint, result=lambda c: sorted(c.result))


class BestStandings(Standings):
    """NSGA-II's survival: the positions of the `count` best standings, in any order."""

    title = "NSGA-II's survival"
    inputs = "points, count"
    hint = "Return the `{count}` positions whose standings are the smallest."

    @step
    def ranking(self) -> list[int]:
        """The positions, from the best to the worst."""
        return sorted(range(len(self.table)), key=self.table.__getitem__)

    @step
    def result(self) -> Any:
        """The best positions."""
        return sorted(self.ranking[: self.count])

    def read(self, result: Any) -> Any:
        """Any order will do."""
        return sorted(result)

    def stand_in(self, *arguments: Any) -> Any:
        """Give the best first. Rising positions would hide a loop whose lists go out of step."""
        case = self.on(*as_data(arguments))
        return like(arguments[0], case.ranking[: case.count])

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Cut nowhere between two equal standings, which would have more than one right answer."""
        # Many points must leave one long front, so it matters when their distances are measured.
        rows = [np.sort(student.rng.choice(999, (2, n), replace=False)) for n in (7, 9, 12, 14, 16)]
        long = [
            student.rng.permutation(np.c_[first, second[::-1]]).tolist() for first, second in rows
        ]
        for points in [*_populations(student), *long]:
            table = sorted(self.on(points).table)
            cuts = [n for n in range(1, len(table)) if not np.allclose(table[n - 1], table[n])]
            yield from ((points, count) for count in [*cuts[:: len(cuts) // 4 + 1], len(points)])

    def check_special(self, student: Student, answer: Answer) -> None:
        """Where equal standings compete for the last place, any of them may have it."""
        for points in (
            [[1, 9], [8, 8], [3, 5], [9, 1], [4, 4]],
            [[1, 6], [2, 2], [4, 7], [6, 1], [7, 4]],
        ):
            table = self.on(points).table
            for call in student.calls(answer, [(points, count) for count in range(1, len(points))]):
                kept, count = as_numbers(call.value), call.arguments[1]
                best = sorted(
                    pair for at, pair in enumerate(table) if kept is not None and at in kept
                )
                if kept is None or kept.size != count or best != sorted(table)[:count]:
                    hint = "Two standings are equal here, and only one fits. Keep either, not both."
                    raise call.mistake("tie-at-the-cut", hint, f"the {count} best positions")

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong rankings."""
        worst = "These are the worst. The smallest standings are the best."
        yield mistake("keeps-the-worst", worst, ranking=lambda c: c.ranking[::-1])
        yield mistake("keeps-the-worst", worst, table=lambda c: np.negative(c.table).tolist())
        hint = "When a front does not fit whole, keep those of its members that have most room."
        yield mistake("fronts-only", hint, distances=lambda c: np.zeros(len(c.points)))
        hint = "The most crowded are kept. The distance has its minus already: smaller is better."
        yield mistake("crowded-wins", hint, distances=lambda c: -c.distances)
        hint = "The distance decides before the front does. Compare the whole pairs."
        yield mistake("crowding-first", hint, table=lambda c: [pair[::-1] for pair in c.table])
        yield mistake("crowding-first", hint, table=lambda c: [pair[1:] for pair in c.table])
        hint = "The points themselves are sorted. Sort by their standings."
        yield mistake("points-sorted", hint, table=lambda c: c.points)
        hint = "The standings are worked out again after each removal. Work them out once, for all."
        yield mistake("standings-redone", hint, result=_removed_one_by_one)
        yield mistake(
            "found-by-value",
            "A position is repeated where two standings are equal, because `.index` always finds"
            " the first. Sort the positions, and not the standings.",
            ranking=lambda c: [c.table.index(pair) for pair in sorted(c.table)],
        )
        hint = "Those are the {}. Return their positions, so that the loop can find their plans."
        yield mistake(
            "points-not-positions",
            hint.format("points"),
            result=lambda c: sorted(c.points[at] for at in c.result),
        )
        yield mistake(
            "points-not-positions",
            hint.format("standings"),
            result=lambda c: sorted(c.table)[: c.count],
        )


def _removed_one_by_one(case: BestStandings) -> list[int]:
    left = list(range(len(case.points)))
    while len(left) > case.count:
        table = case.given(points=[case.points[at] for at in left]).table
        del left[table.index(max(table))]
    return left


class Hypervolume(Exact):
    """The area that points of two costs dominate, as far as the `reference` point."""

    title = "the hypervolume"
    inputs = "points, reference"
    hint = "Sort the points by their first cost, and add one strip for each step of the staircase."
    special_hint = "A point that is dominated, repeated or beyond `{reference}` adds nothing."

    @step
    def inside(self) -> list[Any]:
        """The points that are below the reference point."""
        return [point for point in self.points if all(np.less(point, self.reference))]

    @step
    def steps(self) -> np.ndarray:
        """Their first costs and their second costs, from left to right."""
        return np.reshape(sorted(self.inside), (-1, 2)).T

    @step
    def heights(self) -> np.ndarray:
        """How far each point lies below all before it."""
        return -np.diff(np.minimum.accumulate([self.reference[1], *self.steps[1]]))

    @step
    def result(self) -> float:
        """The sum of the strips."""
        return (self.reference[0] - self.steps[0]) @ self.heights

    @step
    def special(self) -> bool:
        """Some point adds nothing."""
        return int(np.count_nonzero(self.heights)) < len(self.points)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try clean fronts, and any points at all."""
        for size in (1, 2, 3, 5, 8) * 3:
            front = random_front(student, size, 2)
            yield front.tolist(), (front.max(axis=0) + student.rng.integers(1, 9, 2)).tolist()
        for table in student.inputs.tables(-3, 12, [(n, 2) for n in (1, 2, 3, 6, 10)], whole=False):
            yield table, student.rng.integers(6, 15, 2).tolist()

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong strips."""
        hint = "The points' rectangles overlap, and the overlaps are counted more than once."
        yield mistake("overlaps-counted", hint, heights=lambda c: c.reference[1] - c.steps[1])
        hint = "A dominated point adds nothing, and takes nothing away. Skip it."
        yield mistake("dominated-counted", hint, heights=_drops)
        yield mistake(
            "ceiling-raised",
            "After a dominated point, the next strip is too tall. A strip reaches up only to the"
            " lowest second cost so far, so a point that you skip must not change that.",
            heights=lambda c: _drops(c).clip(0),
        )
        yield mistake(
            "ceiling-raised",
            "A point that you skip still moves the top of the next strip. It must not.",
            result=_from_the_last_point,
        )
        hint = "The points come in any order. Sort them by their first cost."
        yield mistake("not-sorted", hint, steps=lambda c: np.reshape(c.inside, (-1, 2)).T)
        hint = "The points are taken from right to left. Go from the lowest first cost up."
        yield mistake("not-sorted", hint, steps=lambda c: c.steps[:, ::-1])
        hint = "A point beyond the reference point is counted. It must be below it in both costs."
        yield mistake("outside-counted", hint, inside=lambda c: c.points)
        yield mistake("outside-counted", hint, result=lambda c: _strips_of_front(c, []))
        for cost in 0, 1:
            yield mistake(
                "outside-counted", hint, result=lambda c, k=cost: _strips_of_front(c, [k])
            )
        hint = "Only the largest rectangle counts. Add up the whole staircase."
        yield mistake(
            "largest-only",
            hint,
            result=lambda c: np.prod(np.c_[c.reference] - c.steps, axis=0).max(initial=0),
        )


def _drops(case: Hypervolume) -> np.ndarray:
    return -np.diff([case.reference[1], *case.steps[1]])


def _from_the_last_point(case: Hypervolume) -> float:
    x, y = np.transpose(sorted(case.points))
    heights = -np.diff(np.minimum(y, case.reference[1]), prepend=case.reference[1])
    return np.maximum(case.reference[0] - x, 0) @ np.maximum(heights, 0)


def _strips_of_front(case: Hypervolume, tested: list[int]) -> float:
    """Leave out dominated points, but compare only some costs with the reference point."""
    kept = [point for point in case.points if all(point[k] < case.reference[k] for k in tested)]
    front = np.array(kept)[_SORTING.on(kept).result == 0].tolist() if kept else []
    case = case.given(inside=front)
    return case.given(heights=_drops(case)).result


class Knee(Exact):
    """The position of the smallest sum, once each cost is scaled to run from 0 to 1."""

    title = "the knee"
    inputs = "front"
    hint = "Scale each cost to run from 0 to 1, and return the position of the smallest sum."

    @step
    def scaled(self) -> np.ndarray:
        """The scaled costs."""
        return (self.front - np.min(self.front, axis=0)) / np.ptp(self.front, axis=0)

    @step
    def sums(self) -> np.ndarray:
        """What is compared."""
        return self.scaled.sum(axis=1)

    @step
    def result(self) -> Any:
        """The knee's position."""
        return self.sums.argmin()

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try fronts with one clear knee."""
        fronts = (random_front(student, size, 2).tolist() for size in (3, 4, 5, 8, 12, 20) * 25)
        return zip(front for front in fronts if np.diff(np.sort(self.on(front).sums))[0] > 1e-6)

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong scales and the wrong distances."""
        hint = "The cost with the larger numbers decides alone. Scale each from 0 to 1 first."
        yield mistake("not-scaled", hint, scaled=lambda c: np.array(c.front))
        hint = "You divide by the highest value. Divide by the highest minus the lowest."
        yield mistake(
            "divided-by-highest", hint, scaled=lambda c: c.front / np.max(c.front, axis=0)
        )
        yield mistake(
            "divided-by-highest",
            hint,
            scaled=lambda c: c.scaled * np.ptp(c.front, axis=0) / np.max(c.front, axis=0),
        )
        yield mistake(
            "integer-array",
            "The scaled costs are stored in an array of whole numbers, which drops their fractions."
            " Make the array with `dtype=float`.",
            scaled=lambda c: c.scaled.astype(np.array(c.front).dtype),
        )
        yield mistake("largest-sum", "That is the largest sum.", sums=lambda c: -c.sums)
        hint = "That is the point nearest to the corner. Add the two scaled costs, unsquared."
        yield mistake("straight-distance", hint, sums=lambda c: (c.scaled**2).sum(axis=1))
        hint = "That is the right point. Return its position."
        yield mistake("point-not-position", hint, result=lambda c: c.front[c.result])
        hint = "That is the smallest sum. Return the position of its point."
        yield mistake("sum-not-position", hint, result=lambda c: c.sums[c.result])
        hint = "That is the position in a sorted copy. Return the position in `{front}`."
        yield mistake("order-lost", hint, front=lambda c: sorted(c.front))


_SORTING, _CROWDING = FrontNumbers(), CrowdingDistance()
