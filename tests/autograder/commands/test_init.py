"""`hangman init`: a course that is safe to keep in git."""

import shutil
import subprocess

import pytest
import tomllib

from autograder.course.files import write_whole
from tests.support.commands import run_hangman
from tests.support.handouts import ROOT


def git(folder, *arguments):
    if not shutil.which("git"):
        pytest.skip("install git")
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True)


def staged_in(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    return set(git(folder, "ls-files").splitlines())


def test_git_takes_the_whole_course_and_nothing_about_a_student(course, tmp_path):
    run_hangman(["init", "new"], tmp_path)
    new = tmp_path / "new"
    written = {path.relative_to(new).as_posix() for path in new.rglob("*") if path.is_file()}
    course.hand_in("ada")
    course.grade()
    private = ["download (1).zip", "roster.csv", "sheets/ann.csv", "quiz/key.html", "hangman.db"]
    private += ["source/clever_hangman/.ipynb_checkpoints/01_basic_game-checkpoint.ipynb"]
    for name in [*private, "README.md"]:
        write_whole(course.root / name, "text")
    assert staged_in(course.root) == {*written, "README.md"}


def test_a_gitignore_that_is_there_is_kept(tmp_path):
    (tmp_path / ".gitignore").write_text("*.bak")
    run_hangman(["init", "."], tmp_path)
    for name in ("source/old.bak", "grades.csv"):
        write_whole(tmp_path / name, "text")
    staged = staged_in(tmp_path)
    assert "nbgrader_config.py" in staged and not staged & {"source/old.bak", "grades.csv"}


def test_the_course_records_the_kits_version(tmp_path):
    run_hangman(["init", "."], tmp_path)
    recorded = (tmp_path / "kit-version.txt").read_text()
    assert run_hangman(["--version"], tmp_path) == (0, f"hangman {recorded}")


def test_the_version_is_newer_than_the_last_releases(release_2):
    def version_in(folder):
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        return [int(number) for number in project["version"].split(".")]

    assert version_in(ROOT) > version_in(release_2.folder)
