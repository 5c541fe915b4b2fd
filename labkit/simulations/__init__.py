"""Worlds in which a network acts: a pole on a cart, and cars on a track.

Each simulation takes the weights of a whole population, one network a row, and moves all of
them one time step at a time. What it returns holds the measures that a fitness can be made of.

>>> from labkit import ga
>>> from labkit.simulations import cars, tracks
>>> weights = ga.Reals(-3, 3, cars.POLICY.weight_count)
>>> run = ga.evolve(lambda w: cars.drive(w, tracks.OVAL).progress, weights, generations=5, seed=1)
>>> run.best_fitness > tracks.OVAL.length / 2
True
"""

from labkit.simulations import cars, pole, tracks
from labkit.simulations.policy import Policy

__all__ = ["Policy", "cars", "pole", "tracks"]
