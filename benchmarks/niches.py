"""Fitness sharing and hypervolume against bare calls: python benchmarks/niches.py"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy loads

import moocore
import numpy as np
from timing import fastest, print_table

from labkit import ga

RADIUS, GENERATIONS = 20, 10
rng = np.random.default_rng(1)
bits = rng.integers(2, size=(1000, 100))
front = abs(rng.normal(size=(1000, 4)))
front /= np.linalg.norm(front, axis=1, keepdims=True)


def bare_sharing():
    for _ in range(GENERATIONS):
        rows = bits.astype(float)
        ones = rows.sum(axis=1)
        distances = ones[:, None] + ones - 2 * rows @ rows.T
        np.maximum(1 - distances / RADIUS, 0).sum(axis=1)


def whole_run():
    parts = {"population": 1000, "generations": GENERATIONS, "ranking": ga.Sharing(RADIUS)}
    ga.evolve(lambda rows: rows.sum(axis=1), ga.Bits(100), **parts, seed=1)


JOBS = {
    "A run with `Sharing`, 1,000 × 100 bits, 10 generations": (whole_run, bare_sharing),
    "`hypervolume`, 1,000 points, 4 objectives": (
        lambda: ga.hypervolume(front, [1.1] * 4, "min"),
        lambda: moocore.hypervolume(front, ref=[1.1] * 4),
    ),
}

if __name__ == "__main__":
    times = {name: fastest(*jobs) for name, jobs in JOBS.items()}
    print_table(
        ["Work", "labkit, CPU s", "Bare", "Ratio"],
        ([name, f"{a:.3g}", f"{b:.3g}", f"{a / b:.2f}"] for name, (a, b) in times.items()),
    )
