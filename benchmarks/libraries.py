"""labkit against DEAP, PyGAD, pymoo and evosax, in one run.

    pip install ".[peers]"
    python benchmarks/libraries.py [WORK ...]

Each library does each workload in a fresh process on one core. The time is CPU time, without
imports: the median of up to 15 seeds, as many as fit in a few seconds after a first, untimed call.
A first call that is itself that long is the one measurement. Quality is the mean best fitness.
"""

import importlib
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import mean, median

from contenders.work import WORKS

PYTHON_PEERS = ["DEAP", "PyGAD", "pymoo"]
LIBRARIES = ["labkit", *PYTHON_PEERS, "evosax"]
SECONDS, SEEDS = 3, 15


def measure(library, name):
    """The first call's time, the typical time and the mean best fitness."""
    run = importlib.import_module(f"contenders.with_{library.lower()}").run
    times, found = [], []
    while len(times) <= SEEDS and sum(times[library == "evosax" :]) < SECONDS:
        started = time.process_time()
        found += run(WORKS[name], seed=len(times))
        times.append(time.process_time() - started)
    return times[0], median(times[1:] or times), mean(found)


def row(name):
    results = {}
    for library in LIBRARIES:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            results[library] = fresh.submit(measure, library, name).result()
    seconds = {library: result[1] for library, result in results.items()}
    ours = seconds["labkit"]
    return [
        WORKS[name].title,
        *(f"{typical:.3g} ({quality:.4g})" for _, typical, quality in results.values()),
        f"{results['evosax'][0]:.2g}",
        f"{min(seconds[peer] for peer in PYTHON_PEERS) / ours:.1f}× ({WORKS[name].target}×)",
        f"{seconds['evosax'] / ours:.1f}×",
    ]


def main(names):
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    if hasattr(os, "sched_setaffinity"):  # else JAX spreads over every core
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    head = [
        "Work",
        *LIBRARIES,
        "evosax first call",
        "Lead on the first three (target)",
        "On evosax",
    ]
    print("CPU seconds (mean best fitness)\n")
    print("|", " | ".join(head), "|\n" + "|---" * len(head) + "|")
    for name in names or WORKS:
        print("|", " | ".join(row(name)), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
