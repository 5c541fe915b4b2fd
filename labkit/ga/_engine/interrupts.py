"""Making sure that Stop is obeyed, wherever it lands."""

import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class _Thread(threading.local):
    """What each thread knows for itself."""

    pressed = False  # Stop has been pressed during this run
    ticket: str | None = None  # in a worker: the call that the job belongs to


class _AbandonedError(BaseException):
    """Nobody waits for this job any more."""


_thread = _Thread()
_abandoned: deque[str] = deque(maxlen=100)


def obey_stop() -> None:
    """End the run now, if Stop was pressed and some code swallowed its exception."""
    if _thread.pressed:
        raise KeyboardInterrupt
    if _abandoned and _thread.ticket in _abandoned:
        raise _AbandonedError


def abandon(ticket: str) -> None:
    """Tell this process's jobs with this `ticket` to give up."""
    _abandoned.append(ticket)


def unless_abandoned(ticket: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Do a worker's job. Once its `ticket` is abandoned, it ends at the next `obey_stop`."""
    outer, _thread.ticket = _thread.ticket, _thread.ticket or ticket
    try:
        obey_stop()
        return function(*arguments)
    except _AbandonedError:
        if outer is not None:
            raise
    finally:
        _thread.ticket = outer


def _can_be_stopped() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def stop_never_lost() -> Iterator[None]:
    """Remember that Stop was pressed, for `obey_stop`.

    Its exception can get lost: in a bare `except:`, inside NumPy, or in a `__del__`, such as when
    Python clears away old figures. An exception that cannot leave a `__del__` goes to a hook.
    """
    usual, usual_hook = signal.getsignal(signal.SIGINT), sys.unraisablehook
    if not _can_be_stopped():
        yield
        return

    def on_stop(*press: Any) -> None:
        try:
            usual(*press)  # type: ignore[misc, operator]
        except KeyboardInterrupt:
            _thread.pressed = True
            raise

    def on_dropped(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            _thread.pressed = True
        else:
            usual_hook(dropped)

    outermost = getattr(usual_hook, "__code__", None) is not on_dropped.__code__
    try:
        sys.unraisablehook = on_dropped
        if callable(usual):
            signal.signal(signal.SIGINT, on_stop)
        yield
        obey_stop()
    finally:
        sys.unraisablehook = usual_hook
        if callable(usual):
            signal.signal(signal.SIGINT, usual)
        if outermost:  # one run may be part of another, or of a comparison
            _thread.pressed = False


@contextmanager
def stop_put_off() -> Iterator[None]:
    """Obey Stop only at the end of the block."""
    usual = signal.getsignal(signal.SIGINT)
    if not (_can_be_stopped() and callable(usual)):
        yield
        return
    presses: list[Any] = []
    signal.signal(signal.SIGINT, lambda *press: presses.append(press))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if presses:
            usual(*presses[0])
