"""Catch the liar, on the notebook's own host and first check."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from source.clever_hangman.lab import catch_the_liar, check_fix, liar, show_game
from tests.source.solved import MASTERS
from tests.support.classroom import cell, rewrite
from tests.support.handouts import ROOT
from tests.support.student_side import Kernel

CELLS = {cell.id: cell.source for cell in MASTERS["clever_hangman"].notebooks[3].cells}
ABOUT_A_MISS = 'assert host(["at", "be"], ["a", "b"]) == "be"'
ABOUT_A_HIT = 'assert host(["top", "tot"], ["t", "p"]) == "top"'
FIX_MISSES = "        if guess in secret:\n            answered", "        answered"
FIX_HITS = (
    "word.find(letter) != secret.find(letter)",
    "[each == letter for each in word] != [each == letter for each in secret]",
)
WORDS = st.lists(st.text("abc", min_size=3, max_size=3), min_size=1, max_size=5)
GUESSES = st.lists(st.sampled_from("abcz"), min_size=1, unique=True)


def run(source, name):
    kernel = Kernel(__name__="__main__", show_game=show_game, catch_the_liar=catch_the_liar)
    kernel.run(source)
    return kernel[name]


def host(*changes):
    source = CELLS["swapping-host"]
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return run(source, "swapping_host")


def checks(*lines):
    return run("\n    ".join(["def my_checks(host):", *lines]), "my_checks")


def signs(verdict):
    return "".join(line[0] for line in verdict)


def test_the_notebooks_first_check_is_right_and_catches_nothing():
    verdict = catch_the_liar(run(CELLS["my-checks"], "my_checks"))
    assert signs(verdict) == "✓○○" and not verdict


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([ABOUT_A_MISS], "✓✓○"),
        ([ABOUT_A_HIT], "✓○✓"),
        ([ABOUT_A_MISS, ABOUT_A_HIT], "✓✓✓"),
        ([ABOUT_A_HIT, 'assert "a" not in host(["at", "be"], "ab")'], "✓✓✓"),
        (['host(["at", "be"], ["a", "b"]) == "be"'], "✓○○"),
    ],
)
def test_each_lie_is_caught_by_itself(lines, expected):
    verdict = catch_the_liar(checks(*lines))
    assert signs(verdict) == expected and bool(verdict) == (expected == "✓✓✓")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('assert host(["at", "be"], ["a", "b"]) == "at"', "line 3 of my_checks"),
        ('assert host(["at", "bee"], ["a"]) == "bee"', "words of one length"),
        ('assert host(["at", "be"], ["ab"]) == "be"', "words of one length"),
        ('assert host([], ["]"])', "words of one length"),
    ],
)
def test_checks_that_fail_an_honest_host_catch_nothing(line, said):
    verdict = catch_the_liar(checks(ABOUT_A_MISS, line))
    assert not verdict and verdict[0] == "✗ Your checks fail an honest host."
    assert said in repr(verdict)


@pytest.mark.parametrize(
    ("words", "guesses", "ending"),
    [
        (["cat", "hat", "hot"], ["t", "c"], "No lie in this game."),
        (
            ["at", "be"],
            ["a", "b"],
            "A lie about a miss: at doesn't fit the answer to a, which was _ _",
        ),
        (
            ["top", "tot"],
            "tp",
            "A lie about a hit: tot doesn't fit the answer to t, which was t _ _",
        ),
        (["At", "be"], ["a"], f"✗ {liar.BAD_GAME}"),
    ],
)
def test_a_game_is_shown_with_its_first_lie(words, guesses, ending):
    assert show_game(host(), words, guesses)[-1] == ending


def test_a_host_that_breaks_is_shown_with_its_line():
    assert "line 6 of swapping_host" in repr(show_game(host(("[0]", "[9]")), ["at"], ["a"]))
    assert "returned None" in repr(show_game(host(("return secret", "pass")), ["at"], ["a"]))


@given(WORDS, GUESSES)
def test_the_labs_hosts_are_the_notebooks_before_and_after_the_fix(words, guesses):
    fixed = host(FIX_MISSES, FIX_HITS)
    assert liar._liar(words, guesses) == host()(words, guesses)
    assert liar._honest_host(words, guesses) == fixed(words, guesses)
    assert show_game(fixed, words, guesses)[-1] == "No lie in this game."


def test_no_game_of_ours_is_shown_before_the_student_has_found_their_own():
    assert signs(check_fix(host(), checks(ABOUT_A_MISS))) == "◔"


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ([FIX_MISSES], "✗ The host still fails your own checks."),
        ([FIX_HITS], "✗ The host still fails your own checks."),
        ([FIX_MISSES, (".find(", ".count(")], "✗ It passes your checks, but not this one:"),
        ([FIX_MISSES, (".find(", ".rfind(")], "✗ It passes your checks, but not this one:"),
        (
            [FIX_MISSES, FIX_HITS],
            "✓ Your host swaps whenever it can, and told no lie in 300 games.",
        ),
    ],
)
def test_only_a_fix_of_both_bugs_passes(changes, said):
    assert check_fix(host(*changes), checks(ABOUT_A_MISS, ABOUT_A_HIT))[0] == said


def test_the_manuals_steps_give_it_points(course):
    section = (ROOT / "docs/teaching.md").read_text("utf-8").partition("Activities with no")[2]
    solution = re.search("```python\n(.*?)```", section, re.S)[1]
    test = re.search("`(assert .*?)`", section)[1]

    def make_it_a_task(notebooks):
        cells = notebooks["04_clever_hangman.ipynb"]["cells"]
        (found,) = (each for each in cells if each["id"] == "my-checks")
        marked = f'== "hat"\n    ### BEGIN SOLUTION\n{solution}    ### END SOLUTION\n'
        found["source"] = found["source"].replace('== "hat"\n', marked)
        marks = cell(notebooks, "clever_turn")["metadata"]["nbgrader"] | {"grade_id": "my_checks"}
        found["metadata"] = {"nbgrader": marks}
        added = cell(notebooks, "test_clever_turn") | {"source": test, "id": "test_my_checks"}
        marks = added["metadata"]["nbgrader"] | {"grade_id": "test_my_checks", "points": 3}
        cells.insert(cells.index(found) + 1, added | {"metadata": {"nbgrader": marks}})

    course.edit_masters(make_it_a_task)
    course.drop_the_second_assignment()
    course.hangman("build")
    course.hand_in("both")
    course.hand_in("one", rewrite("my_checks", f"def my_checks(host):\n    {ABOUT_A_HIT}"))
    course.grade()
    points = {student: float(row["my_checks"]) for student, row in course.grades().items()}
    assert points == {"both": 3, "one": 0}
