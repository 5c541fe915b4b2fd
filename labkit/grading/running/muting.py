"""Let an answer's printing and drawing cost no time while it is called thousands of times."""

import contextlib
import importlib
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from labkit.grading.running.definitions import module_of, operands, rebound
from labkit.grading.running.surroundings import read_by, with_helpers

_SHOWING = re.compile(r"(matplotlib|pylab|labkit\.plots|IPython\.(core\.)?display|pprint)\b.*")


class NotDrawn:
    """Stands for a drawing library, and for whatever that makes. It does nothing."""

    def __getattr__(self, name: str) -> "NotDrawn":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **options: Any) -> "NotDrawn":
        """Draw nothing."""
        return self

    def __getitem__(self, position: Any) -> "NotDrawn":
        return self

    def __setitem__(self, position: Any, value: Any) -> None:
        pass

    def __enter__(self) -> "NotDrawn":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator["NotDrawn"]:
        yield self  # as in `(line,) = ax.plot(x)`

    def subplots(self, nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Any, Any]:
        """Give a figure and its axes, in the shape that they are unpacked from."""
        axes = np.empty((nrows, ncols), dtype=object)
        axes.fill(self)
        return self, axes.squeeze() if axes.size > 1 else self


def needs_real_drawing(error: dict[str, Any]) -> bool:
    """Say whether an error may come from computing with something that was not drawn."""
    return bool(re.search(f"{NotDrawn.__name__}|not enough values to unpack", error["text"]))


@contextlib.contextmanager
def muted(answer: Any, drawing: bool = True) -> Iterator[None]:
    """Take `print`, and unless told not to all `drawing`, from an answer and its helpers."""
    nothing = NotDrawn()
    with contextlib.ExitStack() as stack:
        for function in with_helpers(answer):
            code, namespace = function.__code__, function.__globals__
            built_in = operands(code, "LOAD_GLOBAL") & {"print", "display"} - namespace.keys()
            quiet: dict[str, Any] = dict.fromkeys(built_in, lambda *arguments, **options: None)
            for name, value in read_by(function).items():
                if drawing and _SHOWING.fullmatch(module_of(value)):
                    quiet[name] = nothing
            stack.enter_context(rebound(namespace, quiet))
            if drawing and "matplotlib.pyplot" in operands(code, "IMPORT_NAME"):
                importlib.import_module("matplotlib.pyplot")
                package = vars(importlib.import_module("matplotlib"))
                stack.enter_context(rebound(package, {"pyplot": nothing}))
        yield
