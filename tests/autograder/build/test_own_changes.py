"""An instructor changes the first assignment, with edits only inside its own folder."""

import json
import re

from autograder.commands.demo import ASSIGNMENT
from tests.support.classroom import all_cells, cell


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


def test_a_renamed_task_is_refused_until_its_lab_follows(course):
    replace_in_masters(course, "clever_turn", "host_turn")
    said = course.hangman("build", succeeds=False)
    assert "(clever_game())" in named_in(said) and "clever_turn" in said
    assert "lab/hints" in named_in(said)
    replace_in_files(course, "lab/**/*.py", "clever_turn", "host_turn")
    replace_in_files(course, "predictions.json", "clever_turn", "host_turn")
    assert "Warning" not in course.hangman("build")
    assert "def host_turn" in (
        course.root / "assignments" / ASSIGNMENT / "04_clever_hangman.ipynb"
    ).read_text("utf-8")


def test_a_dropped_task_is_refused_by_each_cell_that_needs_it(course):
    def drop(notebooks):
        for notebook in notebooks.values():
            notebook["cells"] = [
                each
                for each in notebook["cells"]
                if "family_counts" not in each["metadata"].get("nbgrader", {}).get("grade_id", "")
            ]

    course.edit_masters(drop)
    places = named_in(course.hangman("build", succeeds=False))
    assert re.search(r"03_word_families.ipynb, cell \d+ \(my_words", places)
    assert "(clever_game())" in places and "lab/hints" in places


def test_a_changed_tie_rule_is_refused_until_its_tests_and_predictions_follow(course):
    def fewest_blanks(notebooks):
        answer = cell(notebooks, "largest_family")
        answer["source"] = re.sub(r'(\w+\.count\("_"\))', r"-\1", answer["source"])

    course.edit_masters(fewest_blanks)
    places = named_in(course.hangman("build", succeeds=False))
    assert "(test_largest_family__blanks)" in places and '"tie" in predictions.json' in places


def test_a_changed_blank_is_refused_by_the_games_that_would_blame_it(course):
    def dashes(notebooks):
        for each in all_cells(notebooks):
            each["source"] = re.sub(
                r"(?<![^\W_])_+(?![^\W_])", lambda m: "-" * len(m[0]), each["source"]
            )
            each["source"] = each["source"].replace("for - in", "for _ in")

    course.edit_masters(dashes)
    assert "(tile_game())" in named_in(course.hangman("build", succeeds=False))
