"""What a student's habits, and trouble on the machine, cost: nothing."""

import os
import signal
import sys
import time

import pytest

from labkit.grading.checking import Examiner, check_notebook, check_own_notebook
from labkit.grading.checks.marking import in_process
from labkit.grading.feedback.opening import Unchecked
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.labs import Task
from labkit.grading.lab.notebooks import code_cells
from labkit.grading.running.definitions import Definitions
from labkit.grading.running.launch import Subprocess
from labkit.grading.running.session import Limits
from labkit.grading.running.watchdog import Stopwatch
from labkit.grading.verdicts import Mistake

RIGHT = "def load(bag, weights): return sum(b * w for b, w in zip(bag, weights))"
WRONG = "def load(bag, weights): return 0"


def check_best(student):
    if student.read("best") != [1, 2]:
        raise Mistake("wrong-value", "Look again.")


@pytest.fixture(scope="module")
def lab(knapsack):
    """The author's lab with a task whose answer is a variable."""
    tasks = {"load": 4, "random_bag": 6, "best": 1}
    return knapsack._with_points(tasks, [Task("best", "The best", 1, check_best)])


def solved(lab, *sources):
    notebook = reference_copy(lab, lab.variant(1))
    added = ["best = [1, 2]\nlab.check('best')", *sources]
    notebook["cells"] += [{"cell_type": "code", "source": source} for source in added]
    return notebook


def mark(lab, *sources, **options):
    return check_notebook(solved(lab, *sources), lab, lab.variant(1), **options)


def test_absent_packages_and_lines_for_colab_cost_nothing_wherever_they_stand(lab):
    notebook = solved(lab, "import os\nos.chdir('/content/drive')\n" + RIGHT)
    habits = """import nonesuch as pd, math
from google.colab import drive
drive.mount('/content/drive')
!pip install nonesuch
%load_ext google.colab.data_table
from nonesuch.plots import *
pd.options.rows = 5
def table(rows: pd.Frame | list) -> pd.Frame: return pd.Frame(rows)
"""
    answers = notebook["cells"][2]["source"].replace("\n\n\n", f"\n{habits}")
    answers = answers.replace("    while", "    import nonesuch.more\n    math.sqrt(1)\n    while")
    notebook["cells"][2]["source"] = f"%%time\n{habits}{answers}"
    report = check_notebook(notebook, lab, lab.variant(1))
    assert (report.score, report.unjudged) == (11, None)


@pytest.mark.parametrize(
    ("source", "task"),
    [
        ("import nonesuch as pd\ndef load(bag, weights): return pd.Series(bag).dot(weights)", 0),
        ("from nonesuch import jit\n@jit\n" + RIGHT + "\nlab.check('load')", 0),
        ("from nonesuch import *\ndef load(bag, weights): return dot(bag, weights)", 0),
        ("import nonesuch\ndef load(*a):\n try: return nonesuch.dot(*a)\n except: return 0", 0),
        (
            "from nonesuch import r\nbest = []\nfor n in r: best.append(n)\nlab.check('best')",
            2,
        ),
    ],
)
def test_an_answer_that_needs_an_absent_package_gets_no_score(lab, source, task):
    report = mark(lab, source)
    assert (report.score, report.unjudged.package) == (None, "nonesuch")
    assert [verdict.status == "not judged" for verdict in report.tasks] == [
        position == task for position in range(3)
    ]


def test_the_author_is_warned_of_a_package_that_the_grader_may_lack(lab, tmp_path):
    (tmp_path / "extras.py").write_text("def pair(): return [1, 2]", encoding="utf-8")
    notebook = solved(lab, "import extras, pytest\nbest = extras.pair()\nlab.check('best')")
    report = check_own_notebook(notebook, lab, lab.variant(1), tmp_path)
    assert report.score == 11
    assert [verdict.packages for verdict in report.tasks] == [[], [], ["extras"]]
    assert "relies on `extras`," in report.tasks[2].message


def in_a_kernel(lab, cells):
    """Run cells and judge them as a kernel and a worker both do, with no process to start."""
    namespace = {}
    definitions = Definitions(namespace, {task.name: task.uses for task in lab.tasks})
    namespace["lab"] = Unchecked({}, definitions.note)
    carry_out = in_process(namespace, lab)
    for _, source in list(code_cells(solved(lab, *cells)))[1:]:
        exec(source, namespace)
        definitions.note(source)
    before = dict(namespace)
    examiner = Examiner(lab, lab.variant(1), lambda request: definitions.handle(request, carry_out))
    verdicts = examiner.verdicts()
    assert namespace == before
    return [verdict.name for verdict in verdicts if not verdict.passed]


REUSES = [
    ["for load in [3, 4]: pass"],
    ["load = load([1], [2])"],
    ["del load, best"],
    ["from operator import add as load"],
    ["def load(path): return path"],
    ["load = lambda a, b: 0\nload(1, 2)"],
    ["for load in (lambda a, b: 0, lambda a, b: 1): pass"],
    ["sum = zip = 0"],
    ["ONE = 1\ndef load(bag, weights): return ONE * np.dot(bag, weights)", "ONE = np = 2"],
    ["best.append(3)"],
    ["for best in range(3): pass"],
    ["best = random_bag([1, 2], 9, np.random.default_rng(1))"],
    [WRONG, RIGHT, "load = 5"],
    [WRONG, "def mended(bag, weights): return np.dot(bag, weights)\nfor load in [mended]: pass"],
    ["best = [0]\nlab.check('best')", "best = [1, 2]\nprint(best)"],
    ["def load(bag, weights): return later(bag, weights)", "later = np.dot"],
]
REDEFINITIONS = [
    ([WRONG], "load"),
    (["def load(*arguments): return 0", "load = 5"], "load"),
    (["load = lambda bag, weights: 0"], "load"),
    (["load = max\nlab.check('load')"], "load"),
    (
        ["def f(a, b): return np.dot(a, b)\ndef load(*a): return f(*a)", "def f(a, b): 0"],
        "load",
    ),
    (["best = [2, 1]"], "best"),
    (["best.reverse()\nlab.check('best')"], "best"),
]


@pytest.mark.parametrize("cells", REUSES, ids=lambda cells: cells[-1][:30])
def test_what_a_later_cell_does_to_a_name_costs_nothing(lab, cells):
    assert in_a_kernel(lab, ["import numpy as np", *cells]) == []


@pytest.mark.parametrize(("cells", "task"), REDEFINITIONS)
def test_a_real_redefinition_counts(lab, cells, task):
    assert in_a_kernel(lab, ["import numpy as np", *cells]) == [task]


def test_the_worker_names_what_was_reused(lab):
    report = mark(lab, "for load in [3, 4]: sum = load", "best.clear()")
    assert report.score == 11
    assert "`load`, `sum`" in report.tasks[0].note and "`best`" in report.tasks[2].note


def test_a_stopwatch_skips_the_time_for_which_it_stood_still(monkeypatch):
    readings = iter([0, 0.1, 40, 40.1])
    monkeypatch.setattr(time, "monotonic", lambda: next(readings))
    wall = Stopwatch(0.1)
    assert [wall.read() for _ in range(3)][-1] == pytest.approx(0.5)


def troubled(trouble, times):
    """A launcher whose first workers get a signal as a check reaches them."""
    workers = []

    class Troubled(Subprocess):
        def __init__(self):
            super().__init__()
            workers.append(self)
            self.pipe, self.writer, self.flush = self.writer, self, self.writer.flush

        def write(self, data):
            if len(workers) <= times and b'"name":"load"' in data:
                os.kill(self._process.pid, trouble)
            self.pipe.write(data)

        def close(self):
            self.writer = self.pipe
            return super().close()

    return Troubled


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(
    ("trouble", "times", "score"), [("SIGSTOP", 1, 11), ("SIGKILL", 1, 11), ("SIGKILL", 9, None)]
)
def test_a_frozen_or_killed_worker_costs_no_marks(lab, trouble, times, score):
    launcher = troubled(getattr(signal, trouble), times)
    report = mark(lab, launcher=launcher, limits=Limits(idle_seconds=2))
    assert report.score == score and bool(report.unjudged) == (score is None)


def test_a_worker_that_cannot_start_gives_no_score(lab):
    def launcher():
        raise BlockingIOError(11, "Resource temporarily unavailable")

    report = mark(lab, launcher=launcher)
    assert report.score is None and "temporarily" in report.unjudged.reason
