"""`hangman export sheets`, and `hangman mark --from`."""

import csv
import io
import re

import pytest

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.export.sheets import export
from autograder.mark.taking_sheets import take_sheets
from tests.autograder.mark.small_class import (
    ITEMS,
    MODEL,
    NAME,
    PICTURE,
    RIGHT,
    SmallClass,
    cell,
    write_notebook,
)

pytestmark = pytest.mark.whole_class
FILLED = {
    "twin-a": (2, "Très bien; say why,\n- briefly"),
    "twin-b": (2, "Très bien; say why,\n- briefly"),
    "zoe": (2.5, None),
    "hostile": (0, None),
}


def export_for(small, markers, out="sheets"):
    course = open_course(small.root)
    return export(course, course.master(NAME), small.root / out, markers)


def take(small, *paths):
    course = open_course(small.root)
    return "\n".join(take_sheets(course, course.master(NAME), [small.root / p for p in paths]))


def read(small, path="sheets/ann.csv"):
    with (small.root / path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


def write(small, rows, path="sheets/ann.csv"):
    (small.root / path).write_bytes(as_csv(rows).encode())
    return path


def row_of(rows, text):
    return next(row for row in rows if text in row["answer"])


@pytest.fixture
def rows(small):
    """One marker's sheet, filled in to give FILLED."""
    export_for(small, "ann")
    rows = read(small)
    row_of(rows, "shrinks").update({"item 1": "x", "item 3": "X", "comment": FILLED["twin-a"][1]})
    row_of(rows, "Café")["mark"] = "2.5"
    row_of(rows, "script")["mark"] = "0"
    return rows


def test_two_markers_sheets_go_out_and_come_back(small):
    small.hangman("export", "sheets", NAME, "--markers", "ann, bo", "--out", "sheets")
    sheets = {name: read(small, f"sheets/{name}.csv") for name in ("ann", "bo")}
    ids = [row["id"].rpartition("/")[0] for rows in sheets.values() for row in rows]
    assert len(set(ids)) == 6 and 6 < len(ids) < 12
    for (name, rows), score in zip(sheets.items(), "12", strict=True):
        write(small, [row | {"mark": score} for row in rows], f"sheets/{name}.csv")
    said = small.hangman("mark", NAME, "--from", "sheets/ann.csv", "sheets/bo.csv")
    assert f"Marks taken: 6. Second opinions: {len(ids) - 6}." in said
    assert "ann gave 1 point less than bo, on average" in said
    assert "Every written answer is marked" in said
    assert {row["status"] for row in small.grades().values()} == {"graded"}
    report = (small.root / "grades" / NAME / "report.html").read_text(encoding="utf-8")
    assert re.search(r"\bann\b", report) and re.search(r"\bbo\b", report)
    assert "Marks taken: 0. Second opinions: 0." in take(small, "sheets")


def test_a_sheet_names_no_student_and_holds_no_formula(small):
    export_for(small, "ann")
    text = (small.root / "sheets/ann.csv").read_text(encoding="utf-8-sig")
    assert not any(student in text for student in ("twin", "zoe", "painter")) and ITEMS[3] in text
    for separator in ",;\t":  # A spreadsheet may be set to split at any of these.
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    guide = (small.root / "sheets/guide.html").read_text(encoding="utf-8")
    assert MODEL in guide and PICTURE in guide


def with_commas(rows):
    return [row | {"mark": row["mark"].replace(".", ",")} for row in rows]


SAVED_AS = {
    "as exported": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "German Excel": lambda rows: as_csv(with_commas(rows), delimiter=";").encode("cp1252"),
    "Unicode text": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "French LibreOffice": lambda rows: as_csv(with_commas(rows), lineterminator="\n").encode(),
    "all quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).encode(),
    "sorted": lambda rows: as_csv(sorted(rows, key=lambda row: row["answer"])).encode(),
    "titles sorted in": lambda rows: (
        as_csv(rows[:3]).partition("\r\n")[2] + as_csv(rows[3:])
    ).encode(),
    "empty rows": lambda rows: f"Ann's marks\r\n,,,\r\n{as_csv(rows)}\r\n,,,,,,\r\n".encode(),
    "columns moved": lambda rows: as_csv(
        [{"notes": "mine"} | {k.title(): row[k] for k in reversed(row)} for row in rows]
    ).encode(),
    "checkboxes": lambda rows: as_csv(
        [row | {k: str(bool(row[k])).upper() for k in row if "item" in k} for row in rows]
    ).encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_sheet_as_spreadsheets_save_it_gives_the_same_marks(small, rows, way):
    (small.root / "back.csv").write_bytes(SAVED_AS[way](rows))
    take(small, "back.csv")
    assert small.marks() == FILLED and small.marks("opinion") == {}


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        ({"mark": "5"}, "its mark is '5'. Give one from 0 to 4"),
        ({"mark": "-1"}, "its mark is '-1'"),
        ({"mark": "nan"}, "its mark is 'nan'"),
        ({"mark": "03-Apr"}, "its mark is '03-Apr'"),
        ({"mark": "3", "item 1": "x"}, "its items add up to 1"),
        ({"item 2": "0.5"}, "item 2 holds '0.5'"),
        ({"comment": "Hm."}, "a comment but no mark"),
        ({"mark": "1", "comment": "#NAME?"}, "has become #NAME?"),
        ({"mark": "1", "id": ""}, "is unknown"),
        ({"mark": "1", "id": "why/0123456789ab/1abcd"}, "is unknown"),
        ({"mark": "1", "marker": ""}, "marker's name"),
    ],
    ids=str,
)
def test_a_bad_row_is_named_and_nothing_is_taken(small, rows, cells, named):
    bad = row_of(rows, "counter")
    bad.update(cells)
    with pytest.raises(CourseError) as refusal:
        take(small, write(small, rows))
    assert f"ann.csv, row {rows.index(bad) + 2}: " in str(refusal.value)
    assert named in str(refusal.value) and small.marks() == {}


def test_ticks_under_a_changed_title_are_not_passed_over(small, rows):
    renamed = [{key.replace("item 3", "example"): row[key] for key in row} for row in rows]
    with pytest.raises(CourseError, match='no column called "item 3"'):
        take(small, write(small, renamed))


def test_a_second_sheet_below_the_first_is_taken_only_if_its_columns_match(small, rows):
    narrower = [{key: row[key] for key in row if key != "item 4"} for row in rows]
    (small.root / "both.csv").write_bytes((as_csv(rows[:1]) + as_csv(narrower[1:])).encode())
    with pytest.raises(CourseError, match="row 3: it has titles in other columns"):
        take(small, "both.csv")
    (small.root / "both.csv").write_bytes((as_csv(rows[:1]) + as_csv(rows[1:])).encode())
    take(small, "both.csv")
    assert small.marks() == FILLED


def test_a_folder_gives_sheets_named_in_capitals_and_no_hidden_files(small, rows):
    write(small, rows, "sheets/BACK.CSV")
    (small.root / "sheets/._ann.csv").write_bytes(b"\0\5\26\7")  # macOS leaves these.
    take(small, "sheets")
    assert small.marks() == FILLED


def test_a_changed_answer_or_rubric_is_named(small, rows):
    small.hand_in("zoe", "Second thoughts.")
    small.grade()
    with pytest.raises(CourseError, match="that answer has changed"):
        take(small, write(small, rows))
    row_of(rows, "Café")["mark"] = ""
    small.write_master("Rubric:\n" + "".join(f"- {item}\n" for item in reversed(ITEMS)))
    with pytest.raises(CourseError, match="rubric or points of Question 1 have changed"):
        take(small, write(small, rows))
    assert small.marks() == {}


def test_clashes_are_named(small, rows, marker):
    write(small, rows)
    row_of(rows, "Café")["mark"] = "1"
    with pytest.raises(CourseError, match=r"copy.csv, row \d: it clashes with ann.csv, row \d"):
        take(small, "sheets/ann.csv", write(small, rows, "copy.csv"))
    bo = marker("Bo")
    bo.save(bo.find("shrinks"), ticks=[1])
    small.in_formgrader("zoe", 4)
    with pytest.raises(CourseError) as refusal:
        take(small, "sheets/ann.csv")
    assert "Bo gave it 1, and this row gives 2" in str(refusal.value)
    assert "Formgrader gave it 4, and this row gives 2.5" in str(refusal.value)
    assert small.marks() == {"twin-a": (1, None), "twin-b": (1, None), "zoe": (4, None)}


def test_a_marker_may_correct_their_own_sheet_and_a_blank_row_clears_nothing(small, rows):
    take(small, write(small, rows))
    row_of(rows, "Café")["mark"] = "3"
    row_of(rows, "script")["mark"] = ""
    assert "2.5 → 3" in take(small, write(small, rows))
    assert small.marks() == FILLED | {"zoe": (3, None)}


def test_a_second_export_has_only_what_is_left_and_spares_filled_sheets(small, rows):
    take(small, write(small, rows))
    with pytest.raises(CourseError, match="may hold marks"):
        export_for(small, "ann")
    export_for(small, "ann", out="later")
    assert len(read(small, "later/ann.csv")) == 3
    take(small, "later")
    assert small.marks() == FILLED


def test_sheets_that_release_2_wrote_are_taken(release_2, tmp_path):
    """There, the answer to a manually graded task was only the code of the task's notebook."""
    small = SmallClass(tmp_path)
    small.write_master()
    small.configure('c = get_config()\nc.CourseDirectory.course_id = "hangman"')
    style = cell("markdown", "Neat?", "style", task=True, locked=True, points=3)
    solution = "def half(n):\n    ### BEGIN SOLUTION\n    return n * 0.5\n    ### END SOLUTION"
    half = cell("code", solution, "half", solution=True)
    more = [half, cell("code", "assert half(4) == 2", "test_half", grade=True, points=1), style]
    write_notebook(small.root / "source" / NAME, more, "more")
    half["source"] = "def half(n):\n    return n / 2"
    for student, code in (("ada", RIGHT), ("ben", "def double(n):\n    return n + n")):
        small.hand_in(student, f"Says {student}.", code=code)
        write_notebook(small.root / "submitted" / student / NAME, more, "more")
    release_2.hangman("grade", NAME, "--jobs", 1, cwd=small.root)
    release_2.hangman("export", "sheets", NAME, "--markers", "al", "--out", "out", cwd=small.root)
    rows = read(small, "out/al.csv")
    row_of(rows, "Says ada").update({"item 1": "x", "item 4": "x", "comment": "Good."})
    row_of(rows, "def half")["mark"] = "2.5"
    small.hangman("mark", NAME, "--from", write(small, rows, "out/al.csv"))
    assert small.marks() == {"ada": (2, "Good.")}
    assert [row["style"] for row in small.grades().values()] == ["2.5", "2.5"]


def test_what_is_no_sheet_or_no_marker_is_refused(small):
    (small.root / "book.xlsx").write_bytes(b"PK\x03\x04\x14\0\0\0\x08\0")
    for path, named in {
        "absent.csv": "no sheet at",
        "source": "no sheet at",
        "book.xlsx": "CSV",
        f"grades/{NAME}/grades.csv": 'column called "id"',
    }.items():
        with pytest.raises(CourseError, match=named):
            take(small, path)
    for markers, named in {None: "Say who", "ann,Ann": "twice", "../ann": "name a file"}.items():
        with pytest.raises(CourseError, match=named):
            export_for(small, markers)
