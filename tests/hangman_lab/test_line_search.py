"""Look at line N: the line is right, the edit is never told, and the search leaves no mark."""

import random
import time
import tracemalloc

import pytest

from hangman_lab.checks import search
from hangman_lab.checks.own_code import LENT
from hangman_lab.checks.quiet import task_states
from hangman_lab.checks.setting import checking
from tests.hangman_lab.checking import check_cell, failure, notebook, outline_of, run_cell

RIGHT = '''def task(letter, word):
    """Where the letter is."""
    found = []
    for index in range(len(word)):
        if word[index] == letter:
            found.append(index)
    return found
'''
CASES = [
    'case("a", "at", gives=[0])',
    'case("t", "cat", gives=[2])',
    'case("z", "at", gives=[])',
    'case("o", "noon", gives=[1, 2])',
]
OUTLINE = outline_of(task=[check_cell(*CASES[:2]), check_cell(*CASES[2:])])


def line_for(answer, cases=CASES, options=""):
    outline = outline_of(task=[check_cell(*cases, options=options)])
    how = {"outline": outline, "seconds": 0.3, "clock": time.process_time}
    return failure(answer, *cases, options=options, **how).report.line


@pytest.mark.parametrize(
    ("right", "wrong", "number"),
    [
        ("==", "!=", 5),
        ("len(word)", "len(word) - 1", 4),
        ("range(len(word))", "range(1, len(word))", 4),
        ("range(len(word))", "len(word)", 4),
        ("append(index)", "append(letter)", 6),
        ("append(index)", "apend(index)", 6),
        ("found.append(index)", "found = found.append(index)", 6),
        ("found.append(index)", "found += index", 6),
        ("word[index]", "word(index)", 5),
        ("    return", "        return", 7),
        ("return found", "print(found)", 7),
        ("return found", "return fuond", 7),
    ],
)
def test_a_slip_is_traced_to_its_line(right, wrong, number):
    answer = RIGHT.replace(right, wrong)
    found = line_for(answer)
    assert (found.number, found.code) == (number, answer.split("\n")[number - 1].strip())


def test_the_message_names_the_line_and_never_the_edit():
    message = str(failure(RIGHT.replace("==", "!="), *CASES, outline=OUTLINE))
    assert "\n  Look at line 5: a small change there makes these checks pass.\n" in message
    assert "==" not in message


def test_a_missing_last_line_is_placed_below_the_one_before():
    found = line_for(RIGHT.replace("    return found\n", ""))
    assert (found.number, found.advice) == (
        6,
        "a small change just below it makes these checks pass.",
    )


def test_two_slips_give_both_lines():
    found = line_for(RIGHT.replace("len(word)", "len(word) - 1").replace("return f", "return ff"))
    assert found.number == 4 and "and one on line 7, make" in found.advice


def test_a_slip_in_a_helper_names_the_helper():
    names = notebook(RIGHT.replace("word[index] == letter", "same(word[index], letter)"))
    found = line_for(run_cell("\n\ndef same(a, b):\n    return a != b", names))
    assert (found.number, found.place) == (4, "of same")


def test_an_endless_loop_gets_its_line():
    answer = (
        "def task(n):\n    t = 0\n    while n > 0:\n        t += n\n        n - 1\n    return t"
    )
    assert line_for(answer, [f"case({n}, gives={n * (n + 1) // 2})" for n in (3, 1, 4)]).number == 5


def test_a_game_gets_its_line():
    game = "def task(w):\n    while w:\n        if input() != w[0]:\n            w = w[1:]"
    cases = [
        f"case({word!r}, typing={list(typed)})"
        for word, typed in [("a", "a"), ("a", "za"), ("at", "azt")]
    ]
    assert line_for(game, cases).number == 3


def test_a_changed_argument_gets_its_line():
    answer = "def task(items):\n    items.sort()\n    return sorted(items)"
    cases = [f"case({items}, gives={sorted(items)})" for items in ([2, 1], [3, 1, 2], [])]
    assert line_for(answer, cases, options=", unchanged=True").number == 2


def test_an_edit_must_pass_all_of_the_tasks_checks():
    answer = "def task(letter, word):\n    return [word.find(letter) + 1]"
    assert failure(answer, *CASES[:2], outline=OUTLINE).report.line is None
    assert line_for(answer, [*CASES[:2], 'case("b", "ab", gives=[1])']).number == 2


def test_nothing_is_said_when_the_cases_are_few():
    assert line_for(RIGHT.replace("==", "!="), CASES[:2]) is None


def test_nothing_is_said_when_two_lines_would_do_equally_well():
    answer = "def task(n):\n    a = n + 1\n    b = a + 2\n    return b * 2"
    assert line_for(answer, [f"case({n}, gives={2 * n + 8})" for n in (1, 5, 9)]) is None


def test_the_search_gives_up_when_its_work_is_spent(monkeypatch):
    monkeypatch.setattr(search, "MAX_WORK", 3000)
    assert line_for(RIGHT.replace("==", "<") + "# Not yet searched.") is None


def test_a_task_is_searched_once_and_never_in_a_quiet_run(monkeypatch):
    searches, real = [], search._search
    monkeypatch.setattr(search, "_search", lambda *given: searches.append(1) or real(*given))
    names = notebook(RIGHT.replace("==", ">"))
    with checking(outline=OUTLINE):
        assert (list(task_states(names)), searches) == ([("task", "wrong")], [])
    numbers = [failure(names, case, outline=OUTLINE).report.line.number for case in CASES[::3]]
    assert (numbers, searches) == ([5, 5], [1])


def test_the_search_changes_nothing_in_the_kernel_or_on_disk(tmp_path, capsys):
    log = tmp_path / "log.txt"
    busy = (
        f"    with open({str(log)!r}, 'a') as log:\n        log.write('x')\n"
        "    global calls\n    calls += 1\n    seen.append(word)\n    spare.append(word)\n"
        "    print(random.random())\n    return"
    )
    answer = RIGHT.replace("    return", busy).replace('word):\n    "', 'word, spare=[]):\n    "')
    names = notebook("import random\ncalls, seen = 0, []\n" + answer.replace("==", "!="))
    code = names["task"].__code__
    random.seed(1)
    assert failure(names, CASES[0], outline=OUTLINE).report.line.number == 7
    assert (names["calls"], names["seen"], names["task"].__defaults__) == (1, ["at"], (["at"],))
    assert (log.read_text(), capsys.readouterr().out, names["task"].__code__) == ("x", "", code)
    dice = random.Random(1)
    assert random.random() == [dice.random(), dice.random()][1]


@pytest.mark.parametrize(
    ("before", "inside"),
    [
        ("import os", "os.getcwd()"),
        ("", "import os"),
        ("from pathlib import Path", "Path()"),
        ("class Box: pass\nbox = Box()", "box.word = word"),
        ("add = [].append", "add(word)"),
        ("import collections\nadd = collections.deque().append", "add(word)"),
        ("import functools, io\nsay = functools.partial(print, file=io.StringIO())", "say(word)"),
        ("import random\npick = random.Random().choice", "pick(word)"),
    ],
)
def test_code_that_could_reach_outside_its_copy_is_not_searched(before, inside):
    answer = RIGHT.replace("==", "!=").replace("found = []", f"found = []\n    {inside}")
    assert line_for(f"{before}\n{answer}") is None


def test_a_lent_solution_is_not_searched():
    names = notebook("def task(letter, word):\n    return lent(letter, word)")
    run_cell(RIGHT.replace("task", "lent").replace("==", "!="), names, f"{LENT} 1")
    assert line_for(names) is None


def test_edits_that_loop_for_ever_or_double_a_list_are_cut_short():
    answer = """def task(n):
    items = [0]
    while len(items) < n:
        try:
            items += items
        except:
            pass
    return len(items) + 1
"""
    cases = [f"case({n}, gives={size})" for n, size in [(1, 1), (3, 4), (9, 16)]]
    assert line_for(answer, cases).number == 8


@pytest.mark.parametrize(
    ("start", "board"), [('board = ""', "board"), ("board = {}", 'board["row"]')]
)
def test_an_edit_that_doubles_a_global_is_cut_short(start, board):
    answer = f"""{start}
def task(n):
    global board
    {board} = "_"
    for _ in range(26):
        {board} = {board} + {board}[0]
    return n
"""
    tracemalloc.start()
    try:
        line_for(answer, [f"case({n}, gives={n * n + 77})" for n in (1, 2, 3)])
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "lines",
    [
        "if not found:\n        print('No', letter, 'in', the_text_given, 1 / 0)",
        "if found or letter == 'y':\n        pass\n    else:\n        print(nothing.here)",
    ],
)
def test_an_edit_that_only_skips_a_crashing_line_is_no_fix(lines):
    answer = RIGHT.replace("    return found", f"    {lines}\n    return found")
    assert line_for(answer).number == answer.count("\n") - 1


def test_the_call_shown_reaches_the_line():
    answer = """def task(n):
    if n < 0:
        return None
    return n - 1
"""
    cases = ["case(-1, gives=0)", *(f"case({n}, gives={n + 1})" for n in (100, 200, 300))]
    outline = outline_of(task=[check_cell(*cases[1:])])
    assert "task(100)" in str(failure(answer, *cases, outline=outline))
