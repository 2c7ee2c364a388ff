import linecache

import pytest

from hangman_lab import check, screens
from hangman_lab.checks.failure import CheckFailed


def notebook(answer):
    """The names of a notebook in which the cell `answer` has run."""
    names, file = {"__name__": "__main__", "check": check, "screens": screens}, f"<{hash(answer)}>"
    linecache.cache[file] = (0, None, answer.splitlines(keepends=True), file)
    exec(compile(answer, file, "exec"), names)
    return names


def run(answer, *lines, options=""):
    cell = "\n    ".join([f'with check("task", "works"{options}) as case:', *lines])
    exec(cell, notebook(answer))


def failure(answer, *lines, options=""):
    with pytest.raises(CheckFailed) as raised:
        run(answer, *lines, options=options)
    return raised.value


def saying(*texts):
    """A game that shows each text before an input."""
    return f"def task():\n    for text in {texts!r}:\n        input(text)\n"


def test_a_pass_counts_its_cases(capsys):
    run("def task(n): return n", "case(1, gives=1)", "case(2, gives=2)")
    assert capsys.readouterr().out == "✓ task: works (2 of 2 checks pass)\n"


def test_a_failure_shows_the_smallest_case_and_one_hint():
    cases = ['case("long", gives="l o n g")', 'case("at", gives="a t")', 'case("a", gives="a")']
    lines = str(failure("def task(word): return word", *cases)).splitlines()
    assert lines[:4] == [
        "✗ task: works (1 of 3 checks pass)",
        '  task("at")',
        '  expected  "a t"',
        '  got       "at"',
    ]
    assert [line[:7] for line in lines[4:]] == ["  Hint:"]


def test_a_long_dictionary_is_shown_by_the_entry_that_differs():
    answer = "def task(): return {n: n for n in range(30)}"
    message = str(failure(answer, "case(gives={n: n for n in range(30)} | {7: 8})"))
    assert message.splitlines()[2:5] == ["  for the key 7,", "  expected  8", "  got       7"]


def test_the_checks_own_hint_stands_in_for_an_unknown_mistake():
    failed = failure("def task(): return 1", "case(gives=2)", options=', hint="Count again."')
    assert str(failed).endswith("Hint: Count again.")


def test_an_error_names_the_students_line():
    failed = failure("def task():\n    return [][0]\n", "case()")
    assert "line 2 of task:  return [][0]" in str(failed)


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        ("", "not started"),
        ('def task():\n    """Do it."""\n    raise NotImplementedError()\n', "not started"),
        ("def task():\n    raise NotImplementedError()\n    return 1\n", "wrong"),
        ("def other():\n    raise NotImplementedError()\ndef task(): return other()\n", "waiting"),
    ],
)
def test_the_three_states(answer, state):
    assert failure(answer, "case(gives=1)").state == state


def test_changed_arguments_fail_only_where_the_check_asks():
    answer = "def task(items): return items.pop()"
    run(answer, "case([1], gives=1)")
    failed = failure(answer, "case([1], gives=1)", options=", unchanged=True")
    assert failed.mistake.kind == "changes its argument"


def test_a_game_must_take_exactly_the_inputs_typed():
    assert 'never asked for ["b"]' in str(failure(saying(""), 'case(typing=["a", "b"])'))
    assert "nothing to type" in str(failure(saying("", ""), 'case(typing=["a"])'))


def test_three_dots_stop_a_game_but_forgive_no_fault():
    run(saying("", "", ""), 'case(typing=["a", ...])', options=", unchanged=True")
    assert "never asked" in str(failure(saying(""), 'case(typing=["a", "b", ...])'))
    assert "ZeroDivision" in str(failure("def task(): input(); 1 / 0", 'case(typing=["a", ...])'))


@pytest.mark.parametrize(
    ("shown", "call"),
    [
        ("_ _ _ _", 'show_board(game, 0, "_ _ z z")'),
        ("z z _ _", 'show_board(game, 0, "_ _ z z")'),
        ("_ z z", 'show_board(game, 0, "_ _ z z")'),
        ("f i z z", 'show_board(game, 0, "_ _ z z")'),
        ("missed: j. Just quit?", 'show_missed(game, 0, "qj")'),
        ("unused: abcdefghiklmnopqrstuvwxyz", 'show_missed(game, 0, "qj")'),
        ("Psst: NOON", 'hide_words(game, ["noon"])'),
        ("Good afternoon", 'show_word(game, 0, ["noon"])'),
        ("noon or moon", 'show_word(game, 0, ["noon"], none_of=["moon"])'),
        ("15 and 2", 'show_numbers(game, 0, [5, 2], "sizes")'),
        ("5 and 2", 'show_numbers(game, 0, [5, 5], "sizes")'),
        ("noon", 'vary_word([game, game], ["noon", "moon"])'),
    ],
)
def test_a_screen_that_is_wrong_fails(shown, call):
    game = 'game = case(typing=["q", "j"])'
    assert failure(saying(shown, ""), game, f"screens.{call}").mistake in vars(screens).values()


def test_a_complaint_about_a_screen_marks_that_turn():
    lines = ['game = case(typing=["a", "b", "c"])', 'screens.show_board(game, 1, "a _")']
    turns = failure(saying("first", "second", "third"), *lines).report.turns
    assert [(turn.typed, turn.printed) for turn in turns if turn.wrong] == [('"a"', "second")]


def test_an_echo_of_the_guess_is_no_verdict():
    answer = "def task():\n    while True:\n        print('You said', input().upper())\n"
    games = ['hit = case(typing=["q", "z", ...])', 'miss = case(typing=["z", "q", ...])']
    failed = failure(answer, *games, "screens.tell_hit_from_miss(hit, miss, after=2)")
    assert failed.mistake == screens.NO_VERDICT
