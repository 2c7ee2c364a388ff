"""A fault of ours or of the machine stops the run with one message, and changes no result."""

import errno
import os
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pyseccomp
import pytest

from autograder.commands.demo import answers, writes
from autograder.course.files import write_whole
from tests.support.classroom import Classroom
from tests.support.gradebook_work import standing, start_grading
from tests.support.small_course import NAME

pytestmark = pytest.mark.slow  # Each test starts the grader in a new interpreter.
ROOT = Path(__file__).parents[3]
# Permissions don't hold root back, unless it gives up that right.
OBEYING_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def mark(course, student, comment, score=1):
    """Mark both written answers, as Formgrader does."""
    with course.gradebook() as book:
        for question, notebook in (("why", "1_double"), ("opinion", "2_quadruple")):
            grade = book.find_grade(question, notebook, NAME, student)
            grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment("why", "1_double", NAME, student).manual_comment = comment
        book.db.commit()


@pytest.fixture(scope="module")
def marked_class(new_small_course):
    """Both are marked and published. Then ann fixes a task, and hands in again."""
    course = new_small_course()
    folder = course.hand_in("ann", answers("quadruple", "return []"))
    own_words = [writes(question, "My own words.") for question in ("why", "opinion")]
    course.hand_in("bo", answers("quadruple", "return []"), *own_words)
    course.grade()
    for student in ("ann", "bo"):
        mark(course, student, "Well put.")
    course.grade()
    shutil.rmtree(folder)
    course.hand_in("ann")
    mark(course, "bo", "Better than I thought.", score=2)
    return course


@pytest.fixture
def course(marked_class, tmp_path):
    return Classroom(shutil.copytree(marked_class.root, tmp_path / "course"), NAME)


def results(course):
    files = {
        path: path.is_file() and path.read_bytes()
        for folder in ("grades", "feedback", "autograded")
        for path in (course.root / folder).rglob("*")
        if path.suffix != ".lock" and not path.is_symlink()
    }
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        return files, sorted(db.iterdump())


def fails(course, **options):
    """Grade, see that it fails and changes nothing, and return its one message."""
    before = results(course)
    grader = start_grading(course, stdout=subprocess.PIPE, **options)
    printed, message = grader.communicate()
    assert grader.returncode == 1 and not printed and len(message.splitlines()) == 1, message
    assert results(course) == before
    return message


def next_run_is_right(course):
    assert "Changed an answer" not in course.grade()
    assert (standing(course, "ann"), standing(course, "bo")) == (("graded", "12"), ("graded", "8"))
    assert "Well put." in course.feedback("ann") and "Better than" in course.feedback("bo")
    notebook = course.root / "autograded" / "ann" / NAME / "2_quadruple.ipynb"
    assert "No answer was found" not in notebook.read_text()
    assert "return []" not in notebook.read_text()


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def refusing(*calls):
    """A function that makes the kernel refuse these system calls to a process and its children."""

    def refuse():
        kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        for call in calls:
            kernel.add_rule(pyseccomp.ERRNO(errno.EINVAL), *call)
        kernel.load()

    return refuse


def test_a_kernel_with_no_seccomp_gives_the_same_marks_and_says_so(course):
    set_filter = pyseccomp.Arg(0, pyseccomp.EQ, 22)  # PR_SET_SECCOMP.
    grader = start_grading(course, preexec_fn=refusing(["seccomp"], ["prctl", set_filter]))
    assert "students' code can" in grader.communicate()[1] and grader.returncode == 0
    assert (standing(course, "ann"), standing(course, "bo")) == (("graded", "12"), ("graded", "8"))


def test_a_sandbox_that_cannot_start_a_child(course):
    fails(course, preexec_fn=refusing(["sendmsg"]))
    next_run_is_right(course)


def test_no_room_in_the_temporary_folder(course, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    message = fails(course, preexec_fn=limit_files_to(4096), env=environment)
    assert f"{tmp_path}/hangman-" in message and "Free some space" in message
    next_run_is_right(course)


@pytest.mark.skipif(
    bool(OBEYING_PERMISSIONS) and not shutil.which("setpriv"),
    reason="install util-linux, for setpriv, or run the tests as another user than root",
)
def test_a_read_only_folder_or_gradebook(course):
    for name in (f"feedback/bo/{NAME}", f"autograded/ann/{NAME}", "gradebook.db"):
        path = course.root / name
        path.chmod(0o555)
        message = fails(course, before=OBEYING_PERMISSIONS)
        assert name in message or "writable" in message
        path.chmod(0o755)
    next_run_is_right(course)


def test_a_disk_that_fills_at_the_last_file(course):
    (course.root / "grades" / NAME / ".report.html.partial").symlink_to("/dev/full")
    message = fails(course)
    assert "No space left" in message and "Free some space" in message
    next_run_is_right(course)


def test_a_gradebook_that_cannot_grow(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db, db:
        db.execute("CREATE TABLE padding AS SELECT zeroblob(20000000)")
    size = (course.root / "gradebook.db").stat().st_size
    message = fails(course, preexec_fn=limit_files_to(size))
    assert "has free space" in message and "backup" not in message
    next_run_is_right(course)


def test_a_file_that_cannot_be_written_leaves_no_part_behind(tmp_path):
    (tmp_path / ".marks.csv.partial").symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"No space left.*/marks\.csv"):
        write_whole(tmp_path / "marks.csv", "text")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("worker", "wait"), [(1, 0), (2, 0.3)])
def test_ctrl_c_as_a_worker_starts(course, tmp_path, worker, wait):
    """The grader presses Ctrl-C itself, so that it comes at the same point on any machine."""
    (tmp_path / "sitecustomize.py").write_text(
        "import itertools, os, signal, time\n"
        "from multiprocessing.process import BaseProcess\n"
        "real, started = BaseProcess.start, itertools.count(1)\n"
        "def start(process):\n"
        "    real(process)\n"
        f"    if next(started) == {worker}:\n"
        f"        time.sleep({wait})\n"
        "        os.killpg(0, signal.SIGINT)\n"
        "BaseProcess.start = start\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    before = results(course)
    grader = start_grading(course, "--jobs", "2", start_new_session=True, env=environment)
    message = grader.communicate()[1]
    assert message == "Stopped. No mark was lost. Run the same command to start again.\n"
    assert grader.returncode == 130 and results(course) == before


def test_a_result_that_is_cut_short_is_run_again(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db, db:
        db.execute(
            "UPDATE hangman_fact_1 SET content = substr(content, 1, 99) WHERE kind = 'graded'"
        )
    assert "bo: Today's tests haven't run" in course.grade("--student", "ann")
    next_run_is_right(course)


def test_output_that_is_redirected_in_cp1252(course):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    (course.hand_in("李") / "timestamp.txt").write_text("no time")  # So that it is named.
    grader = start_grading(course, stdout=subprocess.PIPE, encoding="cp1252", env=environment)
    printed = grader.communicate()[0]
    assert grader.returncode == 0 and "ann: 6 -> 12" in printed and r"\u674e" in printed


def test_a_bug_of_ours_keeps_the_earlier_result_and_is_not_cached(course, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import autograder.submission.work as module\n"
        "real = module.read_work\n"
        "def buggy(work, *rest):\n"
        "    assert not any(file.saved_at for file in work.files), 'our bug'\n"
        "    return real(work, *rest)\n"
        "module.read_work = buggy\n"
    )
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join([str(tmp_path), str(ROOT)])):
        output = course.grade()
    assert "ann: Grading stopped (AssertionError: our bug), so an earlier result stands." in output
    assert standing(course, "ann") == ("needs_attention", "6")
    next_run_is_right(course)
