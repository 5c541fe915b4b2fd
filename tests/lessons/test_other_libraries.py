"""The closing page: its programs solve the problem, and its tables name things that exist."""

import inspect
import re
import sys
from importlib import import_module
from pathlib import Path

import pymoo
import pytest
from lessons import reading
from scipy import optimize

from labkit import ga
from labkit.home import contents, copying

PATH = reading.FOLDER / "using-other-libraries.ipynb"


def names_under(heading):
    """The names in that column of the page's tables, without any arguments or values."""
    for table in re.findall(r"(?:^\|.*\n)+", reading.prose(PATH), re.M):
        headings, _, *rows = (line.split("|") for line in table.splitlines())
        if f" {heading} " in headings:
            column = " ".join(row[headings.index(f" {heading} ")] for row in rows)
            yield from (name for name in column.split("`")[1::2] if re.fullmatch(r"[\w.]+", name))


def run_page():
    names = {}
    for cell in reading.cells(PATH, "code"):
        exec(cell["source"], names)
    return names


def test_every_library_comes_close_to_the_best_can():
    names = run_page()
    metal = [names["metal"](can) for can in names["cans"].values()]
    assert metal == pytest.approx([names["metal"](names["BEST"])] * 4, rel=0.02)


def test_it_is_handed_out_and_closes_the_course():
    assert PATH.name in copying.course_files()
    assert [step.file for step in contents.steps() if step.kind == "lesson"][-1] == PATH.name


@pytest.mark.parametrize("absent", ["deap", "pymoo"])
def test_a_reader_who_lacks_a_library_is_told_how_to_get_it(absent, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, absent, None)
    with pytest.raises(ModuleNotFoundError, match="%pip install deap pymoo"):
        run_page()
    assert capsys.readouterr().out.count("Radius") == 3  # calculus, labkit and SciPy came first


@pytest.mark.parametrize(("heading", "package"), [("`labkit`", "labkit"), ("DEAP", "deap")])
def test_the_tables_name_real_parts(heading, package):
    parts = [name.rpartition(".") for name in names_under(heading) if "." in name]
    parts = [p for p in parts if p[0] not in ("result", "toolbox", "fitness", "random")]
    assert len(parts) > 20
    for module, _, name in parts:
        assert hasattr(import_module(f"{package}.{module}"), name)


def test_the_tables_name_real_arguments():
    ours = {name for name in names_under("`labkit`") if "." not in name}
    assert ours and ours <= set(inspect.signature(ga.evolve).parameters)
    arguments = inspect.signature(optimize.differential_evolution).parameters
    assert set(names_under("SciPy")) - {*arguments, *dir(optimize), "seed", "rng"} == {"x", "fun"}


def test_the_tables_name_real_parts_of_pymoo():
    files = Path(pymoo.__file__).parent.rglob("*.py")
    code = "\n".join(file.read_text(encoding="utf-8") for file in files)
    known = {"".join(found) for found in re.findall(r"^class (\w+)|(\w+)=", code, re.M)}
    assert len(theirs := set(names_under("pymoo"))) > 20 and theirs <= known
