import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hangman_lab.checks.attempt import Outcome, Problem
from hangman_lab.checks.cases import Case
from hangman_lab.checks.plain import Opaque
from hangman_lab.hints import all_rules, diagnose
from tests.handouts import COURSE

ATOMS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text("at_ ", max_size=3),
    st.just(Opaque("generator")),
)
PLAIN = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.tuples(inner, inner),
        st.sets(ATOMS, max_size=3),
        st.dictionaries(ATOMS, inner, max_size=3),
    ),
    max_leaves=6,
)
TASKS = sorted({task for rule in all_rules() for task in rule.tasks})


@cache
def masters():
    return [COURSE.master(assignment) for assignment in COURSE.assignments()]


def failed_case(task, arguments, expected, **did):
    outcome = Outcome(arguments=list(arguments), **did)
    return Case(task, tuple(arguments), {}, expected, None, outcome=outcome, complaint=["wrong"])


@given(st.lists(PLAIN, max_size=4), PLAIN, PLAIN)
def test_any_plain_data_gives_a_fixed_hint_or_none(arguments, expected, got):
    fixed = {None, *(rule.mistake for rule in all_rules())}
    for task in TASKS:
        case = failed_case(task, arguments, expected, value=got)
        assert diagnose(case, [case]) in fixed


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("nothing", "unknown name"),
        ("'at'[2]", "index out of range"),
        ("{}['a']", "missing key"),
        ("{['a']: 1}", "list as a key"),
        ("word = 'at'; word[0] = 'i'", "assigns into a string"),
        ("[].append(1).append(2)", "None used as a value"),
        ("len('at'.strip)", "function not called"),
        ("a, b = 1, 2, 3", "wrong unpacking"),
        ("range('at')", "not a number"),
        ("'a' + 1", "mixed types"),
        ("max([])", "nothing to choose from"),
        ("import random; random.choice([])", "nothing to choose from"),
        ("['a'].index('t')", "search finds nothing"),
        ("d = {1: 1}\nfor key in d: d[key + 1] = 1", "changes what it loops over"),
    ],
)
def test_this_pythons_errors_are_recognised(code, kind):
    with pytest.raises(Exception) as raised:
        exec(code, {})
    case = failed_case("any_task", [], 1, problem=Problem(raised.typename, str(raised.value)))
    assert diagnose(case, [case]).kind == kind


def test_an_unknown_mistake_gets_no_hint():
    for did in ({"value": 7}, {"problem": Problem("OverflowError", "too large")}):
        case = failed_case("any_task", [], 1, **did)
        assert diagnose(case, [case]) is None


def test_the_logic_is_praised_only_if_it_is_right_in_every_case():
    close = failed_case("any_task", [], "a _", value="a_")
    far = failed_case("any_task", [], "_ t", value="__")
    assert diagnose(close, [close]).kind == "wrong format"
    assert diagnose(close, [close, far]) is None


def test_every_rule_is_for_a_real_task():
    assert set(TASKS) <= {task for master in masters() for task in master.tasks}


def test_no_rule_calls_a_task_or_holds_a_line_of_a_solution():
    shipped = "".join(
        path.read_text("utf-8") for path in COURSE.root.glob("source/*/lab/hints/*.py")
    )
    for master in masters():
        assert [task for task in master.tasks if re.search(rf"\b{task}\(", shipped)] == []
        sources = [s.source for notebook in master.notebooks for s in notebook.solutions]
        lines = {line.strip() for source in sources for line in source.splitlines()}
        assert [line for line in lines if len(line) > 30 and line in shipped] == []
