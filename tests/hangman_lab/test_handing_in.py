"""`hand_in()`, run in a student's folder by an IPython of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from html import unescape
from zipfile import ZipFile

import pytest

from autograder.submission.contents import read_contents
from autograder.submission.work import read_work
from hangman_lab.notebooks import packing
from hangman_lab.notebooks.packing import RECORD_FILE, History
from hangman_lab.notebooks.saved import SavedNotebook
from hangman_lab.notebooks.statements import Cell
from tests.support.handouts import COURSE, handout_files, write_handout

MASTER = COURSE.master("clever_hangman")
NOTEBOOKS = [f"{notebook.name}.ipynb" for notebook in MASTER.notebooks]
ZIP = "clever_hangman-hand-in.zip"
RUN_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.display_pub.publish = lambda data, **_: print("\\nSHOWN", json.dumps(data["text/html"]))
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True)
"""
HAND_IN = "from hangman_lab import hand_in\nhand_in()"


def run_cells(folder, *cells):
    """The text of the last page shown, or else all that was printed."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["IPYTHONDIR"] = str(folder / ".ipython")
    done = subprocess.run(
        [sys.executable, "-c", RUN_CELLS],
        input=json.dumps(cells),
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stdout + done.stderr and done.returncode == 0, done
    if "SHOWN " not in done.stdout:
        return done.stdout
    page = json.loads(done.stdout.rpartition("SHOWN ")[2])
    page = re.sub(r"</?(td|th|p|li)\b[^>]*>", " ", page)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", page)).split())


def save(folder, grade_id, source):
    for path in map(folder.joinpath, NOTEBOOKS):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id:
                cell["source"] = source
                path.write_text(json.dumps(notebook))


def passed_tasks(folder):
    """As the grader reads the zip's record."""
    passed = read_work(read_contents([folder / ZIP]), MASTER).passed_at_hand_in
    return {t for t in MASTER.tasks if {test.id for test in MASTER.tests_of(t)} <= passed}


@pytest.fixture
def solved(tmp_path):
    return write_handout("clever_hangman", tmp_path / "Zoë's work", solved=True)


@pytest.mark.slow
def test_right_work_is_packed_with_the_students_own_files_and_what_was_found(solved):
    own = {"data/mine.txt": "cat", "tools/__init__.py": "", "scratch.ipynb": '{"cells": []}'}
    others = {
        ".virtual_documents/a.ipynb": "",
        "antigravity.py": "",
        "old.zip": "",
        "env/pyvenv.cfg": "",
    }
    for name, text in (own | others).items():
        (solved / name).parent.mkdir(exist_ok=True)
        (solved / name).write_text(text)
    os.utime(solved / NOTEBOOKS[0], (0, 0))
    save(solved, "why_largest", "It is <b>bigger</b>.\n![](attachment:a.png) " + "word " * 99)
    shown = run_cells(solved, HAND_IN)
    assert shown.startswith(f"Everything passes its visible checks. Hand in {ZIP}.")
    assert (
        "Question 3.6 ✓ “It is <b>bigger</b>. [picture] word" in shown and shown.count("word ") < 40
    )
    assert "antigravity.py was left out" in shown
    assert "also holds data/mine.txt, scratch.ipynb and tools/__init__.py." in shown
    assert ZipFile(solved / ZIP).namelist() == [*NOTEBOOKS, *sorted(own), RECORD_FILE]
    assert passed_tasks(solved) == set(MASTER.tasks)


@pytest.mark.slow
def test_work_not_yet_reached_is_met_calmly(tmp_path):
    folder = write_handout("clever_hangman", tmp_path)
    assert run_cells(folder, HAND_IN).startswith("We found no answers yet. Save your")
    (folder / NOTEBOOKS[0]).write_bytes(handout_files("clever_hangman", True)[NOTEBOOKS[0]])
    shown = run_cells(folder, HAND_IN)
    assert shown.startswith("Your work so far passes. Still to do: 02_change_knowledge, 03")
    assert "✗" not in shown and shown.count("○ not started") == 4
    (folder / NOTEBOOKS[3]).unlink()
    assert run_cells(folder, HAND_IN).startswith("⚠ This folder has no readable copy of 04_clever")


@pytest.mark.slow
def test_it_ends_whatever_the_code_does_and_the_other_tasks_are_still_checked(solved):
    bodies = {
        "clean_guess": "import os, signal; os.write(1, b'5\\n'); signal.raise_signal(15)",
        "game_status": "return sum(range(10**15))",
        "forced_misses": "while True: pass",
    }
    for task, body in bodies.items():
        save(solved, task, f"def {task}(*given, **named):\n    {body}")
    for task in ("play_hangman", "play_clever"):  # Each would wait for game_status again.
        save(solved, task, "")
    engine = solved / "hangman_lab/notebooks/handing_in.py"
    engine.write_bytes(engine.read_bytes().replace(b"CHECK_SECONDS = 15", b"CHECK_SECONDS = 6"))
    shown = run_cells(solved, HAND_IN)
    assert shown.startswith("Still to finish: game_status, clean_guess, play_hangman and play_")
    assert "clean_guess ✗ never ends, or crashes" in shown and "game_status ✗ never" in shown
    assert "forced_misses ✗ never ends" in shown
    unfinished = {*bodies, "play_hangman", "play_clever", "greedy_trap"}
    assert passed_tasks(solved) == set(MASTER.tasks) - unfinished


@pytest.mark.slow
def test_the_zip_is_whole_before_any_code_runs_and_survives_an_interrupt(solved):
    interrupt = (
        "import hangman_lab.notebooks.handing_in as h, shutil\n"
        "def interrupted(*_):\n"
        f"    shutil.copy({ZIP!r}, '../early.zip')\n"
        "    raise KeyboardInterrupt\n"
        "h.check_saved = interrupted"
    )
    shown = run_cells(solved, interrupt, HAND_IN)
    assert ZipFile(solved.parent / "early.zip").namelist() == NOTEBOOKS
    assert f"Hand in {ZIP}" in shown and "You stopped the checks" in shown
    assert "passes" not in shown and passed_tasks(solved) == set()


@pytest.mark.slow
def test_a_zip_that_cannot_be_written_gets_advice(solved):
    (solved / ZIP).mkdir()
    assert run_cells(solved, HAND_IN).startswith("✗ The zip couldn't be written (Is a directory)")


WRONG = "def find_positions(guess, secret):\n    return []"
COPY = "01_basic_game-Copy1.ipynb"


@pytest.fixture
def duplicated(solved):
    """The first notebook has a wrong task, which the student has fixed in a copy."""
    shutil.copy(solved / NOTEBOOKS[0], solved / COPY)
    save(solved, "find_positions", WRONG)
    os.utime(solved / NOTEBOOKS[0], (10**9, 10**9))
    return solved


@pytest.mark.slow
@pytest.mark.parametrize("copy_is_saved_last", [True, False])
def test_of_two_copies_the_newer_work_is_used_and_both_are_packed(
    duplicated, answers, copy_is_saved_last
):
    if not copy_is_saved_last:  # The wrong one was left open, and saved itself.
        os.utime(duplicated / COPY, (10**9 - 60, 10**9 - 60))
    shown = run_cells(duplicated, WRONG, answers["find_positions"], HAND_IN)
    assert shown.startswith(f"⚠ You have different copies of 01_basic_game. We use {COPY}, and not")
    assert "Save this notebook" not in shown and passed_tasks(duplicated) == set(MASTER.tasks)
    packed = ZipFile(duplicated / ZIP)
    assert packed.read(NOTEBOOKS[0]) == (duplicated / COPY).read_bytes()
    assert packed.read(f"other copy - {NOTEBOOKS[0]}") == (duplicated / NOTEBOOKS[0]).read_bytes()


@pytest.mark.slow
def test_later_notebooks_load_the_newer_copy_and_say_so(duplicated):
    load = "from hangman_lab import load_earlier\nload_earlier(before='02_change_knowledge')"
    shown = run_cells(duplicated, load)
    assert f"We use {COPY}, and not" in shown and "not passing" not in shown


def test_a_copy_with_no_work_of_its_own_needs_no_warning(solved):
    shutil.copy(solved / NOTEBOOKS[0], solved / COPY)
    (solved / "again.ipynb").write_bytes(handout_files("clever_hangman")[NOTEBOOKS[0]])
    parcel = packing.gather(solved, MASTER.outline, History([], []))
    assert parcel.warnings == [] and parcel.files[NOTEBOOKS[0]] == (solved / COPY).read_bytes()


def test_a_damaged_notebook_is_named_and_a_huge_one_loses_only_its_outputs(solved, monkeypatch):
    monkeypatch.setattr(packing, "SAVING_SECONDS", 0)
    (solved / NOTEBOOKS[1]).write_text('{"cells": [')
    notebook = json.loads((solved / NOTEBOOKS[0]).read_bytes())
    notebook["cells"][-1]["outputs"] = [{"text": "x" * packing.MAX_NOTEBOOK_BYTES}]
    (solved / NOTEBOOKS[0]).write_text(json.dumps(notebook))
    parcel = packing.gather(solved, MASTER.outline, History([], []))
    notebook["cells"][-1]["outputs"] = []
    assert json.loads(parcel.files[NOTEBOOKS[0]]) == notebook
    assert parcel.notes[0].startswith(f"{NOTEBOOKS[1]} is cut short")
    assert NOTEBOOKS[1] in parcel.files  # A person may yet rescue it.


USES_HELPER = "def task(word):\n    return helper(word) + LIMIT"
SAVED = [USES_HELPER, "def helper(word):\n    return 1", "%ls\nLIMIT = 3"]


@pytest.mark.parametrize(
    ("ran", "unsaved"),
    [
        ([], []),
        (SAVED, []),
        (["def task(word): return 0", *SAVED], []),
        ([*SAVED, "def task(word): return 0"], ["task"]),
        ([*SAVED, "%ls\nLIMIT = 4", "def helper(word): return 2"], ["LIMIT", "helper"]),
        ([*SAVED, "from math import e as LIMIT"], ["LIMIT"]),
        ([*SAVED, USES_HELPER.replace("\n", "  # Only a comment.\n\n")], []),
        ([*SAVED, "word = 'scratch'", "def unused(): pass", "def task(:"], []),
        (["def task(word):\n    raise NotImplementedError()"], []),
    ],
)
def test_only_code_that_the_tasks_use_counts_as_unsaved(ran, unsaved):
    notebook = SavedNotebook("one.ipynb", 0, list(map(Cell, SAVED)), {})
    assert History(ran, ["task"]).unsaved([notebook]) == unsaved
