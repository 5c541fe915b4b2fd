"""What a student sees after pressing Stop in a check: a sentence, and none of our traceback."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Given = ParamSpec("Given")
Made = TypeVar("Made")


class CheckStopped(KeyboardInterrupt):
    """Still an interrupt, so that the cells below do not run."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return ["The check was stopped, so it has no verdict. Nothing is lost: run the cell again."]


def stoppable(check: Callable[Given, Made]) -> Callable[Given, Made]:
    """Turn an interrupt inside `check` into a `CheckStopped`."""

    @wraps(check)
    def checked(*arguments: Given.args, **options: Given.kwargs) -> Made:
        try:
            return check(*arguments, **options)
        except KeyboardInterrupt:
            raise CheckStopped from None

    return checked
