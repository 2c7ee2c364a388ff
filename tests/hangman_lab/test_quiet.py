"""Running a student's code again shows nothing, changes nothing, and always comes back."""

import random

import pytest

from hangman_lab.checks.attempt import attempt
from hangman_lab.checks.quiet import passes, quietly, task_states
from hangman_lab.checks.setting import checking
from tests.hangman_lab.checking import check_cell, notebook, outline_of


@pytest.mark.parametrize(
    ("before", "inside", "state"),
    [
        ("count = 0", "global count; count += 1", "count"),
        ("", "global new; new = 1", "'new' in globals()"),
        ("seen = {'a': [[]]}", "seen['a'][0].append(1); seen['b'] = 2", "seen"),
        ("seen = []\nadd = seen.append", "add(1)", "seen"),
        ("from collections import Counter\nseen = Counter('aab')", "seen['a'] += 1", "seen"),
        ("def helper(kept=[]): kept.append(1)", "helper()", "helper.__defaults__"),
        ("class Box: pass\nbox = Box()\nbox.n = 1", "box.n += 1", "box.n"),
        ("class Box: n = 1", "Box.n += 1", "Box.n"),
        (
            "def make(n):\n def f(by):\n  nonlocal n; n += by; return n\n return f\nadd = make(0)",
            "add(1)",
            "add(0)",
        ),
    ],
)
def test_variables_are_put_back(before, inside, state):
    names = notebook(f"{before}\ndef task():\n    {inside}\n    return repr({state})")
    was = repr(eval(state, names))
    assert quietly(names["task"], names, 30) not in (was, None)
    assert repr(eval(state, names)) == was


def test_files_output_and_chance_are_left_as_they_were(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text("mine")
    names = notebook("""import functools, os, random
log = open("log.txt", "w")
say = functools.partial(print, file=log)
say("before")
def task():
    say("during"), print(random.random()), os.mkdir("new")
    for name in ("old.txt", "new/new.txt"):
        with open(name, "a") as file:
            file.write("!")
    with open("old.txt") as file:
        return file.read()
""")
    dice = random.getstate()
    assert quietly(names["task"], names, 30) == "mine!"
    names["say"]("after"), names["log"].close()
    files = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert files == {"old.txt": "mine", "log.txt": "before\nafter\n"}
    assert (capsys.readouterr().out, random.getstate()) == ("", dice)


def test_a_run_that_had_to_be_stopped_gives_no_result():
    names = notebook("def task():\n    while True: pass")
    assert quietly(names["task"], names, 0.1) is None
    assert quietly(lambda: attempt(names["task"], seconds=0.1), names, 30) is None


def test_each_tasks_state_comes_in_the_courses_order():
    names = notebook("""def right(): return 1
def wrong(): return 2
def user(): return wrong()
def stub(): raise NotImplementedError()
def endless():
    while True: pass
""")
    tasks = ["right", "wrong", "user", "stub", "endless"]
    outline = outline_of(**{task: [check_cell("case(gives=1)", task=task)] for task in tasks})
    with checking(outline=outline, seconds=0.5):
        states = ["passed", "wrong", "waiting", "not started", "endless"]
        assert list(task_states(names)) == list(zip(tasks, states, strict=True))
        assert [task for task, _ in task_states(names, ["stub", "right"])] == ["right", "stub"]
        assert [passes(task, names) for task in ("right", "wrong", "other")] == [True, False, False]
