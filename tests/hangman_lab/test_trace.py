"""Watch this call: what a trace shows, and that it stays small, true and harmless."""

import json
import sys
from dataclasses import replace

import pytest

from hangman_lab.checks.drawing import as_html, as_text
from hangman_lab.checks.own_code import LENT
from hangman_lab.checks.report import MAX_STEPS, Line, Report
from hangman_lab.checks.steps import MAX_ROWS, variables_after
from hangman_lab.checks.watch import Stepper, record
from tests.hangman_lab.checking import check_cell, failure, notebook, outline_of, run_cell

FIRST_COPY = '''def task(letter, word):
    """Find it."""
    found = []
    for index in range(len(word)):
        if word[index] == letter:
            found.append(index)
            return found
'''


def trace(answer, *lines, **options):
    return failure(answer, *(lines or ["case(gives=-1)"]), **options).report.trace


def rows(steps):
    return [(step.line, step.changed, step.notes) for step in steps]


def notes(steps):
    return [note for step in steps for note in step.notes]


def test_each_line_shows_what_it_changed_and_the_last_what_it_returned():
    assert rows(trace(FIRST_COPY, 'case("o", "too", gives=[1, 2])')) == [
        (1, {"letter": '"o"', "word": '"too"'}, []),
        (3, {"found": "[]"}, []),
        (4, {"index": "0"}, []),
        (5, {}, ["false"]),
        (4, {"index": "1"}, []),
        (5, {}, ["true"]),
        (6, {"found": "[1]"}, []),
        (7, {}, ["returns [1]"]),
    ]


def test_the_trace_is_of_the_call_that_the_message_shows():
    cases = ['case("o", "noon", gives=[1, 2])', 'case("o", "oo", gives=[0, 1])']
    failed = failure(FIRST_COPY, *cases, 'case("e", "geese", gives=[1, 2, 4])')
    assert 'task("o", "oo")' in str(failed)
    assert failed.report.trace[0].changed["word"] == '"oo"'


def test_running_out_of_lines_is_told_from_returning_none():
    assert "with no return" in notes(trace(FIRST_COPY, 'case("z", "a", gives=[])'))[-1]
    assert notes(trace("def task():\n    return None")) == ["returns None"]


def test_two_names_for_one_list_are_pointed_out_once():
    steps = trace("def task(a):\n    b = a\n    c = list(a)\n    b.append(1)", "case([], gives=1)")
    assert steps[1].notes == ["a and b are names for the same list"]
    assert (steps[2].notes, steps[3].changed) == ([], {"a": "[1]", "b": "[1]"})


def test_what_the_notes_say_is_also_there_as_data():
    answer = "def task(a):\n    b = a\n    for _ in a:\n        input()\n    return b, 'x'"
    steps = record(notebook(answer)["task"], [[1]], keyboard=lambda _: "y")[1].steps
    assert [step.line for step in steps] == [1, 2, 3, 4, 3, 5]
    assert (steps[1].same_lists, steps[5].returned) == ([["a", "b"]], ["[1]", '"x"'])
    assert [step.reads_input for step in steps] == [False, False, False, True, False, False]
    assert [step.skips_block for step in steps] == [False, False, False, False, True, False]


def test_a_recursive_call_whose_result_is_lost_is_named_by_its_line():
    answer = "def task(n):\n    if n == 0:\n        return 7\n    task(n - 1)"
    findings = failure(answer, "case(2, gives=7)").report.findings
    assert findings == ["Line 4 calls `task`, and doesn't use its result."]


def test_it_steps_into_helpers_and_comes_back():
    steps = trace("def double(n):\n    return 2 * n\ndef task():\n    n = double(2)\n    return n")
    assert [(step.kind, step.depth, step.line) for step in steps] == [
        *[("call", 0, 3), ("line", 0, 4), ("call", 1, 1), ("line", 1, 2)],
        *[("back", 0, 4), ("line", 0, 5)],
    ]
    assert [variables_after(steps, depth) for depth in (1, 0)] == [{"n": "2"}, {"n": "4"}]


def test_it_steps_into_the_students_own_file_and_no_library(tmp_path, monkeypatch):
    (tmp_path / "my_tools.py").write_text("def shout(text):\n    return text.upper()\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    steps = trace("import my_tools, json\ndef task():\n    return my_tools.shout(json.dumps([]))")
    del sys.modules["my_tools"]
    assert {step.function for step in steps} == {"task", "shout"}


def test_a_statement_of_several_lines_is_one_step_on_every_python():
    steps = trace("def task():\n    odd = [n for n in range(5)\n        if n % 2]\n    return odd")
    assert [(step.line, step.changed) for step in steps[1:]] == [(2, {"odd": "[1, 3]"}), (4, {})]


def test_a_long_loop_is_folded_and_keeps_its_last_trip():
    steps = trace("def task():\n    for n in range(50):\n        last = n\n    return last")
    (gap,) = [step for step in steps if step.kind == "gap"]
    assert gap.code.strip() == "46 more times through the loop"
    assert (gap.changed["last"], steps[-3].changed, len(steps)) == ("48", {"last": "49"}, 12)


def test_a_long_trace_folds_its_helpers_and_keeps_what_they_returned():
    helper = "def total(n):\n    t = 0\n    for i in range(6):\n        t += n\n    return t\n"
    steps = trace(helper + "def task():\n    for n in range(6):\n        total(n)")
    calls = [step.notes for step in steps if step.code.strip() == "total(n)"]
    assert calls == [[f"calls total({n})", f"which returns {6 * n}"] for n in range(6)]


def test_a_helper_that_passes_its_checks_shows_only_in_its_callers_row():
    answer = """def double(n):
    twice = 2 * n
    return twice
def mine(n):
    return double(n) + 1
def task():
    n = double(1) + double(2)
    return mine(n) + double(0)
"""
    outline = outline_of(double=[check_cell("case(1, gives=2)", task="double")], task=[])
    assert rows(trace(answer, outline=outline))[1:] == [
        (
            7,
            {"n": "6"},
            ["calls double(1)", "which returns 2", "calls double(2)", "which returns 4"],
        ),
        (8, {}, []),
        (4, {"n": "6"}, []),
        (5, {}, ["calls double(6)", "which returns 12", "returns 13"]),
        (8, {}, ["calls double(0)", "which returns 0", "returns 13"]),
    ]
    crashed = trace(answer.replace("double(1)", "double(None)"), outline=outline)
    assert rows(crashed)[3] == (2, {}, ["raises TypeError"])


def test_the_call_shown_gets_inside_the_loop_if_any_failing_call_does():
    cases = ['case("o", "", gives=[])', 'case("o", "oo", gives=[0, 1])']
    assert 'task("o", "oo")' in str(failure(FIRST_COPY, *cases))


def test_a_game_shows_what_it_printed_and_read():
    game = "def task():\n    while True:\n        print(input('Guess: ').upper())"
    assert [note for note in notes(trace(game, 'case(typing=["a"])')) if note != "true"] == [
        *['prints "Guess: "', 'reads "a"', 'prints "A"'],
        *['prints "Guess: "', "waits for more typing"],
    ]


@pytest.mark.parametrize(
    "tidying",
    [
        "try:\n        [][0]\n    finally:\n        done = True",
        "with open(os.devnull):\n        [][0]",
    ],
)
def test_an_error_is_never_shown_as_a_return(tidying):
    assert notes(trace(f"import os\ndef task():\n    {tidying}")) == ["raises IndexError"]


def test_code_that_remembers_is_shown_as_it_ran_and_runs_only_once():
    names = notebook("seen = []\ndef task(n):\n    seen.append(n)\n    return seen")
    steps = trace(names, "case(1, gives=[1])", "case(2, gives=[2])")
    assert (steps[0].changed["seen"], steps[-1].notes) == ("[1]", ["returns [1, 2]"])
    assert names["seen"] == [1, 2]


HOSTILE = {
    "an endless loop": "while True:\n        n = 1",
    "an endless loop on one line": "while True: pass",
    "endless printing": "while True:\n        print('again' * 99)",
    "endless recursion": "return task()",
    "a huge list": "big = list(range(200_000))\n    for n in big:\n        last = n",
    "a huge string and number": "text = 'a' * 10**7\n    number = 10**5000",
    "a list that holds itself": "a = []\n    a += [a] * 300\n    return a",
    "a list that doubles at each level": "a = []\n    for _ in range(90):\n        a = [a, a]",
    "half a surrogate pair": "text = '\\ud800'\n    print(text)",
    "many variables": "; ".join(f"v{n} = 'a' * 999" for n in range(300)),
}


@pytest.mark.parametrize("body", HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_call_gives_a_small_trace_that_survives_the_journey(body):
    report = failure(f"def task():\n    {body}", "case(gives=1)", seconds=0.3).report
    assert 0 < len(report.trace) <= MAX_ROWS
    assert len(as_html(report).encode()) < 100_000
    arrived = Report.from_data(json.loads(json.dumps(report.to_data())))
    assert [step.code for step in arrived.trace] == [step.code for step in report.trace]


def test_a_call_too_long_to_record_still_shows_how_it_ended():
    steps = trace("def task():\n    t = 0\n    for n in range(9000):\n        t += 1\n    return t")
    assert (steps[-2].kind, steps[-1].line, steps[-1].notes) == ("gap", 5, ["returns 9000"])


def test_no_method_of_the_students_is_run_to_show_a_value():
    names = notebook(
        "calls = []\n"
        "class Odd:\n    def __repr__(self):\n        calls.append(1)\n        raise ValueError\n"
        "class Row(list):\n    __iter__ = __len__ = __repr__ = Odd.__repr__\n"
        "def task():\n    odd = Row([Odd()])\n    return 2"
    )
    assert (trace(names)[1].changed, names["calls"]) == ({"odd": "[<Odd>]"}, [])


def test_values_and_code_stay_text_in_html():
    report = failure("def task():\n    x = '<img src=x>'\n    print(x)", "case(gives='<i>')").report
    html = as_html(replace(report, line=Line(2, "<img>", "of <img>")))
    assert "<img" not in html and "<i>" not in html and html.count("&lt;img src=x&gt;") >= 3


def test_a_lent_solution_is_neither_traced_nor_quoted():
    names = notebook("def task(n):\n    return earlier(n)")
    run_cell("def earlier(n):\n    classified = 1 / n\n    return classified", names, f"{LENT} 1")
    for case in ("case(1, gives=2)", "case(0, gives=2)"):
        report = failure(names, case).report
        assert report.trace and "classified" not in as_text(report, with_trace=True)


def test_nbgrader_gets_no_trace_as_it_runs_the_hidden_cases(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert trace("def task():\n    return 1") == []


def test_a_record_is_unfolded_and_leaves_the_arguments_alone():
    names, items = notebook("def fill(a):\n    for n in range(20):\n        a.append(n)"), []
    steps = record(names["fill"], [items])[1].steps
    assert (len(steps), items) == (42, [])
    assert variables_after(steps[:5], 0) == {"a": "[0, 1]", "n": "1"}


@pytest.mark.parametrize(
    "damage",
    [
        {"state": "passed"},
        {"message": ["<b>"]},
        {"line": {"number": "<b>", "code": "", "place": "", "advice": ""}},
        {"trace": [{"kind": "line"}]},
        {"trace": "text"},
        {"trace": None},
    ],
)
def test_a_report_of_another_shape_is_refused(damage):
    with pytest.raises(ValueError, match="isn't a check's report"):
        Report.from_data(Report("wrong", "✗").to_data() | damage)


def test_a_report_that_is_too_large_is_cut():
    data = failure("def task():\n    return 1", "case(gives=2)").report.to_data()
    step = data["trace"][0] | {"depth": 10**6, "code": "x" * 10**6, "notes": ["y" * 999] * 999}
    report = Report.from_data(data | {"message": "z" * 10**6, "trace": [step] * 10**4})
    assert len(report.trace) == MAX_STEPS and len(as_html(report)) < 1_000_000


def test_next_line_passes_over_helpers_and_the_buttons_stop_at_the_ends():
    names = notebook("def twice(n):\n    return 2 * n\ndef f():\n    a = twice(1)\n    return a")
    stepper = Stepper("f()", record(names["f"])[1])
    reached = []
    for name in ("Back", "Next line", "Back", "Next line", "End", "Forward", "Start"):
        stepper.buttons[name].click()
        reached.append(stepper.index)
    assert reached == [0, 4, 3, 4, 5, 5, 0]
