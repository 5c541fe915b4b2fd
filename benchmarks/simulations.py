"""Our cart-pole beside Gymnasium's two forms: python benchmarks/simulations.py

Every cart has a network of its own, good enough to last all 500 steps, and all three must give
the same count of steps.
"""

import numpy as np
from timing import fastest, print_table

from labkit.simulations import pole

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


def row(carts):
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


if __name__ == "__main__":
    head = "Carts", "labkit, million steps/s", "Gymnasium's vector form", "Its usual form", "Lead"
    print_table(head, map(row, (50, 500, 5000)))
