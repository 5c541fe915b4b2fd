"""Selections. Each takes the fitness of everybody, and returns positions."""

import dataclasses
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from labkit.catalogue.chance import UPPER_END, Random, Sample, Trial, pick
from labkit.catalogue.definition import Known, mistake, relative, step
from labkit.catalogue.exact import BY_VALUE
from labkit.grading.authoring import (
    Law,
    Student,
    Wrong,
    expect_chances,
    expect_numbers,
    often_enough,
    refuse,
)
from labkit.grading.checks.student import Answer


class Selection(Random):
    """One position or, with `count`, a list of them. Each is picked on its own.

    With `ordered=False` the list may be sorted.
    """

    settings: ClassVar[dict[str, Any]] = {"goal": "max", "count": None, "ordered": True}

    @step
    def ranks(self) -> np.ndarray:
        """0 for the best, and the same rank for equals."""
        rising = np.unique(self.fitness, axis=0, return_inverse=True)[1].ravel()
        return rising if self.goal == "min" else rising.max() - rising

    @step
    def weights(self) -> Any:
        """A number for each position, in proportion to its chance."""
        raise NotImplementedError

    @step
    def names(self) -> Any:
        """What is returned for each position."""
        return range(len(self.weights))

    @step
    def law(self) -> Law:
        """Each pick has the same chances."""
        chances: Counter[Any] = Counter()
        for name, weight in zip(self.names, self.weights, strict=True):
            chances[name] += weight
        return Law.independent([chances] * (self.count or 1))

    def draw(self, rng: np.random.Generator) -> Any:
        """Pick one position, or `count`."""
        picks = [self.draw_one(rng) for _ in range(1 if self.count is None else self.count)]
        return picks[0] if self.count is None else picks

    def draw_one(self, rng: np.random.Generator) -> Any:
        """Pick one position."""
        return pick(rng, self.names, self.weights)

    def stand_in(self, *arguments: Any) -> Any:
        """Pick positions, as plain whole numbers."""
        return self.on(*arguments).draw(self.on(*arguments).rng)

    def words(self) -> dict[str, Any]:
        """Name the outcome."""
        return {"what": "the winning position", "place": "pick"}

    def trial(self, fitness: Any, count: int, picks: int, **more: Any) -> Trial:
        """Make a trial with about so many picks, or half as many if each takes a call."""
        times = picks // count if "count" in self.parameters else picks // 2
        return {"fitness": fitness, "count": count, **more}, times

    def mistakes(self) -> Iterator[Known]:
        """Yield what can go wrong in any selection."""
        yield mistake(
            "fitness-ignored",
            "Everybody wins equally often, as if `{fitness}` played no part.",
            weights=lambda c: np.ones(len(c.fitness)),
        )
        yield mistake(
            "best-always-wins",
            "The best of the whole population always wins. The others need a chance too.",
            weights=lambda c: np.arange(len(c.ranks)) == c.ranks.argmin(),
        )
        yield mistake(
            "fitness-returned",
            "That is the winner's value in `{fitness}`. Return its position.",
            names=lambda c: list(c.fitness),
        )
        yield mistake(
            "counted-from-one",
            "Every position is 1 too large. They count from 0.",
            names=lambda c: [name + 1 for name in c.names],
        )

    def expect_form(self, calls: Sample) -> None:
        """Expect one position, or `count`."""
        if all(call.value in self.fitness for call in calls if isinstance(call.value, list)):
            hint = self.say("That is the winner's item of `{fitness}`. Return its position.")
            lists = [isinstance(call.value, list) for call in calls]
            refuse(calls, lists, "fitness-returned", hint, "a position")
        if self.count is None:
            expect_numbers(calls, (), "one position", whole=True)
            return
        lengths = [len(c.value) if isinstance(c.value, list) else self.count for c in calls]
        hint = f"It returns {min(lengths)} in place of {self.count}."
        if set(lengths) == {len(self.fitness)}:
            hint = "It returns one position for each individual, whatever `{count}` is."
        elif min(lengths) < max(lengths) <= self.count:
            hint = "The result is sometimes too short: a pick adds nothing, or repeats are dropped."
        elif max(lengths) > min(lengths) >= self.count:
            hint = "Some picks add several positions. Does the search stop at the winner?"
        hint = self.say(f"{hint} Each of the `{{count}}` picks must add exactly one.")
        expected = f"{self.count} positions"
        refuse(calls, np.not_equal(lengths, self.count), "wrong-count", hint, expected)
        expect_numbers(calls, (self.count,), expected, whole=True)

    def sample(self, student: Student, answer: Answer, times: int, **values: Any) -> Sample:
        """Where the task asks for no order, take away the one that the picks have."""
        calls = super().sample(student, answer, times, **values)
        return calls if self.ordered else [_shuffled(student, call) for call in calls]

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Look for results that are no positions at all."""
        for calls in samples:
            fitness, picks = (
                self.on(*calls[0].arguments).fitness,
                np.array([c.value for c in calls]),
            )
            outside = (picks < 0) | (picks >= len(fitness))
            hint = f"The positions run from 0 to {len(fitness) - 1}, and this one is outside."
            if np.isin(picks[outside], fitness).all():
                hint = self.say("Some results are values from `{fitness}`. Return their positions.")
            elif picks.max() == len(fitness):
                hint = (
                    "Some picks land just past the last individual. Look at the end of the range."
                )
            refuse(calls, outside, "not-a-position", hint, "positions")

    def judge(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Name what ties the picks of a call together, and then judge their chances."""
        picks = [np.array([call.value for call in calls], dtype=int) for calls in samples]
        first = samples[0][0]
        if picks[0].ndim == 2 and np.ptp(picks[0]):
            if all((rows == rows[:, :1]).all() for rows in picks):
                hint = "Every pick in a call is the same. Draw afresh for each parent."
                raise first.mistake("one-draw-for-all", hint, "a mix of positions")
            ranks = [
                self.on(*calls[0].arguments).ranks.take(rows, mode="clip")
                for calls, rows in zip(samples, picks, strict=True)
            ]
            if any(all((np.diff(rows) >= 0).all() for rows in keys) for keys in (picks, ranks)):
                self.look_closer(student, answer, samples)  # a near relative may give that order
                hint = (
                    "The picks come out sorted, so the loop would pair like with like. Keep them"
                    " in the order in which they were drawn."
                )
                raise first.mistake("sorted-picks", hint, "positions in no special order")
        super().judge(student, answer, samples)


def _shuffled(student: Student, call: Any) -> Any:
    return dataclasses.replace(call, value=student.rng.permutation(call.value).tolist())


class Tournament(Selection):
    """The best of `k` entrants wins. Any rule may settle a tie.

    `distinct` says whether the entrants must differ (True), may be the same (False), or that the
    task leaves it open (None). With `negative=True` a fitness may be below 0.
    """

    title = "tournament selection"
    inputs = "fitness, k, count, rng"
    settings = Selection.settings | {"k": 2, "distinct": None, "negative": False}
    hint = "Draw {k} entrants afresh from everybody, and return the position of the best of them."

    @step
    def field(self) -> Sequence[int]:
        """The positions that may be drawn."""
        return range(len(self.fitness))

    @step
    def contests(self) -> Any:
        """Every equally likely draw of entrants."""
        if self.distinct:
            return list(itertools.permutations(self.field, self.k))
        return list(itertools.product(self.field, repeat=self.k))

    @step
    def winners(self) -> np.ndarray:
        """The winner of each contest."""
        entrants = np.array(self.contests)
        return entrants[np.arange(len(entrants)), self.ranks[entrants].argmin(axis=1)]

    @step
    def weights(self) -> np.ndarray:
        """Count each position's wins."""
        return np.bincount(self.winners, minlength=len(self.fitness))

    def stand_in(self, *arguments: Any) -> Any:
        """Hold only the contests that are needed: a large population has too many to list."""
        case = self.on(*arguments)
        size, count = len(case.fitness), 1 if case.count is None else case.count
        contests = [case.rng.choice(size, case.k, not case.distinct) for _ in range(count)]
        winners = case.given(contests=contests).winners.tolist() if count else []
        return winners[0] if case.count is None else winners

    def alternatives(self) -> list[dict[str, Any]]:
        """Allow both ways to draw, unless the task names one."""
        return [{"distinct": False}, {"distinct": True}] if self.distinct is None else [{}]

    def values(self, student: Student, size: int) -> list[Any]:
        """Make a different fitness for each of so many individuals."""
        values = [2, 3, 41, 50, 900, 901, 2000, 2500, 7000, 7001, *range(8000, 8100)]
        return student.rng.permutation(values[:size]).tolist()

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try several sizes of population and of tournament."""
        for size, k, count, picks in (5, 2, 12, 6000), (7, 3, 8, 1400), (10, 2, 3, 600):
            yield self.trial(self.values(student, size), count, picks, k=k)
        yield self.trial(self.values(student, self.k + bool(self.distinct)), 5, 500, k=2)
        yield self.trial(self.values(student, max(self.k, 3) + 1), 1, 200, k=1)
        if "k" in self.parameters:  # a slip in finding the best shows in a large tournament
            yield self.trial(self.values(student, 6), 5, 1000, k=5)

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try a population that is no larger than a tournament, and then ties."""
        k = 4 if "k" in self.parameters else self.k
        everybody = self.sample(student, answer, 100, fitness=self.values(student, k), k=k, count=5)
        self.judge(student, answer, [everybody])
        if self.goal == "max":
            low = [-40, -3, 5, -7, 0, -9] if self.negative else [7, 0, 5, 6]
            low += range(10, 8 + self.k)
            self.judge(
                student, answer, [self.sample(student, answer, 300, fitness=low, k=1, count=4)]
            )
        values, times = self.trial([self.values(student, 3)[0]] * 8, 4, 400, k=2)
        calls = self.sample(student, answer, times, **values)
        case, picks = self.on(*calls[0].arguments), np.ravel([call.value for call in calls])
        hint = self.say("Where `{fitness}` has equal values, the result is not a position in it.")
        refuse(calls, ~np.isin(picks, range(8)), "not-a-position", hint, "positions from 0 to 7")
        wins = np.bincount(picks.astype(int))
        if not often_enough(student, len(picks) - wins, len(picks), max(1 - case.k / 8, 0)):
            hint = self.say(
                "Among equals, an individual that was not drawn can win. Searching `{fitness}` for"
                " the best value finds the first that has it. Keep the position that you drew."
            )
            got = f"position {wins.argmax()} won {wins.max()} of {len(picks)}"
            raise calls[0].mistake("found-by-value", hint, "nobody to win more than drawn", got)
        self._expect_ties_settled(student, answer)

    def _expect_ties_settled(self, student: Student, answer: Answer) -> None:
        """Whichever of two equals wins, the winner's rank has the same chances."""
        values, times = self.trial(self.values(student, 3) * 2, 8, 600, k=2)
        calls = self.sample(student, answer, times, **values)
        ranks = self.on(*calls[0].arguments).ranks
        right, *also = (self.given(**each, names=ranks).right for each in self.alternatives())
        expect_chances(
            student,
            [calls],
            right,
            "It goes wrong only where some individuals are equally good. Either of them may win.",
            read=lambda picks, *_: ranks.take(picks.astype(int), mode="clip"),
            also=also,
            what="the winner's rank",
            place="pick",
        )

    def mistakes(self) -> Iterator[Known]:
        """Yield the ways to draw wrongly, and to compare wrongly."""
        better = "higher" if self.goal == "max" else "smaller"
        yield mistake(
            "worst-wins",
            f"The worst entrant wins. Here {better} is better.",
            ranks=lambda c: -c.ranks,
        )
        yield from super().mistakes()
        for way in 1, -1:
            yield mistake(
                "positions-compared",
                "Only the positions decide who wins. Compare what `{fitness}` holds at those"
                " positions, and do not sort it first.",
                ranks=lambda c, way=way: way * np.arange(len(c.fitness)),
            )
        yield mistake(
            "position-among-entrants",
            "That is the winner's place among the entrants. Return its position in `{fitness}`.",
            winners=lambda c: c.ranks[np.array(c.contests)].argmin(axis=1),
        )
        if self._own["settings"].get("distinct"):
            hint = "An individual can be drawn twice. Here the entrants must all differ."
            yield mistake("drawn-twice", hint, distinct=False)
        elif "distinct" in self._own["settings"]:
            hint = "The worst never wins. Draw each entrant on its own, so that one may come twice."
            yield mistake("without-replacement", hint, distinct=True)
        hint = f"The last individual never enters. {UPPER_END}"
        yield mistake("range-off-by-one", hint, field=lambda c: c.field[:-1])
        hint = "The first individual never enters. Positions start at 0."
        yield mistake("range-off-by-one", hint, field=lambda c: c.field[1:])
        yield mistake(
            "undrawn-wins",
            "Position 0 competes even when it is not drawn. Start from an entrant, not from 0.",
            contests=lambda c: [(0, *entrants) for entrants in c.contests],
        )
        for k in 2, 3, 4:
            if "k" in self.parameters:
                yield mistake("fixed-size", f"There are always {k} entrants. Use `{{k}}`.", k=k)
            elif k != self.k:
                yield mistake("wrong-size", f"The best of {k} wins. Draw {{k}} entrants.", k=k)
        if "k" in self.parameters:
            hint = "There is one entrant too {}. Count the first one too: there are `{{k}}` in all."
            yield mistake("wrong-size", hint.format("many"), k=lambda c: c.k + 1)
            yield mistake("wrong-size", hint.format("few"), k=lambda c: max(c.k - 1, 1))
            hint = "Compare each entrant with the best so far, and keep that up to date."
            for back in 1, 99:
                yield mistake("best-not-kept", hint, winners=lambda c, n=back: _last_to_beat(c, n))
        for share in 0.2, 0.1, 0.3:
            yield mistake(
                "best-may-lose",
                "Sometimes the best entrant loses, as when a further draw decides. It always wins.",
                weights=lambda c, share=share: (1 - share) * c.weights + share * _runners_up(c),
            )
        near = "The entrants are always neighbours in the list. Draw each of them at random."
        for way in 1, -1:
            yield mistake(
                "neighbours-meet",
                near,
                contests=lambda c, way=way: (np.c_[c.field] + way * np.arange(c.k)) % len(c.field),
            )
        yield mistake(
            "neighbours-meet",
            near,
            contests=lambda c: np.c_[: len(c.field) - c.k + 1] + np.arange(c.k),
        )
        for words, beats, tried in (
            ("0 or less", np.greater, self.negative or "k" in self.parameters),
            ("below 0", np.greater_equal, self.negative),
        ):
            if self.goal == "max" and tried:
                yield mistake(
                    "best-starts-at-zero",
                    f"An entrant whose fitness is {words} cannot win. Start from one of the"
                    " entrants, not from a best fitness of 0.",
                    winners=lambda c, beats=beats: (
                        c.winners * beats(np.take(c.fitness, c.winners), 0)
                    ),
                )
        hint = "The entrants are always the first in the list. Draw them with `rng`."
        yield mistake("not-drawn", hint, contests=lambda c: [c.field[: c.k]])
        yield relative(
            "roulette selection",
            "In a tournament, only the order of the entrants matters.",
            weights=lambda c: np.abs(c.fitness, dtype=float) ** (1 if c.goal == "max" else -1),
        )


def _last_to_beat(case: Tournament, back: int) -> np.ndarray:
    """In each contest, the last entrant who beats the one so far `back`, or else the first."""
    entrants = np.array(case.contests)
    ranks, places = case.ranks[entrants], np.arange(case.k)
    beats = ranks < ranks[:, np.maximum(places - back, 0)]
    return entrants[np.arange(len(entrants)), (beats * places).max(axis=1)]


def _runners_up(case: Tournament) -> np.ndarray:
    """Count how often each position comes second."""
    entrants = np.array(case.contests)
    second = case.ranks[entrants].argsort(axis=1)[:, min(case.k - 1, 1)]
    return np.bincount(entrants[np.arange(len(entrants)), second], minlength=len(case.fitness))


class CrowdedTournament(Tournament):
    """NSGA-II's tournament. Each fitness is a pair (front, -distance), and the smaller wins."""

    settings = Tournament.settings | {"goal": "min"}
    hint = "Draw {k} positions from the whole table, and return the position of the smaller pair."

    def values(self, student: Student, size: int) -> list[Any]:
        """Make pairs in which the front and the distance often disagree."""
        inf = math.inf
        pairs = [[0, -0.25], [0, -1.5], [1, -inf], [2, -inf], [1, -0.75], [0, -inf], [1, -1.25]]
        pairs += [[2, -0.5], [3, -2.0], [0, -0.5]]
        return [tuple(pairs[at]) for at in student.rng.permutation(size)]

    def expect_form(self, calls: Sample) -> None:
        """Know the pairs as they come back, in lists."""
        Selection.expect_form(self.given(fitness=np.array(self.fitness).tolist()), calls)

    def mistakes(self) -> Iterator[Known]:
        """Add the ways to misread a pair."""
        for label, hint, signs in (
            ("fronts-only", "Within one front, more room must win. Compare whole pairs.", [1, 0]),
            ("crowding-only", "The lower front must win, whatever the distances are.", [0, 1]),
            ("crowded-wins", "The more crowded wins. The distance has its minus already.", [1, -1]),
            ("higher-front-wins", "The higher front wins. Front 0 is the best.", [-1, 1]),
        ):
            yield mistake(label, hint, fitness=lambda c, by=signs: np.clip(c.fitness, -99, 99) * by)
        yield mistake(
            "pairs-by-dominance",
            "The pairs are compared by dominance, so a lower front can lose to more room. Compare"
            " them with `<`: the front decides, and the distance only within one front.",
            winners=lambda c: [
                next((a for a in drawn if _no_higher(c, a, drawn)), drawn[-1])
                for drawn in c.contests
            ],
        )
        for known in super().mistakes():
            if known.label not in ("fitness-returned", "roulette-selection"):
                yield known


def _no_higher(case: Tournament, one: int, others: Sequence[int]) -> bool:
    return all(np.less_equal(case.fitness[one], case.fitness[other]).all() for other in others)


class Roulette(Selection):
    """Chances in proportion to the fitness or, with `goal="min"`, to 1 / error."""

    title = "roulette selection"
    inputs = "fitness, count, rng"
    hint = "Each spin is on its own. Work out each slice's share of the wheel by hand, and compare."

    @step
    def slices(self) -> np.ndarray:
        """The size of each slice."""
        return np.array(self.fitness, float) ** (1 if self.goal == "max" else -1)

    @step
    def weights(self) -> np.ndarray:
        """Each slice's share of the wheel."""
        return self.slices / np.sum(self.slices)

    def trials(self, student: Student) -> Iterator[Trial]:
        """Try small and large numbers, equal ones, and one slice that dwarfs the rest."""
        yield self.trial([84, 24, 26, 133, 28], 10, 2000)
        yield self.trial([10, 30], 5, 750)
        yield self.trial(student.rng.permutation([1, 2, 10, 100]).tolist(), 12, 3000)
        yield self.trial([30_000, 90_000, 45_000, 20_000], 3, 750)
        yield self.trial([1, *range(150, 179)], 4, 600)
        yield self.trial([7, 2, 5], 1, 100)

    def check_special(self, student: Student, answer: Answer) -> None:
        """Try equal slices."""
        values, times = self.trial([30, 90, 30, 45, 90, 30], 3, 750)
        calls = self.sample(student, answer, times, **values)
        hint = "It goes wrong only where some slices are equal."
        first = self.given(names=[*map(values["fitness"].index, values["fitness"])])
        wrong = [Wrong("found-by-value", first.right, f"{hint} {BY_VALUE}")]
        expect_chances(student, [calls], self.right, hint, wrong, **self.words())

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Tell evenly spaced pointers by how little the numbers of wins vary."""
        super().look_closer(student, answer, samples)
        case, picks = self.on(*samples[0][0].arguments), np.array([c.value for c in samples[0]])
        if picks.ndim == 2:
            wins = (picks[:, :, None] == np.arange(len(case.fitness))).sum(axis=1)
            if np.abs(wins - case.count * case.weights).max() < 1:
                hint = self.say(
                    "This is stochastic universal sampling; the task asks for {title}. Spin the"
                    " wheel afresh for each pick."
                )
                expected = "numbers of wins that vary by chance"
                raise samples[0][0].mistake("spins-not-separate", hint, expected)

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong slices, and the wrong ways to find a spin's slice."""
        yield from super().mistakes()
        yield from self._wrong_slices()
        for way in 1, -1:
            yield mistake(
                "positions-of-sorted",
                "These are positions in a sorted copy of `{fitness}`, not in `{fitness}` itself.",
                fitness=lambda c, way=way: sorted(c.fitness)[::way],
            )
        again = "You spin again for every slice. Spin once, then look for that one spin's slice."
        yield mistake("spin-for-each-slice", again, weights=lambda c: _respun(c.weights.cumsum()))
        yield mistake(
            "spin-for-each-slice", again, weights=lambda c: _respun(np.append(c.weights[:-1], 1))
        )
        near = "The slices are right, but each spin names the neighbour of its slice."
        for way, mode in itertools.product((1, -1), ("wrap", "clip")):
            yield mistake(
                "range-off-by-one",
                near,
                names=lambda c, way=way, mode=mode: np.take(
                    c.names, np.add(c.names, way), mode=mode
                ),
            )
        scale = "The spins and the slices cover different ranges. Add up your slices and compare."
        total = "A spin is compared with each slice's own size. Compare it with the running total."
        ends: list[tuple[str, str, Any]] = [
            ("spin-misses-wheel", scale, lambda c: c.slices.cumsum()),
            ("spin-misses-wheel", scale, lambda c: c.weights.cumsum() / c.slices.sum()),
            ("no-running-total", total, lambda c: c.weights),
        ]
        for rest, (label, hint, end) in itertools.product((0, -1), ends):
            yield mistake(label, hint, weights=lambda c, end=end, rest=rest: _spun(end(c), rest))
        for at, which in (0, "first"), (-1, "last"):
            yield mistake(
                "spin-misses-wheel",
                f"The {which} position always wins. Does the search stop at the first slice that"
                " ends beyond the spin, and do both cover the same range?",
                weights=lambda c, at=at: np.eye(len(c.fitness))[at],
            )
            yield mistake(
                "range-off-by-one",
                f"The {which} individual has no slice.",
                slices=lambda c, at=at: c.slices * (1 - np.eye(len(c.slices))[at]),
            )

    def _wrong_slices(self) -> Iterator[Known]:
        right = "1 / error" if self.goal == "min" else "the fitness itself"
        yield mistake(
            "worst-favoured",
            f"The worst gets the largest slice. Each slice must be in proportion to {right}.",
            slices=lambda c: 1 / c.slices,
        )
        sizes: dict[str, Any] = {
            "the square of that": lambda c: c.slices**2,
            "the square root of that": lambda c: c.slices**0.5,
            "its distance from the worst": _from_worst,
            "1 more than its distance from the worst": lambda c: _from_worst(c) + 1,
        }
        if self.goal == "min":
            sizes["that, cut down to whole percents"] = lambda c: (100 * c.weights).astype(int)
            sizes["1 / (1 + error)"] = lambda c: 1 / np.add(c.fitness, 1)
            sizes["the total error minus its own"] = lambda c: sum(c.fitness) - np.array(c.fitness)
        for words, slices in sizes.items():
            hint = f"Each slice must follow {right}. Yours follows {words}."
            yield mistake("wrong-slices", hint, slices=slices)
        yield relative(
            "rank selection",
            f"Each slice must follow {right}.",
            slices=lambda c: len(c.ranks) - c.ranks,
        )
        yield relative(
            "tournament selection",
            f"Each slice must follow {right}.",
            slices=lambda c: 2 * (len(c.ranks) - c.ranks) - 1,
        )


def _from_worst(case: Roulette) -> np.ndarray:
    return np.abs(np.subtract(case.fitness, case.fitness[case.ranks.argmax()]))


def _spun(ends: np.ndarray, rest: int) -> np.ndarray:
    """Hold a spin from 0 to 1 against these ends. If it is beyond them all, `rest` wins."""
    slices = np.diff(np.maximum.accumulate(ends).clip(max=1), prepend=0)
    slices[rest] += max(0, 1 - slices.sum())
    return slices


def _respun(chances: np.ndarray) -> np.ndarray:
    """Each position in turn wins with its chance, unless an earlier one has won."""
    return chances * np.cumprod([1, *(1 - chances[:-1])]).clip(0)
