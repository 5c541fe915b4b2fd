"""Check many notebooks on all cores, handing over each result as soon as it is there."""

import importlib.util
import multiprocessing
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import connection
from pathlib import Path
from typing import TypeVar

import psutil

from labkit.classroom import ClassroomError
from labkit.classroom.release.record import Release
from labkit.classroom.sandbox.checks import Job, Settings, save_failure, save_result
from labkit.classroom.sandbox.launcher import ConfinedLauncher, confinement

Progress = Callable[[int, int], None]  # told how many are done, and how many there are
Given = TypeVar("Given")
Made = TypeVar("Made")


def check_all(
    jobs: list[Job], release: Release, settings: Settings, private: list[Path], progress: Progress
) -> None:
    """Check the notebooks and store their results."""
    run_all(save_result, save_failure, jobs, release, settings, private, progress)


def run_all(
    work: Callable[[Given, Release, Settings, ConfinedLauncher | None], Made],
    failed: Callable[[Given, str], Made],
    jobs: list[Given],
    release: Release,
    settings: Settings,
    private: list[Path],
    progress: Progress,
) -> list[Made]:
    """Do some `work` on each student's notebook. No sandbox shows the `private` paths.

    Where the work itself breaks down, `failed` is told why, and gives the outcome.
    """
    # Windows allows a pool no more than 61 processes.
    judges = min(settings.jobs or _cores(), len(jobs), 61 if sys.platform == "win32" else len(jobs))
    progress(0, len(jobs))
    modules = [*_imported_by(release.as_issued().master), "labkit.catalogue"]  # for the stand-ins
    with confinement(private, modules) if settings.confined else nullcontext() as launcher:
        # Loaded while the fork server starts, and before the judges do, so that it is done once.
        from labkit.grading import checking  # noqa: F401

        with _pool(judges, _Judge(release, settings, launcher)) as pool:
            waiting = {pool.submit(_do, work, job): job for job in jobs}
            made = {}
            for future in as_completed(waiting):
                made[future] = _outcome(future, partial(failed, waiting[future]))
                progress(len(made), len(jobs))
    return [made[future] for future in waiting]


def _imported_by(master: Path) -> list[str]:
    """Name the parts of labkit that a lab's notebooks import."""
    lines = re.findall(r"from labkit import ([\w, ]+)", master.read_text("utf-8", "replace"))
    named = {f"labkit.{name}" for line in lines for name in re.findall(r"\w+", line)}
    return sorted(filter(importlib.util.find_spec, named))


def _outcome(future: Future[Made], failed: Callable[[str], Made]) -> Made:
    try:
        return future.result()
    except (ClassroomError, BrokenProcessPool):
        raise  # The machine's fault: it would strike every other student too.
    except Exception as error:
        return failed(f"{type(error).__name__}: {error}"[:300])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass(frozen=True)
class _Judge:
    """What a process needs that holds the checks and the seed, and runs no student's code."""

    release: Release
    settings: Settings
    launcher: ConfinedLauncher | None


@contextmanager
def _pool(count: int, judge: _Judge) -> Iterator[ProcessPoolExecutor]:
    # A fork is far cheaper, but is not safe from a server's thread.
    may_fork = sys.platform == "linux" and threading.current_thread() is threading.main_thread()
    context = multiprocessing.get_context("fork" if may_fork else "spawn")
    stop_signal, stop = context.Pipe(duplex=False)
    not_judges = set(multiprocessing.active_children())
    with (
        stop_signal,
        stop,
        ProcessPoolExecutor(count, context, _start, (judge, stop_signal)) as pool,
    ):
        try:
            yield pool
        except BrokenProcessPool:
            raise ClassroomError(
                "A grading process was killed, perhaps for want of memory. Finished checks are "
                "kept: run the command again, with a lower --jobs."
            ) from None
        except BaseException:
            # An unconfined worker has no sandbox to end it, and would outlive its judge.
            judges = set(multiprocessing.active_children()) - not_judges
            workers = [w for each in judges if not judge.launcher for w in _descendants(each.pid)]
            stop.send(None)
            for worker in workers:
                with suppress(psutil.Error):
                    worker.kill()
            raise


def _descendants(pid: int | None) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return psutil.Process(pid).children(recursive=True)
    return []


_judge: _Judge


def _start(judge: _Judge, stop_signal: connection.Connection) -> None:
    global _judge
    _judge = judge
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def leave_with_parent() -> None:
        connection.wait([stop_signal, parent.sentinel])
        os._exit(1)  # That closes this judge's sandbox, and so ends all in it.

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _do(work: Callable[..., Made], job: object) -> Made:
    return work(job, _judge.release, _judge.settings, _judge.launcher)
