"""The handout, zipped and moved, in an environment with only JupyterLab and ipywidgets."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from hangman_lab.notebooks.packing import RECORD_FILE
from tests.support.handouts import write_handout

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def run_notebook(tmp_path_factory):
    """A function that runs a notebook in that environment, and returns all that it showed."""
    home = tmp_path_factory.mktemp("bare")
    venv.create(home, with_pip=False)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    environment["PATH"] = f"{home / 'bin'}{os.pathsep}{environment['PATH']}"
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", home]
    subprocess.run([*install, "jupyterlab", "ipywidgets"], check=True, env=environment)

    def run(path):
        result = home / "result.ipynb"
        command = [home / "bin" / "jupyter", "execute", path.name, f"--output={result}"]
        subprocess.run(command, cwd=path.parent, env=environment, check=True)
        outputs = [
            o for c in json.loads(result.read_bytes())["cells"] for o in c.get("outputs", [])
        ]
        return json.dumps(outputs, ensure_ascii=False)

    return run


def moved(assignment, tmp_path, solved=True):
    write_handout(assignment, tmp_path / "built" / assignment, solved)
    packed = shutil.make_archive(tmp_path / "handout", "zip", tmp_path / "built", assignment)
    shutil.unpack_archive(packed, tmp_path / "My Étude")
    return tmp_path / "My Étude" / assignment


@pytest.mark.parametrize(
    ("assignment", "last"),
    [("clever_hangman", "04_clever_hangman"), ("hangman_player", "03_play_the_server")],
)
def test_the_last_notebook_runs_on_renamed_earlier_ones_and_hands_in(
    run_notebook, tmp_path, assignment, last
):
    folder = moved(assignment, tmp_path)
    names = sorted(path.name for path in folder.glob("*.ipynb"))
    (folder / names[0]).rename(folder / "my first.ipynb")
    shown = run_notebook(folder / f"{last}.ipynb")
    assert '"output_type": "error"' not in shown and "✗" not in shown
    assert "Everything passes its visible checks" in shown and "my first.ipynb, saved" in shown
    packed = zipfile.ZipFile(folder / f"{assignment}-hand-in.zip").namelist()
    assert [name for name in packed if name != "my_hangman.py"] == [*names, RECORD_FILE]


def test_the_blank_handout_runs_to_its_end_and_says_what_is_not_started(run_notebook, tmp_path):
    shown = run_notebook(
        moved("clever_hangman", tmp_path, solved=False) / "02_change_knowledge.ipynb"
    )
    assert "Not ready in 01_basic_game: start_knowledge" in shown
    assert "○ change_knowledge: not started" in shown
    assert "✗" not in shown and "hangman_lab/" not in shown


def test_a_saved_fix_and_earlier_helpers_arrive_but_own_names_win(run_notebook, tmp_path):
    folder = moved("clever_hangman", tmp_path)
    first, second = (folder / name for name in ("01_basic_game.ipynb", "02_change_knowledge.ipynb"))

    def cells(*sources):
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        return [blank | {"source": text, "id": f"c{n}"} for n, text in enumerate(sources)]

    notebook = json.loads(first.read_bytes())
    notebook["cells"] += cells("SIZE = 'old'\nMINE = 1\nx = input()\nlen = 5", "print('noisy')")
    first.write_text(json.dumps(notebook))
    notebook["cells"] = cells(
        "from hangman_lab import load_earlier\nload_earlier(before='02_change_knowledge')",
        "MINE = 2\nprint('before', SIZE, find_positions('a', 'at'), len('ab'))",
        f"import pathlib\np = pathlib.Path('{first.name}')\n"
        "p.write_text(p.read_text().replace(\"'old'\", \"'new'\"))",
        "print('after', SIZE, MINE)",
    )
    notebook["metadata"].pop("hangman")
    second.write_text(json.dumps(notebook))
    shown = run_notebook(second)
    assert "before old [0] 2" in shown and "after new 2" in shown and "noisy" not in shown
