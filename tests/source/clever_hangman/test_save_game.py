import json
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase

import pytest

from source.clever_hangman.lab.widgets.saving import save_game
from tests.corpus.entries import FOLDER, read_entries
from tests.support.classroom import code
from tests.support.handouts import COURSE, write_handout
from tests.support.real_kernel import real_kernel

SCRIPT = Path("my_hangman.py")
RIGHT_STYLES = [
    entry
    for path in sorted(FOLDER.rglob("*.txt"))
    for entry in read_entries(path)
    if entry.correct and entry.assignment == "clever_hangman"
]
FORMAT = "def format_knowledge(knowledge):\n    "


@pytest.fixture
def save(checked, capsys, monkeypatch, tmp_path):
    """Run some cells and then save_game, in an empty folder. Return what save_game printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    checked["save_game"] = save_game

    def run(*cells, arguments=""):
        for cell in cells:
            checked.run(cell)
        capsys.readouterr()
        checked.run(f"save_game({arguments})")
        return capsys.readouterr().out

    return run


def played(script):
    """What the script prints in a whole game, alone in a folder, with no packages."""
    (alone := script.parent / "friend" / script.name).parent.mkdir()
    alone.write_bytes(script.read_bytes())
    command = [sys.executable, "-I", "-S", "-X", "utf8", alone.name]
    typed = "\n".join(ascii_lowercase)
    done = subprocess.run(
        command, cwd=alone.parent, input=typed, capture_output=True, encoding="utf-8", timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.corpus
@pytest.mark.parametrize("entry", RIGHT_STYLES, ids=str)
def test_every_right_style_gives_a_script_that_plays(save, entry):
    assert "Saved" in save(entry.answer(COURSE.master("clever_hangman")))
    assert played(SCRIPT)


def test_a_game_that_plays_but_fails_a_check_is_saved_with_a_warning(save, answers):
    said = save(answers["play_clever"].replace("if debug:", "if False:"))
    assert "play_clever doesn't pass its checks" in said and "✓" not in said
    assert "You lose" in played(SCRIPT)


def test_the_script_has_the_latest_version_of_all_that_the_game_uses_and_no_more(save):
    said = save(
        "GAP = '?'\ndef unused(): pass\nimport json\nprint('NOISE')",
        f"{FORMAT}return 'old'",
        f"from hangman_lab import CLEVER_MISSES, watch\nimport functools as f\n"
        f"{FORMAT}return glue(*knowledge)  # My comment.",
        "@f.cache\ndef glue(*items):\n    return Style.gap.join(items) if CLEVER_MISSES else ''",
        "ALL_WORDS = []\nALL_WORDS.append(' ')\nGAP = ''\nGAP += ALL_WORDS[0]",
        "class Style:\n    gap = GAP\nrandom.seed(1)",
    )
    assert "✓ Saved" in said and "You lose. The word was" in played(SCRIPT)
    script = SCRIPT.read_text(encoding="utf-8")
    assert "# My comment." in script and script.count("def format_knowledge") == 1
    for needless in (
        "'old'",
        "'?'",
        "def unused",
        "NOISE",
        "import json",
        "random.seed",
        "load_words",
    ):
        assert needless not in script


def test_helpers_from_the_students_own_file_are_copied_in(save, monkeypatch):
    Path("my_tools.py").write_text("GAP = ' '\ndef glue(items):\n    return GAP.join(items)\n")
    monkeypatch.delitem(sys.modules, "my_tools", raising=False)
    assert "✓ Saved" in save(f"from my_tools import glue\n{FORMAT}return glue(knowledge)")
    assert "_ _ _ _ _" in played(SCRIPT)


def test_another_length_and_name(save):
    assert "python long.py" in save(arguments="'long.py', length=8")
    assert played(Path("long.py")).startswith("_ " * 8 + " ")


@pytest.mark.parametrize(
    ("cell", "arguments", "said"),
    [
        ("def largest_family(f): return min(f)", "", "largest_family doesn't pass its checks"),
        ("def find_positions(*a): return []", "", "find_positions doesn't pass its checks"),
        ("def play_clever(*a, **k): raise NotImplementedError()", "", "play_clever isn't written"),
        ("def play_clever(*a, **k): return True", "", "without asking for a guess"),
        ("def play_clever(*a, **k): return 1 / 0", "", "ZeroDivisionError"),
        (f"{FORMAT}import IPython\n    return ' '.join(knowledge)", "", "Python has no IPython"),
        (f"{FORMAT}import os.path, IPython\n    return ' '.join(knowledge)", "", "has no IPython"),
        (f"GAP = open('gap.txt').read()\n{FORMAT}return GAP.join(knowledge)", "", "gap.txt"),
        ("", "'notes.ipynb'", "ends in .py"),
        ("", "'random.py'", "module called random"),
        ("", "'nowhere/game.py'", "No such file"),
        ("", "length=40", "no words of 40 letters"),
        ("", "length='5'", "no words of '5' letters"),
    ],
)
def test_nothing_is_written_unless_the_script_works(save, tmp_path, cell, arguments, said):
    Path("gap.txt").write_text(" ")
    printed = save(cell, arguments=arguments)
    assert said in printed and "✓" not in printed
    assert [path.name for path in tmp_path.iterdir()] == ["gap.txt"]


def test_only_a_script_that_nobody_has_edited_is_replaced(save):
    save()
    first = SCRIPT.read_bytes()
    SCRIPT.write_bytes(b"\xef\xbb\xbf" + first.replace(b"\n", b"\r\n"))  # As Windows may save it.
    assert "✓ Saved" in save(arguments="length=6") and SCRIPT.read_bytes() != first
    for edited in (first.replace(b"A hit", b"Yes"), first + b"print(1)", b"x = 1", b"\xff\xfe"):
        SCRIPT.write_bytes(edited)
        assert "left it as it is" in save() and SCRIPT.read_bytes() == edited


@pytest.mark.slow
def test_in_a_students_folder_the_earlier_notebooks_count_as_saved(tmp_path, answers):
    folder = write_handout("clever_hangman", tmp_path / "work", solved=True)
    first = folder / "01_basic_game.ipynb"
    notebook = json.loads(first.read_bytes())
    notebook["cells"].append(code(f"GAP = ' '\n{FORMAT}return GAP.join(knowledge)"))
    first.write_text(json.dumps(notebook))
    start = "import random\nfrom hangman_lab import *\nload_earlier(before='04_clever_hangman')"
    with real_kernel(folder) as run:
        assert "play_clever isn't written" in run(start, "save_game()")
        run(answers["clever_turn"], answers["play_clever"], "GAP = 'not the one in notebook 1'")
        assert "✓ Saved" in run("save_game()")
        assert "_ _ _ _ _" in played(folder / SCRIPT)
        run(answers["play_clever"].replace('"A hit!"', '"A hit!" if GAP else ""'))
        assert "each have their own GAP" in run("save_game()")
        run(answers["play_clever"].replace('print("A miss.")', 'display("A miss.")'))
        assert "name 'display' is not defined" in run("save_game()")
