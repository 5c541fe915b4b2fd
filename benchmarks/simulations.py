"""The simulations: python benchmarks/simulations.py [speed | tuning]

`speed` sets our cart-pole beside Gymnasium's two forms. Every cart has a network of its own, good
enough to last all 500 steps, and all three must give the same count of steps.
`tuning` tries twelve settings for each method of lesson 17's race, and takes about two minutes.
"""

import sys
from itertools import product

import numpy as np
from timing import fastest, once, print_table

from labkit import experiments, ga, strategies
from labkit.simulations import cars, pole, tracks

START = (0, 0, 0.05, 0)


def in_vector_form(weights):
    from gymnasium.envs.classic_control.cartpole import CartPoleVectorEnv

    world = CartPoleVectorEnv(len(weights))
    world.reset(seed=0)
    world.state[:] = np.array(START)[:, None]
    wires, bias = np.ascontiguousarray(weights.T[:4]), weights[:, 4].copy()
    seen, steps, going = world.state.T, np.zeros(len(weights), int), np.ones(len(weights), bool)
    while going.any():
        action = (np.einsum("ip,ip->p", wires, seen.T) + bias > 0).astype(int)
        seen, _, fallen, finished, _ = world.step(action)
        steps += going
        going &= ~(fallen | finished)
    return steps


def one_at_a_time(weights):
    import gymnasium

    world, counts = gymnasium.make("CartPole-v1"), []
    for row in weights:
        world.reset(seed=0)
        seen = world.unwrapped.state = np.array(START, dtype=float)
        counts.append(0)
        over = False
        while not over:
            seen, _, fallen, finished, _ = world.step(int(seen @ row[:4] + row[4] > 0))
            counts[-1], over = counts[-1] + 1, fallen or finished
    return np.array(counts)


def speed_row(carts):
    weights = [0.1, 0.5, 5, 1, 0] * np.random.default_rng(1).uniform(0.9, 1.1, (carts, 5))
    steps, few = pole.balance(weights, START), weights[:5]
    assert (steps == in_vector_form(weights)).all() and (steps[:5] == one_at_a_time(few)).all()
    ours, vector, usual = fastest(
        lambda: pole.balance(weights, START),
        lambda: in_vector_form(weights),
        lambda: one_at_a_time(few),
    )
    rates = steps.sum() / ours, steps.sum() / vector, steps[:5].sum() / usual
    return f"{carts:,}", *(f"{rate / 1e6:.2g}" for rate in rates), f"{vector / ours:.1f}×"


def speed():
    head = "Carts", "labkit, million steps/s", "Gymnasium's vector form", "Its usual form", "Lead"
    print_table(head, map(speed_row, (50, 500, 5000)))


def settings():
    moves = [ga.Gaussian(rate, sigma=sigma) for rate, sigma in [(0.2, 0.6), (0.3, 1.2), (1, 0.6)]]
    for move, size, survivors in product(moves, (12, 25), ("best", "children")):
        parts = {"selection": ga.Tournament(3), "crossover": ga.Uniform(), "mutation": move}
        elite = {"elite": 2} if survivors == "children" else {"survivors": survivors}
        yield ga.evolve_many, {"population": size, **parts, **elite}
    for size, step in product((7, 10, 14, 25), (0.1, 0.2, 0.4)):
        yield strategies.cma_es, {"population": size, "first_step": step}
    for move, patience in product([*moves, ga.Gaussian(1, sigma=1.2)], (None, 50, 200)):
        yield experiments.hill_climb, {"move": move, "restart_after": patience}


def tuning_row(method, setting):
    seconds, runs = once(
        method,
        lambda weights: cars.drive(weights, tracks.CIRCUIT).progress,
        ga.Reals(-3, 3, cars.POLICY.weight_count),
        max_evaluations=1000,
        runs=30,
        seed=100,  # the lesson races the winners on another seed
        progress=False,
        **setting,
    )
    metres = [run.best_fitness for run in runs]
    shown = ", ".join(f"{name}={value}" for name, value in setting.items())
    figures = f"{np.mean(metres):.0f}", f"{np.median(metres):.0f}", f"{seconds:.1f}"
    return method.__name__, shown, *figures


def tuning():
    head = "Method", "Setting", "Mean metres", "Median", "Seconds"
    print_table(head, (tuning_row(*each) for each in settings()))


if __name__ == "__main__":
    {"speed": speed, "tuning": tuning}[sys.argv[1] if sys.argv[1:] else "speed"]()
