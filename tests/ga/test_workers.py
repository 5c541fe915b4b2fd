"""Stop reaches the workers too, and may come while they start."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from labkit.ga._engine.workers import in_workers


def answers_to(function, jobs):
    with in_workers(2, function, jobs) as answers:
        return list(answers)


def test_a_worker_that_is_sent_stop_still_answers():
    def interrupted():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            return "cut short"
        return "whole"

    assert answers_to(interrupted, [(), ()]) == ["whole", "whole"]


def test_stop_is_not_lost_while_the_jobs_are_handed_out():
    class Finalised:
        def __del__(self):  # Python drops an exception here, as it does in joblib's finalisers
            signal.raise_signal(signal.SIGINT)

    def jobs():
        Finalised()
        yield (-1,)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            answers_to(abs, jobs())
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, usual)


def test_stop_between_two_answers_ends_the_workers():
    def wait(seconds):
        time.sleep(seconds)
        return os.getpid()

    with pytest.raises(KeyboardInterrupt), in_workers(2, wait, [(0,), (600,)]) as answers:
        worker = next(answers)
        raise KeyboardInterrupt
    assert not psutil.pid_exists(worker)
    assert answers_to(abs, [(-1,), (2,)]) == [1, 2]


def test_workers_can_be_started_from_a_thread():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(answers_to, abs, [(-1,), (2,)]).result() == [1, 2]


ON_DASK = """
import os, signal, threading, time, distributed, joblib
from labkit import ga

def slow(genes):
    open("started", "w").close()
    time.sleep(0.2)
    return 0

def press_stop():
    while not os.path.exists("started"):
        time.sleep(0.02)
    os.killpg(0, signal.SIGINT)  # as Jupyter does: to the kernel and all that it started

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.Client(n_workers=1, **local) as client, joblib.parallel_config("dask"):
        before = client.run(os.getpid)
        threading.Thread(target=press_stop).start()
        try:  # one piece would take over three minutes
            ga.evolve(ga.each(slow), ga.Bits(9), population=64_000, workers=-1)
        except KeyboardInterrupt as stop:
            assert "joblib" not in "".join(stop._render_traceback_())
        result = ga.evolve(ga.each(sum), ga.Bits(9), population=4, generations=1, workers=-1)
        print(result.generations, client.run(os.getpid) == before)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_after_stop_a_dask_cluster_is_alive_and_free(tmp_path):
    pytest.importorskip("distributed")
    (tmp_path / "job.py").write_text(ON_DASK)
    alone = {"cwd": tmp_path, "start_new_session": True, "timeout": 120}
    done = subprocess.run([sys.executable, "job.py"], capture_output=True, text=True, **alone)
    assert done.stdout == "1 True\n", done.stderr
