"""`programs.fit` beside Operon: formulas found, their size, and CPU seconds.

    python benchmarks/formulas.py [--seeds N] [--tuning] [--without-operon]

Both get the same functions and 100 cases without noise. A problem is solved if R² on 500 fresh
cases is above 0.999. The defaults of `fit` were chosen on the problems of --tuning.
"""

import argparse

import numpy as np
from timing import once, print_table

from labkit import programs

# Name: the formula, and the range of each variable.
REPORTED = {
    "Nguyen 1": ("x**3 + x**2 + x", {"x": (-1, 1)}),
    "Nguyen 3": ("x**5 + x**4 + x**3 + x**2 + x", {"x": (-1, 1)}),
    "Nguyen 5": ("sin(x**2) * cos(x) - 1", {"x": (-1, 1)}),
    "Nguyen 6": ("sin(x) + sin(x + x**2)", {"x": (-1, 1)}),
    "Nguyen 7": ("log(x + 1) + log(x**2 + 1)", {"x": (0, 2)}),
    "Nguyen 10": ("2 * sin(x) * cos(y)", dict.fromkeys("xy", (0, 1))),
    "Nguyen 12": ("x**4 - x**3 + y**2 / 2 - y", dict.fromkeys("xy", (0, 1))),
    "Keijzer 1": ("0.3 * x * sin(2 * pi * x)", {"x": (-1, 1)}),
    "Keijzer 4": ("x**3 * exp(-x) * cos(x) * sin(x) * (sin(x)**2 * cos(x) - 1)", {"x": (0, 10)}),
    "Keijzer 5": ("30 * x * z / ((x - 10) * y**2)", {"x": (-1, 1), "y": (1, 2), "z": (-1, 1)}),
    "Keijzer 11": ("x * y + sin((x - 1) * (y - 1))", dict.fromkeys("xy", (-3, 3))),
    "Keijzer 14": ("8 / (2 + x**2 + y**2)", dict.fromkeys("xy", (-3, 3))),
    "Keijzer 15": ("x**3 / 5 + y**3 / 2 - y - x", dict.fromkeys("xy", (-3, 3))),
    "Feynman I.6.2": ("exp(-(t / s)**2 / 2) / (sqrt(2 * pi) * s)", dict.fromkeys("ts", (1, 3))),
    "Feynman I.8.14": ("sqrt((a - b)**2 + (c - d)**2)", dict.fromkeys("abcd", (1, 5))),
    "Feynman I.10.7": ("m / sqrt(1 - v**2 / c**2)", {"m": (1, 5), "v": (1, 2), "c": (3, 10)}),
    "Feynman I.12.2": ("p * q / (4 * pi * e * r**2)", dict.fromkeys("pqer", (1, 5))),
    "Feynman I.16.6": ("(u + v) / (1 + u * v / c**2)", dict.fromkeys("uvc", (1, 5))),
    "A parabola in metres": ("x * (100 - x)", {"x": (0, 100)}),
    "A parabola in years": ("(year - 2010)**2", {"year": (2000, 2025)}),
    "Cooling in seconds": ("293 + 70 * exp(-t / 900)", {"t": (0, 3600)}),
}
TUNING = {
    "Nguyen 4": ("x**6 + x**5 + x**4 + x**3 + x**2 + x", {"x": (-1, 1)}),
    "Nguyen 11": ("x**y", dict.fromkeys("xy", (0, 1))),
    "Keijzer 13": ("6 * sin(x) * cos(y)", dict.fromkeys("xy", (-3, 3))),
    "Pagie 1": ("1 / (1 + x**-4) + 1 / (1 + y**-4)", dict.fromkeys("xy", (-5, 5))),
    "Vladislavleva 1": ("exp(-(x - 1)**2) / (1.2 + (y - 2.5)**2)", dict.fromkeys("xy", (0.3, 4))),
    "Vladislavleva 5": (
        "30 * (x - 1) * (z - 1) / (y**2 * (x - 10))",
        {"x": (0, 2), "y": (1, 2), "z": (0, 2)},
    ),
    "Vladislavleva 7": (
        "(x - 3) * (y - 3) + 2 * sin((x - 4) * (y - 4))",
        dict.fromkeys("xy", (0, 6)),
    ),
    "Jin 4": ("1.5 * exp(x) + 5 * cos(y)", dict.fromkeys("xy", (-3, 3))),
    "Jin 6": ("1.35 * x * y + 5.5 * sin((x - 1) * (y - 1))", dict.fromkeys("xy", (-2, 2))),
    "Feynman I.12.11": ("q * (e + b * v * sin(t))", dict.fromkeys("qebvt", (1, 5))),
    "Feynman I.13.4": ("m * (u**2 + v**2 + w**2) / 2", dict.fromkeys("muvw", (1, 5))),
    "Feynman I.18.4": ("(m * r + n * s) / (m + n)", dict.fromkeys("mnrs", (1, 5))),
    "Feynman I.27.6": ("1 / (1 / a + n / b)", dict.fromkeys("abn", (1, 5))),
    "Feynman I.29.16": ("sqrt(a**2 + b**2 - 2 * a * b * cos(t))", dict.fromkeys("abt", (1, 3))),
    "Feynman I.37.4": ("a + b + 2 * sqrt(a * b) * cos(d)", dict.fromkeys("abd", (1, 5))),
    "Feynman III.4.32": ("1 / (exp(w / (k * t)) - 1)", dict.fromkeys("wkt", (1, 5))),
    "A damped swing": ("exp(-t / 40) * cos(t / 5)", {"t": (0, 100)}),
    "A peak": ("exp(-(w - 560)**2 / 800)", {"w": (450, 650)}),
    "Growth": ("1e6 / (1 + exp(-(year - 1990) / 6))", {"year": (1960, 2020)}),
    "Seasons": ("9 + 12 * sin(2 * pi * (day - 110) / 365)", {"day": (0, 730)}),
}


def cases(problem, count, rng):
    formula, ranges = problem
    inputs = {name: rng.uniform(*ends, count) for name, ends in ranges.items()}
    return inputs, eval(formula, vars(np) | inputs)


def with_labkit(inputs, outputs, seed):
    formula = programs.fit(inputs, outputs, seed=seed, progress=False)
    return lambda fresh: formula(**fresh), formula.size


def with_operon(inputs, outputs, seed):
    """Its defaults, with the same functions and with its tuning of constants switched on."""
    from pyoperon.sklearn import SymbolicRegressor

    symbols = "add,sub,mul,div,sqrt,exp,log,sin,cos,constant,variable"
    model = SymbolicRegressor(symbols, optimizer_iterations=10, random_state=seed)
    model.fit(np.column_stack([*inputs.values()]), outputs)
    return lambda fresh: model.predict(np.column_stack([*fresh.values()])), model.model_.Length


def trial(method, problem, seed):
    """Whether the problem was solved, the formula's size, and the CPU seconds."""
    rng = np.random.default_rng(seed)
    seen, (fresh, wanted) = cases(problem, 100, rng), cases(problem, 500, rng)
    seconds, (predict, size) = once(method, *seen, seed)
    return np.mean((predict(fresh) - wanted) ** 2) < 0.001 * wanted.var(), size, seconds


def rows(problems, methods, seeds):
    figures = []
    for name, problem in problems.items():
        trials = [[trial(method, problem, seed) for seed in seeds] for method in methods]
        figures.append(np.mean(trials, axis=1))
        yield [name, *(f"{ok:.0%}, {size:.0f} nodes, {s:.1f} s" for ok, size, s in figures[-1])]
    count, means = len(problems), np.mean(figures, axis=0)
    yield ["All", *(f"{ok * count:.1f} of {count}, {n:.1f} nodes, {s:.2f} s" for ok, n, s in means)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--without-operon", action="store_true")
    options = parser.parse_args()
    methods = {"labkit": with_labkit} | ({} if options.without_operon else {"Operon": with_operon})
    problems, seeds = TUNING if options.tuning else REPORTED, range(1, options.seeds + 1)
    print_table(["Solved, size, time", *methods], rows(problems, methods.values(), seeds))


if __name__ == "__main__":
    main()
