"""A student and an instructor on Windows' Python, in a virtual environment, under Wine."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from autograder.commands.demo import ASSIGNMENT, answers
from tests.support.classroom import Classroom, add_cell, begin_with
from tests.support.handouts import ROOT, handout_files, write_handout

pytestmark = pytest.mark.install
RUN_NOTEBOOK = """
import nbclient, nbformat, sys
assert sys.platform == "win32" and sys.prefix != sys.base_prefix
notebook = nbformat.read(sys.argv[1], 4)
nbclient.NotebookClient(notebook, startup_timeout=300).execute()
nbformat.write(notebook, sys.argv[2])
"""
CRASHES = answers("load_words", "import os\nos._exit(1)")


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A function that runs Windows' Python in a folder, and returns what it printed."""
    if not os.environ.get("HANGMAN_WINE"):
        pytest.skip("run the tests through .ci/wine, which installs Windows' Python under Wine")
    home, scratch = Path(os.environ["HANGMAN_WINE"]), tmp_path_factory.mktemp("windows")
    environment = {
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(home / "prefix"),
        "WINEDEBUG": "-all",
        "WINEPATH": ";".join(on_windows(home / part) for part in ("python", "python/Library/bin")),
    }

    def run(*arguments, cwd, program=scratch / "venv/Scripts/python.exe", **more):
        done = subprocess.run(
            ["wine", program, *arguments],
            cwd=cwd,
            env=environment | more,
            input=b"",  # Under Wine, Python starts only if its three streams are pipes.
            capture_output=True,
            timeout=900,
        )
        printed = (done.stdout + done.stderr).decode("cp1252", "replace")
        assert done.returncode == 0 and "Traceback" not in printed, printed
        return printed

    make_venv = ["-m", "venv", "--without-pip", "--system-site-packages", "venv"]
    run(*make_venv, cwd=scratch, program=home / "python/python.exe")
    return run


@pytest.fixture(scope="module")
def student(python, tmp_path_factory):
    """The folder of one who ran notebook 2 with an endless task, and all that its cells showed."""
    folder = write_handout(ASSIGNMENT, tmp_path_factory.mktemp("student") / "Zoë's work", True)
    path = folder / "02_change_knowledge.ipynb"
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "take_turn":
            cell["source"] = "def take_turn(*given):\n    while True:\n        pass"
    # Each check of the game, and each later notebook, would only wait for that loop again.
    cells = notebook["cells"]
    notebook["cells"] = [c for c in cells if "play_hangman" not in str(c["metadata"])]
    path.write_text(json.dumps(notebook))
    for name, content in handout_files(ASSIGNMENT).items():
        if name.startswith(("03_", "04_", "05_")):
            (folder / name).write_bytes(content)
    (folder / "notes").mkdir()
    (folder / "notes/café.txt").write_text("mine")
    python("-c", RUN_NOTEBOOK, path.name, "../ran.ipynb", cwd=folder)
    cells = json.loads((folder.parent / "ran.ipynb").read_bytes())["cells"]
    return folder, json.dumps([cell.get("outputs") for cell in cells], ensure_ascii=False)


def test_a_students_checks_run_and_stop_an_endless_loop(student):
    _, shown = student
    assert "✓ change_knowledge:" in shown
    assert "✗ take_turn" in shown and "ran for too long" in shown


def test_a_student_hands_in(student):
    folder, shown = student
    assert "Still to finish: take_turn" in shown and "not checked" not in shown
    packed = ZipFile(folder / f"{ASSIGNMENT}-hand-in.zip").namelist()
    assert len(packed) == 7 and "notes/café.txt" in packed


def test_a_small_class_gets_the_marks_that_it_gets_here(python, student, course, tmp_path):
    course.hand_in("sits in C", answers("tie_words", "return sum(range(10**14))"), CRASHES)
    uses_own = [add_cell("import tools.mine", "setup"), begin_with("game_status", "tools.mine.X")]
    own = course.hand_in("own files", *uses_own) / "tools"
    own.mkdir()
    (own / "mine.py").write_text("X = open('data/words.txt').readline()")
    zipped = course.root / "submitted" / "Zoë" / ASSIGNMENT
    zipped.mkdir(parents=True)
    shutil.copy(student[0] / f"{ASSIGNMENT}-hand-in.zip", zipped)
    windows = Classroom(shutil.copytree(course.root, tmp_path / "Fall 2027"))
    (windows.root / "gradebook.db").unlink()  # So that Windows has to make one.
    python("-m", "hangman_cli", "grade", ASSIGNMENT, cwd=windows.root, PYTHONPATH=on_windows(ROOT))
    course.grade()
    assert windows.grades() == course.grades()
    scores = {name: row["score"] for name, row in windows.grades().items()}
    assert scores["own files"] == "92" != scores["Zoë"] and scores["sits in C"] != "92"
    assert "too long" in windows.feedback("sits in C")
