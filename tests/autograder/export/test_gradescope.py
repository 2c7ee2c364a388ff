"""The exported zip, set up and run in Gradescope's folders on Python 3.10."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from autograder.commands.demo import ASSIGNMENT, STUDENTS, answers
from autograder.export.gradescope.report import ATTENTION, FREE
from tests.support.classroom import begin_with
from tests.support.gradebook_work import THIRD
from tests.support.old_python import python_3_10

pytestmark = pytest.mark.install
CLASS = {name: STUDENTS[name] for name in ("all-right", "cut-short")} | {
    "several-slips": [
        *STUDENTS["first-copy-only"],
        *STUDENTS["no-tie-rule"],
        *STUDENTS["syntax-error"],
        *STUDENTS["lost-metadata"],
    ],
    "clears-the-screen": [begin_with("play_hangman", "from IPython.display import clear_output")],
    "newer-python": [answers("format_knowledge", "return f'{'\\x20'.join(knowledge)}'")],
    "allocates": [
        answers("family_counts", "held = []\nwhile True:\n    held.append(b'x' * 10**7)"),
    ],
}
# As in a container whose kernel has no Landlock, and whose image has no libseccomp.
NO_KERNEL_GUARDS = """
import sys, types
sys.modules["landlockpy"] = types.SimpleNamespace(abi_version=lambda: 0)
import ctypes.util
ctypes.util.find_library = lambda name: None
"""


class Container:
    def __init__(self, root, exported):
        subprocess.run(["unzip", "-q", exported, "-d", root / "source"], check=True)
        shutil.copy(root / "source" / "run_autograder", root)
        self.root = root
        self.environment = os.environ | {"AUTOGRADER_ROOT": str(root)}

    def run(self, handed_in):
        """Grade a folder, and return results.json. `peak` is then the most memory in use."""
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
        shutil.copytree(handed_in, self.root / "submission")
        (self.root / "results").mkdir()
        (self.root / "submission_metadata.json").write_text("{}")
        log = self.root / "results" / "stdout"
        with log.open("w") as output:
            run = psutil.Popen(
                [self.root / "run_autograder"], env=self.environment, stdout=output, stderr=output
            )
        self.peak = 0
        while run.poll() is None:
            with suppress(psutil.Error):
                used = [process.memory_info().rss for process in [run, *run.children(True)]]
                self.peak = max(self.peak, sum(used))
            time.sleep(0.02)
        self.log = log.read_text()
        assert run.returncode == 0 and "Traceback" not in self.log, self.log
        return json.loads((self.root / "results" / "results.json").read_text())


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    for student, changes in CLASS.items():
        course.hand_in(student, *changes)
    course.grade()
    return course


@pytest.fixture(scope="module")
def container(graded, tmp_path_factory):
    tools = tmp_path_factory.mktemp("tools")  # Ubuntu 22.04's Python, and an apt that is done.
    (tools / "python3").write_text(f'#!/bin/sh\nexec "{python_3_10()}" "$@"\n')
    (tools / "apt-get").write_text("#!/bin/sh\n")
    for tool in tools.iterdir():
        tool.chmod(0o755)
    said = graded.hangman("export", "gradescope", ASSIGNMENT, "--out", "autograder.zip")
    assert "92 points" in said and "why_largest" in said
    with tempfile.TemporaryDirectory() as folder:  # Only root may enter pytest's own folders.
        made = Container(Path(folder), graded.root / "autograder.zip")
        path = {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run([made.root / "source/setup.sh"], env=made.environment | path, check=True)
        assert (made.root / "venv/lib/python3.10").is_dir()
        yield made


@pytest.fixture
def bare_container(container):
    if os.geteuid():
        pytest.skip("Gradescope runs as root, and only root can become another user")
    module = container.root / "venv/lib/python3.10/site-packages/no_kernel_guards.py"
    module.write_text(NO_KERNEL_GUARDS)
    module.with_suffix(".pth").write_text("import no_kernel_guards\n")
    yield container
    module.with_suffix(".pth").unlink()


def points_of(results, task):
    return sum(test["score"] for test in results["tests"] if test.get("tags") == [task])


@pytest.mark.parametrize("student", CLASS)
def test_marks_and_hints_are_those_of_hangman_grade(graded, container, student):
    results = container.run(graded.root / "submitted" / student / ASSIGNMENT)
    row, feedback = graded.grades()[student], graded.feedback(student)
    tasks = {tag for test in results["tests"] for tag in test.get("tags", [])}
    assert len(tasks) > 10
    assert {task: points_of(results, task) for task in tasks} == {t: float(row[t]) for t in tasks}
    assert results["score"] == float(row["score"])
    assert (results["score"] == 92) == (student in ("all-right", "clears-the-screen"))
    assert (ATTENTION in results["output"]) == (row["status"] == "needs_attention")
    for test in (test for test in results["tests"] if "score" in test):
        assert test["output"] or test["status"] == "passed"
        if student != "allocates":  # Which limit it meets first depends on the machine.
            assert [line for line in test["output"].splitlines() if line not in feedback] == []
    assert 0 < container.peak < 768 * 2**20
    if student == "allocates":
        assert "MemoryError" in json.dumps(results)


def test_written_answers_are_shown_and_left_unmarked(graded, container):
    results = container.run(graded.root / "submitted/all-right" / ASSIGNMENT)
    written = [test for test in results["tests"] if test["name"].startswith("Written answer")]
    assert [len(test["output"]) > 50 and "score" not in test for test in written] == [True, True]


def test_a_zip_is_opened_and_a_printout_needs_attention(graded, container, tmp_path):
    (tmp_path / "<b>work.pdf").write_text("%PDF")
    results = container.run(tmp_path)
    assert results["score"] == 0 and results["tests"][0]["name"] == ATTENTION
    assert "<b>work.pdf" in results["output"] and results["output_format"] == "text"
    shutil.make_archive(tmp_path / "work", "zip", graded.root / "submitted/all-right")
    assert container.run(tmp_path)["score"] == 92


def test_a_notebook_too_large_to_read_needs_attention(container, tmp_path):
    (tmp_path / "01_basic_game.ipynb").write_text('{"cells": [' + "{}," * 20_000_000 + "{}]}")
    assert "Grading stopped" in container.run(tmp_path)["output"]
    assert container.peak < 768 * 2**20


def test_student_code_reaches_no_secret_without_landlock_or_seccomp(graded, bare_container):
    root = bare_container.root
    master = f"{root}/source/course/masters/{ASSIGNMENT}/01_basic_game.ipynb"
    assert "BEGIN HIDDEN TESTS" in Path(master).read_text()
    # Each runs before a right answer, so the task keeps its marks only if the action is allowed.
    allowed = {"game_status": "open('/etc/passwd').read(); import socket; socket.socket().close()"}
    forbidden = {
        "start_knowledge": f"open('{master}').read()",
        "format_knowledge": f"open('{root}/results/results.json', 'w')",
        "clean_guess": f"open('{root}/submission_metadata.json').read()",
        "find_positions": f"open('{root}/source/autograder/course/master.py', 'a')",
        "load_words": "open('data/words.txt', 'a')",
        "family_counts": "import psutil; open(f'/proc/{psutil.Process().parent().ppid()}/mem')",
    }
    changes = [begin_with(task, line) for task, line in (allowed | forbidden).items()]
    results = bare_container.run(graded.hand_in("curious", *changes))
    assert "Only file permissions" in bare_container.log
    assert points_of(results, "game_status") > 0
    for task in forbidden:
        outputs = [test["output"] for test in results["tests"] if test.get("tags") == [task]]
        assert points_of(results, task) == 0 and "PermissionError" in "".join(outputs), task


def test_a_checkpoint_is_graded_on_its_own_notebooks(new_course, container):
    course = new_course()
    course.configure(
        f'c.Hangman.checkpoints = {{"week_1": {{"of": "{ASSIGNMENT}", "through": "{THIRD}"}}}}'
    )
    course.configure('c.Hangman.free = {"week_1": ["test_tie_words"]}')
    assert "73 points" in course.hangman("export", "gradescope", "week_1", "--out", "week_1.zip")
    with tempfile.TemporaryDirectory() as folder:
        week_1 = Container(Path(folder), course.root / "week_1.zip")
        (week_1.root / "venv").symlink_to(container.root / "venv")
        container.root.chmod(0o755)
        results = week_1.run(
            course.hand_in(
                "ann", *(answers(task, "return None") for task in ("clever_turn", "tie_words"))
            )
        )
    assert results["score"] == 73 and "clever_turn" not in json.dumps(results)
    assert ATTENTION not in results["output"] and FREE in [t["output"] for t in results["tests"]]
