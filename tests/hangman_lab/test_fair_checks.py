"""Whose hint is shown, and that one mistake is charged once."""

import random
from collections import Counter, namedtuple
from dataclasses import replace

import pytest

from hangman_lab.checks.plain import matches, plain
from tests.hangman_lab.checking import check_cell, failure, notebook, outline_of, run, run_cell

NAMED = 'case("ab", gives=False, mistake=Mistake("length ignored", "How long is it?"))'
ORDINARY = ['case("long one", gives=False)', 'case("a", gives=True)']
INF, NAN = float("inf"), float("nan")


def test_the_instructors_hint_beats_ours_for_a_result_but_not_for_a_crash():
    hint = ', hint="Count again."'
    assert (
        failure("def task(): return None", "case(gives=2)", options=hint).report.hint
        == "Count again."
    )
    crashed = failure("def task(): return [][0]", "case(gives=2)", options=hint)
    assert crashed.mistake.kind and "Count again" not in str(crashed)


@pytest.mark.parametrize(
    ("result", "named"),
    [
        ("len(text) <= 2", True),
        ("True", False),  # An ordinary case fails too, and says more.
        ("1 / 0 if text == 'ab' else text == 'a'", False),
        ("None if text == 'ab' else text == 'a'", False),
        ("'no' if text == 'ab' else text == 'a'", False),
    ],
)
def test_a_case_names_its_mistake_only_for_its_own_failure(result, named):
    failed = failure(f"def task(text): return {result}", NAMED, *ORDINARY)
    assert (failed.mistake.kind == "length ignored") is named


def test_a_task_may_have_a_parameter_called_mistake():
    run("def task(mistake): return mistake * 2", "case(mistake=2, gives=4)")


def test_arguments_go_by_the_masters_names():
    names = notebook("def task(a, b=0, size=0): return 1")
    run(names, 'one = case("o", "too", size=3)', outline=outline_of({"task": ["guess", "secret"]}))
    case = replace(names["one"])
    assert (case.guess, case.secret, case.named["size"]) == ("o", "too", 3)
    assert not hasattr(case, "a")
    assert run_cell(check_cell("two = case(5)"), names)["two"].a == 5


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ("return sorted(items)", True),
        ("return items + [9]", True),
        ("items.sort(); return items", False),
        ("items.pop(); return items", False),
        ("pass", False),
        ("return 1 / 0", False),
    ],
)
def test_a_check_of_the_arguments_alone_forgives_a_wrong_value(body, passes):
    check = (f"def task(items): {body}", "case([2, 1], gives=[1, 2])")
    if passes:
        run(*check, options=', unchanged="only"')
    else:
        failed = failure(*check, options=', unchanged="only"')
        assert ("arguments changed" in str(failed)) is body.startswith("items.")
        assert ("result is right" in str(failed)) is ("sort" in body)


@pytest.mark.parametrize(("got", "due"), [("(1, (2,))", "[1, [2]]"), ("0", "False"), ("2.0", "2")])
def test_a_loose_check_forgives_a_near_type(got, due):
    answer, case = f"def task(): return {got}", f"case(gives={due})"
    run(answer, case, options=", loose=True")
    assert failure(answer, case).state == "wrong"


@pytest.mark.parametrize(
    ("got", "due"), [((2, 1), [1, 2]), ("ab", ["a", "b"]), (2, True), (None, False)]
)
def test_a_loose_check_forgives_no_wrong_content(got, due):
    assert not matches(got, due, loose=True)


def test_code_that_draws_at_random_does_not_pass_by_luck():
    answer = "import random\ndef task():\n    coin = random.random() < 0.5\n    return coin"
    for seed in range(20):
        random.seed(seed)
        failed = failure(answer, "case(gives=True)", "case(gives=True)")
        assert failed.report.trace[-1].notes == ["returns False"]


@pytest.mark.parametrize(
    "value",
    [
        {("a", "b"), ("b", "c")},
        {frozenset("ab"), frozenset()},
        {"key": [{(1, (2.5, None))}]},
        [INF, -INF, NAN, {NAN}],
        namedtuple("Pair", "a b")(1, [2]),
        Counter("noon"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_matches_itself(value):
    names = notebook("def task(): return value")
    names["value"] = value
    run(names, "case(gives=value)")


@pytest.mark.parametrize(
    ("got", "due"),
    [(1e308, INF), (INF, 5.0), (-INF, INF), (10**400, 1.0), ([(1,), (1,)], {(1,), (2,)})],
)
def test_near_misses_of_such_values_fail(got, due):
    assert not matches(plain(got), due)


def test_an_expected_value_that_nothing_could_match_is_refused():
    with pytest.raises(TypeError, match=r"No result can match gives=range\(0, 3\)"):
        run("def task(): return range(3)", "case(gives=range(3))")
