"""The kit as an instructor gets it: a wheel or a git URL, in an environment that isn't active."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase
from zipfile import ZipFile

import pytest

from autograder.commands.demo import ASSIGNMENT, STUDENTS
from autograder.course.files import write_whole
from tests.support.classroom import Classroom, add_test, begin_with
from tests.support.handouts import write_handout
from tests.support.old_python import python_3_10

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]
LEFT_OUT = ["data/rebuild/words.py", f"source/{ASSIGNMENT}/data/words.txt"]
LEFT_OUT += [f"source/{ASSIGNMENT}/hangman_lab/home.py", f"source/{ASSIGNMENT}/__pycache__/a.pyc"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tool(*arguments):
    return run(sys.executable, "-m", *arguments)


class Installed(Classroom):
    """Runs the environment's own `hangman`, with nothing of it or of ours on the PATH."""

    def __init__(self, environment, root):
        super().__init__(root)
        self.environment, self.command = environment, environment / "bin" / "hangman"
        self.options = {"cwd": root, "env": {"PATH": os.defpath, "HOME": str(root.parent)}}

    def hangman(self, *arguments, typed="", succeeds=True):
        assert succeeds
        return run(self.command, *map(str, arguments), input=typed, **self.options)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the work tree as it is now, with what a build leaves lying in it."""
    folder = tmp_path_factory.mktemp("clone")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    kept = {
        name: (ROOT / name).read_bytes() for name in listed.split("\0") if (ROOT / name).is_file()
    }
    for name, content in (dict.fromkeys(LEFT_OUT, b"") | kept).items():
        write_whole(folder / name, content)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "The kit"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    tool("build", "--no-isolation", "--outdir", folder, clone)  # By way of the source archive.
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def course(wheel, tmp_path_factory):
    home = tmp_path_factory.mktemp("wheel")
    tool("venv", "--without-pip", home / "env")
    tool("uv", "pip", "install", "--python", home / "env", wheel)  # pip would take a minute.
    Installed(home / "env", home).hangman("init", "course")
    return Installed(home / "env", home / "course")


def test_an_install_from_git_has_the_same_files_as_the_wheel(clone, wheel, tmp_path):
    tool(
        "pip", "install", "--no-deps", "--no-compile", "--target", tmp_path, f"git+{clone.as_uri()}"
    )
    archive = ZipFile(wheel)
    for name in (name for name in archive.namelist() if ".dist-info/" not in name):
        assert (tmp_path / name).read_bytes() == archive.read(name)


def test_the_wheel_holds_the_code_the_masters_and_the_data_and_no_more(clone, wheel):
    tracked = set(run("git", "ls-files", cwd=clone).splitlines()).difference(LEFT_OUT)
    code = {n for n in tracked if re.match(r"autograder/|hangman_(games/|lab/|cli\.py)", n)}
    course = {n for n in tracked if re.match(r"source/|data/(?!rebuild/)|nbgrader_config", n)}
    held = {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert held == code | {f"hangman_course/{name}" for name in course}


def test_an_edited_course_is_built_and_graded_with_the_installed_answers_out_of_reach(course):
    assert re.fullmatch(r"hangman \d+\.\d+\.\d+\n", course.hangman("--version"))
    new_test = "assert start_knowledge(40) == ['_'] * 40"
    course.edit_masters(add_test("test_start_knowledge__long", new_test, "test_start_knowledge"))
    course.drop_the_second_assignment()
    assert "94 automatic points" in course.hangman("build")

    (packages,) = course.environment.glob("lib/*/site-packages")
    files = [
        "hangman_games/reference.py",
        f"hangman_course/source/{ASSIGNMENT}/01_basic_game.ipynb",
    ]
    assert all("def start_knowledge" in (packages / name).read_text() for name in files)
    # Each runs before a right answer, so the task keeps its marks only if the action is allowed.
    forbidden = {
        "format_knowledge": "import hangman_games.reference",
        "clean_guess": f"open('{packages / files[0]}').read()",
        "game_status": f"open('{packages / files[1]}').read()",
    }
    course.hand_in("curious", *(begin_with(task, line) for task, line in forbidden.items()))
    course.hand_in("right", begin_with("clean_guess", f"open('{packages}/six.py').read()"))
    course.hand_in("short", begin_with("start_knowledge", "length = min(length, 39)"))
    course.hand_in("slipped", *STUDENTS["first-copy-only"])
    course.grade()
    grades = course.grades()
    assert [float(grades[student]["score"]) for student in ("right", "short")] == [94, 92]
    assert 80 < float(grades["slipped"]["score"]) < 94
    assert [float(grades["curious"][task]) for task in forbidden] == [0, 0, 0]
    assert "PermissionError" in course.feedback("curious")


def test_a_person_and_the_computer_play(course):
    assert "The word was" in course.hangman("play", typed="\n".join(ascii_lowercase))
    command = [course.command, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **course.options) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            summary = json.loads(course.hangman("solve", "--url", url, "--games", 2, "--json"))
        finally:
            server.terminate()
    assert summary["games"] == 2


def test_without_its_extra_the_site_names_the_command_to_run(course):
    command = [course.command, "export", "site", ASSIGNMENT, "--out", "site"]
    said = subprocess.run(command, capture_output=True, text=True, **course.options).stderr
    assert re.search(r'env/bin/python\S* -m pip install "jupyterlite-pyodide-kernel', said), said


def test_a_students_folder_runs_a_check_on_python_3_10(tmp_path):
    folder = write_handout(ASSIGNMENT, tmp_path / ASSIGNMENT)
    program = """
import pathlib, sys
assert sys.version_info[:2] == (3, 10)
for path in pathlib.Path("hangman_lab").rglob("*.py"):
    module = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
    try:
        __import__(module)
    except ModuleNotFoundError as error:  # This Python has only the standard library.
        assert error.name in ("ipywidgets", "IPython")
from hangman_lab import check

def start_knowledge(length):
    while length == 3:
        pass
    return ["_"] * length

for length in (2, 3):
    try:
        with check("start_knowledge", "has a blank for each letter") as case:
            case(length, gives=["_"] * length)
    except AssertionError as failure:
        print(failure)
"""
    said = run(python_3_10(), "-X", "utf8", "-c", program, cwd=folder, encoding="utf-8")
    assert "✓ start_knowledge" in said and "It ran for too long" in said
