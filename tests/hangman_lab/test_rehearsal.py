"""The scripted games by which the build proves each widget and helper."""

import re

import pytest

from hangman_lab.widgets.rehearsal import rehearsal
from hangman_lab.widgets.student import Student
from tests.source.hangman_player.player_helpers import solved_kernel  # noqa: F401

GAME = "load_words start_knowledge format_knowledge clean_guess game_status"
SPLIT = "start_knowledge build_families"
# Each cell, the fixture that holds its solutions, and the tasks that it can call.
CELLS = [
    ("tile_game()", "kernel", f"{GAME} find_positions"),
    ("fair_game()", "kernel", f"{GAME} take_turn"),
    ("clever_game()", "kernel", f"{GAME} {SPLIT} clever_turn family_counts"),
    ("family_explorer(['at', 'an'])", "kernel", f"{SPLIT} family_counts largest_family"),
    ("game_tree(['at', 'an', 'to'])", "kernel", f"{SPLIT} largest_family forced_misses"),
    ("compare_hosts(words=['at', 'an'])", "kernel", "clever_turn"),
    ("candidate_game()", "solved", "mask top_words"),
    ("watch_player()", "solved", "mask top_words phrase_scores next_guess"),
    ("win_rate(my_player)", "solved", "mask my_player"),
    ("play_own_server(my_player, 'hi')", "solved", "my_player play_game server_reply answer_guess"),
]
each_cell = pytest.mark.parametrize(("cell", "fixture", "tasks"), CELLS, ids=[c[0] for c in CELLS])


def rehearsed(names, cell):
    with rehearsal() as seen:
        names.run(f"import hangman_lab\nhangman_lab.{cell}")
    return seen


@each_cell
def test_the_solutions_meet_no_fault_and_every_task_is_called(
    request, monkeypatch, cell, fixture, tasks
):
    called, find = set(), Student.function
    monkeypatch.setattr(Student, "function", lambda s, task: called.add(task) or find(s, task))
    assert rehearsed(request.getfixturevalue(fixture), cell).faults == []
    assert called == set(tasks.split())


@each_cell
def test_a_dropped_task_is_named(request, cell, fixture, tasks):
    names = request.getfixturevalue(fixture)
    task = tasks.split()[-1].replace("my_player", "mask")
    del names[task]
    assert f"function called {task}" in rehearsed(names, cell).faults[0]


@each_cell
def test_unwritten_tasks_show_nothing_red(request, capsys, cell, fixture, tasks):
    names = request.getfixturevalue(fixture)
    for task in tasks.replace("my_player", "next_guess").split():
        names.run(f"def {task}(*arguments):\n    raise NotImplementedError()")
    seen = rehearsed(names, cell)
    assert seen.faults and all(fault.startswith("○") for fault in seen.faults)
    shown = "".join(widget.news.value + widget.report.value for widget in seen.widgets)
    assert not re.search('"hm-bad"|✗|Traceback', shown + "".join(capsys.readouterr()))


def test_another_blank_is_a_fault(kernel):
    kernel.run("def start_knowledge(length): return ['-'] * length")
    assert 'a blank is "_"' in rehearsed(kernel, "tile_game()").faults[0]


def test_the_script_is_the_same_each_time(kernel):
    first, second = (rehearsed(kernel, "fair_game()").widgets[0].position for _ in range(2))
    assert first == second and first.status == "lost"
