"""`load_earlier` runs saved notebooks as the grader does, and leaves the student's files alone."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.classroom import code, rewrite
from tests.support.handouts import write_handout

pytestmark = pytest.mark.slow
FIRST = "01_basic_game.ipynb"
LOAD = "from hangman_lab import load_earlier\nload_earlier(before='02_change_knowledge')"
SHELL = """
import json, sys
from IPython import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.loads(sys.argv[1]):
    shell.run_cell(cell).raise_error()
"""


@pytest.fixture
def folder(tmp_path):
    return write_handout("clever_hangman", tmp_path / "work", solved=True)


def save(folder, *cells, change=lambda notebooks: None):
    notebook = json.loads((folder / FIRST).read_bytes())
    notebook["cells"] += map(code, cells)
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    change({FIRST: notebook})
    (folder / FIRST).write_text(json.dumps(notebook))


def run(folder, *cells):
    environment = os.environ | {"PYTHONPATH": str(folder), "IPYTHONDIR": str(folder.parent)}
    command = [sys.executable, "-c", SHELL, json.dumps(cells)]
    return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")


def test_loading_runs_every_statement_but_changes_no_file_and_shows_nothing(folder):
    for name in ("notes.txt", "scores.txt", "old.txt"):
        (folder / name).write_text("mine")
    save(
        folder,
        "%%writefile notes.txt\nstale",
        "%%writefile fresh.py\nFRESH = 'fresh'",
        "%run fresh.py",
        "with open('scores.txt', 'a') as log:\n    log.write('again')\n    LOGGED = 'logged'",
        "import os, getpass\nos.remove('old.txt')\ngetpass.getpass()",
        "os.chdir('data')\nos._exit(1)",
        "ADDED = []\nadd = ADDED.append\nadd('added')\ndisplay('noisy')\nprint('noisy')",
    )
    shown = run(folder, LOAD, "print(FRESH, LOGGED, *ADDED, open('notes.txt').read())")
    assert "fresh logged added mine" in shown and "noisy" not in shown and "◔" not in shown
    assert [(folder / name).read_text() for name in ("scores.txt", "old.txt")] == ["mine"] * 2
    assert not list(folder.glob("*.zip"))


def test_only_what_passes_gets_a_tick_and_a_reset_kernel_is_loaded_again(folder):
    save(folder, change=rewrite("find_positions", "def find_positions(g, s):\n    return [9]"))
    shown = run(folder, LOAD, "%reset -f", LOAD, "print('again', start_knowledge(1))")
    ticked = [line for line in shown.splitlines() if line.startswith("✓")]
    assert len(ticked) == 2 and "load_words" in ticked[1] and "find_positions" not in ticked[1]
    assert "not passing yet: find_positions" in shown and "again ['_']" in shown


def test_a_notebook_that_is_being_saved_keeps_its_last_good_copy(folder):
    cut_short = f"open({FIRST!r}, 'w').close()"
    shown = run(folder, LOAD, cut_short, "print('still', start_knowledge(1))")
    assert "still ['_']" in shown and "cut short" not in shown


def test_a_name_that_this_notebook_sets_too_stays_its_own(folder):
    save(folder, "import string\nLIVES = 5\nOTHER = 5")
    edit = (
        f"text = open({FIRST!r}).read()\n"
        "text = text.replace('import string', '').replace(' = 5', ' = 6')\n"
        f"with open({FIRST!r}, 'w') as file:\n    file.write(text)"
    )
    own = "import string\nLIVES = 5"
    shown = run(folder, LOAD, own, edit, "print('now', string.digits, LIVES, OTHER)")
    assert "now 0123456789 5 6" in shown
