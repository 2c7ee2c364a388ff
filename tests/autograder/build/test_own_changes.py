"""An instructor changes the first assignment, with edits only inside its own folder."""

import json
import re

import pytest

from autograder.build.handout import Handout
from autograder.build.reading import faults_in
from autograder.commands.demo import ASSIGNMENT
from autograder.course.folder import open_course
from tests.support.classroom import all_cells


def named_in(said):
    """The places that a refusal asks to fix."""
    return "\n".join(re.findall(r"^Fix .*?:", said, re.M))


def replace_in_masters(course, old, new):
    def change(notebooks):
        for each in all_cells(notebooks):
            each.update(json.loads(json.dumps(each).replace(old, new)))

    course.edit_masters(change)


def replace_in_files(course, pattern, old, new):
    for path in (course.root / "source" / ASSIGNMENT).glob(pattern):
        path.write_text(re.sub(old, new, path.read_text("utf-8")), "utf-8")


def drop_family_counts(notebooks):
    for notebook in notebooks.values():
        notebook["cells"] = [
            each
            for each in notebook["cells"]
            if "family_counts" not in each["metadata"].get("nbgrader", {}).get("grade_id", "")
        ]


def test_a_renamed_task_is_refused_at_once_until_its_lab_follows(course):
    replace_in_masters(course, "clever_turn", "host_turn")
    said = course.hangman("build", succeeds=False)
    assert "of lab/widgets/" in named_in(said) and "of lab/hints/" in named_in(said)
    assert "it names clever_turn" in said and "running" not in said
    replace_in_files(course, "lab/**/*.py", "clever_turn", "host_turn")
    handout = Handout(open_course(course.root), ASSIGNMENT)
    assert not dict(faults_in(handout))
    assert b"def host_turn" in handout.blank["04_clever_hangman.ipynb"]


def test_a_dropped_task_is_refused_by_each_cell_and_each_line_of_the_lab_that_needs_it(course):
    course.edit_masters(drop_family_counts)
    places = named_in(course.hangman("build", succeeds=False))
    assert ".ipynb, cell" in places
    lines = re.findall(r"line (\d+) of (lab/.*):", places)
    assert len({file for _, file in lines}) >= 2
    for number, file in lines:
        text = (course.root / "source" / ASSIGNMENT / file).read_text("utf-8")
        assert "family_counts" in text.splitlines()[int(number) - 1]


@pytest.mark.slow
def test_a_build_runs_every_test_prediction_game_and_activity(course):
    course.drop_the_second_assignment()
    replace_in_files(
        course, "03_*.ipynb", "ice", "icy"
    )  # The solution of tie_words has no tie now.
    replace_in_files(course, "predictions.json", r'(?<="answer": )"3"', '"33"')
    # Each of these is reached only when its cell, or its widget's game, is played through.
    for name in ("story", "_measure", "_script", "_first_lie"):
        broken = rf"\g<0>    raise KeyError('{name} is broken')\n"
        replace_in_files(course, "lab/**/*.py", rf"(?m)^def {name}\(.*:\n", broken)
    said = course.hangman("build", succeeds=False)
    assert "(test_tie_words)" in named_in(said)
    assert "in predictions.json" in named_in(said)
    named = set(re.findall(r"From line \d+ of lab/\S+: .*'(\w+) is broken'", said))
    assert named == {"story", "_measure", "_script", "_first_lie"}
