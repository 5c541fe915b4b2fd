"""Run many settings, on one core, on all of them or on a cluster."""

import inspect
import operator
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit import _bar, ga
from labkit.experiments import fairness
from labkit.experiments.comparison import Comparison, check_names
from labkit.experiments.fronts import check_measure
from labkit.experiments.measures import Runs
from labkit.ga._engine.partial import keeping_work, latest
from labkit.ga._engine.workers import in_workers

Setting = Mapping[str, Any]


def compare(
    settings: Mapping[str, Setting],
    *,
    runs: int = 20,
    seed: int | None = None,
    workers: int = 1,
    progress: bool = True,
    by: str | None = None,
    reference: str | None = None,
    reference_point: ArrayLike | None = None,
    **shared: Any,
) -> Comparison:
    """Run each named setting `runs` times, and return the `Comparison` of them.

    A setting is a dict of arguments for `ga.evolve_many`, laid over the `shared` ones. The
    argument `method` puts another function in its place, such as `hill_climb`; a method is given
    only those shared arguments that it takes, and is refused if it cannot take the whole problem
    and its budget. What each run found is evaluated again, and with a noisy fitness the mean of
    fresh evaluations takes the place of the run's luckiest one. For `by`, `reference` and the
    `reference_point` that several objectives need, see `Comparison`.

    Each setting draws its random numbers from `seed` and its own name. So the results do not
    depend on the other settings, or on `workers`, the number of processes (-1 for one a core).
    After an interrupt or an error, `ga.so_far()` gives the settings that had finished.

    With the `cluster` extra installed, the same call runs on a Dask cluster::

        with distributed.Client(), joblib.parallel_config(backend="dask"):
            compare(settings, **problem.task, seed=1, workers=-1)
    """
    check_names(settings, by, reference)
    entropy = np.random.SeedSequence(seed).entropy
    calls = {
        name: _call(name, setting, shared, runs=runs, seed=_seed(entropy, name), progress=False)
        for name, setting in settings.items()
    }
    _check_all_used(shared, calls.values())
    _check_checkpoints(calls.values())
    _check_equal_time(calls.values())
    for name, (_, arguments) in calls.items():
        if seed is None and arguments.get("checkpoint") and "seed" not in settings[name]:
            arguments["seed"] = None  # a new seed in each call would not match the checkpoint's
        if "goal" in arguments:  # a user's own method may have its goal inside it
            check_measure(arguments["goal"], by, reference_point)

    results: dict[str, Runs] = {}
    jobs = [
        (_runner(arguments, workers), name, method, arguments)
        for name, (method, arguments) in calls.items()
    ]
    bar = _bar.bar(total=len(calls), unit="setting", delay=2, disable=not progress)
    earlier = latest()

    def so_far(reason: str) -> Callable[[], Any] | None:
        if not results:  # then the partial runs of the first setting are all that there is
            return None if latest() is earlier else latest()
        # Runs that were cut short would pass for failures, so their setting is left out.
        unfinished = tuple(name for name in calls if name not in results)
        tested = reference if reference in results else None
        return lambda: Comparison(results, by, tested, unfinished, reference_point)

    with bar, keeping_work(so_far), in_workers(workers, operator.call, jobs) as finished:
        for name, its_runs in zip(calls, finished, strict=True):
            if reference_point is not None or isinstance(its_runs, fairness.Remeasured):
                fairness.on_one_budget(results | {name: its_runs})  # refuse now, and not at the end
            results[name] = its_runs
            bar.update()
    return Comparison(results, by, reference, reference_point=reference_point)


def grid(**options: Mapping[str, Any] | Iterable[Any]) -> dict[str, dict[str, Any]]:
    """Return every combination of the options as named settings, ready for `compare`.

    Give each argument a list of values, or a dict of them by the name to show.

    >>> grid(population=[10, 50], elite={"no elite": 0})["population=50, no elite"]
    {'population': 50, 'elite': 0}
    """
    axes = []
    for argument, values in options.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"{argument} needs a list of values to try, such as [{values!r}]")
        if isinstance(values, Mapping):
            axes.append(list(values.items()))
        else:
            axes.append([(f"{argument}={value}", value) for value in values])
    settings = {}
    for choice in product(*axes):
        name = ", ".join(str(label) for label, _ in choice)
        if name in settings:
            raise ValueError(f"two settings would both be called {name!r}")
        settings[name] = dict(zip(options, (value for _, value in choice), strict=True))
    return settings


def _seed(entropy: Any, name: str) -> int:
    sequence = np.random.SeedSequence(entropy, spawn_key=tuple(name.encode("utf-8")))
    return int(sequence.generate_state(1, np.uint64)[0])


def _call(
    name: str, setting: Setting, shared: Setting, **ours: Any
) -> tuple[Callable[..., Runs], dict[str, Any]]:
    """Work out one setting's method and arguments, so that a slip shows before anything runs."""
    if not isinstance(setting, Mapping):
        raise TypeError(
            f"the setting {name!r} must be a dict of arguments, such as "
            f"dict(selection=ga.Roulette()), not {setting!r}"
        )
    own = dict(setting)
    method = own.pop("method", shared.get("method", ga.evolve_many))
    taken = inspect.signature(method).parameters
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values())
    known = {*taken, "runs", "seed"}
    if not takes_all and (unknown := own.keys() - known):
        raise TypeError(f"the setting {name!r} has an unknown argument, {min(unknown)!r}")
    given = {key for key in fairness.PROBLEM if shared.get(key) is not None}
    if not takes_all and (dropped := given - known):
        raise TypeError(
            f"the method of {name!r} does not take {min(dropped)}, so it would not be solving the "
            "same problem on the same terms as the others. Add that argument to the method."
        )
    offered = {key: value for key, value in (dict(shared) | ours).items() if key != "method"}
    arguments = {key: value for key, value in offered.items() if takes_all or key in known} | own
    try:
        inspect.signature(method).bind(**arguments)
    except TypeError as error:
        raise TypeError(f"the setting {name!r} cannot run: {error}") from None
    return method, arguments


def _check_all_used(shared: Setting, calls: Iterable[tuple[object, Setting]]) -> None:
    unused = set(shared).difference(["method"], *(arguments for _, arguments in calls))
    if unused:
        raise TypeError(f"no setting's method takes an argument called {min(unused)!r}")


def _check_checkpoints(calls: Iterable[tuple[object, Setting]]) -> None:
    files = [str(given["checkpoint"]) for _, given in calls if given.get("checkpoint")]
    if len(set(files)) < len(files):
        raise ValueError("each setting needs a checkpoint of its own: name it in the setting")


def _check_equal_time(calls: Iterable[tuple[object, Setting]]) -> None:
    if len({arguments.get("time_limit") for _, arguments in calls}) > 1:
        raise ValueError("every setting needs the same time_limit: give it to compare itself")


def _runner(arguments: Setting, workers: int) -> Callable[..., Runs]:
    """A worker gets a copy of a noisy function. It must not draw the same noise as the others."""
    if workers == 1:
        return _run
    from labkit.ga._engine.generators import Reseeded, generators_of  # only workers need it

    functions = (arguments.get(name) for name in ("fitness", "constraints"))
    return Reseeded(
        _run, [held for each in functions if each is not None for held in generators_of(each)]
    )


def _run(name: str, method: Callable[..., Runs], arguments: Setting) -> Runs:
    try:
        return fairness.confirmed(method(**arguments), arguments)
    except Exception as error:
        error.add_note(f"This happened in the setting {name!r}.")
        raise
