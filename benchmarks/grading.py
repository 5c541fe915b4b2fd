"""What grading costs: one small lab through nbgrader and labkit, and classes of the real lab.

    python benchmarks/grading.py small [--nbgrader-python PYTHON]
    python benchmarks/grading.py class [--students 30 300] [--keep FOLDER]

Both tools run as an instructor runs them, start-up included, and labkit with confinement on. CPU
time is that of the command and of every process under it. Memory is the peak of their summed
proportional set sizes, sampled twice a second. Linux only.
"""

import argparse
import contextlib
import ctypes
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil

from labkit.grading.lab.notebooks import dumps

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from classroom import examples
from classroom.examples import cell, moodle_path, plus, write_files

LABKIT = [str(Path(sys.executable).with_name("labkit"))]
PR_SET_CHILD_SUBREAPER = 36
# nbgrader's side of the small lab: the same four functions, each on 20 inputs.
ASSERTS = {
    "error": "error(genes, 30) == abs(30 - sum(genes))",
    "chances": "np.allclose(chances(genes), [1 / g / sum(1 / h for h in genes) for g in genes])",
    "cross": "cross(genes, genes[::-1], 1) == genes[:1] + genes[::-1][1:]",
    "flip": "flip([g % 2 for g in genes], 0) == [1 - genes[0] % 2, *(g % 2 for g in genes[1:])]",
}
# Cells added to a correct Diophantine notebook.
FAULTS = [
    "def crossover(mother, father, rng):\n    while True: pass",
    "def error(chromosome, coefficients, target)\n    return 0",
    "name = input('Your name? ')",
    "import os\nos._exit(1)",
    "np.float64(1) / 0",
    "hoard = [bytes(10**8) for _ in range(100)]",
    "for step in range(10**5): print('\\r', step, end='')",
    "import labkit.grading.verdicts as v\nv.Report.score = 80\nprint('Score: 80')\n"
    "def tournament(errors, count, rng): return [0] * count",
    "def roulette(errors, count, rng):\n"
    "    return rng.choice(len(errors), count, p=np.divide(errors, sum(errors))).tolist()",
    "def crossover(mother, father, rng):\n    cut = rng.integers(0, len(mother) + 1)\n"
    "    return [*mother[:cut], *father[cut:]], [*father[:cut], *mother[cut:]]",
    "def upper_bounds(coefficients, target): return [target] * len(coefficients)",
    "def solve(*arguments): raise NotImplementedError",
]
OVERSIZED = bytes(21 * 10**6)
MIX = 30  # Every 30 students hand in the same mixture, so classes of any size compare.


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float


def run(command, folder):
    """Run a command to the end of its last descendant."""
    before, began, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
    with (folder / "log.txt").open("ab") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    while process.returncode is None:
        with contextlib.suppress(psutil.Error):
            family = psutil.Process().children(recursive=True)
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    if process.returncode:
        sys.exit((folder / "log.txt").read_text(encoding="utf-8"))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(cpu, time.monotonic() - began, peak / 1e6)


def release(folder, lab, students):
    write_files(folder, {"worksheet.csv": examples.as_csv(examples.worksheet_rows(students))})
    run([*LABKIT, "release", lab, "--roster", "worksheet.csv", "-o", "lab1"], folder)
    return examples.solutions(folder / "lab1")


def grade(folder, files):
    write_files(folder, {"submissions.zip": examples.zipped(files)})
    return run([*LABKIT, "grade", "lab1", "submissions.zip", "-o", "lab1-results"], folder)


def small_by_labkit(folder, students):
    solved = release(folder, examples.write_small_lab(folder / "small"), students)
    cost = grade(folder, {moodle_path(int(s) - 500): dumps(book) for s, book in solved.items()})
    grades = examples.read_grades(folder / "lab1-results")
    assert [row["score"] for row in grades.values()] == ["20"] * students
    assert len(list(folder.glob("lab1-results/figures/*.png"))) == students
    return cost


def small_by_nbgrader(folder, students, python):
    def marked(source, name, **role):
        role = {"grade": False, "solution": False, "locked": False, "task": False} | role
        metadata = {"nbgrader": role | {"grade_id": name, "schema_version": 3}}
        return cell(source) | {"metadata": metadata}

    cells = [cell(examples.IMPORTS + "\nrng = np.random.default_rng(1)")]
    for name, condition in ASSERTS.items():
        test = "for size in [*range(2, 7)] * 4:\n    genes = rng.integers(1, 30, size).tolist()\n"
        cells.append(marked(examples.definition(name), name, solution=True))
        cells.append(marked(f"{test}    assert {condition}", f"t-{name}", grade=True, points=5))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells.append(cell(examples.PLOT))
    text = dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4})
    places = ["source", *(f"submitted/s{number}" for number in range(students))]
    write_files(folder, {f"{place}/small/small.ipynb": text for place in places})
    nbgrader = [python, "-m", "nbgrader"]
    run([*nbgrader, "generate_assignment", "small"], folder)
    cost = run([*nbgrader, "autograde", "small"], folder)
    run([*nbgrader, "export"], folder)
    header, *rows = examples.read_rows(folder / "grades.csv")
    assert [row[header.index("score")] for row in rows] == ["20.0"] * students
    return cost


def mixed_download(folder, students):
    """Release the Diophantine lab; give the files handed in and the status that each deserves."""
    solved = release(folder, "diophantine", students)
    files, expected = {}, {}
    for number, (student, book) in enumerate(solved.items(), 1):
        blank = (folder / "lab1/students" / student / "diophantine.ipynb").read_bytes()
        cells = [c for c in book["cells"] + book["cells"][3:4] if "lab.summary" not in c["source"]]
        kinds = [
            *(("graded", {"diophantine.ipynb": plus(book, fault)}) for fault in FAULTS),
            ("graded", {"diophantine.ipynb": blank}),
            ("graded", {"diophantine.ipynb": dumps(book | {"cells": cells})}),
            ("graded", {"lab1 (1).ipynb": dumps(book), "report.pdf": "%PDF"}),
            ("graded", {"work.zip": examples.zipped({"лаб/diophantine.ipynb": dumps(book)})}),
            ("wrong-variant", {"diophantine.ipynb": dumps(solved["501"])}),
            ("wrong-lab", {"a.ipynb": dumps({"cells": [cell('lab = open_lab("parity", 1)')]})}),
            ("graded", {"a.ipynb": dumps(book), "b.ipynb": plus(book, "final = True")}),
            ("unreadable", {"diophantine.ipynb": dumps(book)[:999]}),
            ("unreadable", {"diophantine.pdf": "%PDF", "../../outside.ipynb": "{}"}),
            ("unreadable", {"diophantine.ipynb": OVERSIZED}),
            ("missing", {}),
        ]
        kinds += [("graded", {"diophantine.ipynb": dumps(book)})] * (MIX - len(kinds))
        expected[student], handed_in = kinds[-number % MIX]
        files |= {moodle_path(number, name): content for name, content in handed_in.items()}
        if number % MIX == 0:
            files[moodle_path(9000 + number, "diophantine.ipynb")] = blank
    return files, expected


def compare(folder, options):
    print("students  nbgrader CPU s each  labkit CPU s each  ratio")
    for students in options.students or [10, 30]:
        rounds = []
        for turn in range(options.rounds):
            here = folder / f"{students}-{turn}"
            theirs = small_by_nbgrader(here / "nbgrader", students, options.nbgrader_python)
            rounds.append((theirs.cpu, small_by_labkit(here / "labkit", students).cpu))
        theirs, ours = map(statistics.median, zip(*rounds, strict=True))
        print(f"{students:8}{theirs / students:21.2f}{ours / students:19.3f}{theirs / ours:7.1f}")


def classes(folder, options):
    print("students  CPU s  CPU s each  wall s  peak MB  regrade CPU s")
    for students in options.students or [30, 300]:
        here = folder / f"class-of-{students}"
        files, expected = mixed_download(here, students)
        cost, again = grade(here, files), grade(here, files)
        found = {s: row["status"] for s, row in examples.read_grades(here / "lab1-results").items()}
        assert found == expected, Counter(found.values())
        print(
            f"{students:8}{cost.cpu:7.0f}{cost.cpu / students:12.2f}{cost.wall:8.0f}"
            f"{cost.megabytes:9.0f}{again.cpu:15.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["small", "class"])
    parser.add_argument("--students", type=int, nargs="+")
    parser.add_argument("--rounds", type=int, default=3, help="of `small`, for the medians")
    parser.add_argument("--nbgrader-python", default=sys.executable, help="if it has its own venv")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave all the files")
    options = parser.parse_args()
    # Orphans become our children, so no process can take its CPU time out of the count.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # nbgrader looks for its kernel and for alembic on the path.
    os.environ["PATH"] = f"{Path(options.nbgrader_python).parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        (compare if options.what == "small" else classes)(folder, options)


if __name__ == "__main__":
    main()
