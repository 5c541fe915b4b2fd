"""Mutations in which each gene changes on its own, with the chance `rate`."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from labkit import ga
from labkit.catalogue.chance import UPPER_END, Random, Sample, Trial
from labkit.catalogue.definition import Known, mistake, relative, step
from labkit.catalogue.exact import BY_VALUE
from labkit.grading.authoring import (
    RNG,
    Law,
    Student,
    expect_chances,
    expect_numbers,
    expect_rate,
    like,
    refuse,
    show,
)
from labkit.grading.checks.student import Answer

#: A bound so large that a mutation nearly always shows.
_WIDE = 200
_integers = functools.cache(lambda bounds: ga.Integers([1] * len(bounds), bounds))


class GeneMutation(Random):
    """Steps such as `gene` and `mutants` are about one gene: the one at the position `at`."""

    #: The word for what mutates.
    place: ClassVar[str] = "gene"

    @step
    def gene(self) -> Any:
        """The value before mutation."""
        return self.genes[self.at]

    @step
    def mutants(self) -> tuple[Any, Any]:
        """The values that a gene may get when it mutates, and their chances."""
        raise NotImplementedError

    @step
    def places(self) -> range:
        """The positions that may mutate."""
        return range(len(self.genes))

    @step
    def law(self) -> Law:
        """For each gene, the chances of what `outcomes` tells apart."""
        laws = []
        for at in self.places:
            case = self.given(at=at)
            values, chances = case.mutants
            outcomes = case.making().outcomes(np.concatenate([[case.gene], values]))
            chances = np.append(1 - case.rate, case.rate * np.divide(chances, np.sum(chances)))
            totals = np.bincount(outcomes - outcomes.min(), chances)
            laws.append(dict(enumerate(totals, int(outcomes.min()))))
        return Law.independent(laws)

    def outcomes(self, values: np.ndarray) -> np.ndarray:
        """Sort the new values of one gene into a few classes, each a whole number."""
        return values.astype(int)

    def read(self, results: np.ndarray) -> np.ndarray:
        """Sort the new values of every gene."""
        return np.transpose([self.given(at=at).outcomes(results[:, at]) for at in self.places])

    def changed(self, results: np.ndarray) -> np.ndarray:
        """Say which genes of each result have changed."""
        return np.abs(results - self.genes) > 1e-11

    def draw(self, rng: np.random.Generator) -> Any:
        """Mutate by the steps, gene by gene."""
        new = []
        for case, ends in self.wheels:
            hit, spin = rng.random(2)
            new.append(
                case.mutants[0][ends.searchsorted(spin * ends[-1])]
                if hit < self.rate
                else case.gene
            )
        return np.ravel(new)

    @step
    def wheels(self) -> list[tuple[Any, np.ndarray]]:
        """The case of each gene, with the running total of its mutants' chances."""
        cases = [self.given(at=at) for at in self.places]
        return [(case, np.cumsum(case.mutants[1])) for case in cases]

    def judge(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Judge the new values. A slightly wrong rate shows best without them."""
        super().judge(student, answer, samples)
        self.judge_rate(student, answer, samples)

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """See whether the right genes change, whatever they change into."""
        self.judge_rate(student, answer, samples)

    def judge_rate(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Judge only which genes change."""
        self._expect_rate(student, samples)

    def _expect_rate(self, student: Student, samples: Sequence[Sample], visible: float = 1) -> None:
        if "rate" in self.parameters:
            expect_rate(
                student,
                samples,
                lambda results, *arguments: self.on(*arguments).changed(results),
                list(self.parameters).index("rate"),
                place=self.place,
                visible=visible,
            )


class BitFlip(GeneMutation):
    """Each bit flips with the chance `rate`."""

    title = "bit-flip mutation"
    inputs = "genes, rate, rng"
    place = "bit"
    hint = "Each bit flips with the chance `{rate}`, decided by a random draw of its own."

    @step
    def ways(self) -> tuple[float, float]:
        """The chance that a chosen bit really flips: if it is 0, and if it is 1."""
        return 1, 1

    @step
    def mutants(self) -> tuple[Any, Any]:
        """The other bit."""
        flips = self.ways[int(self.gene)]
        return [1 - self.gene, self.gene], [flips, 1 - flips]

    def outcomes(self, values: np.ndarray) -> np.ndarray:
        """Tell a flipped bit from a kept one."""
        return (values != self.gene).astype(int)

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        return {"what": "the outcome", "place": "bit", "names": {0: "unchanged", 1: "flipped"}}

    def stand_in(self, *arguments: Any) -> Any:
        """Let labkit's operator do it."""
        case = self.on(*arguments)
        return like(case.genes, ga.BitFlip(case.rate)(case.genes, case.rng))

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try low and high rates on 0s and on 1s."""
        mixed = [1, 0, *student.rng.permutation([0, 1, 1]).tolist()]
        yield {"genes": mixed, "rate": 0.25}, 600
        yield {"genes": [0] * 4, "rate": 0.7}, 400
        yield {"genes": [1] * 6, "rate": 0.05}, 300
        yield {"genes": [1, 0, 1], "rate": 1}, 40
        yield {"genes": [0, 1, 1], "rate": 0}, 20

    def expect_form(self, calls: Sample) -> None:
        """Expect bits."""
        mutants = expect_numbers(calls, (len(self.genes),), f"{len(self.genes)} bits")
        hint = "The result holds something other than 0 and 1. A flip turns each into the other."
        refuse(calls, ~np.isin(mutants, (0, 1)), "not-bits", hint, "only 0s and 1s")
        changed = np.flatnonzero((mutants != self.genes).any(axis=0)).tolist()
        if self.place == "bit" and len(self.genes) == 5 and changed == [0, 1]:
            hint = "Only positions 0 and 1 ever change: a bit's value is used as its position."
            raise calls[0].mistake("value-as-index", hint, "flips at every position")

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try one bit, and many."""
        self.judge(student, answer, [self.sample(student, answer, 100, genes=[1], rate=0.5)])
        calls = self.sample(student, answer, 2, genes=[1, 0] * 20, rate=1.0)
        if self.on(*calls[0].arguments).rate == 1:
            kept = np.equal([call.value for call in calls], [1, 0] * 20)
            refuse(calls, kept, "wrong-rate", "A rate of 1 must flip every bit, however many.")

    def mistakes(self) -> Iterator[Known]:
        """Yield the flips that do not happen."""
        both = "Flips must go both ways: 0 to 1, and 1 to 0."
        yield mistake("one-way-flip", f"A 1 never becomes 0. {both}", ways=(1, 0))
        yield mistake("one-way-flip", f"A 0 never becomes 1. {both}", ways=(0, 1))
        yield mistake(
            "redrawn-not-flipped",
            "Half of the flips are missing, as when a new random bit is drawn: that is the old one"
            " half of the time.",
            ways=(0.5, 0.5),
        )
        yield _reversed_rate()


def _reversed_rate() -> Known:
    hint = "`{rate}` is the chance of a change, not of none. Turn the test round."
    return mistake("rate-reversed", hint, rate=lambda c: 1 - c.rate)


class SegmentFlip(BitFlip):
    """In each segment of `width` bits, with the chance `rate`, one bit flips."""

    title = "one flip in a segment"
    inputs = "genes, width, rate, rng"
    place = "segment"
    hint = "Each segment draws for itself which bit flips, and any of its bits is as likely."

    @step
    def places(self) -> range:
        """The numbers of the segments."""
        return range(len(self.genes) // self.width)

    @step
    def gene(self) -> np.ndarray:
        """One segment."""
        return np.reshape(self.genes, (-1, self.width))[self.at]

    @step
    def chosen(self) -> np.ndarray:
        """The chance of each bit to be the one."""
        return np.full(self.width, 1 / self.width)

    @step
    def flips(self) -> np.ndarray:
        """The chance of each bit to be chosen, and then to flip."""
        return self.chosen / self.chosen.sum() * np.take(self.ways, self.gene)

    @step
    def mutants(self) -> tuple[Any, Any]:
        """The segment with each bit flipped in turn, and then as it was."""
        rows = self.gene ^ np.eye(self.width + 1, self.width, dtype=int)
        return rows, np.append(self.flips, round(1 - self.flips.sum(), 12))

    def outcomes(self, values: np.ndarray) -> np.ndarray:
        """Number the flipped bit from 1."""
        return (values != self.gene) @ np.arange(1, self.width + 1)

    def read(self, results: np.ndarray) -> np.ndarray:
        """Read each segment."""
        return super().read(results.reshape(len(results), -1, self.width))

    def changed(self, results: np.ndarray) -> np.ndarray:
        """Say which segments have changed."""
        return self.read(results) > 0

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        names = {0: "none", **{place + 1: f"bit {place}" for place in range(8)}}
        return {"what": "the flip", "place": "segment", "names": names}

    def stand_in(self, *arguments: Any) -> Any:
        """Let labkit's operator do it."""
        case = self.on(*arguments)
        bits = ga.Bits(len(case.genes), segment=case.width)
        return like(case.genes, ga.BitFlip(case.rate, per="segment")(case.genes, case.rng, bits))

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try several widths and rates."""
        mixed = student.rng.integers(0, 2, 24).tolist()
        yield {"genes": [0, 0, 0, 0, 1, 1, 1, 1, 0, 1, 1, 0], "width": 4, "rate": 0.7}, 500
        sizes = (
            (24, 8, 1, 200),
            (12, 3, 0.3, 400),
            (12, 2, 0.1, 200),
            (10, 5, 0, 10),
            (5, 5, 0.9, 60),
        )
        for length, width, rate, times in sizes:
            yield {"genes": mixed[:length], "width": width, "rate": rate}, times

    def expect_form(self, calls: Sample) -> None:
        """Expect at most one flip in a segment."""
        super().expect_form(calls)
        changed = np.not_equal([call.value for call in calls], self.genes)
        flips = changed.reshape(len(calls), -1, self.width).sum(axis=2)
        label, hint = (
            "several-flips",
            "Some segments get more than one flip. Each gets one at most.",
        )
        if flips.shape[1] > 1 and not flips[:, 1:].any():
            label = "wrong-segment"
            hint = "Only the first segment ever changes. Add the segment's start to the position."
        elif np.isin(flips, (0, self.width)).all():
            hint = "Every bit of a chosen segment is flipped. Flip just one of them."
        elif abs(changed.mean() - self.rate) < 0.05:
            label = "rate-per-bit"
            hint = self.say("`{rate}` is a chance for each segment here, not for each bit.")
        refuse(calls, flips > 1, label, hint, f"at most one flip in each {self.width} bits")

    def check_special(self, student: Student, answer: Answer) -> None:
        """The trials hold a single segment already."""

    def mistakes(self) -> Iterator[Known]:
        """Add the wrong ways to choose the bit."""
        yield from super().mistakes()
        yield mistake(
            "position-drawn-twice",
            "Flips go missing in segments that hold both 0s and 1s, as when one position is drawn"
            " to read a bit and another to write it. Draw it once, and use it for both.",
            ways=lambda c: (1 - c.gene.mean(), c.gene.mean()),
        )
        for at, which in (0, "first"), (-1, "last"):
            hint = f"The {which} bit of a segment never flips. Any of its bits may be the one."
            yield mistake("range-off-by-one", hint, chosen=lambda c, at=at: 1 - np.eye(c.width)[at])
            hint = "The same bit of a segment flips every time. Draw its position from `rng`."
            yield mistake("fixed-bit", hint, chosen=lambda c, at=at: np.eye(c.width)[at])
        yield mistake(
            "draw-reused",
            "The number that you compare with `{rate}` also picks the bit, so the last bits are"
            " left out. Draw a new number for the position.",
            chosen=lambda c: np.diff(np.linspace(0, 1, c.width + 1).clip(max=c.rate or 1)),
        )


class IntegerMutation(GeneMutation):
    """Whole numbers, each from 1 to its own bound."""

    inputs = "genes, bounds, rate, rng"
    #: The chance that a mutation shows, within a wide bound.
    visible: ClassVar[float] = 1

    @step
    def bound(self) -> int:
        """The gene's highest value."""
        return self.bounds[self.at]

    def sample(self, student: Student, answer: Answer, times: int, **values: Any) -> Sample:
        """Tell a gene that is used as a position by the way it crashes."""
        probe = self.arguments(genes=[90, 100, 110], bounds=[_WIDE] * 3, rate=1.0, rng=RNG)
        large = student.sample(answer, *probe, times=3, tolerate=True)[-1]
        if large.crash and large.crash.kind == "IndexError":
            probe = self.arguments(genes=[1] * 4, bounds=[3] * 4, rate=1.0, rng=RNG)
            if not student.sample(answer, *probe, times=5, tolerate=True)[-1].crash:
                hint = (
                    "It works only while the genes are small, so a gene's value is being used as a"
                    " position. `enumerate` gives you both."
                )
                raise large.mistake("gene-as-index", hint)
        return super().sample(student, answer, times, **values)

    def expect_form(self, calls: Sample) -> None:
        """Expect whole numbers."""
        expect_numbers(calls, (len(self.genes),), f"{len(self.genes)} whole numbers", whole=True)

    def expect_in_range(self, calls: Sample) -> None:
        """Expect every gene to stay from 1 to its bound."""
        mutants, bounds = np.array([c.value for c in calls]), self.on(*calls[0].arguments).bounds
        expected = f"genes from 1 up to the bounds {show(bounds)}"
        hint = "A gene can fall below 1. It must stay positive: 0 is not allowed."
        refuse(calls, mutants < 1, "gene-below-one", hint, expected)
        hint = "A gene can pass its bound. Each has its own, and may reach it but not pass it."
        refuse(calls, mutants > bounds, "gene-above-bound", hint, expected)

    def judge_rate(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Count changes within wide bounds, where a gene seldom mutates into itself."""
        cases = [([90, 100, 110, 120], 0.3, 500), ([80, 120, 60, 90, 70], 0.8, 300)]
        cases += [([100, 50], 1.0, 40), ([60, 70, 80], 0.0, 20), ([*range(40, 160, 20)], 0.1, 200)]
        wide = [
            self.sample(student, answer, times, genes=genes, bounds=[_WIDE] * len(genes), rate=rate)
            for genes, rate, times in cases
        ]
        self._expect_rate(student, wide, self.visible)
        for calls in *wide, *samples:
            self.expect_in_range(calls)

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try a bound of 1, and equal genes."""
        self.expect_in_range(
            self.sample(student, answer, 20, genes=[1, 7], bounds=[1, 7], rate=1.0)
        )
        calls = self.sample(student, answer, 300, genes=[2, 2, 2], bounds=[3, 7, 4], rate=0.9)
        hint = f"It goes wrong only where two genes are equal. {BY_VALUE}"
        expect_chances(
            student,
            [calls],
            self.right,
            hint,
            [
                known._replace(label="found-by-value", hint=hint)
                for known in self.wrong
                if known.label == "one-bound"
            ],
            read=lambda results, *arguments: self.on(*arguments).read(results),
            **self.words(),
        )

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong bounds."""
        bounds: dict[str, Any] = {
            "largest": lambda c: max(c.bounds),
            "smallest": lambda c: min(c.bounds),
            "first": lambda c: c.bounds[0],
            "last": lambda c: c.bounds[-1],
        }
        for which, bound in bounds.items():
            hint = f"All the genes use the {which} bound. Each has a bound of its own."
            yield mistake("one-bound", hint, bound=bound)
        yield _reversed_rate()


class ResetMutation(IntegerMutation):
    """A gene gets a new value, drawn evenly from 1 to its bound."""

    title = "reset mutation"
    visible = 1 - 1 / _WIDE
    hint = "A reset forgets the old value: everything from 1 to the bound is equally likely."

    @step
    def lowest(self) -> int:
        """The lowest value that is drawn."""
        return 1

    @step
    def values(self) -> np.ndarray:
        """The equally likely new values."""
        return np.arange(self.lowest, self.bound + 1)

    @step
    def mutants(self) -> tuple[Any, Any]:
        """Any value."""
        return self.values, np.ones(len(self.values))

    def outcomes(self, values: np.ndarray) -> np.ndarray:
        """Count each value of a small range, and each quarter of a large one."""
        values = values if self.bound < 20 else (values - 1) * 4 // self.bound + 1
        return values.astype(int)

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        return {"what": "the new value", "place": "gene"}

    def stand_in(self, *arguments: Any) -> Any:
        """Let labkit's operator do it."""
        case = self.on(*arguments)
        mutant = ga.Reset(case.rate)(case.genes, case.rng, _integers(tuple(case.bounds)))
        return like(case.genes, mutant)

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try ranges that are small enough to count every value."""
        yield {"genes": [2, 5, 3], "bounds": [3, 7, 4], "rate": 1.0}, 400
        yield {"genes": [5, 1, 2], "bounds": [5, 2, 3], "rate": 0.5}, 400

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try large ranges too."""
        super().check_special(student, answer)
        wide = self.sample(student, answer, 200, genes=[5, 300, 17], bounds=[2000, 400, 40], rate=1)
        self.expect_in_range(wide)
        options: dict[str, Any] = {"what": "the quarter of the range", "place": "gene"}
        read = self.on(*wide[0].arguments).read
        expect_chances(
            student, [wide], self.right, self.hint, read=lambda v, *_: read(v), **options
        )

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong ranges."""
        hint = f"The bound itself never comes up. {UPPER_END}"
        yield mistake("range-off-by-one", hint, bound=lambda c: c.bound - 1)
        yield mistake("range-off-by-one", "The value 1 never comes up.", lowest=2)
        yield mistake("gene-below-one", "A gene can become 0. The values start at 1.", lowest=0)
        hint = f"The values are 1 too small: 0 comes up, and the bound never does. {UPPER_END}"
        yield mistake("gene-below-one", hint, values=lambda c: c.values - 1)
        hint = "A gene can pass its bound by 1."
        yield mistake("gene-above-bound", hint, bound=lambda c: c.bound + 1)
        yield mistake(
            "gene-as-bound", "The old value is used as the bound.", bound=lambda c: c.gene
        )
        yield from super().mistakes()
        yield mistake(
            "drawn-then-cut",
            "Values are drawn up to the largest bound and then cut off, so a gene's own bound"
            " comes up too often. Draw within its own range.",
            values=lambda c: np.arange(1, max(c.bounds) + 1).clip(max=c.bound),
        )
        yield mistake(
            "drawn-then-cut",
            "The value 1 comes up twice as often as the others, as when 0 is drawn and raised.",
            values=lambda c: np.append(1, c.values),
        )
        yield mistake(
            "old-value-avoided",
            "The old value never comes up again. It is as likely as any other.",
            values=lambda c: c.values[c.values != c.gene],
        )
        yield mistake(
            "ends-too-rare",
            "1 and the bound come up half as often as the rest, as when a fraction is rounded.",
            values=lambda c: np.append(c.values[:-1], c.values[1:]),
        )
        yield relative(
            "creep mutation",
            "Yours moves a gene by 1, and a reset forgets the old value.",
            values=lambda c: np.clip([c.gene - 1, c.gene + 1], 1, c.bound),
        )


def _powers(base: int, offset: float = 0) -> np.ndarray:
    """The chance of each step 0, 1, 2, …, if its logarithm is spread evenly up to `base`."""
    ends = (np.arange(base + 2) - offset).clip(1, base)
    return np.diff(np.log(ends)) / np.log(base) if base > 1 else np.array([0.0, 1.0])


_STOP = "It must stop at the end of its range."


def _wrong_ends() -> Iterator[Known]:
    """A gene's `moved` values may lie outside `low` to `high`. `stopped` brings them back."""
    yield mistake(
        "not-stopped-at-end",
        f"A gene that would leave its range stays where it was. {_STOP}",
        stopped=lambda c: np.where(c.moved == c.stopped, c.moved, c.gene),
    )
    yield mistake(
        "not-stopped-at-end",
        f"A gene bounces back from the end of its range. {_STOP}",
        stopped=lambda c: np.clip(2 * c.stopped - c.moved, c.low, c.high),
    )
    swapped = "Every mutant lands on one end of its range, as when `min` and `max` are swapped."
    yield mistake("always-at-end", swapped, stopped=lambda c: 0 * c.moved + c.low)
    yield mistake("always-at-end", swapped, stopped=lambda c: 0 * c.moved + c.high)


class CreepMutation(IntegerMutation):
    """A gene moves up or down: by 1 half of the time, and otherwise by `int(bound ** u)`."""

    title = "creep mutation"
    hint = "Compare your code with the rules of the task: how far, which way, and where it stops."
    _SIZES = (0, 1, 2, 3, 4, 10, 100, 1000)

    @step
    def low(self) -> int:
        """Where a gene stops on its way down."""
        return 1

    @step
    def high(self) -> int:
        """Where a gene stops on its way up."""
        return self.bound

    @step
    def ones(self) -> float:
        """The chance that the step is chosen to be 1."""
        return 0.5

    @step
    def long(self) -> np.ndarray:
        """The chance of each size 0, 1, 2, … of the other kind of step."""
        return _powers(self.bound)

    @step
    def up(self) -> tuple[float, float]:
        """The chance of going up: for a step of 1, and for a long one."""
        return 0.5, 0.5

    @step
    def moved(self) -> np.ndarray:
        """The gene after each possible step."""
        sizes = np.arange(len(self.long))
        return self.gene + np.r_[1, -1, sizes, -sizes]

    @step
    def stopped(self) -> np.ndarray:
        """The same, within the range."""
        return self.moved.clip(self.low, self.high)

    @step
    def mutants(self) -> tuple[Any, Any]:
        """Each step has the chance of its size and of its direction."""
        (one, far), long = self.up, (1 - self.ones) * self.long
        return self.stopped, np.r_[self.ones * np.r_[one, 1 - one], long * far, long * (1 - far)]

    def outcomes(self, values: np.ndarray) -> np.ndarray:
        """Sort the moves by their size."""
        moves = values.astype(int) - self.gene
        return np.sign(moves) * (np.searchsorted(self._SIZES, np.abs(moves), side="right") - 1)

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        sizes = ["1", "2", "3", "4 to 9", "10 to 99", "100 to 999", "1000 or more"]
        names = {k: f"up {size}" for k, size in enumerate(sizes, 1)}
        names |= {-k: f"down {size}" for k, size in enumerate(sizes, 1)}
        return {"what": "the move", "place": "gene", "names": names | {0: "0"}}

    def stand_in(self, *arguments: Any) -> Any:
        """Let labkit's operator do it."""
        case = self.on(*arguments)
        mutant = ga.Creep(case.rate)(case.genes, case.rng, _integers(tuple(case.bounds)))
        return like(case.genes, mutant)

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try genes far from their ends, and at them."""
        yield {"genes": [40, 6000, 300], "bounds": [9000, 12_000, 600], "rate": 1.0}, 700
        yield {"genes": [1, 4, 2], "bounds": [4, 4, 3], "rate": 1.0}, 700
        yield {"genes": [3, 4, 5, 6], "bounds": [3, 4, 5, 6], "rate": 1.0}, 1000
        yield {"genes": [3000, 5], "bounds": [6000, 9], "rate": 0.4}, 400

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong sizes, directions and ends."""
        yield from self._wrong_sizes()
        hint = "Each step goes up or down with equal chances, by a random draw of its own."
        yield mistake("one-direction", f"Every step goes up. {hint}", up=(1, 1))
        yield mistake("one-direction", f"Every step goes down. {hint}", up=(0, 0))
        hint = "A step's direction depends on its size. Draw a new random number for each choice."
        yield mistake("draw-reused", hint, up=(1, 0))
        yield mistake("draw-reused", hint, up=(0, 1))
        hint = "Only one kind of step ever goes down. Choose the size, and then give it a sign."
        yield mistake("one-direction", hint, up=(1, 0.5))
        yield mistake("one-direction", hint, up=(0.5, 1))
        hint = "The step takes the gene's place. Add it to the gene."
        yield mistake("gene-replaced", hint, moved=lambda c: c.moved - c.gene)
        yield from _wrong_ends()
        yield mistake(
            "not-stopped-at-end",
            f"A gene that leaves its range comes back in at the other end. {_STOP}",
            stopped=lambda c: (c.moved - 1) % c.bound + 1,
        )
        hint = "A gene stops 1 below its bound. It may reach it."
        yield mistake("range-off-by-one", hint, high=lambda c: c.bound - 1)
        yield mistake("range-off-by-one", "A gene stops at 2. It may reach 1.", low=2)
        for low in 0, -(10**9):
            yield mistake("gene-below-one", f"A gene can fall below 1. {_STOP}", low=low)
        yield mistake("gene-above-bound", f"A gene can pass its bound. {_STOP}", high=10**9)
        yield from super().mistakes()
        yield relative(
            "reset mutation",
            "Yours forgets the old value, and creep moves it by a step.",
            mutants=lambda c: (np.arange(1, c.bound + 1), np.ones(c.bound)),
        )

    def _wrong_sizes(self) -> Iterator[Known]:
        yield mistake("step-sizes", "Every step is 1. Half of them must be longer.", ones=1)
        yield mistake("step-sizes", "Every step is of the long kind. Half must be just 1.", ones=0)
        for ones in 0.1, 0.2, 0.3, 0.7, 0.8, 0.9:
            hint = f"About {ones:.0%} of the steps are chosen to be just 1. It must be half."
            yield mistake("step-sizes", hint, ones=ones)
        even = "The long steps are spread evenly up to the bound. `u` is a power, not a factor."
        yield mistake("step-sizes", even, long=lambda c: np.r_[0, np.full(c.bound, 1 / c.bound)])
        yield mistake("step-sizes", even, long=lambda c: np.full(c.bound, 1 / c.bound))
        hint = (
            "The long steps are rounded to the nearest whole number. `int` cuts the fraction off."
        )
        yield mistake("step-sizes", hint, long=lambda c: _powers(c.bound, 0.5))
        hint = "Every long step is 1 too long."
        yield mistake("step-sizes", hint, long=lambda c: np.append(0, c.long))
        bases: dict[str, Any] = {
            "the gene's value": lambda c: c.gene,
            "the largest bound": lambda c: max(c.bounds),
            "the smallest bound": lambda c: min(c.bounds),
            "the first bound": lambda c: c.bounds[0],
            "10": lambda c: 10,
        }
        for words, base in bases.items():
            hint = f"The long steps are powers of {words}, not of the gene's own bound."
            yield mistake("wrong-base", hint, long=lambda c, base=base: _powers(base(c)))
        yield mistake(
            "draw-reused",
            "The long steps are never short, as when `u` is the number that chose the kind of step."
            " Draw a new one.",
            long=lambda c: 2 * np.diff(np.cumsum([0, *c.long]).clip(0.5)),
        )


@functools.cache
def _bell() -> tuple[np.ndarray, np.ndarray]:
    """The normal distribution in fine slices, none of which lies across an edge of a class."""
    edges = np.arange(-1400, 1401) / 200
    tails = [math.erfc(abs(edge) / math.sqrt(2)) / 2 for edge in edges]
    return edges[:-1] + 1 / 400, np.abs(np.diff(tails))


def _flat(low: float, high: float) -> tuple[np.ndarray, np.ndarray]:
    return low + (high - low) * (np.arange(1000) + 0.5) / 1000, np.ones(1000)


class GaussianMutation(GeneMutation):
    """Gaussian noise is added to a gene. With `lows` and `highs`, it stops at its range's ends.

    With `relative=True`, `sigma` is a share of the gene's range.
    """

    title = "Gaussian mutation"
    inputs = "genes, lows, highs, rate, sigma, rng"
    settings = GeneMutation.settings | {"lows": None, "highs": None, "relative": False}
    hint = "A gene that mutates gets Gaussian noise of its own, with mean 0 and the task's sigma."
    _EDGES = (-2.3, -1.5, -0.7, 0, 0.7, 1.5, 2.3)
    _AT_LOW, _AT_HIGH, _STAYS, _OUTSIDE = -1, 8, 9, 10

    @step
    def low(self) -> float:
        """The low end of the gene's range."""
        return -math.inf if self.lows is None else self.lows[self.at]

    @step
    def high(self) -> float:
        """The high end."""
        return math.inf if self.highs is None else self.highs[self.at]

    @step
    def scale(self) -> float:
        """The standard deviation for this gene."""
        return self.sigma * (self.high - self.low) if self.relative else self.sigma

    @step
    def noise(self) -> tuple[np.ndarray, np.ndarray]:
        """The values of noise of scale 1, and their chances."""
        return _bell()

    @step
    def moved(self) -> np.ndarray:
        """The gene with each value of the noise."""
        return self.gene + abs(self.scale) * self.noise[0]

    @step
    def stopped(self) -> np.ndarray:
        """The same, within the range."""
        return self.moved.clip(self.low, self.high)

    @step
    def mutants(self) -> tuple[Any, Any]:
        """The new values have the chances of the noise."""
        return self.stopped, self.noise[1]

    def outcomes(self, values: np.ndarray) -> np.ndarray:
        """Sort the moves by their size in standard deviations, but keep the ends apart."""
        kinds = [np.abs(values - value) < 1e-11 for value in (self.gene, self.low, self.high)]
        return np.select(
            [*kinds, (values < self.low) | (values > self.high)],
            [self._STAYS, self._AT_LOW, self._AT_HIGH, self._OUTSIDE],
            np.digitize((values - self.gene) / self.scale, self._EDGES),
        )

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        names = {
            k + 1: f"{a:g}σ to {self._EDGES[k + 1]:g}σ" for k, a in enumerate(self._EDGES[:-1])
        }
        names |= {0: "below -2.3σ", 7: "above 2.3σ", self._STAYS: "none"}
        names |= {self._AT_LOW: "as far as the low end", self._AT_HIGH: "as far as the high end"}
        return {"what": "the move", "place": "gene", "names": names | {self._OUTSIDE: "outside"}}

    def stand_in(self, *arguments: Any) -> Any:
        """Draw the noise itself, in place of its slices."""
        case = self.on(*arguments)
        mutant = np.array(case.genes, dtype=float)
        for at in np.flatnonzero(case.rng.random(len(mutant)) < case.rate):
            mutant[at] = case.given(at=at, noise=(case.rng.normal(size=1), 1)).stopped[0]
        return like(case.genes, mutant)

    def _case(self, genes: Any, lows: Any, highs: Any, rate: float, share: float) -> dict[str, Any]:
        sigma = share if self.relative else round(share * (highs[0] - lows[0]), 6)
        return {"genes": genes, "lows": lows, "highs": highs, "rate": rate, "sigma": sigma}

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try small moves in unequal ranges, and then moves that reach the ends."""
        rows = [12.5, -50.25, 41.5, 12.5], [10, -200, 20, 0.5], [15, 100, 70, 30]
        for n, rate, times in (4, 0.3, 500), (2, 1.0, 300), (3, 0.75, 300), (3, 0.0, 10):
            yield self._case(rows[0][:n], rows[1][:n], rows[2][:n], rate, 0.02), times
        yield self._case([0.5, 5.9], [-1.0, 5.0], [2.0, 6.0], 1.0, 0.6), 400

    def sample(self, student: Student, answer: Answer, times: int, **values: Any) -> Sample:
        """Explain NumPy's error for a sigma below 0."""
        trial = student.call(
            answer, *self.arguments(**values | {"rate": 1, "rng": RNG}), tolerate=True
        )
        if trial.crash and "scale < 0" in trial.crash.text:
            hint = "Your sigma is negative. It is a distance, and so is the width of a range."
            raise trial.mistake("negative-sigma", hint)
        return super().sample(student, answer, times, **values)

    def judge_rate(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Every mutation shows."""
        student.risk += 1e-6  # that some move is too small to see
        self._expect_rate(student, samples)

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Look for limits and lost fractions first, which hide most small moves."""
        for calls in samples:
            case, mutants = self.on(*calls[0].arguments), np.array([call.value for call in calls])
            moved = mutants[case.changed(mutants)]
            ends = [*(case.lows or ()), *(case.highs or ())]
            low, high = mutants.min(), mutants.max()
            cut_off = 0 < high - low < np.ptp(case.genes) - 2
            if cut_off and np.isin(mutants, (low, high)).all():
                hint = (
                    f"Every gene ends at {low:g} or {high:g}, as when `np.clip` has those limits."
                )
                hint += " Each has its own range." if ends else " The task sets no limits."
                raise calls[0].mistake("wrong-limits", hint, "genes near their old values")
            if not (moved % 1).any() and not np.isin(moved, ends).all():
                hint = (
                    "The new genes are all whole numbers. Fractions are lost through `int` or"
                    " `round`, or in an array of whole numbers, made without `dtype=float`."
                )
                raise calls[0].mistake("truncated", hint, "genes with fractions")
            kinds = case.read(mutants)
            if (
                len(case.genes) > 1
                and case.rate == 1
                and np.ptp(kinds)
                and not np.ptp(kinds, axis=1).any()
            ):
                hint = (
                    "All the genes move together: one number is drawn for all. Draw one for each."
                )
                raise calls[0].mistake("one-draw-for-all", hint, "a move of its own for each gene")
        self.judge_rate(student, answer, samples)

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try a whole number, if there are ranges, and ranges below 0."""
        gene = 45 if "lows" in self.parameters else 45.0
        cases = [self._case([gene], [20], [70], 1.0, 0.1)]
        cases += [self._case([-10.5, -19.5], [-20, -20], [-10, -19], 1.0, 0.5)]
        self.judge(student, answer, [self.sample(student, answer, 200, **case) for case in cases])

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong sigmas, the wrong noise and the wrong ends."""
        yield from self._wrong_scales()
        hint = "Add the noise to the gene. Do not put it in the gene's place."
        yield mistake("gene-replaced", hint, moved=lambda c: c.moved - c.gene)
        hint = "The noise is centred on the gene, and then added to it. Centre it on 0."
        yield mistake("gene-added-twice", hint, moved=lambda c: c.moved + c.gene)
        hint = "Your sigma is used as the mean. `rng.normal` takes the mean first, then the sigma."
        yield mistake("sigma-as-mean", hint, moved=lambda c: c.gene + c.scale + c.noise[0])
        flat = "The noise is spread evenly. It must be Gaussian: `rng.normal`."
        one_way = "Every step goes the same way. Noise must go up as often as down."
        yield mistake("not-gaussian", flat, noise=lambda c: _flat(-1, 1))
        yield mistake("not-gaussian", flat, noise=lambda c: _flat(-0.5, 0.5))
        yield mistake("one-way-step", f"{one_way} {flat}", noise=lambda c: _flat(0, 1))
        yield mistake("one-way-step", one_way, noise=lambda c: (abs(c.noise[0]), c.noise[1]))
        if "rate" in self.parameters:
            yield _reversed_rate()
            yield mistake("rate-ignored", "Every gene changes, whatever the `{rate}`.", rate=1)
        if "lows" in self.parameters:
            yield from _wrong_ends()
            yield relative(
                "reset mutation",
                "Yours draws a new value from the whole range. Add noise to the old one.",
                mutants=lambda c: _flat(c.low, c.high),
            )
            yield mistake(
                "drawn-again",
                "A gene that leaves its range is drawn again. It must stop at the end.",
                mutants=lambda c: (c.stopped, c.noise[1] * (c.stopped == c.moved)),
            )
            stops: dict[str, Any] = {
                "both ends": lambda c: c.moved,
                "the low end": lambda c: c.moved.clip(max=c.high),
                "the high end": lambda c: c.moved.clip(c.low),
            }
            for end, stopped in stops.items():
                hint = f"A gene can pass {end} of its own range. It must stop there."
                yield mistake("out-of-range", hint, stopped=stopped)
            yield mistake(
                "out-of-range",
                "The genes stop at the ends of the widest range. Each has a range of its own.",
                stopped=lambda c: c.moved.clip(min(c.lows), max(c.highs)),
            )

    def _wrong_scales(self) -> Iterator[Known]:
        scales: dict[str, Any] = {
            "half of what it should be": lambda c: c.scale / 2,
            "twice what it should be": lambda c: c.scale * 2,
            "squared": lambda c: c.scale**2,
            "a square root": lambda c: c.scale**0.5,
            "always 1": 1,
            "`{sigma}` × the gene's value": lambda c: c.sigma * c.gene,
        }
        right = "It must be `{sigma}`."
        if self.relative:
            right = "It must be `{sigma}` × the gene's own range."
            hint = f"Your sigma is `{{sigma}}` itself. {right}"
            yield mistake("step-not-scaled", hint, relative=False)
            scales |= {
                "`{sigma}` × the high end": lambda c: c.sigma * c.high,
                "`{sigma}` × the sum of the ends": lambda c: c.sigma * (c.high + c.low),
                "`{sigma}` × high - low, with no brackets": lambda c: c.sigma * c.high - c.low,
                "`{sigma}` divided by the range": lambda c: c.sigma / (c.high - c.low),
                "the whole range": lambda c: c.high - c.low,
                "that of the first gene, for all genes": lambda c: c.given(at=0).scale,
                "that of the last gene, for all genes": lambda c: c.given(at=-1).scale,
                "that of the widest range": lambda c: c.sigma * np.subtract(c.highs, c.lows).max(),
            }
        elif "rate" in self.parameters:
            scales["`{rate}`"] = lambda c: c.rate
        for words, scale in scales.items():
            yield mistake("wrong-sigma", f"Your sigma is {words}. {right}", scale=scale)
