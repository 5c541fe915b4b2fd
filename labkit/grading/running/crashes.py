"""Put into words why a call to a student's code did not come back."""

import re
from dataclasses import dataclass
from typing import Any

from labkit.grading.verdicts import Mistake, clip

NOT_ATTEMPTED = "not-attempted"
REMEMBERS = "remembers-earlier-calls"
NOTEBOOK_VARIABLE = "notebook-variable"
TOO_LONG = {"endless-loop", "too-slow"}
#: Mistakes that are too costly to meet twice, so a check that meets one is not repeated.
FATAL = {*TOO_LONG, "out-of-memory", "kernel-exit", "asleep"}

_ENDLESS = "Look for a loop whose condition never changes, or a search with no limit."
#: Kind of error -> label of the mistake, what to show in place of the error, hint.
_CAUSES = {
    "TimeLimit": ("endless-loop", "it ran for too long and was stopped", _ENDLESS),
    "TooSlow": (
        "too-slow",
        "it was still working, far longer than the task needs, and was stopped",
        "We saw no endless loop, but it is much too slow. Look for a loop that is longer than it "
        "must be, or for work that is done again in every round.",
    ),
    "WorkLimit": ("endless-loop", "it did far more work than it should and was stopped", _ENDLESS),
    "Asleep": (
        "asleep",
        "it waited without doing anything and was stopped",
        "Take out `sleep` and anything else that waits.",
    ),
    "MemoryError": (
        "out-of-memory",
        "it used too much memory and was stopped",
        "Look for a list that grows in an endless loop, or an enormous array.",
    ),
    "SystemExit": (
        "kernel-exit",
        "it called exit()",
        "`exit()` ends the whole kernel. Use `return` to leave a function.",
    ),
    "KernelExit": ("kernel-exit", "", "Take out whatever ends or crashes Python."),
    "ZeroDivisionError": ("division-by-zero", "", "Which divisor on that line can be 0?"),
    "RecursionError": ("crash", "", "A function keeps calling itself and never stops."),
    "IndexError": (
        "crash",
        "",
        "A position is past the end: they run up to the length minus 1. Where does it come from?",
    ),
    "KeyError": ("crash", "", "The dictionary has no such key yet."),
    "NameError": ("crash", "", "Check the spelling, and run the cell that defines the name."),
}
_ABOUT_VALUES = ("IndexError", "KeyError", "TypeError", "ValueError", "ZeroDivisionError")
#: Words in an error's text, or in the line under it -> the beginner's mistake that they point to.
_ADVICE = {
    r"NoneType": (
        "A value on that line is None. Test for that first, if the task allows None. Otherwise, "
        "`sort`, `reverse`, `append` and `shuffle` give None, and so does a missing `return`."
    ),
    r"indices must be integers or slices, not tuple": (
        "`x[i, j]` works only on arrays. For lists write `x[i][j]`, or make an array of them."
    ),
    r"cannot be interpreted as an integer": (
        "That line needs an `int`. `/` always gives a float, and `//` keeps whole numbers whole."
    ),
    r"only integers|indices must be integers": (
        "What stands in the square brackets must be a position, which is a whole number. Print it: "
        "is it a value, a list, or the result of a division?"
    ),
    r"low >= high|high <= 0": (
        "`rng.integers` has no number to choose from here. It leaves out its upper end."
    ),
    r"[Pp]robabilities do not sum": "The chances given to `rng.choice` must add up to 1.",
    r"larger sample than population": (
        "That asks for more different items than there are. Are you drawing from the right ones?"
    ),
    r"could not be broadcast.*\n.*\] *\+": (
        "Two arrays on that line differ in size. On arrays, `+` adds, and `np.concatenate` joins."
    ),
    r"could not be broadcast|shape mismatch|mismatch in its core": (
        "Two arrays on that line differ in size. Print their shapes."
    ),
    r"for \^|bitwise_xor": "Python writes a power as `**`; `^` means something else.",
    r"missing \d+ required": "A call is missing an argument: compare it with the `def` line.",
    r"ndarray' object has no attribute '(count|index|append|pop)'": (
        "That is a method of lists, and this is an array. `list(x)` makes a list of it."
    ),
    r"'list' object has no attribute '(sum|mean|min|max|arg...|shape|reshape|astype)'": (
        "That belongs to arrays, and this is a list. `np.array(x)` makes an array of it."
    ),
    r"empty sequence|iterable argument is empty": (
        "The list on that line is empty here. Should the loop have ended before this?"
    ),
    r"'(int|numpy.int\d+)' (object )?(has no len|is not subscriptable|is not iterable)": (
        "That line needs a list, and gets one number."
    ),
    r"cannot access local variable": (
        "That variable has no value yet. It may be set only in a branch or a loop that did not "
        "run. A name that you assign to also hides the function or variable of that name outside."
    ),
    r"Generator' object has no attribute": (
        "That belongs to `random` or `np.random`. This `rng` has `integers`, `random`, `choice`, "
        "`permutation`, `uniform` and `normal`."
    ),
    r"object is not callable": (
        "What stands before the round brackets is no function. Does a variable have a function's "
        "name, or should the brackets be square?"
    ),
    r"values to unpack|cannot unpack": (
        "The number of names left of `=` or `in` differs from the number of values on the right."
    ),
    r"unhashable type": "A list or an array cannot be in a set, or be a key. A `tuple(x)` can.",
    r"does not support item assignment": "That cannot be changed. `list(x)` makes a copy that can.",
    r"can only concatenate|multiply sequence|operand type.*'(list|tuple)'": (
        "That line does arithmetic with a whole list or tuple. Take one item of it, make it an "
        "array, or put a single item in square brackets before you join it to a list."
    ),
    r"not supported between instances of .*'(list|tuple)'": (
        "That line compares a whole list with something else. Did you mean one item, or its score?"
    ),
    r"inhomogeneous shape|array element with a sequence": (
        "Rows of different lengths, or a row and a number, cannot make one array. Print them."
    ),
    r"not in list": "`.index` and `.remove` look for a value, not a position, and it is not there.",
    r"positional arguments? but \d+ w": "A call has too many arguments: compare it with the `def`.",
    r"negative integer powers": "NumPy raises only floats to a negative power: write `2.0`.",
    r"Cannot cast ufunc": "An array of whole numbers cannot hold fractions. Make it of `float`.",
    r"must be 1-dimensional": "`rng.choice` picks from a flat row. Draw a position, then use it.",
    r"truth value of an array": (
        "`if`, `and` and `or` need one True or False, and get a whole array. To choose item by "
        "item, use `np.where` or a loop. To ask about the whole array, use `.any()` or `.all()`."
    ),
}


def advice(kind: str, text: str, line: str) -> str:
    """Give a hint for an error, from its kind (the exception's name), its text and its line."""
    for words, hint in _ADVICE.items():
        if re.search(words, f"{text}\n{line}"):
            return hint
    general = "The error's own words, above, say what that line cannot do."
    return _CAUSES[kind][2] if kind in _CAUSES else general


@dataclass(frozen=True)
class Crash:
    """An error in a student's code: its `kind` (the exception's name), text and place.

    If it arose in a function from another cell, the place is the answer's own line that calls it,
    and `inside` tells of the rest.
    """

    kind: str
    text: str = ""
    function: str = ""
    place: str = ""
    inside: str = ""
    #: What the variables on that line held.
    values: str = ""

    @classmethod
    def from_reply(cls, error: dict[str, Any]) -> "Crash":
        """Read what `isolation.describe` wrote."""
        kind, text = clip(error["kind"], 60), clip(error["text"], 300)
        if kind == "TimeLimit" and error.get("endless") is False:
            kind = "TooSlow"
        if not error["frames"]:
            return cls(kind, text)
        frame, inside = error["frames"][-1], ""
        if "caller" in error and kind not in ("NotImplementedError", "RecursionError", "NameError"):
            given = "; ".join(f"`{name}` is {what}" for name, what in error["given"].items())
            inside = f"The error arises inside `{error['called']}`, which this line calls."
            inside += f" There, {given}." * bool(given)
            frame = error["caller"]
        file, values = str(frame["file"]), clip(error.get("values", ""), 300)
        cell = f"{file.strip('<>')}, " if file.startswith("<cell ") else ""
        place = f"{cell}line {frame['line']}: {frame['code']}"
        return cls(
            kind, text, clip(frame["function"], 60), clip(place, 200), clip(inside, 400), values
        )

    @property
    def summary(self) -> str:
        """What happened, in one line."""
        if self.kind == "KernelExit":
            return self.text
        told = _CAUSES.get(self.kind, ("", "", ""))[1]
        return told or f"{self.kind}: {self.text}".removesuffix(": ")

    @property
    def where(self) -> str:
        """The student's function and line."""
        named = self.function and not self.function.startswith("<")
        return f"in {self.function}, {self.place}" if named else f"at {self.place}"

    def __str__(self) -> str:
        return f"{self.summary}\n{self.where}" if self.place else self.summary

    def as_mistake(self, name: str, call: str) -> Mistake:
        """Explain the crash of a call to, or a reading of, `name`."""
        if self.kind == "NotImplementedError":
            return Mistake(NOT_ATTEMPTED, f"Fill in `{self.function or name}`, then run its cell.")
        if self.kind == "Undefined":
            hint = f"`{self.text}` is not defined. Keep that name, and run the cell that holds it."
            return Mistake("undefined", hint)
        if self.kind == "TypeError" and not self.place:
            hint = f"`{name}` must be a function with the parameters that the task gives it."
            return Mistake("wrong-parameters", hint, call, got=self)
        label = _CAUSES.get(self.kind, ("crash",))[0]
        hint = advice(self.kind, self.text, self.place)
        if self.values and self.kind in _ABOUT_VALUES and "positional" not in self.text:
            hint = f"On that line, {self.values}. {hint}"
        if self.inside and label not in FATAL:
            hint = f"{self.inside} Look at what you pass to it, and in which order."
        return Mistake(label, hint, call, got=self)
