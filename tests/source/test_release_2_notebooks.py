"""Work that was begun in release 2's notebooks, graded by today's masters."""

import json

import pytest

from tests.support.classroom import Classroom, all_cells, cell

QUESTIONS = {
    "clever_hangman": ["why_largest", "never_caught"],
    "hangman_player": ["why_fits", "my_experiment"],
}


def hand_in(course, student, folder, answer=None):
    notebooks = {path.name: json.loads(path.read_bytes()) for path in folder.glob("*.ipynb")}
    for question in QUESTIONS[course.assignment] if answer else []:
        cell(notebooks, question)["source"] = answer
    assert "mystery_game" not in json.dumps(all_cells(notebooks))
    submitted = course.root / "submitted" / student / course.assignment
    submitted.mkdir(parents=True)
    for name, notebook in notebooks.items():
        (submitted / name).write_text(json.dumps(notebook))


@pytest.mark.parametrize("assignment", QUESTIONS)
def test_right_work_earns_every_point_and_old_prose_is_no_answer(release_2, course, assignment):
    course = Classroom(course.root, assignment)
    hand_in(course, "right", release_2.folder / "solutions" / assignment, "My own words.")
    hand_in(course, "blank", release_2.folder / "assignments" / assignment)
    course.grade()
    grades = course.grades()
    assert (float(grades["right"]["score"]), grades["right"]["status"]) == (92, "needs_manual")
    assert [grades["blank"][question] for question in QUESTIONS[assignment]] == ["0", "0"]

    with course.gradebook() as book:
        for notebook in book.find_submission(assignment, "right").notebooks:
            for grade in notebook.grades:
                if grade.name in QUESTIONS[assignment]:
                    grade.manual_score, grade.needs_manual_grade = 4, False
        book.db.commit()
    course.grade()
    right = course.grades()["right"]
    assert (float(right["score"]), right["status"]) == (100, "graded")
