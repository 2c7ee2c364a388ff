"""One student's files are told from a class's, and two students' work is never merged."""

import json
import re
from functools import cache

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from tests.support.handouts import handout_files
from tests.support.lms_samples import HAND_IN, save, zipped

FIRST = "01_basic_game.ipynb"
TASKS = {"ann": "find_positions", "bo": "take_turn", "cy": "family_key"}
ROSTER = "id,name\nann,Ann One\nbo,Bo Two\ncy,Cy Three\n"


@cache
def parts(solved=True):
    files = handout_files(ASSIGNMENT, solved)
    return {name: files[name] for name in sorted(files) if re.match(r"0[1-4].*ipynb", name)}


def cells_of(solved):
    return [cell for part in parts(solved).values() for cell in json.loads(part)["cells"]]


def one_file(lacking="", remark=""):
    """All the notebooks in one, with a task left blank, or a remark in every answer."""
    cells = cells_of(True)
    for cell, blank in zip(cells, cells_of(False), strict=True):
        labels = cell["metadata"].get("nbgrader", {})
        source = "".join((blank if labels.get("grade_id") == lacking else cell)["source"])
        cell["source"] = (
            source.replace('    """', f'    {remark}\n    """', 1) if remark else source
        )
    return json.dumps({"cells": cells})


def script(lacking):
    tasks = [task for task in TASKS.values() if task != lacking]
    return "".join(f"def {task}(*given):\n    return 1\n" for task in tasks)


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def each_lacking_a_task(name="{}.ipynb"):
    return {name.format(student): one_file(task) for student, task in TASKS.items()}


@pytest.mark.parametrize("wrapper", [".", "class", "term/class", ASSIGNMENT])
@pytest.mark.parametrize("kind", ["notebooks", "scripts", "identical", "mixed"])
def test_files_with_the_same_tasks_and_names_of_their_own_are_a_class(wrapper, kind, intake):
    files = {
        "notebooks": each_lacking_a_task,
        "scripts": lambda: {f"{student}.py": script(task) for student, task in TASKS.items()},
        "identical": lambda: {f"{student}.ipynb": one_file() for student in TASKS},
        "mixed": lambda: {"ann.zip": zipped(parts()), "bo.ipynb": one_file(), "cy.py": script("")},
    }[kind]()
    for name, content in under(wrapper, files).items():
        save(intake.folder / "unzipped" / name, content)
    for source in under(wrapper, files), intake.folder / "unzipped":
        intake(source)
        assert {s: [p.stem for p in w.paths] for s, w in intake.work.items()} == {
            student: [student] for student in TASKS
        }
        assert not intake.warnings
        intake.directory = {}


def test_one_students_work_is_not_taken_for_a_class(intake, tmp_path):
    renamed = {f"part {n}.ipynb": content for n, content in enumerate(parts().values())}
    for source in (
        save(tmp_path / HAND_IN, parts()),
        save(tmp_path / "mine" / HAND_IN, parts()).parent,
        save(tmp_path / FIRST, parts()[FIRST]),
        under(ASSIGNMENT, handout_files(ASSIGNMENT, True)),
        renamed,
        {f"{task}.py": f"def {task}():\n    return 1" for task in TASKS.values()},
        {"draft.ipynb": one_file("take_turn"), "final.ipynb": one_file()},
    ):
        with pytest.raises(CourseError, match="looks like one student's work"):
            intake(source)


def test_a_folder_of_one_students_parts_or_copies_is_that_students(intake):
    renamed = {f"part {n}.ipynb": content for n, content in enumerate(parts().values())}
    blank = parts(False)[FIRST]
    for files in (
        renamed,
        renamed | {"part 0 old.ipynb": blank},
        parts() | {"01_basic_game (1).ipynb": blank, "scratch.py": script("take_turn")},
        parts() | {"backup.zip": zipped(parts())},
    ):
        intake.directory = {}
        assert list(intake(under("alpha", files)).work) == ["alpha"] and not intake.warnings


@pytest.mark.parametrize("wrapper", [".", "mail"])
@pytest.mark.parametrize("kind", ["copies", "parts", "beside"])
def test_what_could_be_either_is_refused_with_how_to_settle_it(wrapper, kind, intake):
    files = {
        "copies": lambda: {
            f"{ASSIGNMENT} ({n}).ipynb": one_file(task) for n, task in enumerate(TASKS.values())
        },
        "parts": lambda: {f"{s}_{name}": part for s in TASKS for name, part in parts().items()},
        "beside": lambda: parts() | {"bo.zip": zipped({"all.ipynb": one_file(remark="# Bo's")})},
    }[kind]()
    with pytest.raises(CourseError, match=r"could be one student's.*give each student a folder"):
        intake(under(wrapper, files))


def test_a_roster_settles_it(intake):
    apart = dict(zip(["ann.ipynb", "bo.ipynb"], parts().values(), strict=False))
    assert list(intake(under("class", apart), ROSTER).work) == ["ann", "bo"]
    drafts = each_lacking_a_task("try {}.ipynb")
    assert list(intake(under("cy", drafts)).work) == ["cy"]
    assert list(intake(under("cy", drafts) | under("bo", parts())).work) == ["bo", "cy"]
    assert not intake.warnings


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", ["{}.ipynb", f"{{}}/{ASSIGNMENT}.ipynb"])
def test_a_section_beside_students_is_not_graded_as_one_student(name, packed, intake):
    section = each_lacking_a_task(name)
    section = {"monday.zip": zipped(section)} if packed else under("monday", section)
    assert list(intake(section | under("di", parts())).work) == ["di"]
    assert re.search(r"monday.* may hold several students' work: .*ann.*move each", intake.warnings)


def test_two_drafts_in_a_students_folder_are_graded_and_named(intake):
    drafts = {"first try.ipynb": one_file("take_turn"), "mine.ipynb": one_file()}
    assert list(intake(under("ann", drafts) | under("bo", parts())).work) == ["ann", "bo"]
    assert "ann was graded as one student's drafts: first try.ipynb, mine" in intake.warnings


def test_parts_that_repeat_earlier_functions_are_one_students(intake):
    pasted = {"cell_type": "code", "source": script("take_turn")}
    notebooks = {
        f"part {n}.ipynb": json.dumps({"cells": [*json.loads(part)["cells"], pasted]})
        for n, part in enumerate(parts().values())
    }
    functions = script("").split("def ")
    scripts = {f"part{n}.py": "def ".join(functions[: n + 1]) for n in (1, 2, 3)}
    assert list(intake(under("ann", notebooks) | under("bo", scripts)).work) == ["ann", "bo"]
    assert list(intake(under("cy", notebooks)).work) == ["cy"]


def test_files_whose_names_only_look_like_an_lmss_dont_hide_a_student(intake):
    photos = {"IMG_2027_01_a.png": "", "IMG_2028_02_b.png": ""}
    assert list(intake(under("j.doe", parts() | photos) | under("j.roe", parts())).work) == [
        "j.doe",
        "j.roe",
    ]


def test_loose_files_beside_the_students_folders_are_warned_of(intake):
    download = zipped({"a_1_5_a.ipynb": "", "b_2_6_a.ipynb": ""})
    intake({"alpha/a.ipynb": "", "beta.zip": zipped({}), FIRST: "", "lms.zip": download})
    assert list(intake.work) == ["alpha", "beta"]
    assert FIRST in intake.warnings and "lms.zip is a whole download" in intake.warnings
