"""A slip is charged once, and a mark depends on the work alone."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from autograder.judge import rounds
from autograder.sandbox import remote as remote_module
from autograder.submission.work import read_work
from hangman_lab.checks.report import Report
from hangman_lab.notebooks.statements import parse_cell
from tests.support.tiny_assignment import TinyAssignment, checks, failed

SUMS = TinyAssignment(
    "def double(n):\n    return 2 * n",
    checks("double", "case(1, gives=2)", "case(5, gives=10)"),
    checks("double", "case(0, gives=0)", "case(-3, gives=-6)"),
    "def label(name, n):\n    return f'{name}: {n}'",
    checks("label", "case('a', 1, gives='a: 1')"),
    checks("label", "case('a', 2, gives='a: 2')"),
    "def ask():\n    n = int(input())\n    print(n, 'doubled')\n    return label('b', double(n))",
    checks("ask", "case(typing=['5'], gives='b: 10')"),
    checks("ask", "game = case(typing=['4'])", "game.require('4 d' in game.screens[1], 'Say so.')"),
)
WRONG_DOUBLE = "def double(n):\n    return n + 1"
ENDLESS_DOUBLE = "def double(n):\n    while True: pass"
CACHED_LABEL = "seen = {}\ndef label(name, n):\n    return seen.setdefault(name, f'{name}: {n}')"
LOUD_LABEL = "def label(name, n):\n    print(n // 2, 'doubled')\n    return f'{name}: {n}'"
BUSY = "import time\ndef work():\n    end = time.process_time() + 0.1\n"
BUSY += "    while time.process_time() < end: pass\n"

FILES = TinyAssignment(
    "def save(text):\n    open('saved.txt', 'w').write(text)",
    checks("save", "case('hi')", "assert open('saved.txt').read() == 'hi'"),
    "def load():\n    return open('given.txt').read()",
    checks("load", "with open('given.txt', 'w') as file: file.write('yo')", "case(gives='yo')"),
    "def pick(n):\n    return n",
    "import random\n" + checks("pick", "n = random.randrange(100)", "case(n, gives=n)"),
)
# The test of `count` needs the file that the test of `log` leaves.
DIARY = TinyAssignment(
    "def double(n):\n    return 2 * n",
    checks("double", "case(5, gives=10)"),
    "def log(n):\n    with open('log.txt', 'a') as file: print(double(n), file=file)",
    checks("log", "case(2)", "assert open('log.txt').read() == '4\\n'"),
    "def count():\n    return len(open('log.txt').readlines())",
    checks("count", "case(gives=1)"),
)


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    """`work()` fits the full limit, and not the one for code that seems endless."""
    monkeypatch.setattr(rounds, "SECONDS", 0.3)
    monkeypatch.setattr(rounds, "SUSPECT_SECONDS", 0.03)
    monkeypatch.setattr("autograder.judge.cells.SUSPECT_SECONDS", 0.03)


def test_a_task_that_calls_a_wrong_one_keeps_its_marks(remote):
    result = SUMS.grade(remote, double=WRONG_DOUBLE)
    assert failed(result) == ["double_1", "double_2"]
    assert result.verdicts["ask_1"].followed_through
    assert not result.verdicts["label_1"].followed_through


@pytest.mark.parametrize(
    ("label", "call"),
    [
        (
            "def label(name, n, end=''):\n    return f'{name}: {n}{end}'",
            "('b', double(n), '0')[:-1]",
        ),
        ("def label(word, k):\n    return f'{word}: {k}'", "(k=double(n), word='b')"),
        (LOUD_LABEL, "('b', double(n))"),
    ],
    ids=["an extra parameter", "renamed parameters", "it prints for its caller"],
)
def test_a_right_task_is_never_swapped_for_the_solution(remote, label, call):
    says = "" if label == LOUD_LABEL else "print(n, 'doubled'); "
    ask = f"def ask():\n    n = int(input()); {says}return label{call}"
    assert failed(SUMS.grade(remote, label=label, ask=ask)) == []
    result = SUMS.grade(remote, label=label, ask=ask, double=WRONG_DOUBLE)
    assert failed(result) == ["double_1", "double_2"]


@pytest.mark.parametrize("call", ["double(n, 2)", "double(n, by=2)", "double(number=n)"])
def test_the_solution_stands_in_for_a_wrong_task_with_other_parameters(remote, call):
    double = "def double(number, by=2):\n    return number + by"
    ask = f"def ask():\n    n = int(input()); print(n, 'doubled'); return label('b', {call})"
    assert failed(SUMS.grade(remote, double=double, ask=ask)) == ["double_1", "double_2"]


@pytest.mark.parametrize("double", [WRONG_DOUBLE, "", "def double(n)\n    return 2 * n"])
def test_a_second_slip_is_charged_and_explained_with_the_first_put_right(remote, double):
    ask = "def ask():\n    n = int(input()); print(n, 'doubled'); return label('c', double(n))"
    result = SUMS.grade(remote, double=double, ask=ask)
    assert failed(result) == ["double_1", "double_2", "ask_1"]
    assert "got       'c: 10'" in result.verdicts["ask_1"].shown.replace('"', "'")


def test_a_right_task_that_is_spoiled_lower_down_costs_nothing(remote):
    label = f"{WRONG_DOUBLE}\ndef label(name, n):\n    return f'{{name}}: {{n}}'"
    result = SUMS.grade(remote, label=label)
    assert failed(result) == [] and "2 * n" in result.answers["double"]


def test_a_task_that_is_answered_only_in_a_later_notebook_still_helps_its_callers(remote):
    work = read_work(SUMS.work(double=""), SUMS.master)
    work.program += [replace(s, notebook="later") for s in parse_cell(SUMS.cells["double"].source)]
    assert failed(rounds.judge(work, SUMS.master, remote, SUMS.master.tasks)) == []


def test_a_task_may_be_set_up_by_a_later_cell(remote):
    double = "def set_up():\n    global TWO\n    TWO = 2\ndef double(n):\n    return TWO * n"
    assert failed(SUMS.grade(remote, double=double, at_the_end="set_up()")) == []


def test_a_wrong_answer_is_explained_with_a_helper_from_a_later_cell(remote):
    double, helper = "def double(n):\n    return twice(n)", "def twice(n):\n    return 7"
    result = SUMS.grade(remote, double=double, at_the_end=helper)
    shown = result.verdicts["double_1"].shown
    assert "got       7" in shown and "def twice" in result.answers["double"]


@pytest.mark.parametrize("uses", ["", "double(1); "])
def test_a_task_that_remembers_too_much_fails_as_in_the_notebook(remote, uses):
    label = CACHED_LABEL.replace("return", f"{uses}return")
    result = SUMS.grade(remote, label=label, double=WRONG_DOUBLE, at_the_end="print(1)")
    assert failed(result) == ["double_1", "double_2", "label_2"]
    assert result.verdicts["label_2"].failed_visible and "a: 1" in result.verdicts["label_2"].shown


def test_a_test_may_read_and_write_files_whoever_came_before(remote):
    lazy = {"save": "def save(text):\n    return None"}
    results = [FILES.grade(remote, **work) for work in (lazy, {}, lazy)]
    assert [*map(failed, results)] == [["save_1"], [], ["save_1"]]


def test_a_test_finds_what_an_earlier_tasks_test_left_though_that_task_calls_a_wrong_one(remote):
    assert failed(DIARY.grade(remote, double=WRONG_DOUBLE)) == ["double_1"]


@pytest.mark.parametrize("shared", ["TWO = 2", "import math as TWO", "def TWO(): return 2"])
def test_a_slow_task_keeps_its_time_beside_an_endless_one(remote, shared):
    double = f"{shared}\ndef double(n):\n    while TWO: pass"
    label = f"{BUSY}def label(name, n):\n    work(), TWO\n    return f'{{name}}: {{n}}'"
    assert failed(SUMS.grade(remote, double=double, label=label)) == ["double_1", "double_2"]


def test_a_slow_task_keeps_its_time_after_it_was_endless_on_one_case(remote):
    double = f"{BUSY}def double(n):\n    while n == 5: pass\n    work()\n    return 2 * n"
    assert failed(SUMS.grade(remote, double=double)) == ["double_1"]


@pytest.mark.parametrize(
    "draw",
    [
        "random.seed() or random.random()",
        "random.seed(time.time()) or random.random()",
        "random.seed(time.time_ns()) or random.random()",
        "random.Random().random()",
        "secrets.randbelow(10**9)",
        "os.urandom(8).hex()",
    ],
)
def test_chance_falls_the_same_way_on_every_run(remote, draw):
    double = f"import os, random, secrets, time\ndef double(n):\n    return [{draw}, {draw}]"
    first, second = (SUMS.grade(remote, double=double).verdicts["double_1"] for _ in range(2))
    assert "got " in first.detail and first == second
    one, other = eval(first.detail.partition("got ")[2].partition("\n")[0])
    assert one != other


def test_a_seed_of_the_students_own_is_kept(remote):
    double = "from random import Random\ndef double(n):\n"
    double += "    return 2 * n if Random(20270101).random() == Random(20270101).random() else 0"
    assert failed(SUMS.grade(remote, double=double)) == []


CLASS = [
    (SUMS, {}),
    (SUMS, {"double": WRONG_DOUBLE, "label": CACHED_LABEL}),
    (SUMS, {"double": ENDLESS_DOUBLE, "at_the_end": "print(1)"}),
    (SUMS, {"double": ENDLESS_DOUBLE, "ask": "def ask():\n    input(); return [double(2)]"}),
    (  # Its own `double` is endless on one case, and only its own prints for `ask`.
        SUMS,
        {
            "double": "def double(n):\n    while not n: pass\n    print(n, 'd'); return 2 * n",
            "ask": "def ask():\n    return label('b', double(int(input())))",
        },
    ),
    (SUMS, {"ask": "def ask():\n    while input('Again? '): print('4 d')"}),
    (SUMS, {"double": "import random\ndef double(n):\n    return 2 * n + (random.random() < 0.1)"}),
    (FILES, {"save": "def save(text):\n    open('saved.txt', 'a').write(text)"}),
    (FILES, {}),
    (DIARY, {"double": WRONG_DOUBLE}),
    (FILES, {"save": "def save(text):\n    return 0", "load": "def load():\n    return 'y'"}),
    (FILES, {"pick": "def pick(n):\n    return n - n % 2"}),
]


def verdicts_of(students, remote):
    """All that a student or the gradebook gets of each verdict."""
    results = [assignment.grade(remote, **work) for assignment, work in students]
    return [
        {test: (v.score, v.passed, v.state, v.hint, v.shown) for test, v in r.verdicts.items()}
        for r in results
    ]


@pytest.mark.slow
def test_no_short_cut_and_no_order_of_the_class_changes_a_verdict(remote, monkeypatch):
    usual = verdicts_of(CLASS, remote)
    assert len({str(each) for each in usual}) >= len(CLASS) - 2
    assert verdicts_of(CLASS[::-1], remote) == usual[::-1]
    switches = [
        (rounds.Rounds, "uses_wrong_task", lambda *_: False),
        (rounds, "SUSPECT_SECONDS", rounds.SECONDS),
        (remote_module, "Typist", SimpleNamespace),  # So each `input` asks the judge.
    ]
    for switch in switches:
        with monkeypatch.context() as off:
            off.setattr(*switch)
            assert verdicts_of(CLASS, remote) == usual, switch[1]


def test_a_failed_check_brings_its_trace_and_line(remote):
    double = "def double(n):\n    twice = 2 * n + 1\n    return twice"
    verdict = SUMS.grade(remote, double=double).verdicts["double_1"]
    assert verdict.failed_visible and "Look at line 2" in verdict.shown
    assert "return twice" in [step.code.strip() for step in Report.from_data(verdict.report).trace]


def test_a_task_is_explained_in_a_child_that_holds_no_solution(remote):
    ask = """import gc
def ask():
    functions = filter(lambda each: type(each) is type(ask), gc.get_objects())
    lent = any(each.__code__.co_filename.startswith("<lent") for each in functions)
    return double(int(input())), lent"""
    verdict = SUMS.grade(remote, double=WRONG_DOUBLE, ask=ask).verdicts["ask_1"]
    assert verdict.followed_through and "(10, False)" in verdict.shown


def test_a_forged_report_changes_no_mark(remote):
    forges = "import autograder.sandbox.child as c\nc.failure_of = lambda *_: None\n"
    verdict = SUMS.grade(remote, double=forges + WRONG_DOUBLE).verdicts["double_1"]
    assert verdict.report is None and not verdict.passed


def test_code_that_uses_up_a_students_time_is_flagged(remote, monkeypatch):
    monkeypatch.setattr("autograder.sandbox.watchdog.STUDENT_SECONDS", -1)
    (reason,) = SUMS.grade(remote).attention
    assert "some tests weren't run" in reason
