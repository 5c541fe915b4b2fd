"""Stop means stop: press it in each long cell of a real kernel, and then run the cells below.

The lessons run in miniature (see `stopping.py`), so their `assert`s are taken out. That makes the
test stricter: an `assert` cannot be what saves the reader from a wrong table.
"""

import ast
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel
from lessons import reading, stopping

# Exercises and explorers that take nothing from the lesson cannot show half of its results.
IRRELEVANT = re.compile(r"^exercises\.|^explorers\.\w+\.\w+\(\)$|from distributed", re.M)


@dataclass
class Outcome:
    shown: list[str] = field(default_factory=list)
    error: str | None = None


class WithoutAsserts(ast.NodeTransformer):
    def visit_Assert(self, node):
        return ast.Pass()


class Kernel:
    def __init__(self, folder):
        self.manager, self.client = start_new_kernel(cwd=str(folder))

    def run(self, source, cell_id=None):
        """Run a cell, and press Stop if it says that it has reached work that never ends."""
        outcome = Outcome()

        def receive(message):
            content = message["content"]
            text = content.get("text") or content.get("data", {}).get("text/plain", "")
            if stopping.ENDLESS in text:
                time.sleep(0.1)  # Stop should land in the middle of the work
                self.manager.interrupt_kernel()
            elif content.get("name") != "stderr" and "widget" not in str(content.get("data", "")):
                outcome.shown.append(text)

        self.client.session.metadata = {"cellId": cell_id}  # as JupyterLab sends it
        reply = self.client.execute_interactive(
            source, output_hook=receive, stop_on_error=False, timeout=120
        )
        outcome.error = reply["content"].get("ename")
        return outcome

    def tell(self, command):
        outcome = self.run(command)
        assert outcome.error is None, command
        return "".join(outcome.shown)


@pytest.fixture
def kernel(tmp_path):
    kernel = Kernel(tmp_path)
    kernel.tell(f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})")
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel()


def cells_of(number):
    sources = [cell["source"] for cell in reading.cells(reading.LESSONS[number], "code")]
    trees = [ast.parse(source) for source in sources if not IRRELEVANT.search(source)]
    return [ast.unparse(WithoutAsserts().visit(tree)) for tree in trees]


@pytest.mark.parametrize("number", [6, pytest.param(7, marks=pytest.mark.exhaustive), 9])
def test_stop_ends_the_cell_and_nothing_below_uses_half_a_result(kernel, number):
    cells = cells_of(number)
    kernel.tell("from lessons import stopping\n_lesson = stopping.Miniature(globals())")
    whole, long_cells = [], []
    for index, cell in enumerate(cells):
        kernel.tell(f"_lesson.begin({index})")
        whole.append(kernel.run(cell))
        assert whole[-1].error is None, cell
        if kernel.tell("_lesson.experiments") != "0":
            long_cells.append(index)
    assert len(long_cells) >= 5

    for index in long_cells:
        kernel.tell(f"_lesson.return_to({index})")
        assert kernel.run(cells[index]).error == "KeyboardInterrupt", cells[index]
        for below in range(index + 1, len(cells)):
            outcome = kernel.run(cells[below])
            # A cell may say that a result is missing. If it shows anything, that must be right.
            story = f"After Stop in\n\n{cells[index]}\n\nthis went wrong:\n\n{cells[below]}"
            assert outcome.error in (None, "NameError"), story
            shown, right = "".join(outcome.shown), "".join(whole[below].shown)
            assert right.startswith(shown) if outcome.error else shown == right, story


def test_after_stop_in_a_changed_cell_of_lesson_9_no_cell_below_shows_the_old_result(kernel):
    cells = cells_of(9)
    kernel.tell("from lessons import stopping\n_lesson = stopping.Miniature(globals())")
    for index, cell in enumerate(cells):
        assert kernel.run(cell, f"cell {index}").error is None
    (index,) = [index for index, cell in enumerate(cells) if cell.startswith("trial = ")]
    kernel.tell("_lesson.old = trial; _lesson.endless = 1")
    stopped = kernel.run(cells[index].replace("seed=3", "seed=33"), f"cell {index}")
    assert stopped.error == "KeyboardInterrupt" and "removed: " in "".join(stopped.shown)
    assert kernel.tell("ga.set_aside['trial'] is _lesson.old, len(grid)") == "(True, 72)"
    needs_it = re.compile(r"\b(trial|findings|judged|simpler)\b")
    for cell in reversed(cells[index + 1 :]):  # so that no failed cell has warned the reader
        assert not needs_it.search(cell) or kernel.run(cell).error == "NameError", cell


def test_stop_keeps_what_the_cell_needs_and_what_other_runs_made(kernel):
    kernel.tell(
        "from labkit import ga; from lessons.stopping import announce\n"
        "def run(**more): return ga.evolve(ga.each(sum), ga.Bits(9), progress=False, **more)\n"
        "endless = dict(generations=10**6, callback=lambda s: s.generation == 1 and announce())"
    )
    kernel.run("result = run(generations=1)\nbaseline = result.best_fitness", "first")
    kernel.run("result = run(**endless, initial=result.population)", "goes on")
    kernel.run("try: result = run(**endless)\nexcept KeyboardInterrupt: pass", "catches")
    assert kernel.tell("result.generations") == "1"
    kernel.run("result = run(**endless)", "second")
    assert kernel.run("result").error == "NameError" and kernel.run("baseline").error is None
