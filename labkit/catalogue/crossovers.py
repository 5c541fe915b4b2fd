"""Crossovers that deal out the parents' genes, or blend them."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from labkit.catalogue.chance import UPPER_END, Random, Sample, Trial, pick
from labkit.catalogue.definition import Known, mistake, relative, step
from labkit.catalogue.exact import Exact
from labkit.grading.authoring import Law, Student, expect_numbers, like, refuse
from labkit.grading.checks.student import Answer

Mask = tuple[int, ...]
_SEVERAL = 99
_AT_END = "A cut can fall before the first gene or after the last. Cut between two genes."


def _masks(cuts: Iterable[Sequence[int]], length: int) -> Counter[Mask]:
    """For each set of cuts, mark the genes that come after an odd number of them."""
    places = range(length)
    return Counter(tuple(sum(cut <= at for cut in each) % 2 for at in places) for each in cuts)


def _coin_masks(length: int, chance: float) -> dict[Mask, float]:
    masks = itertools.product((0, 1), repeat=length)
    return {mask: chance ** sum(mask) * (1 - chance) ** (length - sum(mask)) for mask in masks}


class Crossover(Random):
    """Returns two children as a pair or, with `children=1`, one child."""

    inputs = "mother, father, rng"
    settings: ClassVar[dict[str, Any]] = {"children": 2}

    def stand_in(self, *arguments: Any) -> Any:
        """Draw the children, each in the form of the mother."""
        case = self.on(*arguments)
        made = case.draw_right()
        if self.children == 1:
            return like(case.mother, made)
        return tuple(like(case.mother, child) for child in made)

    def draw_right(self) -> Any:
        """Draw the children of a right answer, by the quickest way."""
        return self.draw(self.rng)

    def expect_form(self, calls: Sample) -> None:
        """Expect the right number of children, each as long as a parent."""
        length, two = len(self.mother), self.children == 2
        expected = f"{'two children' if two else 'one child'} of {length} genes"
        shapes = {np.array(call.value, dtype=object).shape for call in calls}
        if shapes == {(length,) if two else (2, length)} and length > 2:
            hint = "Return both children, as a pair." if two else "Return only one child here."
            raise calls[0].mistake("one-child" if two else "two-children", hint, expected)
        for call in calls if shapes != {(2, length) if two else (length,)} else ():
            rows = call.value if two and isinstance(call.value, list) else [call.value]
            for child in rows if len(rows) == self.children else ():
                if isinstance(child, list) and len(child) != length and np.ndim(child[:1]) == 1:
                    raise call.mistake("wrong-length", _why_length(rows, child, length), expected)
        expect_numbers(calls, (2, length) if two else (length,), expected)


def _why_length(children: list[Any], child: list[Any], length: int) -> str:
    if len(child) == 2 * length and children == [child, child]:
        return (
            "The two children are the same, and twice as long as a parent, as when `a = b = []`"
            " gives one list two names. Give each a list of its own."
        )
    return (
        f"A child has {len(child)} genes, and its parents have {length}. Each piece must start"
        " where the one before it ends, so the cuts must be in rising order."
    )


class MaskCrossover(Crossover):
    """Each gene comes from one parent, and the second child gets what the first did not.

    With `bits=True` the answer is tried only on bits.
    """

    settings = Crossover.settings | {"bits": False}

    @step
    def length(self) -> int:
        """The number of genes that one mask covers."""
        return len(self.mother)

    @step
    def gaps(self) -> Sequence[int]:
        """The places at which a cut may fall."""
        return range(1, self.length)

    @step
    def cuts(self) -> Sequence[Sequence[int]]:
        """The equally likely sets of cuts."""
        raise NotImplementedError

    @step
    def masks(self) -> dict[Mask, float]:
        """The chance of each mask. A 1 marks a gene that the first child gets from the father."""
        return dict(_masks(self.cuts, self.length))

    @step
    def law(self) -> Law:
        """The chances of the masks, as `outcomes` tells them apart."""
        chances: Counter[Any] = Counter()
        outcomes = self.outcomes(np.array(list(self.masks)))
        for outcome, chance in zip(outcomes.tolist(), self.masks.values(), strict=True):
            chances[tuple(outcome)] += chance
        return Law.independent([Law.of(chances)] * (len(self.mother) // self.length))

    def outcomes(self, masks: np.ndarray) -> np.ndarray:
        """Turn masks into what is counted. Two children may come in either order."""
        return masks ^ masks[:, :1] if self.children == 2 else masks

    def read(self, results: np.ndarray) -> np.ndarray:
        """Find each result's masks. The parents that are counted differ in every gene."""
        first = results[:, 0] if self.children == 2 else results
        masks = (first != self.mother).astype(int).reshape(-1, self.length)
        return self.outcomes(masks).reshape(len(results), -1)

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        return {"what": "the gene's parent", "names": {0: "mother", 1: "father"}}

    def draw(self, rng: np.random.Generator) -> Any:
        """Draw a mask for each segment."""
        masks, chances = list(self.masks), list(self.masks.values())
        count = len(self.mother) // self.length
        return self.dealt(np.ravel([pick(rng, masks, chances) for _ in range(count)]))

    def draw_right(self) -> Any:
        """Draw the cuts first, because long parents have too many masks to list."""
        segments = range(len(self.mother) // self.length)
        return self.dealt(np.ravel([self.draw_mask() for _ in segments]))

    def draw_mask(self) -> Any:
        """Draw one mask of a right answer."""
        return next(iter(_masks([pick(self.rng, self.cuts)], self.length)))

    def dealt(self, mask: Any) -> np.ndarray:
        """Return the children of a mask."""
        both = np.where(mask, [self.father, self.mother], [self.mother, self.father])
        return both if self.children == 2 else both[0]

    def parents(self, student: Student, length: int) -> dict[str, Any]:
        """Make parents that differ in every gene."""
        if self.bits:
            mother = student.rng.permutation(np.arange(length) % 2)
            return {"mother": mother.tolist(), "father": (1 - mother).tolist()}
        mother = student.rng.permutation(length) + 1
        return {"mother": mother.tolist(), "father": (10 * mother[::-1] + 100).tolist()}

    def expect_form(self, calls: Sample) -> None:
        """Expect each gene to come from the same place in a parent, and none to be lost."""
        super().expect_form(calls)
        children = np.array([call.value for call in calls]).reshape(len(calls), self.children, -1)
        hers, his = children == self.mother, children == self.father
        expected = "each gene from the same position in one of the parents"
        if not np.isin(children, [self.mother, self.father]).all():
            label, hint = "new-values", "Crossover makes no new values: it copies each gene."
            low, high = np.sort([self.mother, self.father], axis=0)
            if ((low <= children) & (children <= high)).all():
                label = "averaging"
                hint = self.say("This is arithmetic crossover; the task asks for {title}.")
                hint += " Each gene is copied from one parent, not averaged."
            elif (sums := children == np.add(self.mother, self.father)).any():
                two_masks = (children == 0).any() and (sums | hers | his | (children == 0)).all()
                hint += (
                    " Some are 0, and some the sum of both: use one mask, and its opposite."
                    if two_masks
                    else " On arrays, `+` adds the genes up. `np.concatenate` joins pieces."
                )
            refuse(calls, ~(hers | his), label, hint, expected)
        hint = "Some genes have moved to another position. A head stays in front, a tail behind."
        refuse(calls, ~(hers | his), "genes-moved", hint, expected)
        if self.children == 2:
            lost = ~(hers[:, 0] & his[:, 1] | his[:, 0] & hers[:, 1])
            refuse(calls, lost, "same-children", _why_alike(hers, his), expected)

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try the shortest parents, long ones, and ones that have genes in common."""
        shortest = self.parents(student, self.shortest)
        self.judge(student, answer, [self.sample(student, answer, 20, **shortest, width=2)])
        values = [0, 1] if self.bits else [2, 7]
        mother, father = student.rng.choice(values, (2, 200)).tolist()
        self.sample(student, answer, 5, mother=mother, father=father, width=8)
        for pair in (mother[:6], father[:6]), (mother[:6], mother[:6]):
            calls = self.sample(student, answer, 15, mother=pair[0], father=pair[1], width=6)
            case = self.on(*calls[0].arguments)
            possible = [case.dealt(mask).tolist() for mask in case.masks]
            possible += [made[::-1] for made in possible if self.children == 2]
            hint = "It goes wrong only where the parents have genes in common. Go by position."
            refuse(calls, [call.value not in possible for call in calls], "found-by-value", hint)

    @step
    def shortest(self) -> int:
        """The fewest genes that parents may have."""
        return 2

    def mistakes(self) -> Iterator[Known]:
        """Yield the other crossovers, and the ways not to cross."""
        yield mistake(
            "no-crossover", "A child is always just a parent.", masks=lambda c: {(0,) * c.length: 1}
        )
        if self.children == 1 and not isinstance(self, UniformCrossover):
            yield mistake(
                "parents-swapped",
                "The parents have changed places. The child must start with the mother's genes.",
                masks=lambda c: {tuple(1 - bit for bit in m): p for m, p in c.masks.items()},
            )
        for kind, difference in (
            (OnePointCrossover, "Yours cuts only once."),
            (TwoPointCrossover, "Yours exchanges the piece between two cuts."),
            (UniformCrossover, "Yours decides for each gene on its own."),
        ):
            if not isinstance(self, kind):
                yield relative(
                    kind.title,
                    difference,
                    masks=lambda c, kind=kind: kind().given(length=c.length).masks or c.masks,
                )
        for share in 0.1, 0.2, 0.3:
            yield mistake(
                "sometimes-skipped",
                "Some calls return the parents uncrossed, as with a crossover rate. Always cross.",
                masks=lambda c, share=share: (
                    Counter(c.masks)
                    + Counter({(0,) * c.length: sum(c.masks.values()) * share / (1 - share)})
                ),
            )

    def wrong_gaps(self) -> Iterator[Known]:
        """Yield the wrong ranges for a cut."""
        last = f"The last gap is never cut. {UPPER_END}"
        for label, hint, low, high in (
            ("cut-at-end", _AT_END, 0, 0),
            ("cut-at-end", _AT_END, 0, 1),
            ("cut-at-end", _AT_END, 1, 1),
            ("cut-at-end", f"{_AT_END} {last}", 0, -1),
            ("range-off-by-one", last, 1, -1),
            ("range-off-by-one", "The first gap is never cut.", 2, 0),
        ):
            yield mistake(label, hint, gaps=lambda c, a=low, b=high: range(a, c.length + b))


def _why_alike(hers: np.ndarray, his: np.ndarray) -> str:
    hint = "The second child must get exactly the genes that the first did not."
    if (hers[:, 0] == hers[:, 1]).all():
        return f"Your two children are the same. {hint}"
    if any(parent[:, 1].all() for parent in (hers, his)):
        why = "as when the first swap overwrites what the second needs"
        return f"The second child is just a parent, {why}. {hint}"
    return f"The two children seem to come from different random draws. {hint}"


class OnePointCrossover(MaskCrossover):
    """One cut between two genes, and the tails are swapped. With `width`, one in each segment."""

    title = "one-point crossover"
    inputs = "mother, father, width, rng"
    settings = MaskCrossover.settings | {"width": None}
    hint = "Every gap between two genes must be equally likely, and the whole tails are swapped."

    @step
    def length(self) -> int:
        """The number of genes in a segment."""
        return self.width or len(self.mother)

    @step
    def cuts(self) -> Sequence[Sequence[int]]:
        """One cut, at any gap."""
        return [(gap,) for gap in self.gaps]

    def outcomes(self, masks: np.ndarray) -> np.ndarray:
        """Give the gap that was cut, or 0. It is negative if a head must not be the father's."""
        changes = np.diff(masks) != 0
        gap = (changes.argmax(axis=1) + 1) * changes.any(axis=1)
        if self.children == 1 or self.width:
            gap = np.where(masks.all(axis=1), -_SEVERAL, gap * (1 - 2 * masks[:, 0]))
        return np.where(changes.sum(axis=1) > 1, _SEVERAL, gap)[:, None]

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        names = {gap: f"gap {gap}" for gap in range(1, 9)}
        names |= {-gap: f"{name}, with the father's head" for gap, name in names.items()}
        names |= {0: "no cut", _SEVERAL: "several cuts", -_SEVERAL: "all from the father"}
        return {"what": "the cut", "place": "segment", "names": names}

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try several lengths."""
        sizes = [(4, 4, 900), (9, 9, 900), (3, 3, 300)]
        if "width" in self.parameters:
            sizes = [(12, 4, 400), (12, 6, 300), (24, 8, 200), (3, 3, 100)]
        for length, width, times in sizes:
            yield self.parents(student, length) | {"width": width}, times

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Look at how the cuts are spread over the segments, and at what is exchanged."""
        calls = samples[0]
        case, results = self.on(*calls[0].arguments), np.array([call.value for call in calls])
        cuts, his = (
            case.read(results),
            results.reshape(len(calls), self.children, -1)[:, 0] != case.mother,
        )
        cuts[cuts == -_SEVERAL] = 0
        cut, segments = cuts != 0, cuts.shape[1] > 1
        for faulty, label, hint in (
            (
                segments and not cut.any() and his.any(),
                "whole-segments",
                "Whole segments are exchanged. Cut inside each one.",
            ),
            (
                segments and cut.any() and not cut[:, 1:].any(),
                "wrong-segment",
                "Only the first segment is ever cut. A position in a segment is not yet a position"
                " in the chromosome, and `return` comes after the loop.",
            ),
            (
                segments and cut.any() and not cut[:, :-1].any(),
                "wrong-segment",
                "Only the last segment is ever cut. The earlier cuts are lost.",
            ),
            (
                segments and cut.sum(axis=1).max() == 1,
                "whole-chromosome",
                "That is one cut for the whole chromosome. Every segment needs a cut of its own.",
            ),
            (
                segments and cut[:, 1].all() and not (cut[:, 0].any() and cut[:, -1].any()),
                "segment-skipped",
                f"The {'last' if cut[:, 0].any() else 'first'} segment is never cut.",
            ),
            (
                segments and (cuts < 0).any() and (cuts[:, 0] >= 0).all(),
                "heads-alternate",
                "Some heads of the first child come from the father, as when a swap runs on past"
                " the end of its segment. Each segment starts afresh with the mother.",
            ),
            (
                (cuts == _SEVERAL).any(),
                "several-cuts",
                f"A child changes parent more than once{' within a segment' * segments}, as in"
                f" two-point or uniform crossover. Cut once{' in each' * segments}, and swap the"
                " whole tails.",
            ),
        ):
            if faulty:
                raise calls[0].mistake(label, hint, "one cut inside each segment")

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong ways to draw the cut."""
        yield from self.wrong_gaps()
        yield mistake(
            "rounded-draw",
            "The first and the last gap are cut half as often as the others, as when a random"
            " fraction is rounded. Draw a whole number, with `rng.integers`.",
            gaps=lambda c: [*c.gaps[:-1], *c.gaps[1:]],
        )
        fixed = "The cut is always at the same place. Draw a new one from `rng` each time."
        yield mistake("fixed-cut", fixed, gaps=lambda c: [c.length // 2])
        for gap in 1, 2, 3:
            yield mistake("fixed-cut", fixed, gaps=[gap])
        hint = "The cut is always one of the first three gaps. Use the length of the parents."
        yield mistake("fixed-length", hint, gaps=[1, 2, 3])
        yield mistake(
            "one-gene-swapped",
            "Only one gene is exchanged. Swap the whole tails: `[cut:]`, not `[cut]`.",
            cuts=lambda c: [(gap, gap + 1) for gap in c.gaps],
        )
        if "width" in self.parameters and self.children == 2:
            yield mistake(
                "parents-swapped",
                "The first child takes its heads from the father. They must be the mother's.",
                cuts=lambda c: [(0, *cuts) for cuts in c.cuts],
            )
        yield from super().mistakes()


class TwoPointCrossover(MaskCrossover):
    """Two different cuts between genes. The first child has the father's genes between them."""

    title = "two-point crossover"
    hint = "Draw two different gaps, all equally likely. The father gives the genes between them."

    @step
    def cuts(self) -> Sequence[Sequence[int]]:
        """Any two gaps."""
        return list(itertools.combinations(self.gaps, 2))

    @step
    def shortest(self) -> int:
        """Two gaps take three genes."""
        return 3

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try several lengths."""
        for length in 6, 4, 9:
            yield self.parents(student, length), 500

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong ways to draw two cuts."""
        same = "The two cuts can be the same, and then nothing is crossed. Draw two different gaps."
        yield mistake("same-cut", same, cuts=lambda c: list(itertools.product(c.gaps, repeat=2)))
        yield mistake("same-cut", same, cuts=lambda c: [*c.cuts, *zip(c.gaps, c.gaps, strict=True)])
        yield from self.wrong_gaps()
        yield mistake(
            "stretch-too-long",
            "The father gives one gene too many, after the second cut. His slice ends at that cut.",
            cuts=lambda c: [(a, b + 1) for a, b in c.cuts],
        )
        yield mistake(
            "stretch-too-short",
            "The father's piece starts one gene late. It starts at the first cut.",
            cuts=lambda c: [(a + 1, b) for a, b in c.cuts],
        )
        yield mistake(
            "cuts-not-sorted",
            "Half of the calls cross nothing. Put the lower cut first, with `sorted`.",
            cuts=lambda c: [*c.cuts, *[()] * len(c.cuts)],
        )
        yield mistake(
            "uneven-cuts",
            "A second cut drawn after the first favours the right end. Draw both in one call.",
            masks=_one_after_the_other,
        )
        yield mistake(
            "fixed-cut",
            "The cuts are always at the same places. Draw new ones from `rng` each time.",
            cuts=lambda c: [(c.length // 3, 2 * c.length // 3)],
        )
        yield from super().mistakes()


def _one_after_the_other(case: TwoPointCrossover) -> dict[Mask, float]:
    """Every first cut is as likely, however few gaps follow it."""
    seconds = Counter(first for first, _ in case.cuts)
    return {min(_masks([cuts], case.length)): 1 / seconds[cuts[0]] for cuts in case.cuts}


class UniformCrossover(MaskCrossover):
    """Each gene on its own comes from the father with the chance `swap`."""

    title = "uniform crossover"
    settings = MaskCrossover.settings | {"swap": 0.5}
    hint = "Draw a new random number for each gene, to say which parent gives it."

    @step
    def masks(self) -> dict[Mask, float]:
        """A coin for each gene."""
        return _coin_masks(self.length, self.swap)

    def draw_mask(self) -> Any:
        """Toss the coins."""
        return self.rng.random(self.length) < self.swap

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try several lengths."""
        for length in 6, 3:
            yield self.parents(student, length), 500

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong ways to toss the coins."""
        yield mistake(
            "one-draw-for-all" if self.children == 1 else "no-crossover",
            "A child is always one whole parent, as when one draw decides for all the genes.",
            masks=lambda c: {(0,) * c.length: 1 - c.swap, (1,) * c.length: c.swap},
        )
        yield mistake(
            "fixed-mask",
            "The parents take turns. Let `rng` decide for each gene.",
            masks=lambda c: {tuple(at % 2 for at in range(c.length)): 1},
        )
        for at, which in (0, "first"), (-1, "last"):
            if self.children == 1:
                yield mistake(
                    f"{which}-skipped",
                    f"The {which} gene always comes from the mother.",
                    masks=lambda c, at=at: {m: p for m, p in c.masks.items() if not m[at]},
                )
        yield from super().mistakes()


class CutAndSwap(Exact):
    """One-point crossover at a given `cut`, which has so many genes on its left."""

    title = "one-point crossover"
    inputs = "mother, father, cut"
    settings: ClassVar[dict[str, Any]] = {"children": 2, "bits": False}
    hint = "A child has one parent's first `{cut}` genes, and then the rest from the other."

    @step
    def first(self) -> list[Any]:
        """The child with the mother's head."""
        return np.where(np.arange(len(self.mother)) < self.cut, self.mother, self.father).tolist()

    @step
    def second(self) -> list[Any]:
        """The child with the father's head."""
        return np.where(np.arange(len(self.mother)) < self.cut, self.father, self.mother).tolist()

    @step
    def result(self) -> Any:
        """One child, or both."""
        return [self.first, self.second] if self.children == 2 else self.first

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try every gap."""
        for length in 2, 3, 4, 6, 9, 9:
            for cut in range(1, length):
                yield *student.rng.integers(0, 2 if self.bits else 99, (2, length)).tolist(), cut

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong cuts and the wrong pieces."""
        hint = "The parents have changed places. The first child starts with the mother's head."
        yield mistake("parents-swapped", hint, mother=lambda c: c.father, father=lambda c: c.mother)
        for way, words in (1, "late"), (-1, "early"):
            hint = f"The cut is one gene too {words}. It has `{{cut}}` genes on its left."
            yield mistake("cut-moved", hint, cut=lambda c, way=way: c.cut + way)
        hint = "The cut is always in the middle. Use `{cut}`."
        yield mistake("fixed-cut", hint, cut=lambda c: len(c.mother) // 2)
        if self.children == 2:
            hint = "The second child must get exactly the genes that the first did not."
            yield mistake("same-children", hint, second=lambda c: c.first)
            yield mistake("same-children", hint, second=lambda c: c.father)
            yield mistake(
                "genes-moved",
                "Some genes have moved. A head stays in front, and a tail behind.",
                second=lambda c: [*c.mother[c.cut :], *c.father[: c.cut]],
            )


class BlendCrossover(Crossover):
    """BLX-α: each gene is drawn evenly between the parents', and `alpha` of their gap beyond.

    Two children may be drawn on their own, or be each other's mirror image.
    """

    title = "blend crossover"
    inputs = "mother, father, alpha, rng"
    settings = Crossover.settings | {"alpha": 0.5}
    hint = "Draw each gene on its own, evenly from the parents' interval after it is widened."

    @step
    def reach(self) -> tuple[Any, Any]:
        """Where a gene may lie, if the lower parent's is at 0 and the higher one's at 1."""
        return -self.alpha, 1 + self.alpha

    @step
    def gaps(self) -> np.ndarray:
        """The distance between the parents in each gene."""
        return np.abs(np.subtract(self.mother, self.father))

    @step
    def values(self) -> np.ndarray:
        """Evenly spaced values for each gene, in a row for each."""
        low, high = self.reach
        shares = np.c_[low] + np.c_[high - low] * (np.arange(1200) + 0.5) / 1200
        return np.c_[np.minimum(self.mother, self.father)] + np.c_[self.gaps] * shares

    @step
    def law(self) -> Law:
        """The chance of each sixth of the widened interval."""
        return Law.independent(
            Counter(row.tolist()) for row in self.making().sixths(self.values.T).T
        )

    def sixths(self, genes: np.ndarray) -> np.ndarray:
        """Say in which sixth of its interval each gene lies: 0 is below it, and 7 above."""
        shares = ((genes - np.minimum(self.mother, self.father)) / self.gaps + self.alpha) / (
            1 + 2 * self.alpha
        )
        return np.digitize(shares, [-1e-9, *np.arange(1, 6) / 6, 1 + 1e-9])

    def read(self, results: np.ndarray) -> np.ndarray:
        """Take the first child of one call and the second of the next, to judge both."""
        if self.children == 2:
            results = results[np.arange(len(results)), np.arange(len(results)) % 2]
        return self.sixths(results)

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        names = {k: f"in sixth {k}" for k in range(1, 7)} | {0: "too low", 7: "too high"}
        return {"what": "the place in the interval", "place": "gene", "names": names}

    def draw(self, rng: np.random.Generator) -> Any:
        """Draw each gene of each child."""
        count = len(self.mother)
        children = self.values[np.arange(count), rng.integers(1200, size=(2, count))]
        return children if self.children == 2 else children[0]

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try parents in either order, near and far, with fractions and without."""
        yield {"mother": [1.0, 8.5, -3.0], "father": [3.0, -1.5, -2.5], "alpha": 0.5}, 600
        yield {"mother": [0.25, 40.0], "father": [-0.5, 70.0], "alpha": 0.2}, 400
        yield {"mother": [2.0, 5.0], "father": [4.0, 1.0], "alpha": 0.0}, 200

    def expect_form(self, calls: Sample) -> None:
        """Expect two children to differ, too."""
        super().expect_form(calls)
        varies = calls[0].value != calls[-1].value
        if self.children == 2 and varies and all(c.value[0] == c.value[1] for c in calls):
            raise calls[0].mistake("same-children", "Your two children are the same. Draw each.")

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """See whether the children lie on the line through their parents."""
        case = self.on(*samples[0][0].arguments)
        children = np.reshape([call.value for call in samples[0]], (-1, len(case.mother)))
        shares = np.abs((children - case.mother) / case.gaps)
        if np.ptp(shares, axis=1).max() < 1e-9:
            hint = "This is arithmetic crossover; the task asks for {title}. Draw for each gene."
            raise samples[0][0].mistake("arithmetic-crossover", self.say(hint))

    def check_special(self, student: Student, answer: Answer) -> None:
        """Where the parents agree, so must the children."""
        same = [0.0, -2.5, 7.0]
        calls = self.sample(student, answer, 5, mother=same, father=same, alpha=0.5)
        hint = "Where the parents agree, the interval is one point, and the gene stays as it is."
        refuse(calls, ~np.isclose([call.value for call in calls], same), "equal-parents", hint)

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong intervals."""
        both = "Widen it by `{alpha}` × the parents' distance at each end."
        if self.alpha or "alpha" in self.parameters:
            yield mistake("not-widened", f"A gene stays between the parents'. {both}", alpha=0)
            hint = f"The interval is widened at only one end. {both}"
            yield mistake("one-end", hint, reach=lambda c: (0, 1 + c.alpha))
            yield mistake("one-end", hint, reach=lambda c: (-c.alpha, 1))
            hint = f"The interval is widened half as much as it should be. {both}"
            yield mistake("wrong-alpha", hint, alpha=lambda c: c.alpha / 2)
            yield mistake(
                "alpha-not-scaled",
                f"The interval is widened by `{{alpha}}` itself. {both}",
                reach=lambda c: (-c.alpha / c.gaps, 1 + c.alpha / c.gaps),
            )
            yield mistake(
                "signed-gap",
                "Where the mother's gene is the higher one, the interval shrinks. Take the lower"
                " and the higher gene first: a distance is never negative.",
                reach=lambda c: _widened(c.alpha * np.sign(np.subtract(c.father, c.mother))),
            )
        if "alpha" in self.parameters:
            yield mistake("alpha-ignored", "Use the `{alpha}` that is passed in.", alpha=0.5)
        yield relative("averaging", "Yours always gives the midpoint.", reach=(0.5, 0.5))
        yield relative(
            "uniform crossover",
            "Yours only copies genes, and makes no new values.",
            values=lambda c: np.tile(np.c_[c.mother, c.father], 600),
        )


def _widened(by: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return -by, 1 + by
