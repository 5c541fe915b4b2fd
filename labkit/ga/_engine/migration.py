"""Checkpoints of format 1. A run that was begun then carries on with the parts that it had."""

from typing import Any

import numpy as np

from labkit.ga.arguments import Array, is_auto
from labkit.ga.crossover import Blend, OnePoint
from labkit.ga.mutation import Gaussian
from labkit.ga.permutation import Permutation
from labkit.ga.population import Population
from labkit.ga.reordering import Reversal
from labkit.ga.vectors import Integers, Reals

#: The default operators of that time, by the method that gives another today.
_OPERATORS: dict[Any, Any] = {
    Reals.default_crossover: Blend(),
    Reals.default_mutation: Gaussian(),
    Integers.default_crossover: OnePoint(),
    Permutation.default_mutation: Reversal(0.2),
}


def old_defaults(given: dict[str, Any], settings: Any) -> dict[str, Any]:
    """The parts that a GA then had, for each that is left to its default in `given`."""
    if "survivors" not in given:  # another method
        return {}
    parts = {}
    for role in "crossover", "mutation":
        default = getattr(type(settings.encoding), f"default_{role}")
        for_fronts = settings.objectives and default is getattr(Reals, f"default_{role}")
        if is_auto(given[role]) and default in _OPERATORS and not for_fronts:
            parts[role] = _OPERATORS[default]
    if is_auto(given["survivors"]):
        parts["survivors"] = "best" if settings.objectives else "children"
    if given["elite"] is None:
        plain = "survivors" in parts and settings.structure is None and settings.population > 1
        parts["elite"] = int(plain and settings.constraints is not None and not settings.objectives)
    return parts


def from_format_1(settings: dict[str, Any], state: dict[str, Any]) -> None:
    """Bring what the file holds up to date."""
    if words := settings["encoding"].get("Words"):  # each segment was kept as one whole number
        settings["encoding"] = words["coding"]
        state |= with_chromosomes(state, lambda numbers: _as_bits(numbers, words["width"]))
    search = (settings.get("local_search") or {}).get("LocalSearch", {})
    if not search.get("inherit", True):
        state["population"] = _unlearnt(state["population"])
        state["endings"] = [
            end._replace(population=_unlearnt(end.population)) for end in state["endings"]
        ]


def _as_bits(numbers: Array, width: int) -> Array:
    bits = numbers[..., None] >> np.arange(width)[::-1] & 1
    return bits.reshape(*numbers.shape[:-1], -1)


def _unlearnt(population: Population) -> Population:
    """What each had learnt was not saved, so its values must be found again."""
    unknown = {
        name: np.full_like(values, np.nan)
        for name in ("fitness", "violation")
        if (values := getattr(population, name)) is not None
    }
    return population._replace(**unknown, learnt=population.chromosomes)


def with_chromosomes(saved: Any, change: Any) -> Any:
    """`saved`, with `change` applied to the chromosomes of every population in it."""
    if isinstance(saved, Population):
        learnt = None if saved.learnt is None else change(saved.learnt)
        return saved._replace(chromosomes=change(saved.chromosomes), learnt=learnt)
    if isinstance(saved, dict):
        return {name: with_chromosomes(item, change) for name, item in saved.items()}
    if isinstance(saved, list | tuple):
        items = [with_chromosomes(item, change) for item in saved]
        return saved._make(items) if hasattr(saved, "_make") else items
    return saved
