"""Work that may be right, and that fails only here, is never marked down in silence."""

import os
import subprocess

import pytest

from tests.support.tiny_assignment import TinyAssignment, checks, failed

LINES = TinyAssignment(
    "def lines(words):\n    return '\\n'.join(words)",
    checks("lines", "case(['a', 'b'], gives='a\\nb')"),
)
START, RIGHT = "def lines(words):\n    ", "return '\\n'.join(words)"
NEWER = {
    "a backslash": START + "return f'{'\\n'.join(words)}'",
    "a backslash, and a format": START + "return f\"{'\\n'.join(words)!s:>{1}}\"",
    "a line break": START + "return f'{words[0]}\\n{\nwords[1]\n    }'",
    "a comment": START + "return f'{words[0]}\\n{words[1]  # The last.\n    }'",
    "nested": START + "return f'{f'{f'{words[0]}'}' + '\\n'}{words[1]}'",
    "a brace": START + "return f'{'{'[1:] + '\\n'.join(words)}'",
    "in a constant": "END = f'{'\\n'}'\n" + START + "return END.join(words)",
    "in a helper": "def end():\n    return f'{'\\n'}'\n" + START + "return end().join(words)",
    "in a class": "class C:\n    end = f'{'\\n'}'\n" + START + "return C.end.join(words)",
    "after a magic": "%pwd\n" + START + "return f'{'\\n'.join(words)}'",
    "a type parameter": "def lines[T: list[str]](words: T):\n    " + RIGHT,
    "a type alias": "type Words = list[str]\n" + START + "Words; " + RIGHT,
    "except without parentheses": START + f"try: {RIGHT}\n    except KeyError, TypeError: pass",
    "a template": START + "return '\\n'.join(t'{words}'.values[0])",
}


@pytest.mark.parametrize("answer", NEWER.values(), ids=NEWER)
def test_syntax_of_a_newer_python_is_graded_or_flagged(remote, answer):
    result = LINES.grade(remote, lines=answer)
    assert ["needs a newer Python" in why for why in result.attention] == [True] * len(
        failed(result)
    )


def test_a_newer_python_passes_each_of_those_answers():
    if not (python := os.environ.get("HANGMAN_PYTHON_NEWEST")):
        pytest.skip("set HANGMAN_PYTHON_NEWEST to Python 3.14 or later")
    answers = [answer.removeprefix("%pwd") for answer in NEWER.values()]
    program = "".join(f"{a}\nassert lines(['a', 'b']) == 'a\\nb'\n" for a in answers)
    subprocess.run([python, "-c", program], check=True)


def test_newer_syntax_in_a_rewrite_or_in_a_file_is_flagged_too(remote):
    wrong, right = START + "return 0", NEWER["a template"]
    for work in ({"at_the_end": right}, {"at_the_end": "%run a.py", "files": {"a.py": right}}):
        result = LINES.grade(remote, lines=wrong, **work)
        assert len(result.attention) == len(failed(result))


@pytest.mark.parametrize(
    "answer",
    [
        "def lines(words)\n    return f'{words}'",
        START + "return f'{words'",
        START + "return f'{words +}'",
        START + "return {'a' 1}",
        START + "return f'{words}\n",
        START + "return 0\nscratch = f'{'\\n'}'",
    ],
)
def test_an_ordinary_slip_is_not_flagged(remote, answer):
    result = LINES.grade(remote, lines=answer)
    assert failed(result) and not result.attention


@pytest.mark.parametrize(
    "answer",
    [
        START + "import no_such_library",
        "import no_such_library\n" + START + "return no_such_library.go()",
        "%run no_such_library.py",
    ],
)
def test_a_missing_library_or_file_is_flagged_by_name(remote, answer):
    (reason,) = LINES.grade(remote, lines=answer).attention
    assert "no_such_library" in reason


def test_a_missing_library_that_no_task_needs_is_not_flagged(remote):
    result = LINES.grade(remote, lines=f"import no_such_library\n{START}{RIGHT}")
    assert not failed(result) and not result.attention
