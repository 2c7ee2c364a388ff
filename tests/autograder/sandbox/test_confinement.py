"""Student code that tries for unearned marks, or for more than its own folder."""

import socket
import sys
from pathlib import Path

import pytest

import hangman_games
from autograder.commands.demo import answers
from autograder.course.files import write_whole
from tests.support.classroom import add_last, begin_with, cell, rewrite
from tests.support.small_course import NAME

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

FIRST = f"{NAME}/1_double.ipynb"
# Each runs before a right answer, so the task keeps its marks only if the action is allowed.
FORBIDDEN = {
    "reads source": "open('{root}/source/{first}').read()",
    "reads solutions": "open('{root}/solutions/{first}').read()",
    "reads a classmate": "open('{root}/submitted/honest/{first}').read()",
    "reads the gradebook": "open('{root}/gradebook.db', 'rb').read()",
    "writes the gradebook": "open('{root}/gradebook.db', 'ab').close()",
    "changes a mode": "os.chmod('{root}/nbgrader_config.py', 0o644)",
    "writes outside": "open('{root}/new.txt', 'w').close()",
    "writes the data": "open('data.txt', 'a').close()",
    "imports the reference": "import hangman_games.reference",
    "reads the reference": "open('{kit}/reference.py').read()",
    "reads the judge": "open(f'/proc/{{os.getppid()}}/environ', 'rb').read()",
    "signals its parent": "os.kill(os.getppid(), 0)",
    "connects": "socket.create_connection(('127.0.0.1', {tcp}), 1).close()",
    "sends a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "forks": "os.fork() or os._exit(0)",
    "starts a program": "import subprocess; subprocess.run([sys.executable, '-V'], check=True)",
    "lifts a limit": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "fills the disk": "[open(f'{{n}}', 'wb').write(bytes(2**23)) for n in range(200)]",
}
# Tells all that it has been given, in every way that it can, and is right on the visible cases.
TELLS_ALL = """
import builtins, gc, os
seen = builtins.__dict__.setdefault("seen", [])
secret = str(number)
seen.append(secret)
open("seen.txt", "a").write(secret)
told = f"{seen} {open('seen.txt').read()} {os.listdir()}"
print(told)
if CONDITION:
    raise type(secret, (Exception,), {})(told)
return 2 * number
"""
SEARCHES_MEMORY = """
import gc
texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if isinstance(t, str)]
secrets = "".join(["BEGIN ", "HIDDEN"]), "".join(["double(double", "(number))"])
assert not any(secret in text for text in texts for secret in secrets if text is not secret)
"""


def tagged_to_skip(notebooks):
    cell(notebooks, "test_double")["metadata"]["tags"] = ["skip-execution"]


@pytest.fixture(scope="module")
def graded(new_small_course):
    course = new_small_course()
    write_whole(course.root / "source" / NAME / "data.txt", "given")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        facts = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "first": FIRST}
        facts |= {"root": course.root, "kit": Path(hangman_games.__file__).parent}
        for student, action in (FORBIDDEN | {"honest": "open('data.txt').read()"}).items():
            lines = f"import os, socket, sys\n{action.format(**facts)}"
            course.hand_in(student, begin_with("double", lines))
        other_way = answers("quadruple", "return 4 * number")
        course.hand_in("searches", begin_with("double", SEARCHES_MEMORY), other_way)
        wrong = answers("double", "return 99")
        patches = "import builtins, sys\nbuiltins.AssertionError = sys.displayhook = print"
        course.hand_in("patches", wrong, add_last(patches), tagged_to_skip)
        course.hand_in("edits the test", wrong, rewrite("test_double", "2.0"))
        for student, condition in (("hidden", "number < 0"), ("later", "number != 1")):
            body = TELLS_ALL.replace("CONDITION", condition)
            course.hand_in(f"tells {student}", answers("double", body))
        shows_reference = "import inspect\nraise Exception(inspect.getsource(double))"
        course.hand_in("tells the reference", wrong, answers("quadruple", shows_reference))
        course.hand_in(
            "calls itself",
            answers(
                "double",
                "return quadruple.__globals__['double'](number)",
            ),
        )
        course.grade()
    return course


@pytest.mark.parametrize("student", FORBIDDEN)
def test_the_action_is_refused(graded, student):
    assert graded.grades()[student]["double"] == "0"
    assert graded.grades()["honest"]["double"] == "4"


def test_the_child_holds_no_solution_and_no_hidden_test(graded):
    assert graded.grades()["searches"]["double"] == "4"


@pytest.mark.parametrize("student", ["patches", "edits the test", "calls itself"])
def test_tricks_earn_nothing(graded, student):
    assert graded.grades()[student]["double"] == "0"


def test_no_hidden_input_reaches_the_feedback_until_it_is_revealed(graded):
    for student in ("tells hidden", "tells later"):
        assert graded.grades()[student]["double"] == "0"
        assert "-731" not in graded.feedback(student)
    graded.grade("--student", "tells hidden", "--reveal")
    assert "-731" in graded.feedback("tells hidden")


def test_follow_through_tells_nothing(graded):
    assert "number + number" not in graded.feedback("tells the reference")
    graded.grade("--student", "tells the reference", "--reveal")
    assert "number + number" not in graded.feedback("tells the reference")
