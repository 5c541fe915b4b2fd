"""The random generators that a function holds, and fresh noise in workers.

A worker gets a copy of the function, and so of any random generator that the function holds. Every
copy would draw the same numbers. So each job's generators get a new seed, drawn from the originals.
"""

import io
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

import cloudpickle
import numpy as np
from numpy.random import BitGenerator, Generator, RandomState

KINDS = (Generator, RandomState, random.Random)


class Reseeded:
    """Calls `function`. In another process, it first gives each of its generators a seed."""

    def __init__(self, function: Callable[..., Any], generators: list[Any]) -> None:
        self.function, self.generators = function, generators
        self.seeds = [_next_seed(_found(generator)) for generator in generators]
        self.is_copy = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, is_copy=True)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """The function's answer."""
        if self.is_copy:
            for generator, seed in zip(self.generators, self.seeds, strict=True):
                _reseed(_found(generator), seed)
        return self.function(*arguments, **named)


def generators_of(function: Callable[..., Any]) -> list[Any]:
    """The generators that would travel with `function`, and those of modules that it comes from."""
    return list(_searched(function).found.values())


def uses_chance(function: Callable[..., Any]) -> bool:
    """Whether it holds a generator or names `random`. That is a reason to check, and no proof."""
    finder = _searched(function)
    return bool(finder.found or finder.names & {"random", "default_rng"})


def _searched(function: Callable[..., Any]) -> "_Finder":
    finder = _Finder(io.BytesIO())
    with suppress(Exception):  # if it cannot travel, joblib will say so, or use threads
        finder.dump(function)
    return finder


class _Finder(cloudpickle.Pickler):
    """Pickling visits all that a function holds, however deep."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.found: dict[int, Any] = {}
        self.names: set[str] = set()  # that its code uses

    def reducer_override(self, held: Any) -> Any:
        if isinstance(held, np.ndarray) and held.dtype != object:
            return tuple, ()  # it holds no generator, and may be huge
        if isinstance(code := held.__code__ if isinstance(held, FunctionType) else held, CodeType):
            self.names.update(code.co_names)
        if _is_generator(held):
            self.found[id(held)] = held
        elif isinstance(held, FunctionType | type) and held.__module__ != "__main__":
            # A worker imports the module for itself, and so makes the same generators again.
            variables = getattr(sys.modules.get(held.__module__), "__dict__", {})
            for name, value in list(variables.items()):
                if _is_generator(value):
                    self.found[-id(value)] = (held.__module__, name)
        return super().reducer_override(held)


def _is_generator(value: Any) -> bool:
    return issubclass(type(value), KINDS) and not isinstance(value, random.SystemRandom)


def _found(generator: Any) -> Any:
    if not isinstance(generator, tuple):
        return generator
    module, name = generator
    return getattr(sys.modules.get(module), name, None)  # None if it came by value instead


def _next_seed(generator: Any) -> int:
    if isinstance(generator, Generator):
        # Spawning leaves its own draws as they were. It may be the run's `seed` as well.
        with suppress(TypeError):  # but not every generator can spawn
            generator = generator.spawn(1)[0]
    draw = generator.randbytes if isinstance(generator, random.Random) else generator.bytes
    return int.from_bytes(draw(16), "little")


def _reseed(generator: Any, seed: int) -> None:
    if isinstance(generator, Generator):
        bits: BitGenerator = generator.bit_generator
        # Setting it up again also renews the seed from which it would spawn others.
        bits.__setstate__(type(bits)(seed).__getstate__())  # type: ignore[attr-defined]
    elif isinstance(generator, RandomState):
        generator.seed(np.random.SeedSequence(seed).generate_state(4))
    elif generator is not None:
        generator.seed(seed)
