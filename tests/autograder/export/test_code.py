"""Each student's own code, for a similarity checker."""

import ast

from autograder.commands.demo import answers
from autograder.export.code import own_code
from tests.support.classroom import add_cell
from tests.support.lms_samples import save

STUB = 'def f(x):\n    """Our words.\n\n    More of ours.\n    """\n    # YOUR CODE HERE\n'


def test_a_file_for_each_student_with_only_their_code(small_course, tmp_path):
    course = small_course
    course.hand_in(
        "helper",
        add_cell("def mine(x):\n    return x  # My remark.", after="double"),
        answers("double", "return mine([])"),
        answers("quadruple", "return mine('')"),
    )
    course.hand_in("plain")
    save(course.root / "submitted" / "blank" / course.assignment / "a.pdf", "")
    course.grade()
    said = course.hangman("export", "code", course.assignment, "--out", tmp_path / "code")
    assert sorted(path.name for path in (tmp_path / "code").iterdir()) == ["helper.py", "plain.py"]
    assert "No code was found in the work of: blank" in said
    assert (tmp_path / "code" / "helper.py").read_text().count("def mine") == 1
    text = (tmp_path / "code" / "plain.py").read_text()
    functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    assert {"double", "quadruple"} <= {function.name for function in functions}
    assert not any(map(ast.get_docstring, functions)) and "hangman_lab" not in text


def test_the_handouts_lines_go_and_the_students_stay():
    edited = STUB.replace("More of ours.", "My note.") + "    # Why.\n    return LIMIT"
    theirs = 'def g():\n    """My own."""\n    return 1'
    assert own_code([f"LIMIT = 6\n\n{edited}", theirs], [f"LIMIT = 6\n{STUB}    pass"]) == (
        f"def f(x):\n    # My note.\n    # Why.\n    return LIMIT\n\n\n{theirs}\n"
    )


def test_code_with_a_syntax_error_is_kept():
    assert own_code([STUB + "    if x return 1"], [STUB]) == "def f(x):\n    if x return 1\n"
