"""Every part of the GA beside its siblings, and what ten times the work costs.

    python benchmarks/operators.py

Each row is a whole `ga.evolve_many` call with one setting changed, as CPU time relative to the
first row of its group. The fitness function is nearly free, so that it hides nothing.
"""

import tracemalloc

from timing import once

from labkit import ga

SIZES = {"small": (60, 90, 1, 150), "many runs": (70, 240, 30, 30), "large": (3600, 1200, 1, 6)}
BASE = {"selection": ga.Tournament(), "crossover": ga.OnePoint(), "elite": 0}


def bits(length):
    return ga.Bits(length, segment=30)


def floats(length):
    return ga.Reals(1, 9, length // 6, segment=5)


def integers(length):
    return ga.Integers(1, 900, length // 6)


def two_genes(rows):
    return 1.0 + abs(rows[:, 0] + rows[:, -1])


def vary(name, encoding, *values):
    return {repr(value): (encoding, {name: value}) for value in values}


GROUPS = [
    vary("selection", bits, ga.Tournament(), ga.Tournament(5), ga.Roulette(), ga.Rank())
    | vary("selection", bits, ga.Truncation(), ga.Remainder()),
    vary("crossover", bits, ga.OnePoint(), ga.TwoPoint(), ga.KPoint(5), ga.Uniform())
    | vary("crossover", bits, *(k(per="segment") for k in (ga.OnePoint, ga.TwoPoint, ga.Uniform))),
    vary("crossover", floats, ga.OnePoint(), ga.Uniform(), ga.Blend(), ga.Blend(per="segment")),
    vary("mutation", bits, ga.BitFlip(), ga.BitFlip(0.1, per="segment"), ga.Reset())
    | vary(
        "mutation",
        bits,
        ga.Rotation(),
        ga.Reversal(),
        ga.Bursts(ga.BitFlip(per="segment"), 5, length=2),
    ),
    vary("mutation", floats, ga.Gaussian(), ga.Reset()) | vary("mutation", integers, ga.Creep()),
    {
        "Bits": (bits, {}),
        "BinaryCoded": (lambda n: ga.BinaryCoded(0, 1, [15] * (n // 15)), {}),
        "BinaryCoded, Gray": (lambda n: ga.BinaryCoded(0, 1, [15] * (n // 15), gray=True), {}),
        "FixedPoint": (lambda n: ga.FixedPoint(n // 15, 4, 10), {}),
        "Reals, a sixth as many genes": (floats, {}),
        "Integers, a sixth as many genes": (integers, {}),
    },
    {
        "children only": (bits, {}),
        "elite": (bits, {"elite": 2}),
        "best survive": (bits, {"survivors": "best"}),
        "selected survive": (bits, {"survivors": "selected"}),
        "islands": (bits, {"structure": ga.Islands(5)}),
        "grid": (bits, {"structure": ga.Grid(10), "survivors": "best"}),
        "record": (bits, {"record": True}),
        "fitness of one individual": (bits, {"fitness": ga.each(lambda row: row[0] + row[-1])}),
    },
]


def run(encoding, settings, population, length, runs, generations):
    settings = {"fitness": two_genes, "encoding": encoding(length)} | BASE | settings
    sizes = {"population": population, "runs": runs, "generations": generations}
    return once(ga.evolve_many, **sizes, **settings, seed=1)[0]


def seconds(*job):
    return min(run(*job) for _ in range(3))


def peak_bytes(*job):
    tracemalloc.start()
    run(*job)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def siblings():
    print(f"{'':60}", *(f"{size:>10}" for size in SIZES))
    for group in GROUPS:
        times = {
            name: [seconds(*job, *size) for size in SIZES.values()] for name, job in group.items()
        }
        first = next(iter(times.values()))
        for name, row in times.items():
            print(
                f"{name[:60]:60}",
                *(f"{t / base:9.1f}×" for t, base in zip(row, first, strict=True)),
            )
        print()


def growth():
    usual = {"population": 200, "length": 300, "runs": 10, "generations": 100}
    base = (bits, {}, *usual.values())
    for name in usual:
        job = (bits, {}, *(usual | {name: 10 * usual[name]}).values())
        time_ratio, memory_ratio = (cost(*job) / cost(*base) for cost in (seconds, peak_bytes))
        print(f"10 × {name:12} time {time_ratio:4.1f}×   memory {memory_ratio:4.1f}×")


if __name__ == "__main__":
    siblings()
    growth()
