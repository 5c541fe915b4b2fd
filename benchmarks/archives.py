"""MAP-Elites beside pyribs: python benchmarks/archives.py

A flat arm has 100 joints. Its behaviour is where its hand is, and its fitness is higher the more
equal its angles are. Both libraries get 100 × 100 cells, 100,000 evaluations, the same start and
the same Gaussian mutation. "A fifth of the genes" moves fewer genes further, by the same
distance in all. "Defaults" lets `ga.evolve` choose its own start and operators.
"""

from functools import partial

import numpy as np
from timing import in_fresh_process, print_table, timed

from labkit import ga

JOINTS, CELLS, BUDGET, STEP, WORST = 100, 100, 100_000, 0.1, -(np.pi**2)


def arm(angles):
    turned = angles.cumsum(axis=1)
    hand = np.cos(turned).sum(axis=1), np.sin(turned).sum(axis=1)
    return np.column_stack([-angles.var(axis=1), *hand])


def with_labkit(batch, seed, rate=1, defaults=False):
    start = np.random.default_rng(seed).normal(0, STEP, (batch, JOINTS))
    mutation = ga.Gaussian(rate, sigma=STEP / rate**0.5)
    parts = {"initial": start, "crossover": None, "mutation": mutation}
    found = ga.evolve(
        arm,
        ga.Reals(-np.pi, np.pi, JOINTS),
        archive=ga.MapElites((-JOINTS, -JOINTS), (JOINTS, JOINTS), CELLS),
        population=batch,
        max_evaluations=BUDGET,
        progress=False,
        seed=seed,
        **({} if defaults else parts),
    ).archive
    return len(found), found.score(WORST)


def with_pyribs(batch, seed):
    from ribs.archives import GridArchive
    from ribs.emitters import GaussianEmitter
    from ribs.schedulers import Scheduler

    archive = GridArchive(
        solution_dim=JOINTS,
        dims=(CELLS, CELLS),
        ranges=[(-JOINTS, JOINTS)] * 2,
        qd_score_offset=WORST,
        seed=seed,
    )
    emitter = GaussianEmitter(
        archive,
        x0=np.zeros(JOINTS),
        sigma=STEP,
        bounds=[(-np.pi, np.pi)] * JOINTS,
        batch_size=batch,
        seed=seed,
    )
    scheduler = Scheduler(archive, [emitter])
    for _ in range(BUDGET // batch):
        values = arm(scheduler.ask())
        scheduler.tell(values[:, 0], values[:, 1:])
    return len(archive), archive.stats.qd_score


def row(name, contender, batch):
    timing = timed(lambda seed: contender(batch, seed), seconds=3, seeds=5, warm_up=True)
    cells, score = np.median(timing.answers, axis=0)
    figures = f"{BUDGET / timing.seconds:,.0f}", f"{timing.first:.1f}", f"{cells:,.0f}"
    return name, f"{batch:,}", *figures, f"{score:,.0f}"


if __name__ == "__main__":
    contenders = {
        "pyribs": with_pyribs,
        "labkit": with_labkit,
        "labkit, a fifth of the genes": partial(with_labkit, rate=0.2),
        "labkit, defaults": partial(with_labkit, defaults=True),
    }
    print_table(
        ("Library", "Children", "Evaluations/s", "First call (s)", "Cells filled", "QD score"),
        (
            in_fresh_process(row, name, contender, batch)
            for batch in (100, 1000)
            for name, contender in contenders.items()
        ),
    )
