"""The build runs the notebooks, with the solutions and without."""

import json
import subprocess
import sys

import pytest

from autograder.build import running
from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from tests.autograder.build.small_lab import ANSWER, SmallLab, graded
from tests.support.tiny_assignment import cell


def refusal(lab):
    with pytest.raises(CourseError) as refused:
        lab.handout()
    return {f.partition(":")[0].partition(" (")[0]: f for f in str(refused.value).split("\nFix ")}


def test_one_refusal_names_every_cell_and_prediction_that_is_wrong(tmp_path):
    lab = SmallLab(
        tmp_path,
        cell("print(fits('cat'))"),
        cell("predict('cat', ...)"),
        cell("from hangman_lab import shout\nshout()"),
        cell("name = input('Your name: ')"),
        cell("answer = fits('cat', 4)"),
        cell("print(answer)"),
        graded("assert fits('cat', 3)", "test_fits__wrong"),
        graded("assert True", "test_fits__free"),
    )
    lab.add("lab/__init__.py", "__all__ = ['shout']\ndef shout():\n    1 / 0")
    faults = refusal(lab.predicts(answer="True", check="width = 3\nfits('cat', width)"))
    expected = {
        "lab_1.ipynb, cell 4": "TypeError",
        '"cat" in predictions.json': '"answer" is True, but its "check" gives False',
        "lab_1.ipynb, cell 6": "From line 3 of lab/__init__.py: ZeroDivisionError",
        "lab_1.ipynb, cell 7": "waits for input()",
        "lab_1.ipynb, cell 9": "before any task is written, Run All stops here",
        "lab_1.ipynb, cell 10": "the solution fails it",
        "lab_1.ipynb, cell 11": "the blank handout passes it",
    }
    assert faults.keys() == {"columns wasn't built.", *expected}
    assert [place for place in expected if expected[place] not in faults[place]] == []


def test_a_cell_that_crashes_python_is_named(tmp_path):
    faults = refusal(SmallLab(tmp_path, cell("import os; os._exit(1)"), cell("print(1)")))
    assert "Python crashed" in faults["lab_1.ipynb, cell 4"]


def test_a_notebook_that_never_ends_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "NOTEBOOK_SECONDS", 1)
    faults = refusal(SmallLab(tmp_path, cell("import time; time.sleep(600)")))
    assert "the notebook ran for over" in str(faults)


def test_a_sound_lab_builds_and_its_own_task_gets_none_of_our_hints(tmp_path, capsys):
    meant = cell("1 / 0")
    meant.metadata.tags = ["raises-exception"]
    hidden = "    ### BEGIN HIDDEN TESTS\n    case('fig', 4, gives=True)\n    ### END HIDDEN TESTS"
    lab = SmallLab(
        tmp_path,
        cell("print(fits('cat', 4))"),
        meant,
        cell("predict('cat', ...)"),
        graded(f"with check('fits', 'fits exactly') as case:\n{hidden}", "test_fits__hidden"),
    )
    handout = lab.predicts(answer="True", check="fits('cat', 4)").handout()
    assert "cell 4 (print(fits('cat', 4))): it shows an error until" in capsys.readouterr().err
    cells = json.loads(handout["lab_1.ipynb"])["cells"]
    assert cells[3]["metadata"]["tags"] == ["raises-exception"]

    for name, content in handout.items():
        write_whole(tmp_path / "student" / name, content)
    program = f"""from hangman_lab import check
{ANSWER.replace("<=", "<")}
try:
    with check("fits", "counts the space") as case:
        case("at", 3, gives=True)
except AssertionError as failure:
    print(failure)"""
    command = [sys.executable, "-X", "utf8", "-c", program]
    said = subprocess.check_output(command, cwd=tmp_path / "student", encoding="utf-8")
    assert "✗ fits" in said and "Hint" not in said


@pytest.mark.parametrize("content", ["{", '{"cat": {"answer": "won", "why": "", "nudge": ""}}'])
def test_unreadable_predictions_are_refused(tmp_path, content):
    with pytest.raises(CourseError, match=r"Fix .*predictions.json"):
        SmallLab(tmp_path).add("predictions.json", content).handout()


def test_a_prediction_with_no_answer_is_refused(tmp_path):
    assert "dog" in refusal(SmallLab(tmp_path, cell("predict('dog', ...)")))["lab_1.ipynb, cell 4"]


def test_an_error_in_the_lab_is_named_by_its_line(tmp_path):
    with pytest.raises(CourseError, match=r"Fix line 2 of lab/__init__.py: NameError"):
        SmallLab(tmp_path).add("lab/__init__.py", "\noops").handout()
