"""Worker processes that are safe to stop at any moment."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from labkit.ga._engine.interrupts import abandon, stop_put_off, unless_abandoned

# Stop and Ctrl+C reach every worker too. One that was sending an answer would leave half of it
# behind, and this process would wait for the rest for ever. So only this process obeys them.
_IGNORE_STOP = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}


@contextmanager
def in_workers(
    workers: int, function: Callable[..., Any], jobs: Iterable[tuple[Any, ...]]
) -> Iterator[Iterator[Any]]:
    """Give `function(*job)` for each job, in order. An error in the block ends the jobs."""
    from joblib import Parallel, delayed, parallel

    ticket, answers = uuid4().hex, None
    calls = (delayed(unless_abandoned)(ticket, function, *job) for job in jobs)
    cluster = getattr(parallel.get_active_backend()[0], "client", None)  # Dask's, if it is in use
    with _quiet_shutdown():
        try:
            with stop_put_off():  # while joblib starts its workers, it would lose one
                if cluster is not None:
                    cluster.run(_ignore_stop, socket.gethostname(), _our_processes())
                answers = Parallel(workers, return_as="generator", **_IGNORE_STOP)(calls)
            yield answers
        except BaseException as error:
            abandon(ticket)  # joblib kills its own processes, but not threads or a cluster's
            if cluster is not None:
                with suppress(Exception):  # a broken cluster must not hide the first error
                    cluster.run(abandon, ticket, on_error="ignore")
            if isinstance(error, KeyboardInterrupt) and workers != 1:
                vars(error)["_render_traceback_"] = partial(_without_joblib, error)
            if answers is not None:
                answers.throw(error)
            raise


def _without_joblib(stop: BaseException) -> list[str]:
    """What a notebook shows after Stop. The traceback would only show joblib waiting."""
    return ["KeyboardInterrupt", *getattr(stop, "__notes__", ())]


def _our_processes() -> set[int]:
    import psutil

    return {child.pid for child in psutil.Process().children(recursive=True)}


def _ignore_stop(host: str, processes: set[int]) -> None:
    """Run in each Dask worker. Those that our process started would get its Stop, and die."""
    if socket.gethostname() == host and os.getpid() in processes:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _quiet_shutdown() -> Iterator[None]:
    """After joblib has killed its workers, its thread may look for a job that it has dropped."""
    if threading.current_thread() is not threading.main_thread():  # the hook is not a thread's own
        yield
        return
    usual = threading.excepthook

    def on_error(failed: Any) -> None:
        killed = getattr(getattr(failed.thread, "executor_flags", None), "kill_workers", False)
        if killed and failed.exc_type is KeyError:
            failed.thread.join_executor_internals()  # which was all that it had left to do
        else:
            usual(failed)

    threading.excepthook = on_error
    try:
        yield
    finally:
        threading.excepthook = usual
