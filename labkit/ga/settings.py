"""The settings of a search. `evolve` and its relatives take these as their arguments."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from numbers import Integral, Real
from os import PathLike
from typing import Any

from numpy.random import Generator, SeedSequence
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, one_of, positive, whole_fields
from labkit.ga.encoding import Encoding
from labkit.ga.ranking import GOALS, Goal

Fitness = Callable[[Array], Any]


@dataclass(frozen=True, eq=False)
class Settings:
    """What every search is told: the problem, when to stop, and how to evaluate.

    `ga.evolve` explains each. A method adds its own in a subclass, and opens to its callers
    those of the last six that make sense for it.
    """

    fitness: Fitness
    encoding: Encoding
    _: KW_ONLY
    goal: Goal = "max"
    constraints: Fitness | None = None
    target: float | None = None
    max_evaluations: int | None = None
    time_limit: float | None = None
    runs: int = 20
    history: bool = True
    callback: Callable[[Any], bool | None] | None = None
    workers: int | None = None
    cache: bool = False
    checkpoint: str | PathLike[str] | None = None
    progress: bool = True
    seed: int | SeedSequence | Generator | None = None

    population: int = field(default=1, init=False)
    generations: int | None = field(default=None, init=False)
    patience: int | None = field(default=None, init=False)
    initial: ArrayLike | None = field(default=None, init=False)
    record: bool = field(default=False, init=False)
    archive: Any = field(default=None, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.encoding, Encoding):
            raise TypeError(f"encoding must be one such as ga.Bits(20); got {self.encoding!r}.")
        for name in "fitness", "constraints", "callback":
            given = getattr(self, name)
            if not callable(given) and (given is not None or name == "fitness"):
                raise TypeError(f"{name} must be the function itself; got {given!r}.")
        if not isinstance(self.checkpoint, str | PathLike | None):
            raise TypeError(f'checkpoint names a file, such as "run"; got {self.checkpoint!r}.')
        whole_fields(self, runs=1, population=1)
        least = {"generations": 0, "max_evaluations": 1, "patience": 1}
        whole_fields(self, **{n: low for n, low in least.items() if getattr(self, n) is not None})
        if self.workers not in (None, -1):
            whole_fields(self, workers=1)
        if self.time_limit is not None:
            positive("time_limit", self.time_limit)
        if self.record and not self.history:
            raise ValueError("record=True keeps every population in the history: leave history on.")
        self._check_goal()
        self._check_target()

    @property
    def objectives(self) -> tuple[int, ...]:
        """The shape of one individual's fitness: () for a single number."""
        return () if isinstance(self.goal, str) else (len(self.goal),)

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """The shape of what the fitness function gives one individual, with any behaviour."""
        return self.objectives if self.archive is None else (1 + len(self.archive.low),)

    def _check_goal(self) -> None:
        if not isinstance(self.goal, list | tuple):
            return one_of("goal", self.goal, GOALS)
        if len(self.goal) < 2:
            raise ValueError(f'For one objective, goal is "max" or "min"; got {self.goal!r}.')
        for goal in self.goal:
            one_of("Each goal", goal, GOALS)
        object.__setattr__(self, "goal", tuple(self.goal))
        if self.target is not None or self.patience is not None:
            raise ValueError(
                "Several objectives have no single best fitness, so target and patience cannot "
                "stop the run. Use generations, max_evaluations, time_limit or a callback."
            )

    def _check_target(self) -> None:
        target = self.target
        if isinstance(target, Integral) and abs(int(target)) >= 2**53:
            raise ValueError(
                f"Fitness is kept as a float, which cannot tell {target} from its neighbours. "
                'Use the distance from it as the fitness, with goal="min" and target=0.'
            )
        if target is not None and (not isinstance(target, Real) or math.isnan(target)):
            raise ValueError(f"target must be a fitness value; got {target!r}.")


@dataclass(frozen=True, eq=False, kw_only=True)
class BudgetSettings(Settings):
    """The settings of the GA's rivals and relatives, which always get a budget."""

    max_evaluations: int = field()

    def __post_init__(self) -> None:
        whole_fields(self, max_evaluations=1)
        super().__post_init__()


@dataclass(frozen=True, eq=False, kw_only=True)
class EvolutionSettings(Settings):
    """The settings of `ga.evolve_many`."""

    population: int = 100
    generations: int | None = None
    patience: int | None = None
    selection: Any = "auto"
    crossover: Any = "auto"
    mutation: Any = "auto"
    survivors: Any = "auto"
    elite: int | None = None
    ranking: Any = "auto"
    local_search: Any = None
    structure: Any = None
    archive: Any = None
    initial: ArrayLike | None = None
    record: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class OneRunSettings(EvolutionSettings):
    """The settings of `ga.evolve`."""

    runs: int = field(default=1, init=False)
