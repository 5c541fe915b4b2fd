"""Checkpoints: the state of a search between two generations, in one file.

Format 1 is a NumPy .npz archive. Its member `index` is JSON with the format's number, the
settings, and the state, in which {"array": name} stands for another member. Nothing is pickled.
"""

import hashlib
import json
import time
import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator, SeedSequence

from labkit._files import replacing
from labkit.ga._engine.best import Best
from labkit.ga._engine.endings import Ending
from labkit.ga.encoding import Encoding
from labkit.ga.population import Population

FORMAT = 1
LEAST_SECONDS = 1.0  # between two saves; longer, if saving would take a twentieth of the time
# These may change between calls. The two functions are compared by what they return.
FREE = {"checkpoint", "progress", "workers", "cache", "callback", "time_limit", "fitness"}
_RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (Population, Best, Ending)}


class Checkpoint:
    """Saves a search from time to time, and takes it up again."""

    def __init__(self, search: Any) -> None:
        self.search, self.path = search, Path(search.settings.checkpoint)
        settings = {
            field.name: _described(getattr(search.settings, field.name))
            for field in fields(search.settings)
            if field.name not in FREE
        }
        settings["constraints"] = search.settings.constraints is not None
        self.settings = json.loads(json.dumps({"method": type(search).__name__, **settings}))
        self.due = 0.0

    def save(self, now: bool) -> None:
        """Write the file whole, if it is time."""
        if not now and time.monotonic() < self.due:
            return
        started = time.monotonic()
        arrays: dict[str, Any] = {}
        state = _stored(self._state(), arrays)
        index = json.dumps({"format": FORMAT, "settings": self.settings, "state": state})
        with replacing(self.path) as file:
            np.savez(file, index=np.frombuffer(index.encode(), np.uint8), **arrays)
        self.due = time.monotonic() + max(LEAST_SECONDS, 20 * (time.monotonic() - started))

    def load(self) -> bool:
        """Put the search in the saved state. False if nothing has been saved yet."""
        if not self.path.exists():
            return False
        settings, state = self._read()
        for name in sorted(settings.keys() | self.settings.keys()):
            if settings.get(name) != self.settings.get(name):
                was, now = (str(each.get(name))[:200] for each in (settings, self.settings))
                raise self._refusal(f"was made with {name}={was}, not {now}")
        self._check_functions(state["first"])
        self._restore(state)
        return True

    def _read(self) -> tuple[dict[str, Any], dict[str, Any]]:
        try:
            with self.path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                index = json.loads(archive["index"].tobytes())
                if (number := index["format"]) == FORMAT:
                    settings = {"history": True} | index["settings"]  # its name may be absent
                    return settings, _loaded(index["state"], archive)
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise self._refusal("is not a checkpoint, or is damaged") from None
        raise self._refusal(f"has format {number}, which needs a newer labkit")

    def _refusal(self, why: str) -> ValueError:
        return ValueError(
            f"{self.path} {why}. It was left as it is. To start afresh, name another file."
        )

    def _check_functions(self, first: Population) -> None:
        """Evaluate a few of the first individuals again. A noisy function cannot be compared."""
        evaluate = self.search.evaluator

        def agree(one: Population, other: Population) -> bool:
            names = "fitness", "violation", "behaviour"
            pairs = ((getattr(one, name), getattr(other, name)) for name in names)
            return all(a is None or np.allclose(a, b, rtol=1e-9, atol=0) for a, b in pairs)

        again = evaluate(first.chromosomes)
        if not agree(again, first):
            for cache in evaluate.caches.values():
                cache.clear()
            if agree(again, evaluate(first.chromosomes)):
                raise self._refusal("was made with another fitness or constraints function")

    def _state(self) -> dict[str, Any]:
        search, runs, history = self.search, self.search.runs, self.search.runs.history
        history.summarise()
        bits = search.rng.bit_generator
        return {
            "rng": bits.state,
            "seeds": getattr(bits.seed_seq, "state", None),  # for an operator that calls `spawn`
            "first": search.evaluator.first,
            "caches": {
                name: [
                    np.array([np.frombuffer(key, np.uint8) for key in cache]),
                    np.array([*cache.values()]),
                ]
                for name, cache in search.evaluator.caches.items()
            },
            "population": runs.population,
            "best": runs.best,
            "state": runs.state,
            "endings": runs.endings,
            "going": history.going,
            "tables": {name: rows[: runs.generation + 1] for name, rows in history.tables.items()},
            "evaluations": np.array(history.evaluations),
            "frames": history.frames,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        search, runs, history = self.search, self.search.runs, self.search.runs.history
        seeds = state["seeds"] and SeedSequence(**state["seeds"])
        search.rng = Generator(type(search.rng.bit_generator)(seeds))
        search.rng.bit_generator.state = state["rng"]
        search.evaluator.first = state["first"]
        for name, (keys, values) in state["caches"].items():
            search.evaluator.caches[name] = dict(zip(map(bytes, keys), values, strict=True))
        history.going, history.tables = state["going"], state["tables"]
        history.evaluations, history.frames = state["evaluations"].tolist(), state["frames"]
        runs.best, runs.state, runs.endings = state["best"], state["state"], state["endings"]
        runs.evaluations, runs.population = history.evaluations[-1], state["population"]


def _described(value: Any) -> Any:
    """A setting as data that is equal when the setting is the same, in any process."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray):
        listed = str(_described(value.tolist()) if value.dtype == object else value.tolist())
        return listed if len(listed) < 80 else hashlib.sha256(listed.encode()).hexdigest()
    if isinstance(value, list | tuple):
        return [_described(item) for item in value]
    if isinstance(value, dict):
        return {str(name): _described(item) for name, item in value.items()}
    if isinstance(value, Generator):
        return _described(value.bit_generator.state)
    if isinstance(value, SeedSequence):
        return _described(value.state)
    if is_dataclass(value) and not isinstance(value, type):
        details = {field.name: getattr(value, field.name) for field in fields(value)}
    elif isinstance(value, Encoding):  # but for what it has worked out and kept
        details = {
            n: v for n, v in vars(value).items() if n[0] != "_" and not hasattr(type(value), n)
        }
    else:
        return getattr(value, "__qualname__", type(value).__qualname__)
    return {type(value).__name__: _described(details)}


def _stored(value: Any, arrays: dict[str, Any]) -> Any:
    """`value` as JSON can hold it, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if type(value) in _RECORDS.values():
        return {"record": type(value).__name__, "fields": _stored(value._asdict(), arrays)}
    if isinstance(value, dict):
        return {"dict": {name: _stored(item, arrays) for name, item in value.items()}}
    if isinstance(value, list | tuple):
        return [_stored(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _loaded(value: Any, archive: Any) -> Any:
    """Undo `_stored`."""
    if isinstance(value, list):
        return [_loaded(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return archive[value["array"]]
    if "record" in value:
        return _RECORDS[value["record"]](**_loaded(value["fields"], archive))
    return {name: _loaded(item, archive) for name, item in value["dict"].items()}
