import json
import re

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.files import files_under
from autograder.course.folder import open_course
from autograder.course.markers import HIDDEN_TESTS
from tests.support.classroom import Classroom, add_test, rewrite
from tests.support.handouts import ROOT, write_handout


@pytest.mark.whole_class
def test_what_is_committed_is_up_to_date_with_no_loose_end():
    said = Classroom(ROOT).hangman("build", "--check")
    assert "is up to date" in said and "Warning" not in said


def test_check_names_what_is_stale_and_build_mends_it(course):
    course.configure('c.Hangman.picture = "snowman"; c.Hangman.misses = 6')
    stray = course.root / "assignments" / ASSIGNMENT / "stray.txt"
    stray.touch()
    output = course.hangman("build", "--check", succeeds=False)
    assert "outline.json" in output and "stray.txt" in output and stray.exists()
    course.hangman("build")
    outline = json.loads((stray.parent / "hangman_lab" / "outline.json").read_bytes())
    assert (outline["picture"], outline["misses"]) == ("snowman", 6)
    assert not stray.exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (add_test("test_take_turn", "assert take_turn", "test_take_turn"), "Two cells"),
        (rewrite("test_take_turn", "OLD\nassert ("), "(test_take_turn): Python can't read"),
        (rewrite("take_turn", "def other(): pass"), "doesn't define a function"),
        (rewrite("setup", "OLD\n### BEGIN SOLUTION\n### END SOLUTION"), "Fix the master notebook"),
    ],
)
def test_a_faulty_master_is_refused_and_the_handout_stays(course, change, message):
    before = {path: path.read_bytes() for path in files_under(course.root / "assignments")}
    course.edit_masters(change)
    assert message in course.hangman("build", succeeds=False)
    assert {path: path.read_bytes() for path in files_under(course.root / "assignments")} == before


def test_init_never_overwrites_a_course(course):
    course.configure("# mine")
    assert "isn't empty" in course.hangman("init", ".", succeeds=False)
    assert "# mine" in (course.root / "nbgrader_config.py").read_text()


def secret_lines(master):
    """The lines of solutions, rubrics and hidden tests that are long enough to be telling."""
    texts = [question.source for question in master.questions]
    for notebook in master.notebooks:
        for source in (each.source for each in notebook.cells):
            texts += re.findall(r"BEGIN SOLUTION(.*?)END SOLUTION", source, re.S)
            visible = HIDDEN_TESTS.sub("", source)
            hidden = "".join(match[0] for match in HIDDEN_TESTS.finditer(source))
            texts += [line for line in hidden.splitlines() if line.strip() not in visible]
    return {line.strip() for text in texts for line in text.splitlines() if len(line.strip()) > 44}


def all_text(path):
    if path.suffix == ".ipynb":
        return "\n".join("".join(each["source"]) for each in json.loads(path.read_bytes())["cells"])
    text = path.read_text(encoding="utf-8", errors="replace")
    return text.replace('\\"', '"') if path.suffix == ".json" else text


@pytest.mark.parametrize("assignment", open_course(ROOT).assignments())
def test_the_handout_holds_no_solution_and_no_hidden_test(assignment, tmp_path):
    course = open_course(ROOT)
    secrets = {line for name in course.assignments() for line in secret_lines(course.master(name))}
    handout = "\n".join(map(all_text, files_under(write_handout(assignment, tmp_path))))
    masters = "\n".join(map(all_text, (ROOT / "source").glob("*/*.ipynb")))
    assert len(secrets) > 100 and all(line in masters for line in secrets)
    assert [line for line in secrets if line in handout] == []
    assert "HIDDEN TESTS" not in handout and "BEGIN SOLUTION" not in handout
