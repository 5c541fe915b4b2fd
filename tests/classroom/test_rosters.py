import io
import random

import openpyxl
import pytest
from classroom.examples import GERMAN, WORKSHEET_HEADER, as_csv, worksheet_rows

from labkit.classroom import ClassroomError
from labkit.classroom.platforms import read_roster

PLAIN = "id,name\n007,Студент Перший\ns2,Student 002\n"


def workbook(*tables):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in tables:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
        page["A3"].number_format = "000"
    book.save(data)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "r.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(tmp_path / "r.csv")

    return read


def people(roster):
    return [(person.id, person.name) for person in roster.people.values()]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r"),
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("name\n", "name\n---,---\n"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Group 1, autumn\n\n" + PLAIN + ",\n\n",
        " Student ID , Full Name ,\n'007 , Студент\xa0Перший,\n s2,Student 002 ,\n",
        "Прізвище;Ім'я;ID\nПерший;Студент;007\n002;Student;s2",
        PLAIN + PLAIN,
        PLAIN.encode("utf-16-be"),
        PLAIN.replace("name\n", "name\n1,2\n"),
        "№;ID;ПІБ студента\n1;2;3\n1;007;Студент Перший\n2;s2;Student 002",
        "ID;ПІБ;;Група\n007;Студент;Перший;А\ns2;Student;002;А",
        "ID;ПІБ;\n007;Студент;Перший\ns2;Student;002",
        "ID;ПІБ;\n;Прізвище;Ім'я\n1;2;3\n007;Перший;Студент\ns2;002;Student",
        "ID;ПІБ;;Група\n007;Студент Перший;староста;А\ns2;Student 002;заочно;А",
        "Прізвище;Імʼя;ID\nПерший;Студент;007\n002;Student;s2",
        "First name,Last name,ID number,Username\nСтудент,Перший,,007\nStudent,002,,s2",
        pytest.param(
            workbook([["Group 1"], ["id", "name"], [7, "Студент Перший"], ["s2", "Student 002"]]),
            id="xlsx",
        ),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(read, content):
    assert people(read(content)) == [("007", "Студент Перший"), ("s2", "Student 002")]


def test_a_hidden_sheet_is_not_the_class(read):
    book, data = (
        openpyxl.load_workbook(io.BytesIO(workbook([["id"], [1]], [["id"], [2]]))),
        io.BytesIO(),
    )
    book.worksheets[1].sheet_state = "hidden"
    book.save(data)
    assert people(read(data.getvalue())) == [("2", "")]


def test_student_1_may_have_variant_2(read):
    assert people(read("id,variant\n1,2\n2,1")) == [("1", ""), ("2", "")]


def test_unicode_is_never_taken_for_a_code_page(read):
    assert people(read("id,name\n1,学生 👩‍🔧 ✅")) == [("1", "学生 👩‍🔧 ✅")]


@pytest.mark.parametrize(
    ("letters", "code_page"),
    [("абвгґдеєжзиіїйРСТ", "cp1251"), ("aeénèüßÉ", "cp1252"), ("ałńśżeźŁ", "cp1250")],
)
def test_a_code_page_is_refused_and_the_same_letters_in_unicode_are_read(read, letters, code_page):
    rng = random.Random(1)
    for _ in range(30):
        name = letters[-1] + "a" + "".join(rng.choices(letters, k=rng.randint(1, 12)))
        assert people(read(f"id;name\n1;{name}\n")) == [("1", name)]
        with pytest.raises(ClassroomError, match=r"save (it )?as 'CSV UTF-8'"):
            read(f"id;name\n1;{name}\n".encode(code_page))


def test_an_address_or_a_name_serves_where_there_is_no_id(read):
    assert people(read("name,email\nStudent 001,a@example.org")) == [
        ("a@example.org", "Student 001")
    ]
    assert people(read("name\nStudent 001")) == [("Student 001", "Student 001")]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "empty"),
        ("№;ПІБ;Група\n1;Студент А;1\n2;Студент Б;1\n3;Студент А;2", "row 4: .* also in row 2"),
        ("name,email\nA,tutor@example.org\nB,tutor@example.org", "row 3: .* also in row 2"),
        pytest.param(workbook([["id"], [1]], [["id"], [2]]), "several sheets", id="two sheets"),
        ("id,name\n", "no students"),
        ("s1,Student 001\n", "Head one column 'id'"),
        ("id,name\ns1,A\ns1,B\n", "row 3: the ID 's1' is also in row 2"),
        ("id,name\ns1,A\n,B\n", "row 3: there is no ID"),
        ("id,name\n1.23457E+11,A\n", "reformatted"),
        *(
            (f"id;name\n{date};A\n", "reformatted")
            for date in ("01.Лют", "2-Jan", "Feb-21", "01. Mrz", "05.янв", "01.02.2027")
        ),
        ("id,name\ns1,001, Student\n", "more cells than headings"),
        ('id,name\ns1,"A\ns2,B\n', "never closed"),
        (as_csv([*worksheet_rows(1), ["Total"]]), "row 3: this is no participant"),
        (b"PK\x03\x04workbook", "save as 'CSV UTF-8'"),
        pytest.param("id\n" + "\n".join(map(str, range(5001))), "5,000", id="long"),
        pytest.param(b"x" * 11 * 2**20, "over 10 MB", id="large"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(read, content, told):
    with pytest.raises(ClassroomError, match=told):
        read(content)


def test_a_row_that_is_not_a_new_student_is_named(read):
    assert (
        "row 4: 007 Студент Перший is also in row 2" in read(PLAIN + "007,Студент Перший").notes[0]
    )


def test_a_participant_list_with_few_id_numbers_goes_by_address(read):
    header = "First name,Last name,ID number,Email address,Groups\n"
    rows = "Student,001,,a@example.org,A\nStudent,002,{},b@example.org,A"
    assert [id for id, _ in people(read(header + rows.format("")))] == [
        *("a@example.org", "b@example.org")
    ]
    assert [id for id, _ in people(read(header + rows.format("s2")))] == ["a@example.org", "s2"]


@pytest.mark.parametrize("header", [WORKSHEET_HEADER, GERMAN])
def test_a_blind_worksheet_has_no_names(read, header):
    rows = [[row[0], *row[3:]] for row in worksheet_rows(2, header)]
    assert people(read(as_csv(rows))) == [("501", ""), ("502", "")]


def test_a_gradebook_with_split_names_and_a_test_student(read):
    rows = [["LastName", "FirstName", "ID", "Section"], ["  Points Possible", "", "", ""]]
    roster = read(as_csv([*rows, ["001", "Student", "41", "A"], ["Student", "Test", "9", "A"]]))
    assert (roster.platform.name, people(roster)) == ("canvas", [("41", "001, Student")])
    assert "row 4: Canvas's Test Student is left out" in roster.notes[0]
