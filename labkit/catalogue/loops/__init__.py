"""A loop is described by its stages, and one check watches it. See docs/writing-a-lab.md."""

from labkit.catalogue.loops.breeding import Cross, Mutate, RandomParents, Select
from labkit.catalogue.loops.endings import Returns
from labkit.catalogue.loops.evolve import Evolve
from labkit.catalogue.loops.loop import Loop
from labkit.catalogue.loops.runs import Run
from labkit.catalogue.loops.stages import Decode, Evaluate
from labkit.catalogue.loops.starts import Given, RandomIntegers, RandomOrders, RandomReals
from labkit.catalogue.loops.survival import Elitism, ReplaceWorst, Survivors

__all__ = [
    "Cross",
    "Decode",
    "Elitism",
    "Evaluate",
    "Evolve",
    "Given",
    "Loop",
    "Mutate",
    "RandomIntegers",
    "RandomOrders",
    "RandomParents",
    "RandomReals",
    "ReplaceWorst",
    "Returns",
    "Run",
    "Select",
    "Survivors",
]
