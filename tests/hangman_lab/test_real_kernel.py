"""Traces and lines in a real kernel, on the oldest Python that we support and on the newest."""

import re
from textwrap import indent

import pytest

from tests.support.handouts import COURSE, write_handout
from tests.support.real_kernel import python_named, real_kernel

pytestmark = pytest.mark.slow
CHECKS = COURSE.master("clever_hangman").outline.checks
EARLY_RETURN = """def load_words(path, length):
    words = []
    with open(path) as file:
        for line in file:
            if len(line.strip()) == length:
                words.append(line.strip().lower())
            return words
"""


@pytest.fixture(scope="module", params=["HANGMAN_PYTHON310", "HANGMAN_PYTHON_NEWEST"])
def run(request, tmp_path_factory):
    folder = write_handout("clever_hangman", tmp_path_factory.mktemp("kernel"))
    with real_kernel(folder, python_named(request.param)) as run:
        run("from contextlib import nullcontext\nfrom hangman_lab import check, watch")
        yield run


def trace_rows(shown):
    """Each row's line number and text."""
    rows = re.findall(r"^ +(\d+|…) +(\S.*)", shown.partition("Watch this call")[2], re.M)
    return [(number, " ".join(text.split())) for number, text in rows]


@pytest.mark.parametrize(
    ("body", "lines", "ending"),
    [
        ("with nullcontext():\n    return n", "2 3", "return n returns 3"),
        ("with nullcontext(), nullcontext():\n    return", "2 3", "return returns None"),
        ("with nullcontext():\n    for i in [7]:\n        return i", "2 3 4", "return i returns 7"),
        ("with nullcontext():\n    if n < 0:\n        return 1", "2 3", "with no return"),
        (
            "for i in 1, 2:\n    with nullcontext():\n        n += i",
            "2 3 4 2 3 4 2",
            "with no return",
        ),
        ("try:\n    return n\nfinally:\n    n = 0", "2 3 5 3", "return n returns 3"),
        ("try:\n    return None\nfinally:\n    n = 0", "2 3 5 3", "return None returns None"),
        ("try:\n    return 1\nfinally:\n    return 2", "2 3 5", "return 2 returns 2"),
        ("try:\n    return 1 / 0\nexcept Exception:\n    pass", "2 3 4 5", "with no return"),
        ("if n < 0: return 1\nn = 0", "2 3", "with no return"),
    ],
)
def test_a_trace_ends_at_the_return_that_ran(run, body, lines, ending):
    rows = trace_rows(run(f"def task(n):\n{indent(body, '    ')}", "watch(task, 3)"))
    assert [number for number, _ in rows[1:]] == lines.split()
    assert rows[-1][1].endswith(ending)


def test_a_call_too_long_to_record_ends_at_its_return_too(run):
    task = "def task():\n    with nullcontext():\n        for n in range(9000):\n            pass"
    rows = trace_rows(run(f"{task}\n        return n", "watch(task)"))
    assert rows[-1] == ("5", "return n n = 8999; returns 8999")


@pytest.mark.parametrize("blank", ["", "\n  \n\n"])
def test_a_task_that_opens_a_file_gets_the_editors_line_and_a_call_that_reaches_it(run, blank):
    shown, above = run(blank + EARLY_RETURN, CHECKS["load_words"][0]), blank.count("\n")
    assert f"Look at line {7 + above}:" in shown
    rows = trace_rows(shown)
    assert (rows[0][0], rows[-1][0]) == (str(1 + above), str(7 + above))


def test_errors_have_the_editors_line_numbers(run):
    check = CHECKS["start_knowledge"][0]
    shown = run("\n\ndef start_knowledge(length):\n    return length / 0", check)
    assert "line 4 of start_knowledge" in shown
    assert "line 4" in run("\n\ndef start_knowledge(length):\n    return [", check)


def test_a_task_that_calls_exit_fails_its_check_and_the_kernel_lives(run):
    answer = "def find_positions(guess, secret):\n    exit()\n    return []"
    assert "SystemExit" in run(answer, CHECKS["find_positions"][0])
    assert run("print(get_ipython().exit_now)") == "False"


def test_asking_what_passes_leaves_a_log_as_it_was(run):
    answer = "def start_knowledge(n):\n    print(n, file=open('log', 'a'))\n    return ['_'] * n"
    asking = "from hangman_lab import ready\nprint(ready('start_knowledge'), open('log').read())"
    assert run(answer, "start_knowledge(7)", asking) == "True 7"


def test_watch_names_a_missing_argument(run):
    shown = run("def task(letter, word): pass", 'watch(task, "o")')
    assert "missing 1 required positional argument: 'word'" in shown and "`def`" not in shown
