"""Where only hidden cases fail, the feedback has a made-up call that fails too."""

import ast
import re

import pytest

from autograder.course.markers import HIDDEN_TESTS
from autograder.course.solutions import run_solutions, solution_source
from autograder.judge.twins import twin_source
from data.rebuild.screening import is_suitable
from tests.support.bench import bench_for
from tests.support.handouts import COURSE

pytestmark = pytest.mark.slow
ONLY_HIDDEN_CASES_FAIL = {
    "find_positions": "def find_positions(guess, secret):\n"
    "    return [i for i in range(len(secret)) if secret[i] == guess and i != 12]",
    "start_knowledge": "def start_knowledge(length):\n    return ['_'] * min(length, 29)",
}


def words_in(source):
    strings = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
    return set(re.findall("[a-z]{3,}", " ".join(s for s in strings if isinstance(s, str)).lower()))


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


def test_the_student_is_shown_a_call_that_really_fails():
    with bench_for("clever_hangman") as bench:
        for task, answer in ONLY_HIDDEN_CASES_FAIL.items():
            verdicts = bench.judge(task, answer)
            failed = {test: v for test, v in verdicts.items() if not v.passed}
            assert failed
            for test, verdict in failed.items():
                call = re.search(rf"{task}\((.*)\)", verdict.shown)
                student = run_solutions(answer)[task](*eval(f"[{call[1]}]"))
                right = run_solutions(solution_source(bench.master))[task](*eval(f"[{call[1]}]"))
                assert student != right and f"case({call[1]}," not in test.source
                assert verdict.report and not verdict.failed_visible
