"""Each kind of function that a lab or an exercise asks for, defined once.

A definition carries its inputs, its exact result or law, its known mistakes and near relatives
with their hints, and its stand-in. See docs/writing-a-lab.md.
"""

from labkit.catalogue.costs import CountHits, EquationError, GreedyRepair, Total
from labkit.catalogue.crossovers import (
    BlendCrossover,
    CutAndSwap,
    OnePointCrossover,
    TwoPointCrossover,
    UniformCrossover,
)
from labkit.catalogue.decoders import (
    BinaryDecoder,
    BinaryEncoder,
    BitsNeeded,
    FixedPointDecoder,
    FromGray,
    PointDecoder,
    ToGray,
    WeightsDecoder,
)
from labkit.catalogue.definition import Definition, mistake, relative
from labkit.catalogue.fronts import (
    BestStandings,
    CrowdingDistance,
    Dominates,
    FrontNumbers,
    Hypervolume,
    Knee,
    Standings,
)
from labkit.catalogue.moves import (
    DisplacementMutation,
    Exchange,
    FlipExactly,
    InversionMutation,
    SwapMutation,
)
from labkit.catalogue.mutations import (
    BitFlip,
    CreepMutation,
    GaussianMutation,
    ResetMutation,
    SegmentFlip,
)
from labkit.catalogue.networks import CountRight, ForwardPass, MatchScores, MaxnetStep, Neuron
from labkit.catalogue.selections import CrowdedTournament, Roulette, Tournament
from labkit.catalogue.tours import (
    LinearOrderCrossover,
    NearestNeighbour,
    OrderCrossover,
    PartiallyMappedCrossover,
    ReversalGain,
    TourLength,
)

__all__ = [
    "BestStandings",
    "BinaryDecoder",
    "BinaryEncoder",
    "BitFlip",
    "BitsNeeded",
    "BlendCrossover",
    "CountHits",
    "CountRight",
    "CreepMutation",
    "CrowdedTournament",
    "CrowdingDistance",
    "CutAndSwap",
    "Definition",
    "DisplacementMutation",
    "Dominates",
    "EquationError",
    "Exchange",
    "FixedPointDecoder",
    "FlipExactly",
    "ForwardPass",
    "FromGray",
    "FrontNumbers",
    "GaussianMutation",
    "GreedyRepair",
    "Hypervolume",
    "InversionMutation",
    "Knee",
    "LinearOrderCrossover",
    "MatchScores",
    "MaxnetStep",
    "NearestNeighbour",
    "Neuron",
    "OnePointCrossover",
    "OrderCrossover",
    "PartiallyMappedCrossover",
    "PointDecoder",
    "ResetMutation",
    "ReversalGain",
    "Roulette",
    "SegmentFlip",
    "Standings",
    "SwapMutation",
    "ToGray",
    "Total",
    "TourLength",
    "Tournament",
    "TwoPointCrossover",
    "UniformCrossover",
    "WeightsDecoder",
    "mistake",
    "relative",
]
