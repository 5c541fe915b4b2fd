"""A definition says once what a kind of function does, and how it is known to go wrong.

It works its result out in named steps. A known mistake changes a step or an input, and leaves the
rest alone. So it takes a line or two, and two mistakes can be made at once.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any, ClassVar, NamedTuple, Self

from labkit.grading.authoring import Student, Wrong
from labkit.grading.checks.student import Answer
from labkit.grading.lab.labs import LabError


class Known(NamedTuple):
    """A known mistake: its label, its hint, and the steps or inputs that it changes.

    If it is a sound method, though not the one asked for, `relative` is that method's name.
    """

    label: str
    hint: str
    changes: Mapping[str, Any]
    relative: str = ""


def mistake(label: str, hint: str, /, **changes: Any) -> Known:
    """Describe a mistake. A change is a value, or a function of the case without this mistake."""
    return Known(label, hint, changes)


def relative(name: str, difference: str, /, **changes: Any) -> Known:
    """Describe a near relative: another method, which a student may have written instead."""
    label = re.sub(r"\W+", "-", name.lower().removeprefix("a "))
    hint = f"This is {name}; the task asks for {{title}}. {difference}"
    return Known(label, hint, changes, name)


class step:
    """Marks a method as a step: a value that is worked out once, and that a mistake can change."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __get__(self, case: "Definition | None", owner: type) -> Any:
        return self if case is None else case._value(self._function.__name__, self._function)


def names_in(signature: str) -> list[str]:
    """Split a list of parameters, as it stands in a `def` line.

    >>> names_in("scores, k, rng")
    ['scores', 'k', 'rng']
    """
    return [name.strip() for name in signature.split(",") if name.strip()]


def _roles(names: list[str], inputs: list[str], needed: list[str], fixed: Any) -> list[str]:
    """Say which input each parameter is. Other names go in order, and to needed inputs first."""
    free = [name for name in inputs if name not in names and name not in fixed]
    others = sum(name not in inputs for name in names)
    taken = sorted(free, key=lambda name: name not in needed)[:others]
    left = iter(name for name in free if name in taken)
    return [name if name in inputs else next(left, name) for name in names]


class Definition:
    """A kind of function. A lab names it in a `Task`, and gives its own particulars.

    `takes` is the parameters of the student's function, as in its `def` line. A name that is not
    one of `inputs` stands for the first input that is still free. An input that the function does
    not take is fixed by a setting. `examples` are the cases that the task's text works out, `hints`
    replaces hints by their labels, and `mistakes` adds to the known ones.
    """

    #: The method's name, as it stands in a sentence.
    title: ClassVar[str]
    #: Every input that such a function may take, in the usual order.
    inputs: ClassVar[str]
    #: What a lab may set, with the usual values. An input that is named here is optional.
    settings: ClassVar[dict[str, Any]] = {}
    #: Said when no cause is found, so it must be true of any wrong answer.
    hint: ClassVar[str]

    def __init__(
        self,
        takes: str = "",
        /,
        *,
        examples: Iterable[Sequence[Any]] = (),
        hints: Mapping[str, str] | None = None,
        mistakes: Iterable[Known] = (),
        **settings: Any,
    ) -> None:
        if unknown := sorted(settings.keys() - {*self.settings, *names_in(self.inputs)}):
            known = ", ".join(self.settings) or "none"
            raise LabError(f"{type(self).__name__} has no setting {unknown[0]}. It has: {known}.")
        needed = [name for name in names_in(self.inputs) if name not in self.settings | settings]
        names = names_in(takes) or needed
        roles = _roles(names, names_in(self.inputs), needed, fixed=settings)
        if not set(needed) <= set(roles) <= set(names_in(self.inputs)):
            raise LabError(
                f"{type(self).__name__} cannot take ({takes}). Its inputs are {self.inputs}, and"
                f" of these it needs {', '.join(needed)}."
            )
        #: The student's name for each input that their function takes, in order.
        self.parameters = dict(zip(roles, names, strict=True))
        self.examples = list(examples)
        self._own: dict[str, Any] = {
            "settings": settings,
            "hints": dict(hints or {}),
            "mistakes": list(mistakes),
        }
        self._given = self.settings | settings
        self._changes: tuple[Mapping[str, Any], ...] = ()

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self._own["settings"].items())
        return f"{type(self).__name__}({', '.join(self.parameters.values())!r}{settings})"

    # A case is a copy of the definition that knows its inputs. They read as attributes.

    def on(self, *arguments: Any) -> Self:
        """Return the case with these arguments. Its inputs and its steps are its attributes."""
        return self.given(**dict(zip(self.parameters, arguments, strict=False)))

    def given(self, **values: Any) -> Self:
        """Return a copy that has these inputs or settings."""
        return self._copy(self._given | values, self._changes)

    def making(self, *mistakes: Known) -> Self:
        """Return a copy that makes these mistakes, and no others."""
        return self._copy(self._given, tuple(known.changes for known in mistakes))

    def arguments(self, **values: Any) -> tuple[Any, ...]:
        """Pick, from values for the inputs, those that the student's function takes."""
        return tuple(values[name] for name in self.parameters)

    def _copy(self, given: dict[str, Any], changes: tuple[Mapping[str, Any], ...]) -> Self:
        case = object.__new__(type(self))
        case.parameters, case.examples, case._own = self.parameters, self.examples, self._own
        case._given, case._changes = given, changes
        return case

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._given:
            raise AttributeError(f"{type(self).__name__} has no value for {name}")
        return self._value(name, None)

    def _value(self, name: str, usual: Any) -> Any:
        for at, changes in enumerate(self._changes):
            if name in changes:
                value = changes[name]
                if isinstance(value, FunctionType):
                    others = self._changes[:at] + self._changes[at + 1 :]
                    value = value(self._copy(self._given, others))
                break
        else:
            value = self._given[name] if name in self._given else usual(self)
        vars(self)[name] = value
        return value

    # What each kind of function says about itself.

    def mistakes(self) -> Iterator[Known]:
        """Yield the known mistakes and near relatives. Where two fit, the first is named."""
        yield from ()

    def right(self, *arguments: Any) -> Any:
        """Return the result for these arguments or, if chance has a part, its `Law`."""
        raise NotImplementedError

    def stand_in(self, *arguments: Any) -> Any:
        """Do the function's work, in the place of an answer that is not right yet."""
        raise NotImplementedError

    def check(self, student: Student, answer: Answer) -> None:
        """Check a student's function, given by its name or as itself."""
        raise NotImplementedError

    # What follows from that.

    @property
    def known(self) -> list[Known]:
        """The known mistakes and near relatives, with hints in the words of this task."""
        every = [*self._own["mistakes"], *self.mistakes()]
        return [known._replace(hint=self.say(known.hint, known.label)) for known in every]

    @property
    def wrong(self) -> list[Wrong]:
        """The known mistakes and near relatives, each as a plain function like `right`."""
        return [Wrong(known.label, self.making(known).right, known.hint) for known in self.known]

    @property
    def twice_wrong(self) -> list[Wrong]:
        """Each pair of known mistakes that lie in different steps, as one."""
        return [
            Wrong(
                f"{one.label}+{other.label}",
                self.making(one, other).right,
                f"There are two mistakes. (1) {one.hint} (2) {other.hint}",
            )
            for one, other in itertools.combinations(self.known, 2)
            if one.hint != other.hint and not one.changes.keys() & other.changes.keys()
        ]

    def say(self, hint: str, label: str = "hint") -> str:
        """Put a hint into the task's words: `{name}` is a parameter, or else a setting."""
        words = {"title": self.title} | self._given | self.parameters
        hint = self._own["hints"].get(label, hint)
        return re.sub(r"\{(\w+)\}", lambda found: str(words.get(found[1], found[0])), hint)

    def for_task(self, name: str) -> "Check":
        """Return the check of the student's function of this name."""
        takes = ", ".join(self.parameters.values())
        source = (
            f"import labkit.catalogue\n_{name} = labkit.catalogue.{self!r}\n"
            f"def {name}({takes}):\n    return _{name}.stand_in({takes})\n"
        )
        return Check(self, name, source)

    def __call__(self, student: Student) -> None:
        """Refuse to check, since only a `Task` knows the name of the student's function."""
        raise LabError(f"Give {self!r} to a Task, or call its check(student, name).")


class Check(NamedTuple):
    """A definition as one task's check, with a stand-in that has the task's own `def` line."""

    definition: Definition
    name: str
    stand_in_source: str

    def __call__(self, student: Student) -> None:
        """Check the student's function."""
        self.definition.check(student, self.name)
