"""From chromosomes to a population: decoding, constraints, fitness, the cache and the workers."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from labkit.ga._engine.calls import BEHAVIOUR, GOALS, Call, Widener, same_values
from labkit.ga._engine.partial import note_scored, scored
from labkit.ga.arguments import Array
from labkit.ga.encoding import Encoding
from labkit.ga.population import Population
from labkit.ga.settings import Settings


class Evaluator:
    """Evaluates chromosomes."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.encoding = settings, settings.encoding
        workers = settings.workers
        which = GOALS if settings.archive is None else BEHAVIOUR
        self.calls = {
            "fitness": Call(settings.fitness, "fitness", settings.columns, workers, which)
        }
        if settings.constraints is not None:
            self.calls["constraints"] = Call(settings.constraints, "constraints", None, workers)
        self.caches: dict[str, dict[bytes, Any]] = {name: {} for name in self.calls}
        self.widen = Widener()
        self.compact = getattr(self.encoding, "compact", False)
        self.genes_are_solution = type(self.encoding).decode_rows is Encoding.decode_rows
        self.unfinished: Population | None = None  # its fitness is NaN where it is not known
        self.first: Population | None = None
        self.noisy = False  # until one chromosome is seen to get two values
        self.on_trust: set[bytes] = set()  # chromosomes whose fitness a checkpoint has lent
        self.zero_or_one: dict[int, bool] | None = None  # such constraints: has each given a 1?
        self.least_kept = 1.0  # the share of generation 0 that keeps its hardest constraint
        self.repeats = dict.fromkeys(self.calls, 0)  # the calls in which the cache has helped

    @cached_property
    def uses_chance(self) -> bool:
        """Whether there is a sign that the functions draw random numbers."""
        from labkit.ga._engine.generators import uses_chance  # few runs need it

        return any(uses_chance(call.function) for call in self.calls.values())

    def note_noise(self) -> None:
        """One chromosome has had two values."""
        if self.settings.cache:
            raise ValueError(
                "Your function gave two different values for one chromosome, so it is noisy. "
                "cache=True would keep the first value for ever, however lucky. Leave it out."
            )
        self.noisy = True

    def __call__(self, chromosomes: Array) -> Population:
        """The population with `chromosomes[run, individual]`."""
        rows = chromosomes.reshape(-1, self.encoding.length)
        # Without `cache`, the cache may still hold values that a checkpoint has lent it.
        values = self._cached if self.settings.cache or self.caches["fitness"] else self.values
        violation = None
        if "constraints" in self.calls:
            constraints = values("constraints", rows)
            self._note_zeros_and_ones(constraints)
            if self.first is None:
                self.least_kept = float((constraints <= 0).mean(axis=0).min())
            violation = _violation(constraints).reshape(chromosomes.shape[:2])
        try:
            fitness = values("fitness", rows)
        except BaseException as error:
            self._keep_unfinished(chromosomes, violation, scored(error))
            raise
        population = self._population(chromosomes, fitness, violation)
        if self.first is None:
            if not self.settings.cache:
                self.caches["fitness"].clear()
            self.first = Population._make(p if p is None else p[:1, :3].copy() for p in population)
        return population

    def again(self, rows: Array) -> Population:
        """Fresh values for these chromosomes, as one run. A cache then has them too."""
        answers = {name: self.values(name, rows) for name in self.calls}
        for name, values in answers.items() if self.settings.cache else ():
            self.caches[name].update(zip(map(np.ndarray.tobytes, rows), values, strict=True))
        violation = _violation(answers["constraints"])[None] if "constraints" in answers else None
        return self._population(rows[None], answers["fitness"], violation)

    def values(self, name: str, rows: Array) -> Array:
        """What the "fitness" or the "constraints" function says of these chromosomes."""
        if self.compact:
            individuals = np.asarray(self.encoding.decode_rows(rows)).astype(np.int8, copy=False)
        elif self.genes_are_solution:
            individuals = self.widen(rows)
        else:
            individuals = self.encoding.solutions(rows)
        return self.calls[name](individuals.view())

    def _note_zeros_and_ones(self, constraints: Array) -> None:
        """Stacked beside numbers, True and False look like a count. Only the user can tell."""
        if self.zero_or_one is None:
            self.zero_or_one = dict.fromkeys(range(constraints.shape[1]), False)
        self.zero_or_one = {
            column: broken or bool(values.any())
            for column, broken in self.zero_or_one.items()
            if (values := constraints[:, column : column + 1]).size
            and ((values == 0) | (values == 1)).all()
        }

    def _population(self, chromosomes: Array, values: Array, violation: Array | None) -> Population:
        values = values.reshape(chromosomes.shape[:2] + self.settings.columns)
        if self.settings.archive is None:
            return Population(chromosomes, values, violation)
        if np.isinf(values[..., 1:]).any():
            raise ValueError("A measure of behaviour is infinite. Limit it, as np.clip does.")
        return Population(chromosomes, values[..., 0], violation, behaviour=values[..., 1:])

    def _cached(self, name: str, rows: Array) -> Array:
        cache = self.caches[name]
        keys = [row.tobytes() for row in rows]
        new = {key: place for place, key in enumerate(keys) if key not in cache}
        try:
            if new:
                cache.update(zip(new, self.values(name, rows[list(new.values())]), strict=True))
        except BaseException as error:
            cache.update(zip(new, scored(error), strict=False))
            unknown = np.full(self.settings.columns, np.nan)
            note_scored(error, [cache.get(key, unknown) for key in keys])
            raise
        values = np.array([cache[key] for key in keys])
        if len(new) < len(keys) and self.settings.cache and self.uses_chance:
            repeats = [at for at, key in enumerate(keys) if new.get(key) != at]
            self._check_cache(name, rows, values, repeats)
        return values

    def _check_cache(self, name: str, rows: Array, values: Array, repeats: list[int]) -> None:
        """Ever more rarely, really evaluate a few repeats. They count as evaluations anyway."""
        self.repeats[name] += 1
        few = [at for at in repeats[:3] if rows[at].tobytes() not in self.on_trust]
        if not few or self.repeats[name].bit_count() > 1:  # so in calls 1, 2, 4, 8 …
            return
        if not same_values(self.values(name, rows[few]), values[few], values).all():
            self.note_noise()

    def _keep_unfinished(
        self, chromosomes: Array, violation: Array | None, ready: Iterable[Any]
    ) -> None:
        fitness = np.full(chromosomes.shape[:2] + self.settings.columns, np.nan)
        by_row = fitness.reshape(-1, *self.settings.columns)
        for place, value in enumerate(ready):
            with suppress(ValueError, TypeError):  # it may be this value that raised the error
                by_row[place] = value
        if not np.isnan(fitness).all():
            self.unfinished = self._population(chromosomes, fitness, violation)


def _violation(constraints: Array) -> Array:
    """The total by which each row's constraints are broken."""
    return np.maximum(constraints, 0).sum(axis=1)
