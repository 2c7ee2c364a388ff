"""The cells around the tasks: predictions, examples that wait, and handing in."""

import json

import pytest

from hangman_lab import predict, ready
from hangman_lab.checks.setting import checking
from hangman_lab.notebooks import predictions
from tests.source.solved import MASTERS, solved_names
from tests.support.handouts import COURSE

NOTEBOOKS = [notebook for master in MASTERS.values() for notebook in master.notebooks]


@pytest.mark.parametrize(
    ("question", "prediction", "said"),
    [
        ("line length", 5, "✓ Yes."),
        ("line length", 5.0, "✓ Yes."),
        ("line length", 4, "✗ Not 4."),
        ("line length", "5", "a whole number, with no quotes"),
        ("line length", ..., "○ Replace the three dots"),
        ("in a string", "True", "True or False, with a capital letter and no quotes"),
        ("last miss", "Playing", "check the capital letters"),
        ("last miss", "lost", '✗ Not "lost".'),
        ("room", "roo_", "check the capital letters"),
        ("banana", (1, 3, 5), "a list, in square brackets"),
        ("banana", ["1", "3", "5"], "each item is a whole number"),
        ("banana", [13, 5], "✗ Not [13, 5]."),
        ("largest by hand", ["hen", "bed", "red"], "✓ Yes."),
        ("small families", {"a_": ["at", "an"], "__": ["be"]}, "check the capital letters"),
        ("small families", {"a _": ["at", "an"], "_ _": "be"}, "each value is a list"),
    ],
)
def test_a_prediction_hears_of_its_form_before_its_reasoning(
    monkeypatch, capsys, question, prediction, said
):
    monkeypatch.setattr(predictions, "HOME", COURSE.root / "source/clever_hangman")
    predict(question, prediction)
    assert said in capsys.readouterr().out


def test_an_answer_typed_over_the_questions_name_is_explained(monkeypatch):
    monkeypatch.setattr(predictions, "HOME", COURSE.root / "source/clever_hangman")
    with pytest.raises(ValueError, match="put your prediction after the comma"):
        predict("a-b-c", ...)


@pytest.mark.parametrize("assignment", MASTERS)
def test_the_build_can_work_out_every_prediction(assignment):
    path = COURSE.root / "source" / assignment / "predictions.json"
    assert all("check" in entry for entry in json.loads(path.read_text("utf-8")).values())


def test_an_example_waits_for_unwritten_and_wrong_tasks(monkeypatch, capsys):
    outline = MASTERS["clever_hangman"].outline
    monkeypatch.setattr("hangman_lab.checks.quiet.required_outline", lambda: outline)
    names = {**solved_names("clever_hangman"), "ready": ready, "start_knowledge": lambda length: []}
    del names["game_status"]
    with checking(outline=outline):
        assert eval('ready("find_positions")', names)
        assert not eval('ready("find_positions", "start_knowledge", "game_status")', names)
    assert "waiting for start_knowledge, game_status." in capsys.readouterr().out
    with pytest.raises(ValueError, match="waits for find_places"):
        eval('ready("find_places")', names)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.name)
def test_every_notebook_ends_by_handing_in_even_in_a_fresh_kernel(notebook):
    assert notebook.cells[-1].source == "from hangman_lab import hand_in\n\nhand_in()"


def test_the_second_assignment_mentions_its_article_once():
    cells = [cell for notebook in MASTERS["hangman_player"].notebooks for cell in notebook.cells]
    assert sum(cell.source.lower().count("article") for cell in cells) == 1
