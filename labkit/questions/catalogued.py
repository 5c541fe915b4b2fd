"""Take an operator's right result, and what its known mistakes lead to, from the catalogue."""

import functools
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from labkit.catalogue import Roulette
from labkit.catalogue.definition import Definition
from labkit.grading.checks.values import as_numbers, same
from labkit.grading.running.messages import as_data
from labkit.questions.problems import Known

Kind = TypeVar("Kind", bound=Definition)


def catalogued(
    definition: Kind, labels: str, work: Callable[[Kind], Any]
) -> tuple[Any, list[Known]]:
    """Do some `work` with a definition: rightly, and then with each mistake that `labels` names.

    One label may stand for several forms of a mistake. It is enough that one of them shows.

    >>> from labkit.catalogue import ToGray
    >>> answer, wrong = catalogued(ToGray(), "unchanged", lambda it: it.right([1, 1, 0, 1]))
    >>> answer, wrong[0].answer
    ([1, 0, 1, 1], [1, 1, 0, 1])
    """
    right, wrong = as_data(work(definition)), []
    for label in labels.split():
        forms = []
        for hint, mistaken in _mistakes(definition)[label]:
            with suppress(IndexError, ValueError):  # a mistake may break on these numbers
                result = as_data(work(mistaken))
                if (numbers := as_numbers(result)) is not None and numbers.shape == np.shape(right):
                    forms.append(Known(result, hint, label))
        wrong += [form for form in forms if not same(form.answer, right)] or forms[:1]
    return right, wrong


def spun(wheel: Roulette, fitness: Sequence[float], spins: Sequence[float]) -> list[int]:
    """Say whom these spins pick: each takes the first slice that ends beyond it."""
    case = wheel.on(fitness)
    return np.take(case.names, np.searchsorted(case.weights.cumsum(), spins, "right")).tolist()


@functools.lru_cache(maxsize=64)
def _mistakes(definition: Any) -> dict[str, list[tuple[str, Any]]]:
    found: dict[str, list[tuple[str, Any]]] = {}
    for known in definition.known:
        found.setdefault(known.label, []).append((known.hint, definition.making(known)))
    return found
