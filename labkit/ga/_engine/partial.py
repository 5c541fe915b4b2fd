"""Work that was cut short. It is kept for `so_far`, and never returned as if it were whole."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from labkit.ga._engine.interrupts import stop_never_lost
from labkit.ga._engine.old_results import note_cell, set_aside_after

Raw = TypeVar("Raw")
Final = TypeVar("Final")

STOPPED = "This was stopped, so it has no result. Run it again: do not go on with an OLD result."
NOTE = "ga.so_far() gives the work that was done before this, marked as partial."
_latest: Callable[[], Any] | None = None


def so_far() -> Any:
    """The work of the latest run or comparison that an interrupt or an error ended.

    It has the form that the call would have returned, and `partial` is true for whatever was cut
    short. To go on from a partial result, pass `initial=result.population` to `evolve`.
    """
    if _latest is None:
        raise LookupError(
            "There is no partial work: nothing was stopped, or it was stopped before any "
            "individual had been evaluated."
        )
    return _latest()


@contextmanager
def keeping_work(work_done: Callable[[str], Callable[[], Any] | None]) -> Iterator[None]:
    """If the block is cut short, `work_done(reason)` says how `so_far` can collect its work."""
    global _latest
    note_cell()
    try:
        with stop_never_lost():
            yield
    except BaseException as error:
        stopped = isinstance(error, KeyboardInterrupt)
        _latest = work_done("interrupted" if stopped else "error")
        if stopped and STOPPED not in getattr(error, "__notes__", ()):
            set_aside_after(error)
        for note, applies in (STOPPED, stopped), (NOTE, _latest is not None):
            if applies and note not in getattr(error, "__notes__", ()):
                error.add_note(note)
        raise


def in_final_form(run: Callable[[], Raw], form: Callable[[Raw], Final]) -> Final:
    """`form(run())`. If `run` is cut short, `so_far` gives `form` of its partial result.

    It is for a function that wraps a search and reworks the result, as `tsp.solve` does.
    """
    global _latest
    earlier = _latest
    try:
        raw = run()
    except BaseException:
        work = _latest
        # Without new work, such as after a wrong argument, older work keeps its own form.
        if work is not None and work is not earlier:
            _latest = lambda: form(work())  # noqa: E731
        raise
    return form(raw)


def latest() -> Callable[[], Any] | None:
    """What `so_far` would call now."""
    return _latest


def note_scored(error: BaseException, values: Any) -> None:
    """Leave on `error` the values of the first rows, which were ready when it came."""
    vars(error)["_scored"] = values


def scored(error: BaseException) -> Any:
    """Take back what `note_scored` left."""
    return vars(error).pop("_scored", [])
