import ast

import pytest

from autograder.course.errors import CourseError
from autograder.course.markers import HIDDEN_TESTS, marker_fault
from tests.autograder.build.small_lab import ANSWER, TEST, SmallLab, graded
from tests.support.tiny_assignment import cell


@pytest.mark.parametrize(
    "line",
    [
        "### BEGIN HIDDEN TEST",
        "### BEGIN HIDEN TESTS",
        "### begin hidden tests",
        "### BEGIN  HIDDEN TESTS",
        "### BEGIN\N{NO-BREAK SPACE}HIDDEN TESTS",
        "### BEGIN_HIDDEN_TESTS",
        "### START HIDDEN TESTS",
        "### HIDDEN TESTS BEGIN",
        "### HIDDEN TESTS",
        "### BEGIN HIDDEN",
        "# Begin Solution",
        "### BEGINSOLUTION",
        "### BEGIN SOLUTON",
        "### END SOLTUION ###",
        "total = 3  # SOLUTION",
    ],
)
def test_what_is_nearly_a_marker_is_a_fault(line):
    assert f"line 2, `{line}`, is nearly a marker" in marker_fault(f"x = 1\n{line}\n", True)


@pytest.mark.parametrize(
    ("line", "is_code"),
    [
        ("# The solution begins with an empty list.", True),
        ("# There are hidden tests for this too.", True),
        ("# Solution", True),
        ("# Find solutions", True),
        ("end_solution = 3", True),
        ("### Hidden tests", False),
        ("Begin your solution in the next cell.", False),
    ],
)
def test_ordinary_words_are_no_fault(line, is_code):
    assert marker_fault(line, is_code) is None


def test_a_misspelt_marker_in_prose_is_a_fault():
    assert "BEGIN MARK SCHEME" in marker_fault("=== BEGIN MARKING SCHEME ===", False)


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"test": TEST.replace("TESTS", "TEST")}, r"cell 3 \(test_fits\): line 4.*nearly"),
        ({"test": TEST.replace("### BEGIN HIDDEN TESTS", "")}, "Put `### BEGIN HIDDEN TESTS`"),
        ({"test": TEST.replace("### END HIDDEN TESTS", "")}, "needs `### END HIDDEN TESTS`"),
        ({"test": TEST.replace("END", "BEGIN")}, "put `### END HIDDEN TESTS` before line 6"),
        ({"answer": ANSWER.replace("SOLUTION", "solution")}, r"cell 2 \(fits\).*nearly"),
        ({"test": TEST.replace('"fits"', '"fitz"')}, "it checks fitz, and no answer cell"),
    ],
)
def test_the_master_cant_be_read_so_nothing_is_built_or_graded(tmp_path, change, fix):
    with pytest.raises(CourseError, match=rf"Fix lab_1.ipynb, .*{fix}"):
        SmallLab(tmp_path, **change).master  # noqa: B018


@pytest.mark.parametrize(
    "opening",
    [
        "with check('fits', 'takes \"any\" word') as case:",
        'with check(\n    "fits",\n    "takes " \'"any" word\',\n) as case:',
        "with check(behaviour='takes \"any\" word', task='fits') as case:",
        "import hangman_lab\nwith hangman_lab.check('fits', 'takes \"any\" word') as case:",
    ],
)
def test_a_check_is_read_however_it_is_written(tmp_path, opening):
    added = graded(f"{opening}\n    case('', 1, gives=True)", "cell-0a1b")
    test = SmallLab(tmp_path, added).master.tests[-1]
    assert (test.task, test.behaviour) == ("fits", 'takes "any" word')


@pytest.mark.parametrize(
    "source",
    [
        'with check("fits", "x") as case:\n    HIDDEN\n',
        'with check("fits", "x") as case:\n    # A note.\n    HIDDEN\n    HIDDEN\nprint(1)',
        'with check("fits", "x") as case:\n    for n in [1]:\n        HIDDEN\n    case("a", 2)',
    ],
)
def test_every_case_of_a_block_may_be_hidden(tmp_path, source):
    for indent in ("        ", "    "):
        lines = ["### BEGIN HIDDEN TESTS", 'case("quince", 9)', "### END HIDDEN TESTS"]
        source = source.replace(f"{indent}HIDDEN\n", "".join(f"{indent}{x}\n" for x in lines))
    master = SmallLab(tmp_path, test=source).master
    assert "quince" in master.tests[0].source and "quince" not in master.tests[0].visible_source
    assert ast.parse(HIDDEN_TESTS.sub("", master.notebooks[0].cells[2].source))


def test_a_check_outside_a_test_cell_gets_a_warning(tmp_path):
    master = SmallLab(tmp_path, cell("with check('fits', 'x') as case:\n    case('', 1)")).master
    assert "cell 4" in master.warnings[0] and "'Autograded tests'" in master.warnings[0]
