"""Talk to one worker, and end it from outside if it hangs, sleeps or swells."""

import threading
import time
from dataclasses import dataclass
from typing import Any

from labkit.grading.running.crashes import Crash
from labkit.grading.running.launch import Worker
from labkit.grading.running.messages import receive, send
from labkit.grading.running.watchdog import Stopwatch, start_thread, wall_backstop
from labkit.grading.verdicts import CannotJudge

_POLL_SECONDS = 0.2
_KILLED = -9  # the exit code of a process that the system ended, as it does when memory runs out


@dataclass(frozen=True)
class Limits:
    """What a notebook may use. `time_scale` multiplies every limit on time, the checks' too.

    With `course_only`, packages from outside the course count as absent.
    """

    cell_seconds: float = 20.0
    idle_seconds: float = 30.0
    memory_bytes: int = 2 * 2**30
    restarts: int = 8
    time_scale: float = 1.0
    course_only: bool = False


class WorkerLost(Exception):
    """The worker has ended; `crash` says why. It was `killed` if that was none of our doing."""

    def __init__(self, crash: Crash, killed: bool = False) -> None:
        super().__init__(crash)
        self.crash = crash
        self.killed = killed

    @property
    def doubtful(self) -> bool:
        """Whether trouble on the machine would have looked the same."""
        return self.killed or self.crash.kind == "Asleep"


def expect_healthy_machine(lost: WorkerLost) -> None:
    """Raise `CannotJudge` if the worker was killed, or if a little work takes very long."""
    if lost.killed:
        raise CannotJudge("Python was killed twice, perhaps for want of memory on this machine.")
    began, enough = time.monotonic(), time.thread_time() + 0.03
    while time.thread_time() < enough:
        pass
    if time.monotonic() - began > 50 * 0.03:
        raise CannotJudge("This machine is too busy to run the notebook.")


class Supervisor:
    """Sends requests to a worker while a thread keeps an eye on it."""

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self._worker = worker
        self._limits = limits
        self._pending: tuple[float, float] | None = None  # CPU seconds allowed, and the start
        self._now = 0.0
        #: How long the last reply took, without any time for which the machine stood still.
        self.waited = 0.0
        self._cause: Crash | None = None
        self._closed = threading.Event()
        self._monitor = threading.Thread(target=self._watch, daemon=True)
        try:
            start_thread(self._monitor)
        except CannotJudge:
            worker.close()
            raise

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return the worker's reply. If none comes, close the worker and raise `WorkerLost`."""
        # The worker's own watchdog stops Python loops and loses nothing, so it gets to go first.
        self._pending = (1.25 * request["seconds"] + 0.5, began := self._now)
        try:
            send(self._worker.writer, request)
            return receive(self._worker.reader)
        except (EOFError, OSError, ValueError) as error:
            code = self.close()
            told = f"the kernel exited{f' with code {code}' if code is not None else ''}"
            if isinstance(error, ValueError):
                told = "the kernel sent an answer that was too large or unreadable"
            killed = code == _KILLED and not self._cause and not isinstance(error, ValueError)
            raise WorkerLost(self._cause or Crash("KernelExit", told), killed) from None
        finally:
            self._pending, self.waited = None, self._now - began

    def close(self) -> int | None:
        """End the worker and return its exit code."""
        if self._closed.is_set():
            return None
        self._closed.set()
        self._monitor.join()
        return self._worker.close()

    def _watch(self) -> None:
        idle_seconds = max(self._limits.idle_seconds * self._limits.time_scale, 1.0)
        watched, wall = None, Stopwatch(_POLL_SECONDS)
        while not self._closed.wait(_POLL_SECONDS):
            now = self._now = wall.read()
            if (pending := self._pending) is None or now - pending[1] < 1.5 * _POLL_SECONDS:
                continue
            allowed, began = pending
            cpu, memory = self._worker.usage()
            if pending is not watched:
                watched, first_cpu, active_cpu, active_at = pending, cpu, cpu, now
            # Even a very busy machine gives a working process a hundredth of a core.
            if cpu - active_cpu >= idle_seconds / 100:
                active_cpu, active_at = cpu, now
            if memory > self._limits.memory_bytes:
                self._cause = Crash("MemoryError")
            elif cpu - first_cpu > allowed:
                self._cause = Crash("TimeLimit")
            elif now - active_at > idle_seconds or now - began > wall_backstop(allowed):
                self._cause = Crash("Asleep")
            if self._cause:
                self._worker.kill()
                return
