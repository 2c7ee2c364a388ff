"""Scripts, pasted pictures and `hand_in()`'s own zip, graded as one class."""

import pytest

from autograder.commands.demo import ASSIGNMENT
from hangman_lab.notebooks.packing import RECORD_FILE
from tests.autograder.submission.test_work import (
    MASTER,
    PNG,
    colab_export,
    encoded,
    jupyter_export,
    notebooks,
    percent_export,
    saved,
    with_record,
)
from tests.hangman_lab.test_handing_in import HAND_IN, ZIP, run_cells, save
from tests.support.classroom import cell
from tests.support.handouts import write_handout

pytestmark = pytest.mark.slow

EXPORTS = [jupyter_export, colab_export, percent_export]
GAME = '\n\nif __name__ == "__main__":\n    play_clever(load_words("data/words.txt", 5), 8)\n'
# Hidden files aren't handed in, so this works only on the student's own computer.
READS_HIDDEN_FILE = "def start_knowledge(length):\n    return [open('.blank').read()] * length"


@pytest.fixture(scope="module")
def graded(new_course, tmp_path_factory):
    course, work = new_course(), notebooks()
    by_hand = "\n\n".join(cell(work, task)["source"] for task in MASTER.tasks[:16]) + GAME
    students = {"by hand": {"hangman.py": by_hand.encode()}}
    for export in EXPORTS:
        students[export.__name__] = {f"{n[:-6]}.py": export(each) for n, each in work.items()}
    drawn = notebooks(why="![](attachment:a.png)")
    cell(drawn, "why_largest")["attachments"] = {"a.png": {"image/png": encoded(PNG)}}
    students["picture"] = saved(drawn)
    cell(work, "family_counts")["source"] = "def family_counts(families):\n    return 7"
    students |= {"wrong": saved(work), "forged": with_record(work)}
    students["stale"] = saved(work) | {RECORD_FILE: with_record(notebooks())[RECORD_FILE]}

    home = write_handout(ASSIGNMENT, tmp_path_factory.mktemp("home"), solved=True)
    (home / ".blank").write_text("_")
    save(home, "start_knowledge", READS_HIDDEN_FILE)
    assert run_cells(home, HAND_IN).startswith("Everything passes")
    students["only at home"] = {ZIP: (home / ZIP).read_bytes()}

    for student, files in students.items():
        folder = course.root / "submitted" / student / ASSIGNMENT
        folder.mkdir(parents=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    course.summary = course.grade()
    return course


@pytest.mark.parametrize("student", ["by hand", *(export.__name__ for export in EXPORTS)])
def test_a_right_script_earns_every_automatic_point_and_awaits_its_marker(graded, student):
    row = graded.grades()[student]
    assert (row["status"], row["score"], row["why_largest"]) == ("needs_manual", "92", "")


def test_formgrader_shows_a_pasted_picture(graded):
    shown = graded.root / "autograded" / "picture" / ASSIGNMENT / "03_word_families.ipynb"
    assert encoded(PNG) in shown.read_text(encoding="utf-8")
    assert graded.grades()["picture"]["why_largest"] == ""


def test_what_passed_at_hand_in_and_fails_here_needs_attention_with_both_results(graded):
    row = graded.grades()["only at home"]
    assert (row["status"], row["start_knowledge"]) == ("needs_attention", "0")
    summary = " ".join(graded.summary.split())
    assert "start_knowledge passed the check" in summary and "FileNotFoundError" in summary


def test_a_forged_or_stale_record_earns_nothing(graded):
    wrong, forged, stale = (graded.grades()[name] for name in ("wrong", "forged", "stale"))
    assert wrong["score"] == forged["score"] == stale["score"] != "92"
    assert stale["status"] == wrong["status"] == "needs_manual"
