"""Which package may import which, and what a course's own labs may rely on."""

import ast
import re
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ARCHITECTURE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
LAYERS = ["course", "model", "sandbox", "submission", "judge", "roster", "lms", "gradebook"]
LAYERS += ["reports", "build", "grade", "mark", "export", "commands"]


def imports_in(folder):
    """Each (file, dotted name) that is imported anywhere under a folder, even in a function."""
    for path in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                yield from ((path, f"{module}.{alias.name}") for alias in node.names)


def packages_imported_by(package):
    found = {name.partition(".")[0] for _, name in imports_in(ROOT / package)}
    return found - sys.stdlib_module_names - {package}


def grader_imports(pattern, outside=None):
    return [
        f"{path.relative_to(ROOT)}: {name}"
        for path, name in imports_in(ROOT / "autograder")
        if re.match(pattern, name) and path.parent.name != outside
    ]


def test_the_lab_needs_only_ipython_and_ipywidgets():
    assert packages_imported_by("hangman_lab") == {"IPython", "ipywidgets"}


@pytest.mark.parametrize(
    ("package", "other"), [("autograder", "hangman_games"), ("hangman_games", "autograder")]
)
def test_the_grader_and_the_games_are_apart(package, other):
    assert "hangman_lab" in packages_imported_by(package)
    assert other not in packages_imported_by(package)


def test_every_folder_of_the_grader_is_a_layer_that_the_manual_lists_in_order():
    assert {path.parent.name for path in ROOT.glob("autograder/*/__init__.py")} == set(LAYERS)
    tree = re.search(r"^autograder/.*\n((?:  .*\n)+)", ARCHITECTURE, re.M)[1]
    assert re.findall(r"^  (\w+)/", tree, re.M) == LAYERS


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_before_it(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    assert not [
        f"{path.relative_to(ROOT)}: {name}"
        for path, name in imports_in(ROOT / "autograder" / layer)
        if name.startswith(("autograder.", ".")) and name.split(".")[1] not in allowed
    ]


def test_only_the_gradebook_runs_sql():
    database = r"sqlalchemy|sqlite3|alembic|nbgrader\.(api|dbutil)"
    assert grader_imports(database) and not grader_imports(database, outside="gradebook")


def test_the_grader_patches_no_library():
    assert not grader_imports(r"unittest|mock")


def test_what_any_releases_labs_import_is_still_there_and_the_manual_lists_it(release_2):
    labs = [*release_2.folder.glob("source/*/lab"), *ROOT.glob("source/*/lab")]
    wanted = {name for lab in labs for _, name in imports_in(lab)}
    of_the_engine = {name for name in wanted if name.startswith("hangman_lab.")}
    assert len(of_the_engine) > 30
    for dotted in sorted(of_the_engine):
        module, _, name = dotted.rpartition(".")
        if not hasattr(import_module(module), name):
            assert find_spec(dotted), dotted
            module = dotted
        assert f"`{module.removeprefix('hangman_lab.')}`" in ARCHITECTURE, module
