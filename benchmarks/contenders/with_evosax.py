"""evosax has no such GA, so this one subclasses its base, and runs under jit, scan and vmap.

JAX cannot compile a NumPy function, so the fitness functions are restated here and compared with
the shared ones before use.
"""

from functools import cache

import jax
import jax.numpy as jnp
import numpy as np
from evosax.algorithms.population_based.base import Params, PopulationBasedAlgorithm, State

from contenders.work import BOUND, CROSSOVER_RATE, SIGMA, WORKS

INPUTS = jnp.array([[case >> bit & 1 for bit in (2, 1, 0)] for case in range(8)], jnp.float32)


def onemax(bits):
    return bits.sum(axis=1, dtype=jnp.int16)


def rastrigin(x):
    return (x**2 + 10 - 10 * jnp.cos(2 * jnp.pi * x)).sum(axis=1)


def parity(bits):
    bits = bits.reshape(-1, 4, 4, 21).astype(jnp.float32)
    weights = (1 - 2 * bits[..., 0]) * (bits[..., 1:] @ 2.0 ** jnp.arange(4, -16, -1))
    hidden = weights[:, :3, :3] @ INPUTS.T + weights[:, :3, 3:] > 0
    fires = (weights[:, 3, :3, None] * hidden).sum(axis=1) + weights[:, 3, 3:] > 0
    return (fires == INPUTS.sum(axis=1) % 2).sum(axis=1)


FITNESS = dict(zip(WORKS.values(), [onemax, rastrigin, parity, onemax], strict=True))


class PlainGA(PopulationBasedAlgorithm):
    _default_params = Params()

    def _init(self, key, params):
        return State(
            population=None,
            fitness=None,
            best_solution=self.solution,
            best_fitness=jnp.inf,
            generation_counter=0,
        )

    def _ask(self, key, state, params):
        size, length = state.population.shape
        keys = jax.random.split(key, 5)
        one, other = jax.random.randint(keys[0], (2, size), 0, size)
        parents = state.population[
            jnp.where(state.fitness[one] <= state.fitness[other], one, other)
        ]
        mothers, fathers = jnp.split(parents, 2)
        cuts = jax.random.randint(keys[1], (size // 2, 1), 1, length)
        crossed = jax.random.bernoulli(keys[2], CROSSOVER_RATE, cuts.shape)
        tail = crossed & (jnp.arange(length) >= cuts)
        children = jnp.vstack(
            [jnp.where(tail, fathers, mothers), jnp.where(tail, mothers, fathers)]
        )
        hit = jax.random.bernoulli(keys[3], 1 / length, children.shape)
        if children.dtype == jnp.int8:
            return children ^ hit, state
        noise = SIGMA * jax.random.normal(keys[4], children.shape)
        return jnp.clip(children + hit * noise, -BOUND, BOUND), state

    def _tell(self, key, population, fitness, state, params):
        return state.replace(population=population, fitness=fitness)


@cache
def compiled(work):
    sample = work.random(np.random.default_rng(0))[:100]
    np.testing.assert_allclose(FITNESS[work](sample), work.fitness(sample), rtol=1e-4)
    algorithm = PlainGA(work.population, jnp.asarray(sample[0]))
    params = algorithm.default_params

    def cost(population):
        return -work.sign * FITNESS[work](population).astype(jnp.float32)

    def generation(state, key):
        children, state = algorithm.ask(key, state, params)
        return algorithm.tell(key, children, cost(children), state, params)[0], None

    def once(key, start):
        state = algorithm.init(key, start, cost(start), params)
        state, _ = jax.lax.scan(generation, state, jax.random.split(key, work.generations))
        return -work.sign * state.best_fitness

    return jax.jit(jax.vmap(once))


def run(work, seed):
    rng = np.random.default_rng(seed)
    starts = np.stack([work.random(rng) for _ in range(work.runs)])
    return compiled(work)(jax.random.split(jax.random.key(seed), work.runs), starts).tolist()
