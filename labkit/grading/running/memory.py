"""Notice what an answer keeps from one call to the next, and whether that changes its results.

Keeping something is no mistake: a counter, a log or a right cache changes no result. So a call is
made again twice, once with what has been kept and once without, and only a difference counts.
"""

import contextlib
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.grading.running.definitions import operands
from labkit.grading.running.isolation import isolated
from labkit.grading.running.messages import as_data, collected
from labkit.grading.running.surroundings import Variable, enclosed_by, variables_of, with_helpers

_CONTAINERS = (list, dict, set, deque, np.ndarray)
#: Comparing makes each call several times slower, so a batch spends only this long on it.
_SECONDS = 0.3


@dataclass
class _Store:
    """A variable that a call can change. `origin` says how it comes to outlive the call."""

    variable: Variable
    origin: str
    assigned: bool = False
    first: bytes = b""
    last: bytes = b""

    @property
    def value(self) -> Any:
        return self.variable.holder.get(self.variable.key)

    def saved(self) -> bytes:
        try:
            return pickle.dumps(self.value)
        except Exception:  # a student's object may fail in any way when it is copied
            return b""

    def restore(self, saved: bytes) -> None:
        if not saved:
            return
        now, then = self.value, pickle.loads(saved)
        if self.assigned or not isinstance(now, _CONTAINERS):
            self.variable.holder[self.variable.key] = then
        elif isinstance(now, np.ndarray):
            now[...] = then
        else:
            now.clear()
            now.update(then) if isinstance(now, (dict, set)) else now.extend(then)


def _stores(answer: Any) -> Iterator[_Store]:
    functions = with_helpers(answer)
    assigned = {name for each in functions for name in operands(each.__code__, "STORE_GLOBAL")}
    for variable in variables_of(answer):
        if variable.name in assigned or isinstance(variable.holder[variable.key], _CONTAINERS):
            yield _Store(variable, "is made outside the function", variable.name in assigned)
    for function in functions:
        code = function.__code__
        last_first = code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1]
        defaults = dict(zip(*last_first, strict=False)) | (function.__kwdefaults__ or {})
        for holder, origin in (
            (defaults, "has a default, which Python makes only once"),
            (enclosed_by(function), "is made outside the function"),
            (vars(function), "is stored on the function"),
        ):
            for key, value in holder.items():
                on_function = holder is vars(function) and not key.startswith("__")
                if on_function or isinstance(value, _CONTAINERS):
                    yield _Store(Variable(key, holder, key, function), origin, on_function)


class Memory:
    """Watches one batch of calls. `found` tells of the first result that an earlier call changed.

    `known` lasts from batch to batch. It holds what calls have changed, and how that began.
    """

    def __init__(self, answer: Any, known: dict[Any, _Store]) -> None:
        self.found: dict[str, Any] | None = None
        self._known = known
        self._stores = list(_stores(answer))
        self._changed: list[_Store] = []
        self._seconds = _SECONDS
        # The notebook's own generator moves on too, and must not make the difference.
        values = (variable.holder[variable.key] for variable in variables_of(answer))
        self._generators = [v.bit_generator for v in values if type(v) is np.random.Generator]
        for store in self._stores:
            store.first, earlier = store.saved(), known.get(self._key(store))
            if earlier and earlier.last == store.first:  # no cell has changed it since
                store.first = earlier.first
                self._changed.append(store)

    @staticmethod
    def _key(store: _Store) -> Any:
        return store.variable.function, store.variable.name

    @property
    def keeps_something(self) -> bool:
        """Whether a call has changed anything that outlives it."""
        return bool(self._changed)

    def after_call(self, number: int, value: Any, again: Callable[[], Any]) -> None:
        """Look at a call that gave `value`. Once a mistake is found, each call starts afresh."""
        if self._stores and not self.found and self._seconds > 0:
            began = time.process_time()
            self._changed = [
                store
                for store in self._stores
                if any(store is other for other in self._changed) or store.saved() != store.first
            ]
            if self._changed and (found := self._difference(again) or self._shared(value)):
                self.found = found | {"call": number}
            self._seconds -= time.process_time() - began

    def before_call(self) -> None:
        """Take back what was kept, if it does harm, so that the rest of the check is fair."""
        if self.found:
            for store in self._changed:
                store.restore(store.first)

    def close(self) -> None:
        """Take note of how the batch has left things."""
        self.before_call()
        for store in self._changed:
            store.last = store.saved()
            self._known[self._key(store)] = store

    def _difference(self, again: Callable[[], Any]) -> dict[str, Any] | None:
        now = [store.saved() for store in self._changed]

        def outcome(afresh: list[_Store]) -> Any:
            for store in afresh:
                store.restore(store.first)
            states = [generator.state for generator in self._generators]
            try:
                with isolated(0):
                    return as_data(collected(again()))
            except Exception as error:
                return f"it stops with {type(error).__name__}"
            finally:
                for generator, state in zip(self._generators, states, strict=True):
                    generator.state = state
                for store, saved in zip(self._changed, now, strict=True):
                    store.restore(saved)

        def differs(other: Any) -> bool:
            return other != later and repr(other) != repr(later)  # NaN equals nothing

        later = outcome([])
        if not differs(first := outcome(self._changed)):
            return None
        store = next((s for s in self._changed if differs(outcome([s]))), self._changed[0])
        return _told(store) | {"first": first, "later": later}

    def _shared(self, value: Any) -> dict[str, Any] | None:
        """A result that the next call will overwrite is as wrong, though it looks right now."""
        parts = [value, *value[:4]] if type(value) in (tuple, list) else [value]
        for store in self._changed:
            if not store.assigned and any(part is store.value for part in parts):
                return _told(store)
        return None


def _told(store: _Store) -> dict[str, Any]:
    variable = store.variable
    return {"name": variable.name, "function": variable.function.__name__, "origin": store.origin}


@contextlib.contextmanager
def watching(answer: Any, known: dict[Any, _Store], reply: dict[str, Any]) -> Iterator[Memory]:
    """Watch the calls made inside a `with` block, and add what was noticed to the `reply`."""
    memory = Memory(answer, known)
    try:
        yield memory
    finally:
        reply.update(keeps=memory.keeps_something, remembers=memory.found)
        memory.close()
