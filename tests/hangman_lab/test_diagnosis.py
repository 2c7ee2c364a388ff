import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from unittest import mock

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from autograder.course.errors import CourseError
from hangman_lab import Mistake
from hangman_lab.checks.attempt import Outcome, Problem
from hangman_lab.checks.cases import Case
from hangman_lab.checks.plain import Opaque
from hangman_lab.checks.setting import checking
from hangman_lab.hints import PYTHON_RULES, diagnose, lab_rules
from hangman_lab.hints.proof import checks_run_by, faults
from hangman_lab.lab import IN_HANDOUT, using_labs_of
from source.clever_hangman.lab import mistakes
from tests.autograder.build.small_lab import SmallLab
from tests.hangman_lab.checking import raising_rule_errors
from tests.source.solved import MASTERS, solved_names
from tests.support.handouts import COURSE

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
CHECK = """
from hangman_lab import check
with check("double", "doubles") as case:
    case(2, gives=4)
"""
LAB = """
from hangman_lab import rule

@rule("adds one", "What do you add?")
def one_more(case):
    return case.got == case.number + 1

RULES = {"double": [one_more]}
"""


@pytest.fixture(autouse=True)
def rule_errors_raise():
    with raising_rule_errors():
        yield


@pytest.fixture
def lab_with(tmp_path):
    """A function from the text of a lab's hints.py to a context in which that lab is in use."""

    def use(text):
        (tmp_path / IN_HANDOUT / "mine").mkdir(parents=True)
        (tmp_path / IN_HANDOUT / "mine/hints.py").write_text(text)
        return using_labs_of(tmp_path)

    return use


@cache
def real_cases():
    """A few cases from each of the course's checks, with that check's other cases."""
    found = []
    for master in MASTERS.values():
        sources = [test.source for test in master.tests if not test.id.endswith("__speed")]
        with checking(outline=master.outline, explains=False):
            checks = checks_run_by(sources, solved_names(master.name))
        found += [(case, each.cases) for each in checks for case in each.cases[::4]]
    return found


def failed_case(task, arguments, expected, **did):
    outcome = Outcome(arguments=list(arguments), **did)
    return Case(task, tuple(arguments), {}, expected, None, outcome=outcome, complaint=["wrong"])


def kind_for(expected, got):
    case = failed_case("any_task", [], expected, value=got)
    return getattr(diagnose(case, [case]), "kind", None)


def with_part_replaced(value, other):
    """`other`, and copies of `value` that hold it at each depth."""
    yield other
    if isinstance(value, (list, tuple)):
        yield type(value)([*value, other])
        for place, part in list(enumerate(value))[:3]:
            for new in with_part_replaced(part, other):
                yield type(value)([*value[:place], new, *value[place + 1 :]])
    if isinstance(value, dict):
        yield {**value, "another": other}
        for key in list(value)[:1]:
            yield from ({**value, key: new} for new in with_part_replaced(value[key], other))


@pytest.mark.slow
@settings(max_examples=25, phases=[Phase.generate])
@given(PLAIN)
def test_no_result_makes_a_rule_raise(other):
    rules = [*PYTHON_RULES, *(rule for own in lab_rules().values() for rule in own)]
    fixed = {None, *(rule.mistake for rule in rules)}
    assert {case.task for case, _ in real_cases()} >= lab_rules().keys()
    for case, cases in real_cases():
        for got in with_part_replaced(case.got, other):
            failed = replace(case, outcome=replace(case.outcome, value=got), complaint=["wrong"])
            assert diagnose(failed, [failed, *cases]) in fixed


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


@pytest.mark.parametrize(
    ("expected", "got", "kind"),
    [
        (False, 0, "wrong type"),
        ([1, 2], (1, 2), "wrong type"),
        ("at", "At", "wrong format"),
        ("a _", "a-", "wrong format"),
        ("a _", "_ a", "order changed"),
        ([1, 3, 5], [13, 5], None),
        ([1, 2], [1], "items lost"),
        ([1], [1, 1], "extra items"),
        ((["a"], 1), (1, ["a"]), "results in the wrong order"),
        ((["a"], 1), ["a"], "wrong number of results"),
        (1, None, "no return"),
        (1, 7, None),
    ],
)
def test_a_general_hint_says_how_the_results_differ(expected, got, kind):
    assert kind_for(expected, got) == kind


def test_an_unknown_error_gets_no_hint():
    case = failed_case("any_task", [], 1, problem=Problem("OverflowError", "too large"))
    assert diagnose(case, [case]) is None


@pytest.mark.parametrize("chosen", ["a _", "_ _"])
def test_a_tie_hint_is_true_whichever_way_the_rule_goes(chosen):
    families = {"a _": ["at"], "_ _": ["be"]}
    (other,) = families.keys() - {chosen}
    case = failed_case("largest_family", [families], chosen, value=other)
    case.named = {"families": families}
    assert "differ in how many blanks" in diagnose(case, [case]).hint


def doubling_case(got):
    return replace(failed_case("double", [2], 4, value=got), named={"number": 2})


def test_a_lab_has_only_its_own_rules_and_those_about_python(lab_with):
    with lab_with(LAB):
        assert list(lab_rules()) == ["double"]
        assert diagnose(doubling_case(3), []) == Mistake("adds one", "What do you add?")
        assert diagnose(doubling_case("3"), []).kind == "wrong type"
        assert faults([CHECK], {"double": lambda number: 2 * number}) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("case.number", "case.nmber", "one_more in hints.py raises AttributeError"),
        ('@rule("adds one", "What do you add?")', "", "one_more, which has no @rule"),
        ("RULES =", "RULEZ =", "has no attribute 'RULES'"),
        ("def one_more(case):", "def one_more(case)", "SyntaxError"),
    ],
)
def test_a_broken_rule_fails_tests_and_the_build_but_no_student(lab_with, tmp_path, old, new, said):
    broken = LAB.replace(old, new)
    course = SmallLab(tmp_path / "course").add("lab/hints.py", broken.replace("double", "fits"))
    with pytest.raises(CourseError, match=said):
        course.handout()
    with lab_with(broken):
        with pytest.raises((AttributeError, SyntaxError)):
            diagnose(doubling_case(3), [])
        with mock.patch("hangman_lab.hints.suppress", suppress):
            assert diagnose(doubling_case(3), []) is None
            assert diagnose(doubling_case(None), []).kind == "no return"


@pytest.mark.parametrize("name", ["size", "call", "steps", "task", "typing"])
def test_a_rule_reads_an_argument_even_if_a_case_has_a_part_of_that_name(lab_with, name):
    with lab_with(LAB.replace("case.number", f"case.{name}")):
        assert diagnose(replace(doubling_case(3), named={name: 2}), []).kind == "adds one"
        assert diagnose(replace(doubling_case(None), named={name: 2}), []).kind == "no return"


def test_every_check_of_a_cell_is_found():
    cell = CHECK + CHECK.replace("doubles", "doubles again")
    checks = checks_run_by([cell], {"double": lambda number: 2 * number})
    assert [each.behaviour for each in checks] == ["doubles", "doubles again"]


def test_the_build_hears_of_rules_left_behind_by_a_rename(lab_with):
    with lab_with(LAB):
        (fault,) = faults([CHECK.replace('"double"', '"twice"')], {"twice": lambda n: 2 * n})
    assert "lists double, but no check names it" in fault


def test_no_hint_asks_three_questions():
    rules = [*PYTHON_RULES, *(rule for own in lab_rules().values() for rule in own)]
    named = [value for value in vars(mistakes).values() if isinstance(value, Mistake)]
    for hint in {mistake.hint for mistake in [*named, *(rule.mistake for rule in rules)]}:
        questions = "".join(re.findall(r"[^.?:]*\?", hint))
        joined = re.findall(r"(?:, and|, or) (?:wh\w+|how|does|do|is|are|has)\b", questions)
        assert questions.count("?") + len(joined) < 3, hint


def test_the_engine_names_no_task():
    engine = "".join(path.read_text("utf-8") for path in COURSE.root.glob("hangman_lab/hints/*.py"))
    tasks = [task for master in MASTERS.values() for task in master.tasks if "_" in task]
    assert [task for task in tasks if task in engine] == []


def test_no_rule_or_replay_calls_a_task_or_holds_a_line_of_a_solution():
    paths = [*COURSE.root.glob("source/*/lab/hints/*.py"), *COURSE.root.glob("source/c*/lab/*.py")]
    shipped = "".join(path.read_text("utf-8") for path in paths)
    for master in MASTERS.values():
        assert [task for task in master.tasks if re.search(rf"\b{task}\(", shipped)] == []
        sources = [s.source for notebook in master.notebooks for s in notebook.solutions]
        lines = {line.strip() for source in sources for line in source.splitlines()}
        assert [line for line in lines if len(line) > 30 and line in shipped] == []
