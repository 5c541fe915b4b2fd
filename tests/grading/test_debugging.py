"""What helps a student to see why a check failed, and to hand the lab in."""

import json
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient
from typer.testing import CliRunner

from labkit import material
from labkit.cli import app
from labkit.grading.feedback import selfcheck
from labkit.grading.feedback.display import ShownVerdict
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import code_cells, dumps, write_new
from labkit.grading.verdicts import Frequencies

FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """Open a lab with its functions solved. Gives a way to run a cell and see what it shows."""
    shown, namespace = [], {"__name__": "__main__"}
    monkeypatch.setattr(selfcheck, "display", shown.append)
    monkeypatch.setattr(selfcheck, "_show_picture", lambda picture, alt: shown.append(f"[{alt}]"))
    monkeypatch.chdir(tmp_path)

    def run(source):
        shown.clear()
        exec(source, namespace)
        return "\n".join(str(getattr(part, "data", part)) for part in shown)

    def opened(lab):
        for _, source in code_cells(reference_copy(lab, lab.variant(1))):
            run(source.replace("lab.check(", "("))
            if (lab.steps() and lab.steps().TASK in namespace) or "random_bag" in namespace:
                return run

    return opened


@pytest.mark.parametrize("name", [name for name in material.lab_names() if load_lab(name).steps()])
def test_each_labs_loop_is_drawn_and_a_blank_one_is_not(opened, name, monkeypatch):
    lab = load_lab(name)
    monkeypatch.setattr(selfcheck.SelfCheck, "_failed", lambda *arguments: [])
    run = opened(lab)
    drawn = run("lab.step()")
    assert drawn.count("\n[") >= 2
    assert not any(words in drawn for words in ("did not call", "stopped here", "not of a shape"))
    blank = run(f"def {lab.steps().TASK}(*_): raise NotImplementedError\nlab.step()")
    assert "Fill in" in blank and "\n[" not in blank


def test_a_step_shows_where_a_loop_drops_its_mutants(opened):
    run = opened(load_lab("diophantine"))
    careless = """
def solve(coefficients, target, select, mutate, size, generations, rng):
    population = rng.integers(1, 7, (size, 4)).tolist()
    for _ in range(generations):
        picks = select([1 + error(genes, coefficients, target) for genes in population], size, rng)
        population = [mutate(population[pick], [9] * 4, 1.0, rng) and [1] * 4 for pick in picks]
lab.step()"""
    drawn = run(careless)
    assert "did not call `crossover`" in drawn and "not from mutation" in drawn


def test_a_rerun_prints_and_raises_in_the_students_own_cell(opened, knapsack, capsys):
    run = opened(knapsack)
    assert "no call to repeat" in run("lab.rerun('load')")
    noisy = "def load(bag, weights):\n    print('given', bag)\n    return -1\nlab.check('load')"
    verdict = run(noisy)
    assert 'lab.rerun("load")' in verdict and not capsys.readouterr().out
    again = run("lab.rerun('load')")
    assert verdict.splitlines()[1] in again and "Got:      -1" in again
    assert capsys.readouterr().out.count("given") == 1
    assert "IndexError" in run("def load(b, w): return breakpoint() or b[99]\nlab.check('load')")
    with pytest.raises(IndexError):
        run("def load(bag, weights): return bag[99]\nlab.rerun('load')")


def test_a_verdict_draws_its_frequencies():
    picture = Frequencies("Who won", ["<0>", "1"], [0.75, 0.25], [0.5, 0.5])
    verdict = ShownVerdict(status="failed", picture=picture)
    assert "<0>: 75.0% expected, 50.0% yours" in repr(verdict)
    assert all(part in verdict._repr_html_() for part in ("&lt;0&gt;", "18.10em", "12.10em"))


def test_in_a_real_kernel_after_a_restart(knapsack, tmp_path):
    notebook = reference_copy(knapsack, knapsack.variant(1))
    notebook["cells"].append({"cell_type": "code", "source": "# Your code goes here."})
    write_new(tmp_path / "mine.ipynb", notebook)
    opening, answers = (source for _, source in list(code_cells(notebook))[:2])
    cells = [opening, "lab.summary()", answers, "for load in range(10**5): print(load)"]
    cells += [opening, "lab.check('load')"]
    document = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(document, resources={"metadata": {"path": str(tmp_path)}}).execute()
    _, summary, _, flood, _, check = (json.dumps(cell.outputs) for cell in document.cells)
    assert "10 of 10" in summary and "Experiments still empty" in summary
    assert not any(words in summary for words in ("Not right", "remembers", "Warning"))
    assert len(flood) < 20_000 and "printed too much" in flood
    assert "4 of 4" in check and "other code changed" in check


def test_the_page_keeps_saved_outputs_and_makes_the_missing_ones(knapsack, tmp_path):
    notebook = reference_copy(knapsack, knapsack.variant(student="<i>007"))
    saved = {"output_type": "stream", "name": "stdout", "text": ["10%\r", "as it was saved\n"]}
    notebook["cells"][6:] = [
        {"cell_type": "markdown", "source": "$x^2$ <script>alert(1)</script>"},
        {"cell_type": "code", "source": "print(6 * 7)", "execution_count": 9, "outputs": [saved]},
        {"cell_type": "code", "source": "import matplotlib.pyplot as plt\nplt.plot([1]);"},
        {"cell_type": "code", "source": "1 / 0"},
    ]
    write_new(tmp_path / "mine.ipynb", notebook)
    result = CliRunner().invoke(app, ["page", str(tmp_path / "mine.ipynb")])
    assert result.exit_code == 0, result.output
    page = (tmp_path / "mine.html").read_text(encoding="utf-8")
    shown = ("<msup>", ">as it was saved", "image/png;base64", "4 of 4", "ZeroDivisionError")
    assert [part for part in shown if part not in page] == []
    assert not any(part in page for part in ("<script", "<i>", "http:", ">42", "UEsDB"))
    assert (tmp_path / "mine.ipynb").read_text(encoding="utf-8") == dumps(notebook)


def test_a_format_1_notebook_of_an_instructors_own_lab():
    result = CliRunner().invoke(app, ["check", str(FORMAT_1 / "knapsack-notebook.json")])
    assert result.exit_code == 0 and "Score: 10 of 10" in result.output


def test_a_full_disk_leaves_no_half_notebook(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full)
    result = CliRunner().invoke(app, ["new", "parity", "--variant", "1", "-o", str(tmp_path)])
    assert result.exit_code == 2 and "No space" in result.output
    assert not list(tmp_path.iterdir())


def test_breakpoint_stops_in_a_real_kernel(knapsack):
    notebook = reference_copy(knapsack, knapsack.variant(1))
    opening = next(cell["source"] for cell in notebook["cells"] if "open_lab(" in cell["source"])
    asked = []
    manager, kernel = start_new_kernel()

    def go_on(message):
        asked.append(message["content"]["prompt"])
        kernel.input("continue")

    try:
        wrong = "def load(bag, weights):\n    breakpoint()\n    return -1"
        for cell in opening, wrong, "lab.check('load')", "lab.rerun('load')":
            kernel.execute_interactive(
                cell, allow_stdin=True, stdin_hook=go_on, output_hook=lambda _: None, timeout=60
            )
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert asked == ["ipdb> "]


def test_the_step_of_tours_shows_the_replacement_and_no_false_picture(opened):
    run = opened(load_lab("tours"))
    assert "4. Replacement" in str(run("lab.step()"))
    crashed = """
def evolve(table, size, births, improve, rng):
    tours = [improve(list(range(len(table))), table) for _ in range(size)]
    return pmx(0, 1, 2, 5)
lab.step()"""
    assert "should show the mutant" not in str(run(crashed))
