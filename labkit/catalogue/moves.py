"""Mutations that make one move, drawn evenly from all that are possible."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.chance import UPPER_END, Random, Sample, Trial
from labkit.catalogue.definition import Known, mistake, relative, step
from labkit.grading.authoring import RNG, Law, Student, expect_copy, expect_numbers, like, refuse
from labkit.grading.checks.student import Answer


def expect_orders(calls: Sample, size: int, hint: str) -> np.ndarray:
    """Expect each call to return every number below `size` once."""
    wanted = f"each number from 0 to {size - 1} once"
    orders = expect_numbers(calls, (size,), wanted, whole=True)
    refuse(calls, np.sort(orders) != np.arange(size), "not-a-tour", hint, wanted)
    return orders


def _expect_bits(calls: Sample, shape: tuple[int, ...]) -> np.ndarray:
    bits = expect_numbers(calls, shape, f"{' × '.join(map(str, shape))} bits")
    hint = "The result holds something other than 0 and 1. Turn each into the other."
    refuse(calls, ~np.isin(bits, (0, 1)), "not-bits", hint)
    return bits


class Exchange(Random):
    """One 1 becomes 0, and one 0 becomes 1. If either is missing, the result is a plain copy."""

    title = "an exchange"
    inputs = "bits, rng"
    hint = "One 1 becomes 0, and one 0 becomes 1. Every choice is equally likely."

    @step
    def ones(self) -> list[int]:
        """The positions that may go out."""
        return np.flatnonzero(self.bits).tolist()

    @step
    def zeros(self) -> list[int]:
        """The positions that may come in."""
        return np.flatnonzero(np.equal(self.bits, 0)).tolist()

    @step
    def options(self) -> Sequence[Any]:
        """The positions that flip."""
        return list(itertools.product(self.ones, self.zeros)) or [()]

    @step
    def result(self) -> list[int]:
        """A position that is named twice flips back."""
        return [(int(bit) + self.option.count(at)) % 2 for at, bit in enumerate(self.bits)]

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try several lengths, and a single 1 or 0."""
        drawn = student.rng.permutation([0] * 5 + [1] * 4).tolist()
        for bits in [1, 0, 1, 0, 0], drawn, [0, 0, 1], [0, 1, 1]:
            yield {"bits": bits}, 300

    def expect_form(self, calls: Sample) -> None:
        """Expect bits."""
        _expect_bits(calls, (len(self.bits),))

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """See whether the number of 1s is kept, and how many bits change."""
        calls, bits = samples[0], samples[0][0].arguments[0]
        changes = np.subtract([call.value for call in calls], bits)
        hint = "The number of 1s can change. Turn exactly one 1 into 0, and one 0 into 1."
        refuse(calls, changes.sum(axis=1), "count-changed", hint, f"{sum(bits)} ones")
        hint = "More than two bits change. Exchange just one pair."
        refuse(calls, np.abs(changes).sum(axis=1) > 2, "several-exchanges", hint)

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try all 0s, and all 1s."""
        hint = "With only 0s or only 1s there is nothing to exchange: return a plain copy."
        for bits in [0] * 4, [1] * 4:
            for call in student.sample(answer, bits, RNG, times=5, tolerate=True):
                if call.crash or call.value != bits:
                    raise call.mistake("nothing-to-exchange", hint, bits)
            if isinstance(answer, str):
                expect_copy(student, call)

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong choices."""
        back = "The one that has just changed can change back. Choose both before you change any."
        yield mistake("put-back", back, options=lambda c: c.options + [(a, a) for a in c.ones])
        yield mistake("put-back", back, options=lambda c: c.options + [(a, a) for a in c.zeros])
        hint = "Any two genes are swapped, so often nothing changes. Pick one 1 and one 0."
        for draw in itertools.permutations, lambda places, _: itertools.product(places, places):
            yield mistake(
                "any-two-genes",
                hint,
                options=lambda c, draw=draw: [
                    (a, b) * (c.bits[a] != c.bits[b]) for a, b in draw(range(len(c.bits)), 2)
                ],
            )
        yield mistake("only-out", "No 0 ever becomes 1.", options=lambda c: list(zip(c.ones)))
        yield mistake("only-in", "No 1 ever becomes 0.", options=lambda c: list(zip(c.zeros)))
        yield mistake("unchanged", "Nothing changes. Do you return the changed copy?", options=[()])
        hint = "It is always the first {}. Choose among them all, at random."
        yield mistake("always-the-first", hint.format("1"), ones=lambda c: c.ones[:1])
        yield mistake("always-the-first", hint.format("0"), zeros=lambda c: c.zeros[:1])
        yield mistake(
            "always-the-first",
            hint.format("1 and the first 0"),
            options=lambda c: c.options[:1],
        )
        yield mistake(
            "place-as-position",
            "A place in the list of 1s, or of 0s, is used as a position in `{bits}`. Look up which"
            " position stands at that place.",
            result=lambda c: [
                1 if at == c.zeros.index(c.option[1]) else bit * (at != c.ones.index(c.option[0]))
                for at, bit in enumerate(c.bits)
            ],
        )
        yield mistake(
            "gene-as-position",
            "The genes, 0 and 1, are used as positions. Collect the positions at which they stand.",
            result=lambda c: [1, 0, *c.bits[2:]],
        )
        for count in 1, 2:
            yield relative(
                "bit-flip mutation",
                "Yours flips bits whatever they are, so the number of 1s can change.",
                options=lambda c, k=count: list(itertools.combinations(range(len(c.bits)), k)),
            )


class FlipExactly(Random):
    """Exactly `count` different bits of a grid are flipped."""

    title = "a fixed number of flips"
    inputs = "bits, count, rng"
    hint = "Flip exactly `{count}` different bits. Every choice of them must be equally likely."

    @step
    def places(self) -> Sequence[int]:
        """The positions that may flip, counted row by row."""
        return range(np.size(self.bits))

    @step
    def options(self) -> Sequence[Any]:
        """Every choice of positions."""
        return list(itertools.combinations(self.places, self.count))

    @step
    def flipped(self) -> np.ndarray:
        """A 1 for each position that changes."""
        return np.isin(range(np.size(self.bits)), self.option).astype(int)

    @step
    def result(self) -> np.ndarray:
        """The damaged copy."""
        return np.not_equal(self.bits, self.flipped.reshape(np.shape(self.bits))).astype(int)

    @step
    def law(self) -> Law:
        """The chances of which positions change."""
        return Law.even(self.given(option=option).flipped for option in self.options)

    def read(self, results: np.ndarray) -> np.ndarray:
        """See which positions have changed."""
        return (results != self.bits).reshape(len(results), -1).astype(int)

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        return {"what": "the outcome", "names": {0: "kept", 1: "flipped"}}

    def stand_in(self, *arguments: Any) -> Any:
        """Draw the positions, because a large grid has too many choices to list."""
        case = self.on(*arguments)
        chosen = case.rng.permutation(case.places)[: case.count]
        return like(case.bits, case.given(option=chosen).result)

    def _grid(self, student: Student, *shape: int) -> np.ndarray:
        return student.rng.permutation(np.arange(np.prod(shape)) % 2).reshape(shape)

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try wide and tall grids."""
        for shape, count, times in ((2, 3), 2, 400), ((3, 2), 3, 400), ((7, 5), 1, 700):
            yield {"bits": self._grid(student, *shape), "count": count}, times

    def expect_form(self, calls: Sample) -> None:
        """Expect bits, in the same shape."""
        _expect_bits(calls, np.shape(self.bits))

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try no flips, many and all, and grids of other shapes."""
        grids = [self._grid(student, *shape) for shape in ((2, 2), (1, 4), (7, 5))]
        for grid in *grids, np.zeros((8, 6), int):
            for count in 0, 1, grid.size // 2, grid.size - 1, grid.size:
                calls = self.sample(student, answer, 6, bits=grid, count=count)
                made = np.not_equal([call.value for call in calls], grid).sum(axis=(1, 2))
                hint = self.say(f"It goes wrong where `{{count}}` is {count}. {self.hint}")
                refuse(calls, made != count, "wrong-flip-count", hint, f"{count} bits changed")

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong numbers of flips, and the wrong choices."""
        counts: list[tuple[str, dict[str, Any]]] = [
            ("Nothing changes. Is the flipped copy the one that you return?", {"count": 0}),
            ("Only one bit is ever flipped.", {"count": 1}),
            ("One bit too few is flipped.", {"count": lambda c: c.count - 1}),
            ("One bit too many is flipped.", {"count": lambda c: c.count + 1}),
        ]
        twice = "A position can be picked twice, and then some flips are lost."
        freely = {"options": lambda c: list(itertools.product(c.places, repeat=c.count))}
        counts += [(twice, freely), (twice, freely | {"flipped": _flipped_back})]
        for bit in 0, 1:
            hint = f"A {bit} never changes. Flips must go both ways."
            counts += [(hint, {"flipped": lambda c, b=bit: c.flipped * (np.ravel(c.bits) != b)})]
        for hint, changes in counts:
            yield mistake("wrong-flip-count", f"{hint} Flip exactly `{{count}}` bits.", **changes)
        hint = f"The last position is never flipped. {UPPER_END}"
        yield mistake("range-off-by-one", hint, places=lambda c: c.places[:-1])
        hint = "The first position is never flipped."
        yield mistake("range-off-by-one", hint, places=lambda c: c.places[1:])
        hint = "The first positions are flipped every time. Choose them with `rng`."
        yield mistake("fixed-positions", hint, options=lambda c: c.options[:1])
        hint = "The flipped positions are always neighbours. Pick each freely."
        yield mistake("one-stretch", hint, options=lambda c: _stretches(c, 1 - c.count))
        yield mistake("one-stretch", hint, options=lambda c: _stretches(c, 0))

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """See whether the number of flips varies by chance."""
        calls = samples[0]
        case = self.on(*calls[0].arguments)
        made = case.read(np.array([call.value for call in calls])).sum(axis=1)
        hint = ""
        if made.max() > case.count and abs(made.mean() - case.count) < 0.3:
            hint = "The number of flips is right only on average, as when each bit has a chance."
        elif made.max() == case.count and abs(made.mean() / case.count - 0.5) < 0.1:
            hint = "Half of the flips are missing, as when a bit gets a new random value."
        hint = self.say(f"{hint} Flip exactly `{{count}}` different bits.").strip()
        refuse(calls, made != case.count, "wrong-flip-count", hint, f"{case.count} bits changed")


def _flipped_back(case: FlipExactly) -> np.ndarray:
    return np.bincount(case.option, minlength=np.size(case.bits)) % 2


def _stretches(case: FlipExactly, more: int) -> list[Any]:
    size = len(case.places)
    return [(start + np.arange(case.count)) % size for start in range(size + more)]


class OrderMutation(Random):
    """A move within a permutation, between two different places."""

    inputs = "order, rng"

    @step
    def places(self) -> Sequence[int]:
        """The places that may be drawn."""
        return range(len(self.order))

    @step
    def options(self) -> Sequence[Any]:
        """Every pair of different places."""
        return list(itertools.permutations(self.places, 2))

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        return {"what": "the item", "place": "place"}

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try short orders, in which every move can be counted."""
        sizes = [(6, 1, 1000), (3, 1, 500), (4, 1, 3000)]
        if "count" in self.parameters:
            sizes = [(6, 3, 1000), (3, 1, 1000), (4, 2, 1000), (7, 2, 1000)]
        for size, count, times in sizes:
            yield {"order": student.rng.permutation(size).tolist(), "count": count}, times

    def expect_form(self, calls: Sample) -> None:
        """Expect a permutation."""
        hint = "An item is lost, or is there twice. Take it out before you put it back in."
        expect_orders(calls, len(self.order), hint)

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong ways to draw two places, and the other moves."""
        yield mistake(
            "same-place",
            "Sometimes nothing moves, because the two places are the same. They must differ.",
            options=lambda c: list(itertools.product(c.places, repeat=2)),
        )
        hint = f"The last place that is allowed is never drawn. {UPPER_END}"
        yield mistake("last-place", hint, places=lambda c: c.places[:-1])
        yield mistake("first-place", "Place 0 is never drawn.", places=lambda c: c.places[1:])
        for way in 1, -1:
            yield mistake(
                "clash-moved-on",
                "When both places are the same, one is moved to the next place. That makes"
                " neighbours twice as likely as other pairs. Draw two different places at once.",
                options=lambda c, way=way: (
                    c.options + [(a, (a + way) % len(c.places)) for a in c.places]
                ),
            )
        for kind in SwapMutation, InversionMutation, DisplacementMutation:
            if not isinstance(self, kind):
                yield relative(
                    kind.title,
                    kind.move,
                    places=lambda c: range(len(c.order)),
                    result=lambda c, kind=kind: kind().given(order=c.order, option=c.option).result,
                )


class SwapMutation(OrderMutation):
    """The items at two different places change places."""

    title = "swap mutation"
    move = "Yours lets two single items change places."
    hint = "Draw two different places, all equally likely, and swap the items there."

    @step
    def result(self) -> list[int]:
        """The order after the swap."""
        other = dict([self.option, self.option[::-1]])
        return [self.order[other.get(at, at)] for at in range(len(self.order))]


class InversionMutation(OrderMutation):
    """The stretch between two different places, both included, is reversed."""

    title = "inversion"
    move = "Yours reverses a stretch."
    hint = "Draw two different places, and reverse everything from the one to the other."

    @step
    def stretch(self) -> range:
        """The places that turn round."""
        return range(min(self.option), max(self.option) + 1)

    @step
    def result(self) -> list[int]:
        """The order after the reversal."""
        other = dict(zip(self.stretch, reversed(self.stretch), strict=True))
        return [self.order[other.get(at, at)] for at in range(len(self.order))]

    def mistakes(self) -> Iterator[Known]:
        """Add a slice that is too short."""
        hint = "The item at the second place stays. A slice leaves out its end."
        yield mistake("last-left-out", hint, stretch=lambda c: c.stretch[:-1])
        yield from super().mistakes()


class DisplacementMutation(OrderMutation):
    """`count` neighbours move together to another place, and keep their order."""

    title = "displacement"
    move = "Yours takes items out, and puts them in at another place."
    inputs = "order, count, rng"
    settings = OrderMutation.settings | {"count": 1}
    hint = (
        "Take the stretch out, and put it in at the new place of what is left. Every pair of an old"
        " place and a different new one must be equally likely."
    )

    @step
    def places(self) -> Sequence[int]:
        """The places at which the stretch may start."""
        return range(len(self.order) - self.count + 1)

    @step
    def stretch(self) -> Any:
        """The items that move."""
        return self.order[self.option[0] :][: self.count]

    @step
    def result(self) -> list[int]:
        """The order after the move."""
        rest = [item for item in self.order if item not in self.stretch]
        return [*rest[: self.option[1]], *self.stretch, *rest[self.option[1] :]]

    def mistakes(self) -> Iterator[Known]:
        """Add the wrong directions and sizes."""
        yield from super().mistakes()
        for way, words in (1, "right"), (-1, "left"):
            yield mistake(
                "only-forwards",
                f"The stretch only ever moves to the {words}. It must move both ways.",
                options=lambda c, way=way: [
                    pair for pair in c.options if pair[::way] < pair[::-way]
                ],
            )
        end = f"The stretch never goes to the very end. {UPPER_END}"
        yield mistake(
            "last-place", end, options=lambda c: [p for p in c.options if p[1] < c.places[-1]]
        )
        yield mistake(
            "last-place",
            f"{end} It can also go back to where it was, and the two places must differ.",
            options=lambda c: list(itertools.product(c.places, c.places[:-1])),
        )
        if "count" in self.parameters:
            hint = (
                "The stretch changes places with the items at its new place. Take it out and put it"
                " back in, so that the other items keep their order."
            )
            yield mistake("stretches-swapped", hint, result=_stretches_swapped)
            hint = "The stretch arrives backwards. It must keep its own order."
            yield mistake("turned-round", hint, stretch=lambda c: c.stretch[::-1])
            hint = "The stretch does not have `{count}` items. Use the `{count}` that is passed in."
            for count in 1, 2, 3:
                yield mistake("fixed-size", hint, count=lambda c, k=count: min(k, len(c.order) - 1))
            yield mistake("fixed-size", hint, stretch=lambda c: c.stretch[:1])


def _stretches_swapped(case: DisplacementMutation) -> list[int]:
    order, (old, new) = list(case.order), case.option
    for at in range(case.count):
        order[old + at], order[new + at] = order[new + at], order[old + at]
    return order
