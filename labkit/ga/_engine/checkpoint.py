"""Checkpoints: saving a search between two generations, and taking it up again."""

import json
import time
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator, SeedSequence

from labkit.ga._engine import storage
from labkit.ga._engine.best import updated
from labkit.ga._engine.migration import from_format_1, old_defaults, with_chromosomes
from labkit.ga._engine.renewal import EditedError, evaluated_again, renew_runs
from labkit.ga.arguments import Array
from labkit.ga.population import Population

LEAST_SECONDS = 1.0  # between two saves; longer, if saving would take a twentieth of the time
# These may change between calls. The two functions are compared by what they return.
FREE = {
    *("checkpoint", "progress", "workers", "cache", "callback", "fitness"),
    *("generations", "max_evaluations", "time_limit"),
}
WAY_ON = (
    " To go on from the individuals in it, make the earlier call again, "
    "and give its result's population to the new run as `initial`."
)


def as_begun(settings: Any) -> Any:
    """The settings, with the default parts that the checkpoint's run was begun with."""
    if settings.checkpoint is None or not _has_old_defaults(Path(settings.checkpoint)):
        return settings
    return replace(settings, **old_defaults(vars(settings), settings))


def _has_old_defaults(path: Path) -> bool:
    index = storage.read(path, with_state=False) if path.exists() else {}
    return index.get("begun_in", index.get("format")) == 1


class Checkpoint:
    """Saves a search from time to time, and takes it up again."""

    def __init__(self, search: Any) -> None:
        self.search, self.path = search, Path(search.settings.checkpoint)
        given = {each.name: getattr(search.settings, each.name) for each in fields(search.settings)}
        given |= {"method": type(search).__name__, "constraints": given["constraints"] is not None}
        self.settings = _as_json({name: given[name] for name in given.keys() - FREE})
        self.begun_in = storage.FORMAT
        self.due = 0.0
        self.at_start: dict[str, Any] | None = None  # the generator, before generation 0

    def save(self, now: bool) -> None:
        """Write the file, if it is time."""
        if now or time.monotonic() >= self.due:
            started = time.monotonic()
            self._write(self._state())
            self.due = time.monotonic() + max(LEAST_SECONDS, 20 * (time.monotonic() - started))

    def save_unfinished_start(self, unfinished: Population) -> None:
        """Generation 0 was cut short. Keep the values that were found."""
        if self.at_start is not None:
            self._write(self.at_start | {"unfinished": unfinished})

    def load(self) -> bool:
        """Put the search in the saved state. False if it must still make generation 0."""
        if self.path.exists():
            settings, state = self._read()
            if "unfinished" not in state:
                self._carry_on(settings, state)
                return True
            if self._difference(settings) is None:
                self._start_again(state)
        self.at_start = self._generator()
        return False

    def finish(self) -> None:
        """The runs have ended. Let no result report a value that was only taken on trust."""
        if on_trust := self.search.evaluator.on_trust:
            renew_runs(self.search.runs, self.search.evaluator, only=on_trust)
            on_trust.clear()

    def _write(self, state: dict[str, Any]) -> None:
        storage.write(self.path, state, settings=self.settings, begun_in=self.begun_in)

    def _read(self) -> tuple[dict[str, Any], dict[str, Any]]:
        index, search = storage.read(self.path), self.search
        settings, state = index["settings"], index["state"]
        self.begun_in = index.get("begun_in", index["format"])
        if index["format"] == 1:
            from_format_1(settings, state)
            settings |= _as_json(old_defaults(settings, search.settings))
        if search.encoding.kind == "Bits":  # a bit's width depends on the guards
            kind = np.int64 if search.guarded else np.int8
            state = with_chromosomes(state, lambda bits: bits.astype(kind))
        return settings, state

    def _difference(self, saved: dict[str, Any]) -> str | None:
        """The first setting that is not as it was saved. A call with no seed fits any seed."""
        if self.settings["seed"] is None:
            self.settings["seed"] = saved["seed"]
        # A setting that is newer than the file must have its default.
        saved = _as_json({each.name: each.default for each in fields(self.search.settings)}) | saved
        for name in sorted(self.settings, key=lambda name: (name != "method", name)):
            if saved[name] != self.settings[name]:
                was, now = (str(each[name])[:200] for each in (saved, self.settings))
                return f"was made with {name}={was}, not {now}"
        return None

    def _carry_on(self, settings: dict[str, Any], state: dict[str, Any]) -> None:
        runs, limits = self.search.runs, self.search.settings
        if difference := self._difference(settings):
            raise storage.refusal(self.path, difference, WAY_ON)
        generation, evaluations = len(state["evaluations"]) - 1, state["evaluations"][-1]
        pairs = (generation, limits.generations), (evaluations, limits.max_evaluations)
        if any(limit is not None and used > limit for used, limit in pairs):
            spent = f"{generation:,} generations and {evaluations:,} evaluations"
            raise storage.refusal(self.path, f"has had {spent}, which is more than you now allow")
        try:
            self._restore(state)
            renew_runs(runs, self.search.evaluator)
        except BaseException as error:
            runs.population = None  # so that `so_far` does not give the old values either
            if isinstance(error, EditedError):
                why = "was made with another fitness or constraints function"
                raise storage.refusal(self.path, why, WAY_ON) from None
            raise
        runs.started = time.monotonic()

    def _start_again(self, state: dict[str, Any]) -> None:
        """Draw the same generation 0, and reuse its values if the best and three more hold."""
        unfinished, evaluator = state["unfinished"].regrouped(1), self.search.evaluator
        values = _as_returned(unfinished)
        (known,) = np.nonzero(~np.isnan(values.reshape(len(values), -1)).any(axis=1))
        done, goal = unfinished.take(known[None]), self.search.settings.goal
        sample = done.take(np.arange(done.size)[None, :3])
        if isinstance(goal, str):
            sample = sample.joined(updated(None, done, goal, 0).individuals)
        self._restore_generator(state)
        try:
            evaluated_again(sample._replace(violation=None), evaluator)
        except EditedError:
            return
        keys = [genes.tobytes() for genes in done.chromosomes[0]]
        evaluator.caches["fitness"] = dict(zip(keys, values[known], strict=True))
        checked = () if evaluator.noisy else sample.chromosomes[0]
        evaluator.on_trust = set(keys) - {genes.tobytes() for genes in checked}

    def _generator(self) -> dict[str, Any]:
        bits = self.search.rng.bit_generator
        # The seeds are for an operator that calls `spawn`.
        return {"rng": bits.state, "seeds": getattr(bits.seed_seq, "state", None)}

    def _restore_generator(self, state: dict[str, Any]) -> None:
        seeds = state["seeds"] and SeedSequence(**state["seeds"])
        self.search.rng = Generator(type(self.search.rng.bit_generator)(seeds))
        self.search.rng.bit_generator.state = state["rng"]

    def _state(self) -> dict[str, Any]:
        runs, history = self.search.runs, self.search.runs.history
        history.summarise()
        return self._generator() | {
            "first": self.search.evaluator.first,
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
        runs, history = self.search.runs, self.search.runs.history
        self._restore_generator(state)
        self.search.evaluator.first = state["first"]
        history.going, history.tables = state["going"], state["tables"]
        history.evaluations, history.frames = state["evaluations"].tolist(), state["frames"]
        runs.best, runs.state, runs.endings = state["best"], state["state"], state["endings"]
        runs.evaluations, runs.population = history.evaluations[-1], state["population"]


def _as_json(settings: dict[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(storage.described(settings)))


def _as_returned(population: Population) -> Array:
    """The values of one run as the fitness function gave them, with any behaviour."""
    if population.behaviour is None:
        return population.fitness[0]
    return np.column_stack([population.fitness[0], population.behaviour[0]])
