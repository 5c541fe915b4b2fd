"""The search for copied work, on the model-written solutions in benchmarks/."""

import csv
import random
import re
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.classroom.similarity import Finding, Work, find_copies, report_copies
from labkit.classroom.similarity.leads import REFERENCE
from labkit.grading.lab.handout import reference_copy, student_copy
from labkit.grading.lab.labs import load_lab

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(BENCHMARKS)
    benchmark = runpy.run_path(str(BENCHMARKS / "similarity.py"))
as_class, notebook, DISGUISES = (benchmark[name] for name in ("as_class", "notebook", "DISGUISES"))
HONEST = [benchmark["read_cells"](path) for path in sorted(benchmark["CORPUS"].glob("[0-9]*.txt"))]
LAB = load_lab("diophantine")


def pairs(copies):
    return [(pair.a.id, pair.b.id, pair.strength) for pair in copies.pairs]


def disguised(source, own=(), how="all together, prose replaced", seed=1):
    return DISGUISES[how](source, own, random.Random(seed))


def issued(count, lab=LAB, number=None):
    """A class that hands its own notebooks back untouched."""
    works = []
    for n in range(1, count + 1):
        who = f"s2027{n:03}"
        variant = lab.variant(number(n), issued_to=who) if number else lab.variant(student=who)
        copies = [student_copy(lab, variant) for _ in range(2)]
        works.append(Work(who, f"Student {n:03}", *copies, variant.data))
    return works


def add(work, text, kind="markdown"):
    work.notebook["cells"].append({"cell_type": kind, "source": text})


def written(out):
    with (out / "similar.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), (out / "similar.html").read_text("utf-8")


def test_twenty_honest_solutions_give_no_lead():
    assert pairs(find_copies(as_class(HONEST))) == []


@pytest.mark.parametrize("how", [how for how in DISGUISES if how != "prose alone, reworded"])
def test_a_disguised_copy_comes_first(how):
    copies = find_copies(as_class([*HONEST[:7], disguised(HONEST[3], HONEST[7], how)]))
    assert pairs(copies)[0][:2] == ("004", "008")


def test_a_class_of_three():
    copies = find_copies(as_class([HONEST[0], HONEST[6], disguised(HONEST[0], HONEST[2])]))
    assert pairs(copies) == [("001", "003", "strong")]
    assert find_copies(as_class([HONEST[0]] * 3)).summary.startswith("3 of 3 notebooks are nearly")


def test_89_identical_notebooks_are_one_loud_group(tmp_path):
    copies = report_copies(tmp_path, "Lab", as_class([HONEST[5]] * 89 + [HONEST[6]]), None)
    rows, page = written(tmp_path)
    assert copies.alarm
    assert copies.summary.startswith("89 of 90 notebooks are nearly identical, in one group.")
    assert {row[side] for row in rows for side in ("id_a", "id_b")} == {
        f"{n:03}" for n in range(1, 90)
    }
    assert len(rows) == 88 and {(row["lead"], row["students"]) for row in rows} == {("1", "89")}
    assert page.count("<table>") == 1 and "<mark>return" in page


@pytest.mark.parametrize("size", [3, 8, 30])
def test_most_of_a_class_cannot_hide_by_all_copying_one_source(size):
    ring = [disguised(HONEST[0], seed=n) for n in range(size)]
    copies = find_copies(as_class([*ring, *HONEST[9:11]]))
    assert [len(lead.students) for lead in copies.leads] == [size]
    assert f"{size} students" in copies.summary


def test_what_most_of_the_class_wrote_alike_is_ignored():
    dictated = [cell for cell in HONEST[1] if "def solve" in cell[1]]
    others = HONEST[2:10]
    assert pairs(find_copies(as_class([cells + dictated for cells in others]))) == []
    two = [cells + dictated * (n < 2) for n, cells in enumerate(others)]
    assert [pair[:2] for pair in pairs(find_copies(as_class(two)))] == [("001", "002")]


def test_two_who_stop_after_the_same_easy_tasks_are_not_called_identical():
    assert not find_copies(as_class([HONEST[0][:2], HONEST[0][:2], *HONEST[1:6]])).alarm


@pytest.mark.parametrize("name", ["diophantine", "encodings", "hamming", "parity"])
def test_blank_notebooks_give_no_lead(name):
    works = issued(12, load_lab(name))
    works[0].notebook, works[1].notebook = None, notebook([])
    assert pairs(find_copies(works)) == []


@pytest.mark.parametrize("count", [0, 1])
def test_nobody_to_compare_with(tmp_path, count):
    assert report_copies(tmp_path, "Lab", issued(count), None).summary.startswith("No leads")
    assert written(tmp_path)[0] == []


def test_the_reference_solution():
    works, reference = issued(4), reference_copy(LAB, LAB.variant(1))
    solved = reference_copy(LAB, LAB.variant(student=works[2].id))["cells"]
    code = [("code", cell["source"]) for cell in solved if "def " in cell["source"]]
    works[2].notebook = notebook(disguised(code))
    copies = find_copies(works, reference)
    assert pairs(copies) == [(works[2].id, REFERENCE, "strong")]
    assert "not compared" not in copies.summary
    unsolved = student_copy(LAB, LAB.variant(1))
    assert "reference solution was not compared" in find_copies(works, unsolved).summary


@pytest.mark.parametrize("trace", ["equation", "metadata", "opening", "output"])
def test_something_of_another_student(trace):
    owner, _, taker = works = issued(3)
    owner.notebook = None
    if trace == "metadata":
        taker.notebook["metadata"] = owner.handout["metadata"]
    elif trace == "opening":
        taker.notebook["cells"][1] = owner.handout["cells"][1]
    elif trace == "output":
        printed = "coefficients: {coefficients} target: {target}".format(**owner.variant)
        taker.notebook["cells"][1]["outputs"] = [{"output_type": "stream", "text": [printed]}]
    else:
        add(taker, f"My work ({owner.variant[trace]}).")
    assert pairs(find_copies(works)) == [(owner.id, taker.id, "strong")]


@pytest.mark.parametrize("mention", ["Student 001", "S2027001"])
def test_naming_a_classmate_only_adds_to_a_lead(mention):
    works = issued(3)
    add(works[2], f"I discussed this with {mention}.")
    assert pairs(find_copies(works)) == []
    for work in works[0], works[2]:
        work.notebook["cells"] += notebook(HONEST[0])["cells"]
    assert "mentions" in find_copies(works).pairs[0].findings[0].text


@pytest.mark.parametrize("name", ["rucksack", "tours"])
def test_a_whole_class_built_on_the_reference_solution(name, tmp_path):
    lab = load_lab(name)
    works = issued(10, lab)
    for n, work in enumerate(works):
        solved = reference_copy(lab, lab.variant(student=work.id))["cells"]
        code = [("code", cell["source"]) for cell in solved if cell["source"].startswith("def ")]
        work.notebook = notebook(code + [cell for cell in HONEST[n] if cell[0] != "code"])
    copies = report_copies(tmp_path, "Lab", works, reference_copy(lab, lab.variant(1)))
    assert {(work.id, REFERENCE, "strong") for work in works} <= set(pairs(copies))
    marked = " ".join(re.findall("<mark>(.*?)</mark>", written(tmp_path)[1], re.S))
    assert "return" in marked and "def " not in marked and "Return" not in marked


def test_honest_solutions_are_not_like_the_reference():
    assert pairs(find_copies(as_class(HONEST), reference_copy(LAB, LAB.variant(1)))) == []


def test_a_handed_out_line_inside_a_shared_statement_is_not_marked(tmp_path):
    works = as_class([HONEST[0], HONEST[0]])
    given = "# Write your loop below this line."
    for work in works:
        work.handout = notebook([("code", given)])
        for cell in work.notebook["cells"]:
            cell["source"] = cell["source"].replace(":\n", f":\n{given}\n")
    report_copies(tmp_path, "Lab", works, None)
    page = written(tmp_path)[1]
    assert given in page and given not in " ".join(re.findall("<mark>(.*?)</mark>", page, re.S))


def test_earlier_classes_are_sources_and_are_not_compared_among_themselves():
    now = as_class([disguised(HONEST[0]), HONEST[1], HONEST[6]])
    before = as_class([HONEST[0], HONEST[1], HONEST[5], HONEST[5]])
    now[1].name = before[1].name = "Student 002"  # who takes the course again
    now[0].name = "Student 001"
    before = [replace(w, id=f"2026/{w.id}", aliases=[w.id], earlier=True) for w in before]
    copies = find_copies([*now, *before])
    assert pairs(copies) == [("001", "2026/001", "strong")] and copies.compared == 3


def test_one_number_or_a_short_id_may_be_chance():
    works = issued(3)
    works[1].id = "150"
    add(works[2], f"After 150 generations a was {works[0].variant['target']}.")
    assert pairs(find_copies(works)) == []


def test_a_variant_that_several_were_given_is_one_weak_lead():
    works = issued(6, number=lambda n: 3 + n % 2)
    assert pairs(find_copies(works)) == []
    add(works[0], works[1].variant["equation"])
    (pair,) = find_copies(works).pairs
    assert pair.strength == "weak" and "and 2 more" in pair.findings[0].text


def test_a_finding_from_the_checks_makes_a_lead():
    finding = Finding("003", "001", "The values typed by 003 are those of 001.")
    assert pairs(find_copies(as_class(HONEST[4:7]), None, [finding])) == [("001", "003", "strong")]


@pytest.mark.parametrize("damage", ["%%time\n{}", "!ls\n{}\nx?", "{}\nfor for (", "if x\n  y\n{}"])
def test_magics_and_syntax_errors_hide_nothing(damage):
    copy = [(kind, damage.format(text)) for kind, text in disguised(HONEST[0])]
    assert pairs(find_copies(as_class([HONEST[0], HONEST[6], copy]))) == [("001", "003", "strong")]


@pytest.mark.parametrize(
    "letters", ["абвгдежзиклмнопрстуфхцчшщюя ", "遗传算法选择交叉变异种群适应度"]
)
def test_prose_in_other_scripts(letters):
    def essay(seed):
        words = random.Random(seed).choices(letters + " " * 4 * (" " in letters), k=1500)
        return [("markdown", "".join(words))]

    copies = find_copies(as_class([essay(1), essay(2), essay(1) + essay(3)]))
    assert pairs(copies) == [("001", "003", "strong")]


def test_enormous_cells_and_outputs(tmp_path):
    junk = [("code", "x = " + "1+" * 5000 + "1"), ("code", "(" * 9000), ("raw", "a b " * 10**6)]
    works = as_class([HONEST[0], HONEST[6], junk + HONEST[0]])
    works[2].notebook["cells"][0]["outputs"] = [{"text": ["9 " * 10**6]}]
    copies = report_copies(tmp_path, "Lab", works, None)
    assert pairs(copies)[0][:2] == ("001", "003") and "compared for 003" in copies.summary
    assert len(written(tmp_path)[1]) < 100_000


def test_students_text_stays_text(tmp_path):
    tag = "<script>alert('one two three')</script>"
    works = as_class([[("markdown", tag + text) for _, text in HONEST[0][-6:]]] * 2)
    works[0].id, works[1].name = "=1+1", tag
    report_copies(tmp_path, tag, works, None, [Finding("002", "=1+1", f"@{tag}")])
    (row,), page = written(tmp_path)
    assert row["id_b"] == "'=1+1" and row["findings"].startswith("'@")
    assert "<script" not in page and "&lt;script" in page


PIECES = ["def f(x):", "\n", "    ", "x", " = ", "(", ")", "'", '"""', "#", "\\", "\r", "\f", "\0"]
PIECES += ["%", "é", "\ud800", "match x:", "case 1:", "lambda", ":", ";", "@", "1", "return", " "]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_cell_hides_a_copy(source):
    handout = notebook([])
    cells = [("code", source), *HONEST[5][-3:], HONEST[5][9]]
    works = [Work(id, "", notebook(cells), handout) for id in "ab"]
    assert pairs(find_copies(works)) == [("a", "b", "identical")]


def test_the_order_of_the_class_does_not_matter():
    works = as_class([*HONEST[:4], disguised(HONEST[0]), disguised(HONEST[2])])
    assert pairs(find_copies(works)) == pairs(find_copies(works[::-1])) != []
