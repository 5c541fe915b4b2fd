"""The genetic algorithm: encodings, operators and one loop.

Start with `evolve`. To see how it works, read `Evolution.step` in `loop.py`.
"""

from labkit.ga.api import evolve, evolve_many
from labkit.ga.bits import as_bits, as_text, from_gray, to_gray
from labkit.ga.bursts import Bursts
from labkit.ga.codings import BinaryCoded, FixedPoint
from labkit.ga.crossover import Blend, Crossover, KPoint, OnePoint, TwoPoint, Uniform, cross_at
from labkit.ga.encodings import Bits, Encoding, Integers, Reals
from labkit.ga.history import History
from labkit.ga.inversion import Reversal, Rotation, reverse, rotate
from labkit.ga.local_search import LocalSearch
from labkit.ga.mutation import BitFlip, Creep, Gaussian, GeneMutation, Mutation, Reset, flip
from labkit.ga.own import each
from labkit.ga.result import Result, Results
from labkit.ga.selection import Rank, Remainder, Roulette, Selection, Tournament, Truncation, Wheel
from labkit.ga.structure import Grid, Islands

__all__ = [
    "BinaryCoded",
    "BitFlip",
    "Bits",
    "Blend",
    "Bursts",
    "Creep",
    "Crossover",
    "Encoding",
    "FixedPoint",
    "Gaussian",
    "GeneMutation",
    "Grid",
    "History",
    "Integers",
    "Islands",
    "KPoint",
    "LocalSearch",
    "Mutation",
    "OnePoint",
    "Rank",
    "Reals",
    "Remainder",
    "Reset",
    "Result",
    "Results",
    "Reversal",
    "Rotation",
    "Roulette",
    "Selection",
    "Tournament",
    "Truncation",
    "TwoPoint",
    "Uniform",
    "Wheel",
    "as_bits",
    "as_text",
    "cross_at",
    "each",
    "evolve",
    "evolve_many",
    "flip",
    "from_gray",
    "reverse",
    "rotate",
    "to_gray",
]
