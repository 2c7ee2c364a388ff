import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
import pytest
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.build.running import Findings
from autograder.course.errors import CourseError
from autograder.course.markers import SOLUTION_MARKERS
from tests.autograder.build.small_lab import ANSWER, TEST, SmallLab, graded
from tests.support.tiny_assignment import cell, notebook

UNMARKED = SOLUTION_MARKERS.sub("", ANSWER)


@pytest.fixture(autouse=True)
def nothing_is_run(monkeypatch):
    monkeypatch.setattr("autograder.build.proof.run_everything", lambda *_: Findings())


def zipped(text):
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr("old.py", text)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "secret"),
    [
        ("lab_1.py", ANSWER, "the solution of fits"),
        ("notes/answer.txt", UNMARKED.replace('"', "'").replace("    ", "\t"), "the solution"),
        ("notes.txt", UNMARKED.encode("utf-16"), "the solution of fits"),
        ("lab_1.html", highlight(UNMARKED, PythonLexer(), HtmlFormatter()), "the solution"),
        ("lab_1.ipynb.bak", notebook(cell(UNMARKED)), "the solution of fits"),
        ("backup.zip", zipped(UNMARKED), "the solution of fits"),
        ("lab/helpers.py", UNMARKED, "the solution of fits"),
        ("more.md", 'case("marmalade", 9, gives=False)', "a hidden case of test_fits"),
        ("last_year.py", "### BEGIN SOLUTION\nreturn 1", "the marker BEGIN SOLUTION"),
        ("lab_1.pdf", b"%PDF-1.7", "a printed master"),
        ("Untitled.ipynb", notebook(cell("1 + 1"), cell(UNMARKED)), "cell 2.*the solution"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_that_gives_something_away_is_refused(tmp_path, name, content, secret):
    with pytest.raises(CourseError, match=f"Fix {name}.*{secret}"):
        SmallLab(tmp_path).add(name, content).handout()


def test_a_copy_of_a_master_is_refused_by_its_name(tmp_path):
    lab = SmallLab(tmp_path).add("lab_1-Copy1.ipynb", notebook(cell(ANSWER, "fits", solution=True)))
    with pytest.raises(CourseError, match=r"lab_1-Copy1.ipynb.*move it out of source/"):
        lab.handout()


def test_a_scratch_cell_is_refused_unless_it_is_given_on_purpose(tmp_path):
    with pytest.raises(CourseError, match=r"cell 4.*the solution of fits"):
        SmallLab(tmp_path, cell(UNMARKED)).handout()
    handout = SmallLab(tmp_path, cell(UNMARKED, "given", locked=True)).handout()
    assert b"columns_needed" in handout["lab_1.ipynb"]


def test_what_is_for_staff_alone_is_not_handed_out(tmp_path):
    lab = SmallLab(tmp_path).predicts(answer="True", check="fits('kumquat', 9)")
    lab.add("lab/staff/notes.py", "FRUIT = 'kumquat'")
    master = json.loads((lab.source / "lab_1.ipynb").read_bytes())
    master["metadata"]["widgets"] = {"state": "kumquat"}
    handout = lab.add("lab_1.ipynb", json.dumps(master)).handout()
    assert [name for name in handout if b"kumquat" in handout[name]] == []


def test_all_that_looks_unintended_gets_a_warning(tmp_path, capsys):
    prose = nbformat.v4.new_markdown_cell("![A ruler](ruler.svg) Now call `count_columns`.")
    lab = SmallLab(tmp_path, prose, graded(TEST, "test_fits__free", points=0)).predicts(answer="1")
    strays = ["todo.txt", "old/lab_0.ipynb", "Untitled.ipynb", "data/own.txt"]
    for name in [*strays, "ruler.svg"]:
        lab.add(name, notebook())
    lab.handout()
    said = capsys.readouterr().err
    for named in [*strays, "(test_fits__free) is worth 0", "`count_columns`", 'prediction "cat"']:
        assert named in said
    assert "get ruler.svg" not in said


def test_a_small_lab_gets_the_engine_and_nothing_of_ours(tmp_path, capsys):
    handout = SmallLab(tmp_path).handout()
    assert [name for name in handout if "/labs/" in name or "/widgets/" in name] == []
    assert "hangman_lab/checks/check.py" in handout and not capsys.readouterr().err


def test_an_assignment_with_no_lab_gets_the_one_whose_names_it_imports(tmp_path):
    handout = SmallLab(tmp_path, cell("from hangman_lab import (\n    lookup,\n)")).handout()
    assert {name.split("/")[2] for name in handout if "/labs/" in name} == {"hangman_player"}
