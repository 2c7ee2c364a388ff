"""Only a wrong answer is red, and a check never blames the wrong function."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from hangman_lab.checks.quiet import failure_of
from hangman_lab.checks.setting import checking
from tests.hangman_lab.checking import check_cell, failure, notebook, outline_of

STUB = 'def task():\n    """Do it."""\n    raise NotImplementedError()\n'
CHECK = check_cell("case(gives=1)")
HELPER_CHECK = check_cell("case(1, gives=[1])", task="helper")
USES_HELPER = ["yours = case()", "yours.require(helper(yours.got)[0] == 7, 'Not seven.')"]
OUTLINE = outline_of(helper=[HELPER_CHECK], task=[check_cell(*USES_HELPER)], given=["VOWELS"])


@pytest.fixture
def run_cells(monkeypatch):
    """Run cells in a real IPython. Give whether the last one ended in an error, and its output."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def run(*cells):
        for cell in ("from hangman_lab import check, watch", *cells):
            with capture_output() as output:
                result = shell.run_cell(cell, store_history=True)
        return not result.success, output

    yield run
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("answer", "start"),
    [
        ("", "○ task: Python doesn't know"),
        (STUB, "○ task: not started"),
        (STUB.replace("task", "other") + "def task(): return other()", "◔ task: waiting"),
    ],
)
def test_unfinished_work_is_calm_but_is_an_error_to_nbgrader(run_cells, monkeypatch, answer, start):
    failed, output = run_cells(answer, CHECK)
    assert not failed and output.stdout.startswith(start) and not output.stderr
    for command in ("autograde", "validate"):
        monkeypatch.setenv("NBGRADER_EXECUTION", command)
        assert run_cells(CHECK)[0]


def test_a_wrong_answer_is_an_error_with_its_report_below(run_cells):
    failed, output = run_cells("def task():\n    return 2", CHECK)
    (report,) = output.outputs
    assert failed and output.stdout == "✗ task: works (0 of 1 checks pass)\n"
    for kind in ("text/html", "text/plain"):
        assert "got       2" in report.data[kind] and "Watch this call" in report.data[kind]
    assert run_cells("pass")[1].outputs == []


def test_under_nbgrader_the_error_itself_says_everything(run_cells, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    failed, output = run_cells("def task():\n    return 2", CHECK)
    assert failed and "got       2" in output.stdout and not output.outputs


@pytest.mark.parametrize("before", ["", STUB, "def task():\n    return 2"])
def test_a_syntax_error_in_the_last_try_is_pointed_at(run_cells, before):
    output = run_cells(before, "def task():\n    if 1 = 1:\n        return 1", CHECK)[1]
    assert "couldn't read your cell" in output.stdout
    assert "line 2:  if 1 = 1:" in output.outputs[0].data["text/plain"]
    assert "NotImplementedError" not in output.stdout + output.outputs[0].data["text/plain"]
    assert run_cells("def task():\n    return 1", CHECK)[1].stdout.startswith("✓")


def test_a_check_whose_cases_are_all_hidden_claims_no_pass(run_cells):
    assert run_cells("def task(): pass", check_cell("pass"))[1].stdout.startswith("○ task: works")


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("watch(task)", "Nothing to watch"),
        ("watch(3)", "needs a function"),
        ("watch(len, 'a')", "returns 1"),
    ],
)
def test_watch_is_calm_when_there_is_nothing_to_see(run_cells, cell, said):
    failed, output = run_cells(STUB, cell)
    assert not failed and said in output.stdout


@pytest.mark.parametrize(
    ("answer", "line", "name"),
    [
        ("def task(): return VOWELS", "case(gives=1)", "VOWELS"),
        ("def task(): return helper(1)", "case(gives=1)", "helper"),
        ("def task(words): return 1", "case(TWELVE, gives=1)", "TWELVE"),
    ],
)
def test_a_skipped_cell_is_named_as_one(answer, line, name):
    failed = failure(answer, line, outline=OUTLINE)
    assert failed.state == "waiting" and name in str(failed) and "Run the cell above" in str(failed)


def test_a_misspelt_name_is_still_wrong():
    assert failure("def task(): return VOWLES", "case(gives=1)", outline=OUTLINE).state == "wrong"


HELPERS = {
    "wrong": "return [n + 1]",
    "gives None": "return None",
    "crashes": "return 1 / 0",
    "endless": "while True: print(n)",
    "endless only here": "while n == 7:\n        try: str(n)\n        except: pass\n    return [n]",
    "asks for input": "return [n] if n == 1 else input()",
    "unwritten": "raise NotImplementedError()",
}


@pytest.mark.parametrize("body", HELPERS.values(), ids=HELPERS)
def test_a_fault_in_a_function_that_the_check_calls_means_waiting(body, capsys):
    answer = f"def helper(n):\n    {body}\ndef task(): return 7"
    failed = failure(answer, *USES_HELPER, outline=OUTLINE, seconds=0.2)
    assert str(failed).startswith("◔ task") and "helper" in str(failed)
    assert capsys.readouterr().out == ""


def test_a_check_waits_only_for_those_above_it_however_its_name_is_written():
    last = check_cell("case(2, gives=2)", options=", waits=True").replace("works", r"is \"quick\"")
    with checking(outline=outline_of(task=[check_cell("case(1, gives=1)"), last])):
        assert failure_of(last, notebook("def task(n): return 0")).state == "waiting"
        assert failure_of(last, notebook("def task(n): return 1")).state == "wrong"


def test_with_a_sound_helper_the_task_itself_is_wrong():
    answer = "def helper(n): return [n]\ndef task(): return 8"
    assert failure(answer, *USES_HELPER, outline=OUTLINE).state == "wrong"


def test_an_earlier_task_is_blamed_through_the_students_own_helper():
    answer = "def helper(n): return n\ndef mine(): return helper(1)\ndef task(): return mine()"
    assert "It uses helper" in str(failure(answer, "case(gives=[1])", outline=OUTLINE))


def test_a_plain_assert_has_a_deadline_inside_a_check_and_in_a_quiet_run():
    endless = "def task():\n    while True:\n        pass"
    assert "too long" in str(failure(endless, "assert task() == 1", seconds=0.2))
    with checking(seconds=0.2):
        assert failure_of("assert task() == 1", notebook(endless))
