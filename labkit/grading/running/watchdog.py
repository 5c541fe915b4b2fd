"""End an endless loop without fork or signals, so that it works on Windows too.

A helper thread watches the clock and asks the interpreter to raise `TimeLimit` in the thread
that is running. That reaches any Python loop, but not the inside of one long call into C code.
"""

import ctypes
import sys
import threading
import time
from types import FrameType
from typing import Any

from labkit.grading.verdicts import CannotJudge

#: The processor time that one batch of calls to an answer may take, in a lab or an exercise.
SECONDS_ALLOWED = 3.0
#: A batch that is slow, but plainly on its way to an end, gets so many times as long.
PATIENCE = 5
_POLL_SECONDS = 0.05
_active: dict[int, "time_limit"] = {}


def start_thread(thread: threading.Thread) -> None:
    """Start a thread that keeps time. Without one, no answer can be run safely."""
    try:
        thread.start()
    except RuntimeError:
        raise CannotJudge(
            "The checker needs a thread to stop endless loops, and this Python cannot start one. "
            "Your answer may well be right. Check it in JupyterLab or on Colab."
        ) from None


class Stopwatch:
    """Wall time without the stretches in which this process did not run, as on a frozen machine.

    Read it every `interval` seconds: a much longer gap between two readings is such a stretch.
    """

    def __init__(self, interval: float) -> None:
        self._longest_gap = 3 * interval
        self._last = time.monotonic()
        self._seconds = 0.0

    def read(self) -> float:
        """Return the seconds so far."""
        last, self._last = self._last, time.monotonic()
        self._seconds += min(self._last - last, self._longest_gap)
        return self._seconds


class TimeLimit(BaseException):
    """Code ran for too long. It is not an `Exception`, so `except Exception` lets it through.

    `stuck` holds the calls that lasted through the second half of the time, and their lines.
    """

    def __init__(self) -> None:
        # Raised on the very doorstep of `__exit__`, it would keep that from running.
        limit, raised_in = _active.get(threading.get_ident()), sys._getframe().f_back
        self.stuck = limit.stuck if limit else {}
        if limit and limit.expired and raised_in and raised_in.f_code is limit.__exit__.__code__:
            limit._disarm()

    def __del__(self) -> None:
        # Dropped while the limit is still in force: a bare `except:` has swallowed it.
        limit = _active.get(threading.get_ident())
        if limit is not None and limit.expired:
            limit._raise_on_next_line(sys._getframe().f_back)


def wall_backstop(seconds: float) -> float:
    """Return the wall time after which code with this CPU limit counts as asleep for ever."""
    return 10 * seconds + min(30.0, 100 * seconds)


class time_limit:
    """Raise `TimeLimit` in a `with` block once it has used `seconds` of CPU time.

    CPU time does not grow while other programs hold the processor, so a busy machine does not
    trip the limit. Code that sleeps in a loop is stopped after `wall_backstop(seconds)`.
    A function that is called in the block cannot escape with a bare `except:`.

    >>> try:
    ...     with time_limit(0.05):
    ...         while True:
    ...             pass
    ... except TimeLimit:
    ...     print("stopped")
    stopped
    """

    def __init__(self, seconds: float = SECONDS_ALLOWED) -> None:
        self.seconds = seconds
        self.expired = False
        self.stuck: dict[FrameType, set[int]] = {}

    def __enter__(self) -> "time_limit":
        self._thread = threading.get_ident()
        self._frame: FrameType | None = sys._getframe(1)
        self._tracer = sys.gettrace()
        self._outer = _active.get(self._thread)
        self._finished = threading.Event()
        self._lock = threading.Lock()
        start_thread(threading.Thread(target=self._watch, args=[time.process_time()], daemon=True))
        _active[self._thread] = self
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        try:
            self._disarm()
        except TimeLimit:  # it arrived just as the block was ending
            self._disarm()
        if self.expired and kind is None:
            raise TimeLimit

    def _disarm(self) -> None:
        with self._lock:
            self._finished.set()
            self._frame = None
            if self._outer is None:
                _active.pop(self._thread, None)
            else:
                _active[self._thread] = self._outer
        if self.expired:
            sys.settrace(self._tracer)

    def _watch(self, cpu_at_start: float) -> None:
        wall = Stopwatch(_POLL_SECONDS)
        while not self._finished.wait(min(_POLL_SECONDS, self.seconds / 2)):
            cpu = time.process_time() - cpu_at_start
            spent = max(cpu / self.seconds, wall.read() / wall_backstop(self.seconds))
            if spent < 0.5:
                continue
            with self._lock:
                inside = self._frames_inside(sys._current_frames().get(self._thread))
                if self._finished.is_set() or inside is None:
                    return
                if inside and inside[-1].f_code.co_filename == __file__:
                    continue  # the block has not begun, or is already ending
                if not self.expired:
                    self._sample(inside)
                if spent < 1:
                    continue
                self.expired = True
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._thread), ctypes.py_object(TimeLimit)
                )

    def _sample(self, inside: list[FrameType]) -> None:
        lasting = self.stuck or {frame: set() for frame in inside}
        self.stuck = {f: lasting[f] | {f.f_lineno or 0} for f in inside if f in lasting}

    def _frames_inside(self, frame: FrameType | None) -> list[FrameType] | None:
        """Return the calls made from the `with` block, innermost first; None if it was left."""
        frames = []
        while frame is not None and frame is not self._frame:
            frames.append(frame)
            frame = frame.f_back
        return None if frame is None else frames

    def _raise_on_next_line(self, frame: FrameType | None) -> None:
        """Raise again as soon as the code has left the `except:` block that swallowed us."""

        def interrupt(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line" and not self._finished.is_set():
                raise TimeLimit
            return interrupt

        # Not in the frame of the `with` itself, where raising could skip `__exit__`.
        for inner in self._frames_inside(frame) or ():
            if inner.f_code.co_filename != __file__:
                inner.f_trace = interrupt
        sys.settrace(lambda frame, event, argument: None)
