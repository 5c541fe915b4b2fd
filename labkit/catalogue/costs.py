"""Costs and scores of one chromosome, and the repair of one that breaks a limit."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, relative, step
from labkit.catalogue.exact import BY_VALUE, Exact, has_ties, parts_of_a_row
from labkit.grading.authoring import Mistake, Student
from labkit.grading.checks.student import Answer


def terms_left_out(item: str) -> Iterator[Known]:
    """Yield the mistakes of a loop that adds up the step `terms`."""
    for label, part, hint in parts_of_a_row(item):
        yield mistake(label, hint, terms=lambda c, part=part: c.terms[part])


class Total(Exact):
    """The sum of the amounts at the positions where the bits are 1."""

    title = "a total"
    inputs = "bits, amounts"
    hint = "Add up the amounts at the positions where `{bits}` has a 1."
    special_hint = f"It goes wrong only where two amounts are equal. {BY_VALUE}"

    @step
    def terms(self) -> np.ndarray:
        """What each position adds."""
        return np.multiply(self.bits, self.amounts)

    @step
    def result(self) -> float:
        """Their sum."""
        return self.terms.sum()

    @step
    def special(self) -> bool:
        """Two amounts are equal."""
        return has_ties(self.amounts)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try small amounts, which are often equal, and large ones."""
        for bits in student.inputs.bits((2, 3, 5, 8, 30, 41)):
            yield from (
                (bits, student.rng.integers(1, top, len(bits)).tolist()) for top in (4, 9999)
            )

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong terms."""
        hint = "Every amount is counted. Count only those where `{bits}` has a 1."
        yield mistake("all-counted", hint, bits=lambda c: [1] * len(c.bits))
        hint = "That is the number of 1s. Add up their amounts."
        yield mistake("ones-counted", hint, amounts=lambda c: [1] * len(c.bits))
        hint = "That is the total of the positions with a 0. Count those with a 1."
        yield mistake("zeros-counted", hint, bits=lambda c: np.subtract(1, c.bits))
        hint = "The positions are added up. Add the amounts that stand there."
        yield mistake("positions-added", hint, amounts=lambda c: range(len(c.bits)))
        hint = "These are the right terms. Add them up, with `sum`."
        yield mistake("not-added", hint, result=lambda c: c.terms)
        yield mistake("not-added", hint, result=lambda c: c.terms[c.terms != 0])
        hint = "The genes, 0 and 1, are used as positions in `{amounts}`. Gene i has amount i."
        yield mistake("gene-as-position", hint, terms=lambda c: np.take(c.amounts, c.bits))
        yield mistake("gene-as-position", hint, amounts=lambda c: np.take(c.amounts, c.bits))
        yield mistake(
            "found-by-value",
            BY_VALUE,
            bits=lambda c: [c.bits[c.amounts.index(amount)] for amount in c.amounts],
        )
        yield mistake(
            "found-by-value",
            "`.index(1)` always finds the first 1. Go by position: `enumerate` gives it.",
            amounts=lambda c: [c.amounts[c.bits.index(bit)] for bit in c.bits],
        )
        yield mistake(
            "return-in-loop",
            "Only the first 1 counts. Is `return` inside the loop?",
            terms=lambda c: c.terms[c.terms != 0][:1],
        )
        yield mistake(
            "total-overwritten",
            "Only the last 1 counts. Add to the total with `+=`; do not replace it.",
            terms=lambda c: c.terms[c.terms != 0][-1:],
        )
        yield from terms_left_out("position")


class EquationError(Exact):
    """The distance between the left side of a linear equation and its target."""

    title = "the error"
    inputs = "genes, coefficients, target"
    hint = "Work out the left side for these genes by hand. How far is it from the target?"
    special_hint = f"It goes wrong only where two genes or two coefficients are equal. {BY_VALUE}"

    @step
    def terms(self) -> np.ndarray:
        """Each gene times its coefficient."""
        return np.multiply(self.genes, self.coefficients)

    @step
    def miss(self) -> int:
        """By how much the left side is too large."""
        return self.terms.sum() - self.target

    @step
    def result(self) -> int:
        """The size of the miss."""
        return abs(self.miss)

    @step
    def special(self) -> bool:
        """Two genes, or two coefficients, are equal."""
        return has_ties(self.genes, self.coefficients)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try hits, and near and far misses on both sides."""
        rows = [*student.inputs.rows(1, 9, (2, 3, 4, 7)), *student.inputs.rows(1, 3000, (4, 5, 6))]
        for genes in rows:
            coefficients = student.rng.integers(1, student.rng.choice([4, 99, 99]), len(genes))
            miss = student.rng.choice([0, 1, -1, 7, -7, 4000, -4000])
            yield genes, coefficients.tolist(), max(1, int(genes @ coefficients + miss))

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong distances and the wrong terms."""
        signed = "An error is a distance: missing from below is as bad as missing from above."
        yield mistake("signed-error", signed, result=lambda c: c.miss)
        yield mistake("signed-error", signed, result=lambda c: -c.miss)
        yield mistake("overshoot-ignored", signed, result=lambda c: max(-c.miss, 0))
        yield mistake("shortfall-ignored", signed, result=lambda c: max(c.miss, 0))
        yield mistake("squared-error", "Do not square the distance.", result=lambda c: c.result**2)
        hint = "Do not divide by the target."
        yield mistake("relative-error", hint, result=lambda c: c.result / c.target)
        yield mistake("target-ignored", "That is only the left side.", target=0)
        hint = "The target is added, not taken away."
        yield mistake("target-added", hint, target=lambda c: -c.target)
        each = "The target is taken from every term. Add the terms up first, and compare once."
        yield mistake("target-in-each-term", each, result=lambda c: abs(c.terms - c.target).sum())
        yield mistake("target-in-each-term", each, target=lambda c: c.target * len(c.genes))
        hint = "Each gene is added to its coefficient. Multiply them."
        yield mistake("terms-added", hint, terms=lambda c: np.add(c.genes, c.coefficients))
        hint = "Each gene counts as many times as its coefficient says."
        yield mistake("coefficients-ignored", hint, coefficients=1)
        fixed = "Use the coefficients and the target that are passed in, not those of one equation."
        yield mistake("fixed-equation", fixed, coefficients=lambda c: range(1, len(c.genes) + 1))
        yield mistake("fixed-equation", fixed, target=30)
        yield mistake(
            "found-by-value",
            BY_VALUE,
            coefficients=lambda c: [c.coefficients[c.genes.index(x)] for x in c.genes],
        )
        yield mistake(
            "found-by-value",
            BY_VALUE,
            genes=lambda c: [c.genes[c.coefficients.index(x)] for x in c.coefficients],
        )
        yield from terms_left_out("gene")


class GreedyRepair(Exact):
    """While a packing is too heavy, the item of lowest value per weight goes: the first such."""

    title = "the greedy repair"
    inputs = "bits, weights, values, limit"
    _LOWEST = "Take out the packed item with the lowest `value / weight`."
    hint = f"Repeat this while the packing weighs more than `{{limit}}`. {_LOWEST}"
    special_hint = (
        "It goes wrong only where a packing weighs exactly `{limit}`, which is allowed, or where"
        " items have the same `value / weight`. Of those, take out the one at the lowest position."
        ' (`np.argsort` keeps that order only with `kind="stable"`.)'
    )

    @step
    def worth(self) -> Any:
        """What decides which item goes first."""
        return np.divide(self.values, self.weights)

    @step
    def tie(self) -> Any:
        """What decides among equals."""
        return range(len(self.bits))

    @step
    def queue(self) -> list[int]:
        """The packed items, in the order in which they would go."""
        return [at for at in np.lexsort((self.tie, self.worth)).tolist() if self.bits[at]]

    @step
    def excess(self) -> np.ndarray:
        """By how much the packing is too heavy before each item goes."""
        gone = np.cumsum([0, *(self.weights[at] for at in self.queue)])[:-1]
        return np.dot(self.bits, self.weights) - gone - self.limit

    @step
    def removed(self) -> list[int]:
        """The items that go."""
        return self.queue[: np.count_nonzero(self.excess > 0)]

    @step
    def result(self) -> list[int]:
        """The repaired packing."""
        return [0 if at in self.removed else bit for at, bit in enumerate(self.bits)]

    @step
    def special(self) -> bool:
        """Two items are worth the same, or the packing meets its limit exactly."""
        return has_ties(self.worth) or 0 in self.excess or not any(self.result)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try limits from 0 to more than is packed."""
        for bits in student.inputs.bits((3, 4, 6, 9, 30)):
            for top in 4, 60:
                weights, values = student.rng.integers(1, top, (2, len(bits))).tolist()
                load = int(np.dot(bits, weights))
                for limit in {0, load // 3, 2 * load // 3, max(load - 1, 0), load, load + 5}:
                    yield bits, weights, values, limit

    def check(self, student: Student, answer: Answer) -> None:
        """Add to the general hint what keeps a repair from ending."""
        try:
            super().check(student, answer)
        except Mistake as found:
            if found.label == "endless-loop":
                found.hint += (
                    " Does it pick an item that is out already? Choose among the packed ones only,"
                    " and by position, as `.index` finds the first of equals. Then weigh again."
                )
            raise

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong orders, and the wrong moments to stop."""
        for label, which, worth in (
            ("best-removed", "items with the highest `value / weight`", lambda c: -c.worth),
            ("by-value", "cheapest items", lambda c: c.values),
            ("by-value", "most valuable items", lambda c: np.negative(c.values)),
            ("by-weight", "heaviest items", lambda c: np.negative(c.weights)),
            ("by-weight", "lightest items", lambda c: c.weights),
            ("in-order", "items on the left", lambda c: range(len(c.bits))),
            ("in-order", "items on the right", lambda c: range(len(c.bits), 0, -1)),
            ("wrong-worth", "lowest `value - weight`", lambda c: np.subtract(c.values, c.weights)),
            ("wrong-worth", "lowest `value * weight`", lambda c: np.multiply(c.values, c.weights)),
        ):
            yield mistake(label, f"The {which} go first. {self._LOWEST}", worth=worth)
        hint = "`value / weight` is rounded down, as with `//`. Keep it exact."
        yield mistake("rounded-down", hint, worth=lambda c: c.worth // 1)
        first = "Of items with the same `value / weight`, take out the one at the lowest position."
        yield mistake(
            "last-of-equals", f"The last of equals goes. {first}", tie=lambda c: c.tie[::-1]
        )
        yield mistake("wrong-tie", f"The weight settles a tie. {first}", tie=lambda c: c.weights)
        yield mistake("nothing-removed", "No item is ever taken out.", removed=[])
        hint = "One item is taken out, but that may not be enough. Repeat `while` it is too heavy."
        yield mistake("only-one-removed", hint, removed=lambda c: c.removed[:1])
        hint = "A packing that weighs exactly `{limit}` is allowed. Compare with `>`, not `>=`."
        yield mistake("limit-excluded", hint, limit=lambda c: c.limit - 1)
        late = "A packing that is light enough can lose an item. Weigh it before you take one out."
        yield mistake("tested-too-late", late, removed=lambda c: c.removed or c.queue[:1])
        yield mistake(
            "tested-too-late",
            late,
            removed=lambda c: c.removed or [int(np.argmin(c.worth))],
        )
        yield mistake(
            "stale-weight",
            "A packing that is too heavy loses all its items. Weigh it again after each one.",
            removed=lambda c: c.queue if c.removed else [],
        )
        yield mistake(
            "values-weighed",
            "The total of the values is compared with `{limit}`. It limits the weight.",
            excess=lambda c: c.given(weights=c.values, queue=c.queue).excess,
        )
        yield mistake(
            "unpacked-subtracted",
            "It can still be too heavy: you subtract the weight of items that are not packed.",
            queue=lambda c: c.given(bits=[1] * len(c.bits)).queue,
        )
        yield relative(
            "greedy packing",
            "Yours puts in whatever still fits. Only take items out, until it is light enough.",
            removed=_left_out_by_packing,
        )
        yield mistake(
            "position-among-packed",
            "A place in the list of packed items is used as a position in the packing. Look up"
            " which item stands at that place.",
            result=_by_place_among_packed,
        )


def _left_out_by_packing(case: GreedyRepair) -> list[int]:
    room, left_out = case.limit, []
    for at in reversed(case.queue):
        if case.weights[at] <= room:
            room -= case.weights[at]
        else:
            left_out.append(at)
    return left_out


def _by_place_among_packed(case: GreedyRepair) -> list[int]:
    kept = list(case.bits)
    while np.dot(kept, case.weights) > case.limit:
        place = np.take(case.worth, np.flatnonzero(kept)).argmin()
        if not kept[place]:
            raise ValueError("this repair never ends")
        kept[place] = 0
    return kept


class CountHits(Exact):
    """The number of points that are within `precision` of the `goal` in every variable.

    With `plain=True` it is tried only on two variables, and never exactly on the edge.
    """

    title = "the number of hits"
    inputs = "points, goal, precision"
    settings = Exact.settings | {"plain": False}
    hint = "For each point, compare every variable with the same variable of `{goal}`."
    #: Kinds of point, by how many times the precision they lie from the goal.
    _OFFSETS = (
        *((0, 0, 0), (0.25, -0.125, 0.5), (-0.875, 0.875, 0), (1, 0, -1), (-3, 0.25, 0)),
        *((1.125, -0.25, 0), (0.125, 2, 0), (0, 0.25, 1.5), (2, -2, 0), (4, 3, -5)),
        (0.625, 0.625, 0),
    )

    @step
    def offsets(self) -> np.ndarray:
        """How far each variable of each point is from the goal, in steps of the precision."""
        return np.subtract(self.points, self.goal) / self.precision

    @step
    def misses(self) -> np.ndarray:
        """The same, as distances."""
        return np.abs(self.offsets)

    @step
    def distances(self) -> np.ndarray:
        """One distance for each point."""
        return self.misses.max(axis=1)

    @step
    def hits(self) -> np.ndarray:
        """Whether each point is a hit."""
        return self.distances <= 1

    @step
    def result(self) -> int:
        """Their number."""
        return int(self.hits.sum())

    @step
    def special(self) -> bool:
        """A variable is exactly on the edge, or there are more than two."""
        return len(self.goal) > 2 or 1 in self.misses

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Make points of known offsets. They are exact in binary, so an edge is an edge."""
        rng, kinds = student.rng, np.array(self._OFFSETS)
        mixed = [kinds[rng.integers(len(kinds), size=size)] for size in [*range(2, 12)] * 4]
        for number, offsets in enumerate([*kinds[:, None], *mixed]):
            size, precision = [2, 2, 3][number % 3], float(rng.choice([0.5, 2**-4, 2**-10]))
            # Far from 0, a tolerance that grows with the value shows.
            goal = rng.integers(-5, 6, size) + 2**16 * (number % 5 == 4)
            case = (goal + precision * offsets[:, :size]).tolist(), goal.tolist(), precision
            if not (self.plain and self.on(*case).special):
                yield case

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong distances and the wrong counts."""
        every, alone = "A hit must be close in every variable", "Judge each variable by itself."
        for label, hint, distances in (
            ("one-variable", f"{every}, not in just any one.", lambda c: c.misses.min(axis=1)),
            ("one-variable", f"{every}, not only the first.", lambda c: c.misses[:, 0]),
            ("one-variable", f"{every}, not only the last.", lambda c: c.misses[:, -1]),
            ("two-variables", f"{every}, not only two.", lambda c: c.misses[:, :2].max(axis=1)),
            ("summed-distance", f"The misses are added up. {alone}", lambda c: c.misses.sum(1)),
            ("summed-distance", f"The misses are averaged. {alone}", lambda c: c.misses.mean(1)),
            (
                "straight-distance",
                f"That is the straight distance. {alone}",
                lambda c: np.linalg.norm(c.misses, axis=1),
            ),
        ):
            yield mistake(label, hint, distances=distances)
        yield mistake("signed-distance", "Too low is a miss as well.", misses=lambda c: c.offsets)
        yield mistake("signed-distance", "Too high is a miss as well.", misses=lambda c: -c.offsets)
        yield mistake(
            "relative-tolerance",
            "Far from 0 a miss counts as a hit, as with `np.allclose` and `np.isclose`: unless"
            " `rtol=0`, they allow more for larger numbers.",
            hits=lambda c: np.isclose(c.points, c.goal, atol=c.precision).all(axis=1),
        )
        hint = "A miss of exactly `{precision}` is still within it."
        yield mistake("edge-excluded", hint, hits=lambda c: c.distances < 1)
        hint = "That counts variables that are close. Count whole points."
        yield mistake("variables-counted", hint, distances=lambda c: c.misses)
        hint = "Equal points are counted only once. Each is a run of its own."
        yield mistake("duplicates-lost", hint, points=lambda c: np.unique(c.points, axis=0))
        yield mistake("misses-counted", "That counts the misses.", hits=lambda c: ~c.hits)
        yield mistake("share", "Return a count, not a share.", result=lambda c: c.hits.mean())
        hint = "The count stops at the first miss. Go through every point."
        yield mistake("stops-early", hint, result=lambda c: c.hits.cumprod().sum())
