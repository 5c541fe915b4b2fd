"""From chromosomes to a population: decoding, constraints, fitness, the cache and the workers."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from labkit.ga._engine.calls import BEHAVIOUR, GOALS, Call, Widener
from labkit.ga._engine.partial import note_scored, scored
from labkit.ga.arguments import Array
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
        self.unfinished: Population | None = None  # its fitness is NaN where it is not known
        self.first: Population | None = None

    def __call__(self, chromosomes: Array) -> Population:
        """The population with `chromosomes[run, individual]`."""
        rows, shape = chromosomes.reshape(-1, self.encoding.length), chromosomes.shape[:2]
        values = self._cached if self.settings.cache else self.values
        violation = None
        if "constraints" in self.calls:
            violation = np.maximum(values("constraints", rows), 0).sum(axis=1).reshape(shape)
        try:
            fitness = values("fitness", rows)
        except BaseException as error:
            self._keep_unfinished(chromosomes, violation, scored(error))
            raise
        population = self._population(chromosomes, fitness, violation)
        if self.first is None:
            self.first = Population._make(p if p is None else p[:1, :3].copy() for p in population)
        return population

    def values(self, name: str, rows: Array) -> Array:
        """What the "fitness" or the "constraints" function says of these chromosomes."""
        individuals = np.asarray(self.encoding.decode_rows(rows))
        if self.compact:
            individuals = individuals.astype(np.int8, copy=False)
        elif individuals.itemsize < 8:
            individuals = self.widen(individuals)
        return self.calls[name](individuals.view())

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
        return np.array([cache[key] for key in keys])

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
