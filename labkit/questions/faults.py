"""Questions that show about ten lines of code with one fault, to find and then to trace."""

import functools
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import code


class Fault(NamedTuple):
    """Text of the right code, the text that takes its place, and what then goes wrong."""

    right: str
    faulty: str
    effect: str


class Listing(NamedTuple):
    """A right function, what it should do, and the faults that one line of it can be given."""

    purpose: str
    source: str
    faults: Sequence[Fault]

    def with_fault(self, fault: Fault) -> str:
        """Return the code with this fault."""
        return self.source.replace(fault.right, fault.faulty)

    def problem(self, draws: Draws, inputs: Callable[[Draws], Sequence[Any]]) -> Problem:
        """Ask for the faulty line, and for a result on inputs that show the fault."""
        fault = draws.choice(self.faults)
        lines = self.with_fault(fault).split("\n")
        line = self.source[: self.source.index(fault.right)].count("\n") + 1
        # Other inputs, and not another fault, so that the faults come up equally often.
        for _ in range(100):
            arguments = inputs(draws)
            got, wanted = run("\n".join(lines), arguments), run(self.source, arguments)
            if got != wanted:
                break
        call = f"{lines[0][4:].partition('(')[0]}({', '.join(map(repr, arguments))})"
        mended = self.source.split("\n")[line - 1].strip()
        return Problem(
            f"{self.purpose} Exactly one line has a fault."
            + code("\n".join(f"{at:2}  {text}" for at, text in enumerate(lines, 1))),
            [
                Part("Which line has the fault?", line, f"{fault.effect} It should be `{mended}`"),
                Part(
                    f"What does `{call}` return, with the fault still in it?",
                    got,
                    f"Follow the code as it is. Without the fault it would return `{wanted}`.",
                    [(wanted, "That is what the right code returns. Follow the faulty line.")],
                ),
            ],
        )


def run(source: str, arguments: Sequence[Any]) -> Any:
    """Call the function of one of the bank's own listings."""
    return _function(source)(*deepcopy(arguments))


@functools.cache
def _function(source: str) -> Callable[..., Any]:
    defined: dict[str, Any] = {}
    exec(source, {}, defined)
    return defined.popitem()[1]
