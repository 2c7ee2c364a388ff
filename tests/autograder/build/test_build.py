import json
import re
import shutil

import pytest

from autograder.course.files import files_under
from autograder.course.fingerprint import is_built
from autograder.course.folder import open_course
from autograder.course.markers import HIDDEN_TESTS
from tests.support.classroom import Classroom, add_test, cell, rewrite
from tests.support.handouts import ROOT, write_handout
from tests.support.small_course import NAME


@pytest.fixture
def course(small_course):
    return small_course


@pytest.mark.slow
def test_what_is_committed_is_up_to_date_with_no_warning():
    said = Classroom(ROOT).hangman("build", "--check")
    assert "is up to date" in said and "Warning" not in said


def test_check_names_what_is_stale_and_build_fixes_it(course):
    course.configure('c.Hangman.picture = "snowman"; c.Hangman.misses = 6')
    stray = course.root / "assignments" / NAME / "stray.txt"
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
        (add_test("test_double", "assert double", "test_double"), "Two cells"),
        (rewrite("test_double", "OLD\nassert ("), "(test_double): Python can't read"),
        (rewrite("double", "def other(): pass"), "doesn't define a function"),
        (
            rewrite("setup_1", "OLD\n### BEGIN SOLUTION\n### END SOLUTION"),
            "Fix the master notebook",
        ),
    ],
)
def test_a_faulty_master_is_refused_and_the_handout_stays(course, change, message):
    before = {path: path.read_bytes() for path in files_under(course.root / "assignments")}
    course.edit_masters(change)
    assert message in course.hangman("build", succeeds=False)
    assert {path: path.read_bytes() for path in files_under(course.root / "assignments")} == before


def test_a_build_shows_its_progress_and_runs_again_only_after_a_change(course):
    def built():
        opened = open_course(course.root)
        return is_built(opened, opened.master(NAME))

    def run_in_jupyter(notebooks):
        cell(notebooks, "double")["execution_count"] = 7

    course.edit_masters(run_in_jupyter)
    assert built() and "running" not in course.hangman("build")
    course.edit_masters(rewrite("double", "OLD\n# A note."))
    assert not built()
    said = course.hangman("build").splitlines()
    assert said[1] == "sums: running 2_quadruple.ipynb (2 of 2)..." and "is built" in said[-1]
    assert built()


def test_what_can_be_seen_by_reading_is_reported_before_any_assignment_runs(course):
    later = shutil.copytree(course.root / "source" / NAME, course.root / "source" / "zoo")
    (later / "answers.txt").write_text("### BEGIN SOLUTION")
    course.edit_masters(rewrite("double", "OLD\n# A note."))
    said = course.hangman("build", succeeds=False)
    assert "Fix answers.txt" in said and "running" not in said


def test_the_handout_of_a_removed_assignment_is_named_and_kept(course):
    left = shutil.copytree(course.root / "assignments" / NAME, course.root / "assignments" / "old")
    assert f"Warning: {left} is left from an earlier build" in course.hangman("build")
    assert left.is_dir()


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
