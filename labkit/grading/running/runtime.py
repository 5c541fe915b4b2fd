"""The part of the checker that sits beside the student's code and calls it on request.

It runs in the student's kernel or in a worker. It knows no expected answer: it only reports
what happened, as plain data.
"""

import contextlib
import cProfile
import functools
import inspect
import itertools
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from labkit.grading.running.definitions import is_own
from labkit.grading.running.isolation import describe, figures_discarded, isolated
from labkit.grading.running.memory import Memory, watching
from labkit.grading.running.messages import EVOLVE, as_data, collected, unpack
from labkit.grading.running.muting import muted, needs_real_drawing
from labkit.grading.running.observing import Observer
from labkit.grading.running.rewriting import harmless_source, rewritten
from labkit.grading.running.surroundings import (
    kind_of,
    standing_for,
    unused_parameters,
    variables_of,
    with_helpers,
)
from labkit.grading.running.tracing import trace
from labkit.grading.running.watchdog import time_limit
from labkit.grading.verdicts import CannotJudge

_PACKAGE = Path(__file__).parents[2]
#: Looking for calls into labkit slows code down, so only the first calls of a batch are looked at.
_PROFILED_CALLS = 25


class Undefined(Exception):
    """The notebook does not define a name that a check needs."""


def names_in(code: CodeType) -> set[str]:
    """Return the global names and the attributes that some code uses, inner functions included."""
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _contents(arguments: list[Any]) -> list[Any]:
    return [as_data(item) for item in arguments if isinstance(item, (list, np.ndarray))]


def _kind(value: Any) -> str:
    """Name the container of a result, or of the first of a pair of results."""
    if type(value) in (list, tuple) and value and hasattr(value[0], "__len__"):
        value = value[0]
    kinds = {"arrays": np.ndarray, "lists": list, "tuples": tuple, "generators": Iterator}
    return next((name for name, kind in kinds.items() if isinstance(value, kind)), "")


def _value(answer: Any) -> Any:
    if answer is ...:
        raise NotImplementedError
    return as_data(answer)


def _names(function: Any) -> list[str]:
    if type(function) is not FunctionType or function.__defaults__ or function.__closure__:
        return ["values from outside the function"]
    return sorted(names_in(function.__code__))


def _sources(answer: Any) -> dict[str, str]:
    """Give the `def` of an answer, and of each helper in its cell, if they only compute."""
    own = [f for f in with_helpers(answer) if f.__code__.co_filename == answer.__code__.co_filename]
    sources = {function.__name__: harmless_source(function) for function in own}
    usable = {name: text for name, text in sources.items() if text.startswith(f"def {name}(")}
    return usable if own and answer.__name__ in usable else {}


def _surroundings(answer: Any) -> dict[str, Any]:
    """Tell of the notebook's variables that an answer reads, and of parameters that it does not."""
    variables = [
        {"name": each.name, "kind": kind, "function": each.function.__name__, "code": each.code}
        for each in variables_of(answer)
        if (kind := kind_of(each.holder[each.key]))
    ]
    return {"variables": variables, "unused": unused_parameters(answer)}


def _started(profile: cProfile.Profile) -> contextlib.ExitStack:
    stack = contextlib.ExitStack()
    try:
        stack.enter_context(profile)
    except ValueError:  # from Python 3.12 there can be only one profiler
        raise CannotJudge("The checker cannot run under a profiler, such as `%prun`.") from None
    return stack


class Runtime:
    """Answers the checks' requests about one notebook's namespace."""

    def __init__(self, namespace: dict[str, Any], stand_ins: str = "") -> None:
        self.namespace = namespace
        self._stand_in_source = stand_ins
        self._kept: dict[Any, Any] = {}

    @functools.cached_property
    def _stand_ins(self) -> dict[str, Any]:
        found: dict[str, Any] = {"__name__": "stand_ins"}
        exec(compile(self._stand_in_source, "<stand-ins>", "exec"), found)
        return found

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        """Carry out a request to `call` an answer or to look at it. No error of its gets out."""
        began, reply = time.process_time(), self._handle(request, mute_drawing=True)
        errors = filter(None, [reply["error"], *(call.get("error") for call in reply["calls"])])
        if any(map(needs_real_drawing, errors)):
            reply = self._handle(request, mute_drawing=False)
        return reply | {"seconds": time.process_time() - began}

    def _handle(self, request: dict[str, Any], mute_drawing: bool) -> dict[str, Any]:
        reply: dict[str, Any] = {"calls": [], "error": None}
        observer = Observer(request.get("log", 0), request.get("max_calls"))
        profile = cProfile.Profile(builtins=False)
        with isolated(request["noise"]), figures_discarded():
            try:
                with rewritten(self.namespace, request.get("rewrite", "")):
                    if request["do"] == "call":
                        self._call(request, observer, profile, reply, mute_drawing)
                    else:
                        with time_limit(request["seconds"]):
                            reply["calls"].append({"value": self._look(request)})
            except CannotJudge:
                raise
            except BaseException as raised:
                reply["error"] = describe(raised, self.namespace)
                if observer.is_on_its_way(request["seconds"] / 10):
                    reply["error"]["endless"] = False
                reply["calls"].append({"value": None, **observer.report()})
                profile.disable()  # a time limit can fall just before it is switched off
        return reply | {"borrowed": self._borrowed(profile)}

    def _answer(self, request: dict[str, Any]) -> Any:
        return request.get("function") or self._find(request["name"])

    def _look(self, request: dict[str, Any]) -> Any:
        if request["do"] == "trace":
            arguments = [unpack(packed, 0, self._find) for packed in request["arguments"]]
            return trace(self._answer(request), arguments)
        looks = {"read": _value, "names": _names, "sources": _sources, "outside": _surroundings}
        return looks[request["do"]](self._answer(request))

    def _find(self, name: str) -> Any:
        if name not in self.namespace:
            raise Undefined(name)
        return self.namespace[name]

    def _find_argument(self, name: str) -> Any:
        lent = name not in self.namespace and name in self._stand_ins
        return self._stand_ins[name] if lent else self._find(name)

    def _call(
        self,
        request: dict[str, Any],
        observer: Observer,
        profile: cProfile.Profile,
        reply: dict[str, Any],
        mute_drawing: bool,
    ) -> None:
        answer = request.get("function") or self.namespace.get(request["name"])
        aliases = request.get("aliases", {})
        aliased = [variable for variable in variables_of(answer) if variable.name in aliases]
        with (
            muted(answer, mute_drawing),
            watching(answer, self._kept, reply) as memory,
            self._patched(request, observer),
            time_limit(request["seconds"]),
        ):
            function = self._answer(request)
            with contextlib.suppress(TypeError, ValueError):
                reply["parameters"] = list(inspect.signature(function).parameters)

            def with_aliases(*arguments: Any) -> Any:
                with standing_for([(each, arguments[aliases[each.name]]) for each in aliased]):
                    return collected(function(*arguments))

            called = with_aliases if aliased else function
            self._call_each(called, request, observer, profile, memory, reply)

    def _call_each(
        self,
        function: Callable[..., Any],
        request: dict[str, Any],
        observer: Observer,
        profile: cProfile.Profile,
        memory: Memory,
        reply: dict[str, Any],
    ) -> None:
        def fresh(case: list[Any], seed: int) -> list[Any]:
            return [unpack(packed, seed, self._find_argument) for packed in case]

        def again(case: list[Any], seed: int) -> Any:
            with observer.paused():
                return collected(function(*fresh(case, seed)))

        calls, returned = reply["calls"], reply.setdefault("returned", [])
        originals: dict[int, Any] = {}
        cases = itertools.cycle(enumerate(request["cases"]))
        for seed, (number, case) in zip(request["seeds"], cases, strict=False):
            arguments, value = fresh(case, seed), None
            if number not in originals:
                originals[number] = _contents(arguments)
            memory.before_call()
            try:
                if len(calls) < _PROFILED_CALLS:
                    with _started(profile):
                        whole = collected(value := function(*arguments))
                    returned.append(_kind(value))
                else:
                    whole = collected(value := function(*arguments))
                call = {"value": as_data(whole)}
            except Exception as raised:
                if isinstance(raised, (MemoryError, CannotJudge)):
                    raise
                call = {"value": None, "error": describe(raised, self.namespace)}
            if _contents(arguments) != originals[number]:
                call["after"] = as_data(arguments)
            memory.after_call(len(calls), value, functools.partial(again, case, seed))
            calls.append(call | observer.report())
            if "error" in call and not request["carry_on"]:
                reply["error"] = call["error"]
                return

    @contextlib.contextmanager
    def _patched(self, request: dict[str, Any], observer: Observer) -> Iterator[None]:
        """Put stand-ins and watchers in the place of the student's functions, for a while."""
        new = {name: self._stand_ins[other] for name, other in request.get("replace", {}).items()}
        new |= {
            name: eval(source, {"np": np}) for name, source in request.get("define", {}).items()
        }
        for name in (name for name in request.get("watch", ()) if name != EVOLVE):
            new[name] = observer.watch(name, new.get(name) or self._find_argument(name))
        old = {name: self.namespace[name] for name in new if name in self.namespace}
        # `def solve(..., select=select)` took its function when it was defined.
        swaps = {id(value): new[name] for name, value in old.items() if callable(value)}
        defaults = {function: function.__defaults__ for function in self._functions()}
        try:
            for function, values in defaults.items():
                if values:
                    function.__defaults__ = tuple(swaps.get(id(item), item) for item in values)
            self.namespace.update(new)
            spied = EVOLVE in request.get("watch", ())
            with observer.watching_evolve() if spied else contextlib.nullcontext():
                yield
        finally:
            for name in new:
                self.namespace.pop(name, None)
            self.namespace.update(old)
            for function, values in defaults.items():
                function.__defaults__ = values

    def _functions(self) -> list[FunctionType]:
        return [value for value in list(self.namespace.values()) if is_own(value, self.namespace)]

    def _borrowed(self, profile: cProfile.Profile) -> list[str]:
        """Name the functions of labkit that the student's code called."""
        own_files = {__file__, *(function.__code__.co_filename for function in self._functions())}
        called = {
            callee.code
            for caller in profile.getstats()
            if isinstance(caller.code, CodeType) and caller.code.co_filename in own_files
            for callee in caller.calls or ()
            if isinstance(callee.code, CodeType) and callee.code.co_name != "<module>"
        }
        names = set()
        for code in called:
            if code.co_filename.startswith(f"{_PACKAGE}{os.sep}"):
                module = Path(code.co_filename).relative_to(_PACKAGE.parent).with_suffix("")
                names.add(".".join([*module.parts, code.co_qualname]))
        return sorted(name for name in names if not name.startswith("labkit.grading."))
