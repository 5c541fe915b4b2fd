"""What the GA's relatives share."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from labkit import ga
from labkit.ga._engine.guards import checked_chromosomes
from labkit.ga.arguments import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class RelativeSettings(ga.BudgetSettings):
    """A budget, and two more settings that mean what they mean to `ga.evolve`."""

    initial: ArrayLike | None = None
    record: bool = False


class RealSearch(ga.Search):
    """A search that does arithmetic on chromosomes, and so needs floats."""

    def __init__(self, settings: RelativeSettings, size: int, parts: Any = ()) -> None:
        if settings.encoding.kind != "Reals":
            raise ValueError(
                "This method moves by fractions of a step, so every gene must be a float: it "
                f"needs ga.Reals, but the encoding is {type(settings.encoding).__name__}. "
                "strategies.anneal and ga.evolve take every encoding."
            )
        super().__init__(settings, size, parts=parts)
        free = settings.constraints is None
        self.ranking: ga.Ranking = ga.ByFitness() if free else ga.FeasibilityFirst()

    def best_first(self, population: ga.Population) -> Array:
        """The positions in each run, from the best to the worst, feasibility first."""
        return self.ranking.scores(population, self.settings.goal).best_first()

    def checked(self, chromosomes: Array) -> Array:
        """An encoding that a user wrote may have rules beyond its bounds, so it is asked first."""
        if self.guarded:
            checked_chromosomes(chromosomes, chromosomes.shape, self.encoding, "mutation")
        return chromosomes

    def evaluate(self, chromosomes: Array) -> ga.Population:
        """Only valid chromosomes reach the fitness function."""
        return super().evaluate(self.checked(chromosomes))
