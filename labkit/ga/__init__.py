"""The genetic algorithm: encodings, operators and one loop.

Start with `evolve`. To see how it works, read `Evolution.step` in `loop.py`.
"""

from labkit.ga._engine.arrays import coin_tosses, genes_after, swap_genes
from labkit.ga._engine.old_results import set_aside
from labkit.ga._engine.partial import in_final_form, so_far
from labkit.ga._engine.signature import takes
from labkit.ga.api import evolve, evolve_many
from labkit.ga.arguments import Array
from labkit.ga.binary_coded import BinaryCoded, FixedPoint
from labkit.ga.bits import as_bits, as_text, from_gray, to_gray
from labkit.ga.bursts import Bursts
from labkit.ga.crossover import (
    Blend,
    Crossover,
    GeneSwap,
    KPoint,
    OnePoint,
    TwoPoint,
    Uniform,
    cross_at,
)
from labkit.ga.encoding import Encoding
from labkit.ga.history import History
from labkit.ga.local_search import LocalSearch
from labkit.ga.loop import Evolution
from labkit.ga.map_elites import Map, MapElites
from labkit.ga.mixed import Choices, Mixed, MixedCrossover, MixedMutation
from labkit.ga.mutation import BitFlip, Creep, Gaussian, GeneMutation, Mutation, Reset, flip
from labkit.ga.niches import Crowding, Sharing
from labkit.ga.novelty import Novelty
from labkit.ga.order_crossover import (
    EdgeCrossover,
    LinearOrderCrossover,
    OrderCrossover,
    PartiallyMapped,
)
from labkit.ga.own import each
from labkit.ga.pareto import Pareto, crowding_distance, dominates, front_numbers, hypervolume
from labkit.ga.permutation import Permutation
from labkit.ga.population import Population
from labkit.ga.ranking import ByFitness, FeasibilityFirst, Penalty, Ranking, Scores
from labkit.ga.real_operators import Line, Polynomial, SimulatedBinary
from labkit.ga.reordering import Insert, Reordering, Reversal, Rotation, Swap, reverse, rotate
from labkit.ga.result import FrontResult, Result, Results, Status
from labkit.ga.search import Search
from labkit.ga.selection import (
    Rank,
    Remainder,
    Roulette,
    Selection,
    StochasticUniversal,
    Tournament,
    Truncation,
    Wheel,
)
from labkit.ga.settings import BudgetSettings, Settings
from labkit.ga.structure import Grid, Islands
from labkit.ga.survival import BestOfBoth, Generational, SelectedFromBoth, SteadyState, Survival
from labkit.ga.vectors import Bits, Integers, Reals

__all__ = [
    "Array",
    "BestOfBoth",
    "BinaryCoded",
    "BitFlip",
    "Bits",
    "Blend",
    "BudgetSettings",
    "Bursts",
    "ByFitness",
    "Choices",
    "Creep",
    "Crossover",
    "Crowding",
    "EdgeCrossover",
    "Encoding",
    "Evolution",
    "FeasibilityFirst",
    "FixedPoint",
    "FrontResult",
    "Gaussian",
    "GeneMutation",
    "GeneSwap",
    "Generational",
    "Grid",
    "History",
    "Insert",
    "Integers",
    "Islands",
    "KPoint",
    "Line",
    "LinearOrderCrossover",
    "LocalSearch",
    "Map",
    "MapElites",
    "Mixed",
    "MixedCrossover",
    "MixedMutation",
    "Mutation",
    "Novelty",
    "OnePoint",
    "OrderCrossover",
    "Pareto",
    "PartiallyMapped",
    "Penalty",
    "Permutation",
    "Polynomial",
    "Population",
    "Rank",
    "Ranking",
    "Reals",
    "Remainder",
    "Reordering",
    "Reset",
    "Result",
    "Results",
    "Reversal",
    "Rotation",
    "Roulette",
    "Scores",
    "Search",
    "SelectedFromBoth",
    "Selection",
    "Settings",
    "Sharing",
    "SimulatedBinary",
    "Status",
    "SteadyState",
    "StochasticUniversal",
    "Survival",
    "Swap",
    "Tournament",
    "Truncation",
    "TwoPoint",
    "Uniform",
    "Wheel",
    "as_bits",
    "as_text",
    "coin_tosses",
    "cross_at",
    "crowding_distance",
    "dominates",
    "each",
    "evolve",
    "evolve_many",
    "flip",
    "from_gray",
    "front_numbers",
    "genes_after",
    "hypervolume",
    "in_final_form",
    "reverse",
    "rotate",
    "set_aside",
    "so_far",
    "swap_genes",
    "takes",
    "to_gray",
]
