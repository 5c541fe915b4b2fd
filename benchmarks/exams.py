"""What 300 papers cost, beside grading a class: python benchmarks/exams.py [--students 300]

Each command runs as an instructor runs it, start-up included. Linux only.
"""

import argparse
import ctypes
import tempfile
from pathlib import Path

from grading import LABKIT, PR_SET_CHILD_SUBREAPER, grade, mixed_download, run
from timing import print_table

from labkit.questions import bank

EXAMS = {
    "An hour on lessons 1 to 7": ["--lessons", "1-7"],
    "Every question of the bank": ["--lessons", f"0-{max(bank.lessons())}", "--questions", "all"],
}


def rows(folder, students):
    files, _ = mixed_download(folder, students)
    grading = grade(folder, files).cpu
    yield f"Grading {students} students", f"{grading:.1f}", "1"
    for number, (name, options) in enumerate(EXAMS.items()):
        more = ["--papers", "300", "--seed", "benchmark", "-o", f"exam-{number}"]
        cpu = run([*LABKIT, "exam", *options, *more], folder).cpu
        yield f"{name}, 300 papers", f"{cpu:.1f}", f"{cpu / grading:.3f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=300)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that orphans' time counts
    with tempfile.TemporaryDirectory() as scratch:
        table = rows(Path(scratch), parser.parse_args().students)
        print_table(["Work", "CPU s", "Share of grading"], table)
