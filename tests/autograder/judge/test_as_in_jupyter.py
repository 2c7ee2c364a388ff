"""Right answers that lean on their notebook get the same verdicts here as in a real kernel.

Each file in right_work/ adds answers, in the corpus's format. In a body, a line `-- cell` starts
another cell, and `-- file PATH` a file beside the notebooks.
"""

import json
import os
import re
import shutil
from ast import literal_eval
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

from autograder.commands.demo import ASSIGNMENT
from autograder.course.files import write_whole
from autograder.judge.grading import grade_files
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import Contents, File
from tests.corpus.entries import read_entries
from tests.support.classroom import code, locate
from tests.support.handouts import COURSE, handout_files, write_handout

pytestmark = pytest.mark.corpus
MASTER = COURSE.master(ASSIGNMENT)
PATHS = sorted(Path(__file__).with_name("right_work").glob("*.txt"))
ANSWERS = [entry for path in PATHS for entry in read_entries(path) if entry.task in MASTER.points]
IN_A_KERNEL = ANSWERS[::12]  # That is slow, so the others go there only if they lose a mark.
TESTS = {test.id: test for test in MASTER.tests}
PLAYS = re.compile(r"^(hand_in|predict|\w+_game|\w+_explorer|compare_hosts)\(", re.M)
GRADED = [notebook for notebook in MASTER.notebooks if not notebook.outline.optional]
# One kernel serves every notebook, so it must forget what a restart would. Its checks count CPU
# time, so that a busy machine fails none.
RUN_ALL = """
async def run_all(cells):
    import os, re, sys, time
    from IPython.utils.capture import capture_output
    from hangman_lab.checks.setting import checking
    from hangman_lab.notebooks import earlier

    shell, path, passed = get_ipython(), sys.path[:], []
    shell.reset(new_session=False)
    earlier._current = None
    shell.compile.reset_compiler_flags()
    for cell in cells:
        with capture_output() as shown, checking(clock=time.process_time):
            python = shell.transform_cell(cell)
            ran = (await shell.run_cell_async(cell, transformed_cell=python)).success
        passed.append(ran and not re.search("^[○◔✗]", shown.stdout, re.M))
    shell.user_ns.pop("__file__", None)  # `%run -i` leaves it, and __main__ must stay.
    for name, module in list(sys.modules.items()):
        names = getattr(module, "__dict__", {})
        place = os.path.abspath(names.get("__file__") or [*names.get("__path__", ()), "/"][0])
        if place.startswith(os.getcwd()) and "hangman_lab" not in place:
            del sys.modules[name]
    sys.path[:] = path
    sys.path_importer_cache.clear()
    return passed
"""


def submission(entry):
    """The solved notebooks with this answer in place, and its files, by path."""
    handout = handout_files(ASSIGNMENT, solved=True)
    notebooks = {name: json.loads(handout[name]) for name in handout if name.endswith(".ipynb")}
    first, *rest = re.split(r"^-- (?:cell|file (.+))\n", entry.answer(MASTER), flags=re.M)
    parts = [(None, first), *zip(rest[::2], rest[1::2], strict=True)]
    *above, answer = [text for path, text in parts if text and not path]
    cells, index = locate(notebooks, entry.task)
    cells[index : index + 1] = [*map(code, above), cells[index] | {"source": answer}]
    files = {path: text for path, text in parts if path}
    return {name: json.dumps(notebook) for name, notebook in notebooks.items()} | files


class Jupyter:
    def __init__(self, folder):
        self.folder, self.handout = folder, set(folder.rglob("*"))
        environment = {name: os.environ[name] for name in os.environ if name != "PYTHONPATH"}
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
        self.manager, self.client = start_new_kernel(300, cwd=folder, env=environment)

    def run_all(self, cells):
        """For each cell, whether it ran to its end with no check held back."""
        program, result = f"{RUN_ALL}passed = await run_all({cells!r})", {"passed": "str(passed)"}
        reply = self.client.execute(
            program, user_expressions=result, allow_stdin=False, reply=True, timeout=600
        )
        answer = reply["content"]["user_expressions"]["passed"]
        assert answer["status"] == "ok", answer
        return literal_eval(literal_eval(answer["data"]["text/plain"]))

    def passes(self, files, task):
        """Run All in the task's notebook, and in the last, which loads it. Leave out games."""
        for path in sorted(set(self.folder.rglob("*")) - self.handout, reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for name, text in files.items():
            write_whole(self.folder / name, text)
        passed = {}
        for notebook in (n for n in GRADED if task in n.outline.tasks or n is GRADED[-1]):
            cells = [
                (cell["metadata"].get("nbgrader", {}).get("grade_id"), "".join(cell["source"]))
                for cell in json.loads(files[f"{notebook.name}.ipynb"])["cells"]
                if cell["cell_type"] == "code" and not PLAYS.search("".join(cell["source"]))
            ]
            names, sources = zip(*cells, strict=True)
            passed |= dict(zip(names, self.run_all(sources), strict=True))
        assert passed["setup"], "load_earlier found a task that doesn't pass"
        return {cell: passed[cell] for cell in passed if cell in TESTS and TESTS[cell].points}


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    jupyter = Jupyter(write_handout(ASSIGNMENT, tmp_path_factory.mktemp("student").resolve()))
    yield jupyter
    jupyter.client.stop_channels()
    jupyter.manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def remote(jupyter):
    with open_sandbox(COURSE.support_files(ASSIGNMENT), []) as opened:
        yield opened


@pytest.mark.parametrize("entry", ANSWERS, ids=lambda entry: f"{entry.path.stem}: {entry}")
def test_what_passes_in_the_notebook_earns_its_marks(entry, jupyter, remote):
    files = submission(entry)
    contents = Contents([File(name, text.encode(), 0) for name, text in files.items()])
    result = grade_files(contents, MASTER, remote)
    lost = {cell for cell in TESTS if TESTS[cell].points and not result.verdicts[cell].passed}
    assert not result.attention and entry.task not in {TESTS[cell].task for cell in lost}
    assert not any(verdict.followed_through for verdict in result.verdicts.values())
    # An answer that prints, or gives sets, may upset the solution's game, here and there alike.
    if lost or entry in IN_A_KERNEL:
        in_jupyter = jupyter.passes(files, entry.task)
        assert in_jupyter and in_jupyter == {cell: cell not in lost for cell in in_jupyter}
