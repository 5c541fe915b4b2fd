"""The first `run.py start`, in this checkout and in that of another commit, with no caches.

python benchmarks/first_start.py COMMIT        (Linux and macOS; it downloads the packages twice)

CPU time is that of the processes which the student waits for.
"""

import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from timing import print_table

ROOT = Path(__file__).parents[1]


def first_start(commit):
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        variables = os.environ | {"PIP_NO_CACHE_DIR": "1", "JUPYTER_DATA_DIR": folder}
        command = [sys.executable, "run.py", "start", "--no-launch"]
        cpu, clock = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        started = subprocess.Popen(
            command, cwd=folder, env=variables, stdout=subprocess.DEVNULL, start_new_session=True
        )
        assert started.wait() == 0
        waited = time.perf_counter() - clock
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
        while is_running(started.pid):  # the packages are compiled in the background
            time.sleep(0.5)
        return waited, cpu, time.perf_counter() - clock - waited


def is_running(session):
    for process in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError):
            if os.getsid(process.pid) == session and process.status() != psutil.STATUS_ZOMBIE:
                return True
    return False


if __name__ == "__main__":
    times = {commit: first_start(commit) for commit in (sys.argv[1], "HEAD")}
    rows = [[commit, *(f"{seconds:.1f}" for seconds in row)] for commit, row in times.items()]
    ratios = [f"{new / old:.2f}" for old, new, _ in zip(*times.values(), range(2), strict=False)]
    print_table(
        ["Commit", "Seconds", "CPU s", "Then in the background, s"], [*rows, ["Ratio", *ratios, ""]]
    )
