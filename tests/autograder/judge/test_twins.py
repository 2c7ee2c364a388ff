"""Where only hidden cases fail, the feedback has a made-up call that fails too."""

import ast
import re

import pytest

from autograder.course.markers import HIDDEN_TESTS
from autograder.course.master import run_solutions, solution_source
from autograder.judge.twins import twin_source
from data.rebuild.screening import is_suitable
from tests.support.handouts import COURSE
from tests.support.tiny_assignment import TinyAssignment, checks

SHOUT = "def shout(text, times):\n    return [text, times]"
ONLY_VISIBLE = "def shout(text, times):\n    return ['a', 1]"


def words_in(source):
    strings = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
    return set(re.findall("[a-z]{3,}", " ".join(s for s in strings if isinstance(s, str)).lower()))


@pytest.mark.slow
@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_the_solution_passes_every_twin_and_none_has_a_hidden_word(assignment):
    master = COURSE.master(assignment)
    solutions = run_solutions(solution_source(master))
    visible = words_in("\n".join(test.visible_source for test in master.tests))
    with_hidden = [test for test in master.tests if HIDDEN_TESTS.search(test.source)]
    twins = {test: source for test in with_hidden if (source := twin_source(test, master))}
    assert len(twins) > 0.6 * len(with_hidden)
    for test, source in twins.items():
        exec(source, dict(solutions))
        inputs = words_in(re.sub(r", gives=.*", ")", source))
        assert not inputs & (words_in(test.source) - visible), test.id
        assert all(map(is_suitable, inputs - visible))


def shown_for(hidden, remote):
    assignment = TinyAssignment(
        SHOUT, checks("shout", "case('a', 1, gives=['a', 1])", hidden=hidden)
    )
    verdict = assignment.grade(remote, shout=ONLY_VISIBLE).verdicts["shout_1"]
    assert not verdict.passed and not verdict.failed_visible
    return verdict


@pytest.mark.parametrize(
    ("text", "times", "telling"),
    [
        ("marmalade", 2, ["marmalade"]),
        ("4539 1488 0343 6467", 4, ["4539", "1488", "0343", "6467"]),
        ("Привет, мир", 3, ["ривет", "мир"]),
        ("café 秘密", 3, ["caf", "秘密"]),
        ("a", 4539148803436467, ["4539"]),
        ("kiwi", [31, 4, 15], ["kiwi", "31, 4, 15"]),
    ],
)
def test_the_student_is_shown_a_call_that_fails_and_none_of_the_hidden_one(
    remote, text, times, telling
):
    verdict = shown_for([f"case({text!r}, {times}, gives={[text, times]})"], remote)
    twin = ast.literal_eval(re.search(r"shout(\(.*\))", verdict.shown)[1])
    assert len(twin[0]) == len(text) and twin != ("a", 1)
    assert [piece for piece in telling if piece in f"{verdict.shown} {verdict.report}"] == []


@pytest.mark.parametrize("text", ["([)]", "🙂🎲"])
def test_a_hidden_case_that_we_cannot_disguise_gets_no_twin(remote, text):
    assert not shown_for([f"case({text!r}, 2, gives={[text, 2]})"], remote).shown


def test_each_check_in_a_cell_gets_its_twins():
    blocks = [checks("shout", "case('a', 1)", hidden=[f"case('kiwi', {n})"]) for n in (20, 40)]
    master = TinyAssignment(SHOUT, "\n".join(blocks)).master
    assert re.findall(r", (\d+)\)", twin_source(master.tests[0], master)) == ["20", "40"]
