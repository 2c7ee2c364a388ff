"""One call of a student's function: errors, endless loops and plain data."""

import builtins
import sys
from collections import defaultdict, namedtuple

import pytest

from hangman_lab.checks.attempt import attempt
from hangman_lab.checks.plain import Opaque, matches, plain

ENDLESS = {
    "plain": "while True:\n        pass",
    "printing": "while True:\n        print('again')",
    "catching": "while True:\n      try:\n        while 1: pass\n      except: pass",
}


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_loop_is_stopped_at_the_students_line(kernel, body):
    tracer = sys.gettrace()
    kernel.run(f"def spin():\n    {body}")
    outcome = attempt(kernel["spin"], seconds=0.1)
    assert (outcome.problem.kind, outcome.problem.function) == ("TooSlow", "spin")
    assert outcome.problem.line and outcome.problem.line in body
    assert len(outcome.printed) <= 50_000 and sys.gettrace() is tracer


def test_a_game_that_catches_everything_ends_when_the_typing_does(kernel):
    real_input = builtins.input
    kernel.run("def ask():\n  while True:\n    try:\n      input()\n    except:\n      pass")
    assert attempt(kernel["ask"]).problem.kind == "NoMoreInput"
    assert builtins.input is real_input


def test_a_pause_is_skipped(kernel):
    kernel.run("import time\ndef pause():\n    time.sleep(5)\n    return 'done'")
    assert attempt(kernel["pause"], seconds=1).value == "done"


def test_an_error_in_a_library_names_the_students_own_line(kernel):
    kernel.run("import random\ndef pick(words):\n    return random.choice(words)")
    assert "line 3 of pick:  return random.choice(words)" in str(
        attempt(kernel["pick"], [[]]).problem
    )


def test_the_call_gets_copies_and_reports_how_it_left_them():
    words = ["b", "a"]
    assert attempt(list.sort, [words]).arguments == [["a", "b"]]
    assert words == ["b", "a"]


def test_only_plain_data_is_compared():
    class Agreeable(str):
        def __eq__(self, other):
            return True

    pair = namedtuple("pair", "a b")(defaultdict(list, k=[Agreeable("x")]), iter([]))
    assert plain(pair) == ({"k": ["x"]}, Opaque("list_iterator"))
    assert not matches(plain(Agreeable("x")), "y")


@pytest.mark.parametrize(
    ("got", "expected", "same"),
    [
        (["b", "a"], {"a", "b"}, True),
        (["a", "a"], {"a"}, False),
        ("ab", {"a", "b"}, False),
        ([1, 2], (1, 2), True),
        ("ab", ["a", "b"], False),
        (1, True, False),
        (0.1 + 0.2, 0.3, True),
        (float("nan"), 0.3, False),
    ],
)
def test_what_counts_as_the_expected_value(got, expected, same):
    assert matches(got, expected) is same


def test_an_endless_loop_is_not_laid_at_the_door_of_a_task_that_it_calls(kernel):
    kernel.run("def busy():\n    for _ in range(10**5):\n        pass")
    kernel.run("def f():\n    while True:\n        busy()")
    assert attempt(kernel["f"], seconds=0.05).problem.function == "f"
