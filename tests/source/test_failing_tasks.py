"""Every game names the earliest task that fails its own checks, and never a right one."""

import re

import pytest

from hangman_lab.checks.setting import checking
from hangman_lab.lab import using_labs
from hangman_lab.widgets import student
from hangman_lab.widgets.rehearsal import rehearsal
from source.clever_hangman.lab.widgets.games import CleverGame
from tests.source.hangman_player.player_helpers import solved_kernel  # noqa: F401
from tests.support.widget_driver import click, outline_of, told

WRONG = {  # Some give results that a game can use, and others make a later task crash.
    "load_words": "return ['a' * arguments[1]]",
    "format_knowledge": "return '+'.join(arguments[0])",
    "clean_guess": "return arguments[0] if arguments[0].isalpha() else None",
    "find_positions": "return [arguments[1].find(arguments[0])]",
    "game_status": "return 'playing'",
    "change_knowledge": "return None",
    "family_counts": "return dict.fromkeys(arguments[0], 1)",
    "largest_family": "return min(arguments[0], key=lambda key: len(arguments[0][key]))",
    "mask": "return arguments[0]",
    "fits": "return True",
    "word_complexity": "return None",
    "next_guess": "return 't'",
}
PLAYS = {
    "tile_game()": "load_words format_knowledge clean_guess find_positions game_status",
    "fair_game()": "find_positions change_knowledge",
    "clever_game()": "format_knowledge find_positions family_counts largest_family",
    "family_explorer(['at', 'an', 'be'])": "format_knowledge change_knowledge largest_family",
    "game_tree(['at', 'an', 'be'])": "find_positions largest_family",
    "candidate_game()": "mask fits",
    "watch_player()": "fits word_complexity",
    "win_rate(my_player)": "fits next_guess",
    "play_own_server(my_player, 'his truth')": "mask fits next_guess",
}


def solved_for(request, task):
    """The task's assignment, and the globals of a notebook with all its tasks right."""
    if task in outline_of("hangman_player").tasks:
        return "hangman_player", request.getfixturevalue("solved")
    return "clever_hangman", request.getfixturevalue("checked")


def faults_of(names, call):
    with rehearsal() as seen:
        names.run(f"import hangman_lab\nhangman_lab.{call}")
    return seen.faults


@pytest.mark.parametrize(
    ("call", "task"), [(call, task) for call, tasks in PLAYS.items() for task in tasks.split()]
)
def test_the_wrong_task_is_named_and_no_other(request, call, task):
    assignment, names = solved_for(request, task)
    names.run(f"def {task}(*arguments):\n    {WRONG[task]}")
    with checking(outline=(outline := outline_of(assignment))):
        faults = faults_of(names, call)
    assert any(fault.startswith(f"✗ {task} doesn't pass its checks") for fault in faults)
    assert {re.match(r". (\w*)", fault)[1] for fault in faults} & set(outline.tasks) == {task}


def test_the_game_plays_on_under_a_warning_until_each_task_is_fixed(checked):
    right = dict(checked)
    for task in ("largest_family", "game_status"):
        checked.run(f"def {task}(*arguments):\n    {WRONG[task]}")
    game = CleverGame(checked)
    assert "game_status doesn't pass" in told(game) and "Go back to Task 1." in told(game)
    checked["game_status"] = right["game_status"]
    click(game, "e")
    assert "largest_family doesn't pass" in told(game) and game.position.guessed == ("e",)
    checked["largest_family"] = right["largest_family"]
    click(game, "a")
    assert not game.report.value


def test_a_wrong_task_that_the_game_does_not_use_is_not_mentioned(checked):
    checked.run("def take_turn(*arguments): return None")
    game = CleverGame(checked)
    click(game, "e")
    assert game.position.guessed == ("e",) and not game.report.value


def test_an_endless_helper_is_named_and_not_the_task_that_calls_it(checked, monkeypatch):
    monkeypatch.setattr(student, "SECONDS", 1.0)
    game = CleverGame(checked)
    checked.run("def largest_family(families):\n    while True: pass")
    click(game, "e")
    assert "largest_family doesn't pass" in told(game) and "clever_turn" not in told(game)


def test_the_checks_run_again_only_when_the_code_changes(checked, monkeypatch):
    game = CleverGame(checked)
    click(game, "e")
    asked = []
    monkeypatch.setattr(student, "task_states", lambda _, tasks: asked.extend(tasks) or [])
    click(game, "a")
    checked.run("def largest_family(families): return max(families)")
    click(game, "o")
    assert asked == ["largest_family", "clever_turn"]


@pytest.mark.parametrize("call", PLAYS)
def test_a_courses_own_copy_of_release_2s_labs_still_plays(request, release_2, call):
    task = PLAYS[call].split()[0]
    assignment, names = solved_for(request, task)
    with (
        using_labs([release_2.folder / "source" / assignment / "lab"]),
        checking(outline=outline_of(assignment)),
    ):
        assert faults_of(names, call) == []
        names.run(f"def {task}(*arguments):\n    {WRONG[task]}")
        if "my_player" not in call:  # The widgets gain the warning, from today's frame.
            assert f"{task} doesn't pass" in "".join(faults_of(names, call))
