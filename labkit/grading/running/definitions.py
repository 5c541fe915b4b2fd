"""Remember each answer as it was defined, so that what later cells do to its names costs nothing.

A notebook has one set of names. `for error in history:` replaces the function `error`, and
`sum = 0` breaks every function that adds. So when an answer is defined, the names are noted as they
stand, and its check can put them back for a while. The kernel and the worker both do this.
"""

import ast
import builtins
import contextlib
import copy
import dis
import functools
import inspect
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

from labkit.grading.running import packages
from labkit.grading.running.messages import as_data

_UNSET: Any = object()


class Definitions:
    """The answers in a notebook's `namespace`. `uses` gives each task and those it builds on."""

    def __init__(self, namespace: dict[str, Any], uses: Mapping[str, Sequence[str]]) -> None:
        self._namespace = namespace
        self.uses = uses
        self._noted: dict[str, dict[str, Any]] = {}
        self._copies: dict[str, Any] = {}  # a later cell may also change a value in place

    def __contains__(self, task: str) -> bool:
        return task in self._noted

    def note(self, source: str = "", checked: str = "") -> None:
        """Take note after a cell with this `source` has run, or when a task is `checked`."""
        for task in self.uses:
            value = self._namespace.get(task, ...)
            if value is ...:
                if task == checked and task in self._namespace:  # it was made blank again
                    self._noted.pop(task, None)
            elif task not in self._noted or self._is_new(task, value, source, task == checked):
                self._noted[task] = dict(self._namespace)
                self._copies[task] = value
                with contextlib.suppress(Exception):
                    self._copies[task] = value if callable(value) else copy.deepcopy(value)

    def _is_new(self, task: str, value: Any, source: str, checked: bool) -> bool:
        """Tell a new answer to a task from another use of its name."""
        old = self._noted[task][task]
        if value is old or (callable(old) and not callable(value)):
            return checked and not callable(old)
        if checked or self._redefines(task, value, old):
            return True
        alike = not callable(old) or _takes_same_arguments(value, old)
        return alike and _only_assigns(source, task, self.uses)

    def _redefines(self, name: str, new: Any, old: Any) -> bool:
        """Say whether `new` comes from a `def` of this name, which can take the place of `old`."""
        if not any(function.__name__ == name for function in self._functions_in(new)):
            return False
        return not self._functions_in(old) or _takes_same_arguments(new, old)

    def _functions_in(self, value: Any) -> list[FunctionType]:
        """Return the notebook's functions that a value is, wraps or, as a class, holds."""
        parts = vars(value).values() if isinstance(value, type) else [value]
        if callable(value) and not isinstance(value, type):
            parts = [value, inspect.getattr_static(value, "__wrapped__", None)]
        return [p for p in parts if is_own(p, self._namespace)]

    def handle(
        self, request: dict[str, Any], carry_out: Callable[[dict[str, Any]], dict[str, Any]]
    ) -> dict[str, Any]:
        """Carry out a check's request; the reply adds `reused` names and `absent` packages.

        With `as_defined`, the names are put back as they were when its `task` was answered.
        Without, only functions come back, and only where something else has taken their name.
        """
        earlier = self._reused(request["task"], request["name"])
        reused = sorted(earlier)
        if not request["as_defined"]:
            earlier = {
                name: value
                for name, value in earlier.items()
                if callable(value) and not callable(self._namespace.get(name))
            }
        packages.used.clear()
        with rebound(self._namespace, earlier):
            answer = self._namespace.get(request["name"])
            if type(answer) is packages.Absent:
                with contextlib.suppress(ModuleNotFoundError):
                    answer.use()
            reply = carry_out(request)
        errors = [reply["error"], *(call.get("error") for call in reply["calls"])]
        absent = packages.used.union(*map(packages.needed, filter(None, errors)))
        return reply | {"reused": reused, "absent": sorted(absent)}

    def as_defined(self, task: str) -> contextlib.AbstractContextManager[None]:
        """Put back, inside a `with` block, the names that a task's answer relies on."""
        return rebound(self._namespace, self._reused(task, task))

    def _reused(self, task: str, asked: str) -> dict[str, Any]:
        """Give the earlier value of each name that an answer relies on and a later cell changed."""
        then, now = self._then(task), self._namespace
        changed = {}
        for name in self._relied_on([task, asked, *self.uses[task]], now | then):
            old, new = then.get(name, _UNSET), now.get(name, _UNSET)
            if old is _UNSET:
                if hasattr(builtins, name) and new is not _UNSET and task in self:
                    changed[name] = _UNSET
            elif old is not new and not self._redefines(name, new, old):
                changed[name] = old
        return changed

    def _then(self, task: str) -> dict[str, Any]:
        """Return the names as they were for a task, with every function task's newest answer."""
        answers = {name: names[name] for name, names in self._noted.items()}
        # An answer that this one uses may have been written again since, with names of its own.
        moments = [self._noted.get(name, {}) for name in (task, *self.uses[task])]
        then = dict(ChainMap({n: a for n, a in answers.items() if callable(a)}, *moments))
        with contextlib.suppress(Exception):
            if task in self and repr(as_data(answers[task])) != repr(as_data(self._copies[task])):
                then[task] = self._copies[task]
        return then

    def _relied_on(self, starts: Iterable[str], names: dict[str, Any]) -> set[str]:
        """Follow the global names that functions read, leaving out those that they set."""
        found, written, waiting = set[str](), set[str](), list(starts)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                for function in self._functions_in(names.get(name)):
                    waiting += operands(function.__code__, "LOAD_GLOBAL")
                    written |= operands(function.__code__, "STORE_GLOBAL")
        return found - written

    def outside_packages(self, task: str) -> list[str]:
        """Name the packages from outside the course that a task's function refers to."""
        names = self._namespace | self._then(task)
        modules = set()
        for name in self._relied_on([task], names):
            value = names.get(name)
            modules.add(module_of(value))
            for function in self._functions_in(value):
                modules |= operands(function.__code__, "IMPORT_NAME")
        used = {module.partition(".")[0] for module in modules if module}
        return sorted(filter(packages.is_outside_course, used - {self._namespace.get("__name__")}))


def is_own(value: Any, namespace: dict[str, Any]) -> TypeGuard[FunctionType]:
    """Say whether a value is a function that was defined in this namespace."""
    return type(value) is FunctionType and value.__globals__ is namespace


def module_of(value: Any) -> str:
    """Name the module that a value is or comes from, or give "" if it does not say."""
    if isinstance(value, ModuleType):
        return value.__name__
    origin = value if callable(value) and hasattr(value, "__module__") else type(value)
    return str(origin.__module__ or "")


@functools.lru_cache(1024)
def operands(code: CodeType, operation: str) -> frozenset[str]:
    """Return the names on which a function, with those inside it, performs an operation."""
    return frozenset(step.argval for step in steps_of(code) if step.opname == operation)


@functools.lru_cache(1024)
def steps_of(code: CodeType) -> list[dis.Instruction]:
    """Return the instructions of a function, and then of those inside it."""
    inner = (steps_of(part) for part in code.co_consts if isinstance(part, CodeType))
    return [*dis.get_instructions(code), *(step for steps in inner for step in steps)]


def _takes_same_arguments(new: Any, old: Any) -> bool:
    try:
        parameters = inspect.signature(old).parameters.values()
        needed = [
            p for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD
        ]
        inspect.signature(new).bind(*needed)
    except Exception:  # a student's object may fail in any way when it is looked at
        return False
    return True


def _only_assigns(source: str, name: str, tasks: Iterable[str]) -> bool:
    """Say whether a cell sets a name for its own sake: not by running an answer, nor to use it."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError):
        return False
    for statement in reversed(statements):
        nodes = list(ast.walk(statement))
        if mentions := [node for node in nodes if type(node) is ast.Name and node.id == name]:
            called = {getattr(node.func, "id", "") for node in nodes if type(node) is ast.Call}
            sets = type(statement) is ast.Assign and any(type(n.ctx) is ast.Store for n in mentions)
            return sets and called.isdisjoint(tasks)
    return False


@contextlib.contextmanager
def rebound(namespace: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    """Give some names other values inside a `with` block."""

    def bind(values: dict[str, Any]) -> None:
        namespace.update(values)
        for name in [name for name, value in values.items() if value is _UNSET]:
            del namespace[name]

    before = {name: namespace.get(name, _UNSET) for name in values}
    bind(values)
    try:
        yield
    finally:
        bind(before)
