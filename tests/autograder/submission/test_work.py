"""What intake finds in a student's files, before any of their code runs."""

import base64
import errno
import json
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from autograder.model.results import Result, Verdict
from autograder.submission import written
from autograder.submission.contents import Contents, File, read_contents
from autograder.submission.notebooks import find_notebooks
from autograder.submission.work import Work, add_notes, read_work
from hangman_lab.notebooks import own_files
from hangman_lab.notebooks.names import bound_by
from hangman_lab.notebooks.packing import RECORD_FILE, write_record
from tests.support.classroom import cell, code, locate
from tests.support.handouts import COURSE, handout_files
from tests.support.lms_samples import zipped

MASTER = COURSE.master("clever_hangman")
OUTLINES = [notebook.outline for notebook in MASTER.notebooks]
FIRST, SECOND, THIRD, FOURTH = (f"{notebook.name}.ipynb" for notebook in MASTER.notebooks[:4])
HANDOUT = COURSE.support_files("clever_hangman")
PNG, JPEG = b"\x89PNG\r\n\x1a\n first", b"\xff\xd8\xff\xe0 second"
WHY = "It keeps more words.\n\nThat leaves room to dodge."


def notebooks(solved=True, why=WHY):
    files = handout_files("clever_hangman", solved)
    found = {name: nbformat.reads(files[name], 4) for name in (FIRST, SECOND, THIRD, FOURTH)}
    cell(found, "why_largest")["source"] = why
    cell(found, "never_caught")["source"] = "Every word fits."
    return found


def saved(files):
    return {n: c if isinstance(c, bytes) else json.dumps(c).encode() for n, c in files.items()}


def listed(files):
    """Each file is newer than the one before it."""
    return [File(*file, when) for when, file in enumerate(saved(files).items())]


def find(files, master=MASTER):
    return read_work(Contents(listed(files)), master, HANDOUT)


def stripped(notebook):
    cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in notebook["cells"]]
    return {"cells": cells}


def paths(files, master=MASTER):
    return [notebook.path for notebook in find_notebooks(listed(files), master).used.values()]


CLUTTER = [
    f".virtual_documents/{FIRST}",
    f"{FIRST}:Zone.Identifier",
    f"{FIRST}\uf03aZone.Identifier",
    f"{FIRST}_Zone.Identifier",
    f"{FIRST}:com.dropbox.attrs",
    f".~{FIRST}",
    f".#{FIRST}",
    f"#{FIRST}#",
    f".{FIRST}.swp",
    f".{FIRST}.icloud",
    f"__MACOSX/._{FIRST}",
    f".Trash-1000/files/{FIRST}",
    f"$RECYCLE.BIN/{FIRST}",
    ".history/01_basic_game_20270301.ipynb",
    ".vscode/settings.json",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "~$essay.docx",
    "__pycache__/mine.cpython-311.pyc",
    "hangman_lab/checks/check.py",
]


@pytest.mark.parametrize("packed", [True, False])
def test_clutter_changes_nothing(tmp_path, packed):
    files = saved(notebooks()) | dict.fromkeys(CLUTTER, b"[ZoneTransfer]\ndef load_words(")
    if packed:
        (tmp_path / "clever_hangman-hand-in.zip").write_bytes(zipped(files))
    else:
        for name, content in (files | {"my env/pyvenv.cfg": b""}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        (tmp_path / "my env/python").symlink_to(tmp_path / FIRST)
    found = read_work(read_contents([tmp_path]), MASTER, HANDOUT)
    assert begun(found) == REQUIRED
    assert (found.attention, found.repairs, found.files) == ([], [], {})


@pytest.mark.parametrize("ending", ["~", ".bak", ".orig", ".invalid", ".crdownload", ".amltmp"])
def test_a_backup_is_passed_over_in_silence_but_stands_in_for_a_lost_notebook(ending):
    work = notebooks()
    for backup in (b'{"cells": [', notebooks(why="Older.")[THIRD]):
        found = find(work | {THIRD + ending: backup, "Untitled.ipynb": b""})
        assert (found.attention, found.repairs, found.written["why_largest"]) == ([], [], WHY)
    work[THIRD + ending] = work.pop(THIRD)
    assert find(work).written["why_largest"] == WHY


def test_a_failing_disk_is_not_blamed_on_the_student(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    (tmp_path / FIRST).touch()
    monkeypatch.setattr(Path, "read_bytes", fail)
    with pytest.raises(OSError, match="Input/output"):
        read_contents([tmp_path])


def test_the_properly_named_copy_wins_unless_it_has_less_work():
    copy = "03_word_families-Copy1.ipynb"
    found = find(notebooks() | {copy: notebooks(why="Stale.")[THIRD]})
    assert f"We used {THIRD}, and not {copy}" in found.repairs[0]
    assert copy in paths(notebooks(why="") | {copy: notebooks()[THIRD]})
    again = "03_word_families (1).ipynb"
    assert again in paths(notebooks() | {again: notebooks(why="Later.")[THIRD]})


def test_own_files_keep_their_paths_from_the_notebooks_folder():
    own = {"mine.txt": b"PKU", "data/mine.txt": b"b", "tools/__init__.py": b"", "code/a.py": b""}
    inside = notebooks() | own | {"data/words.txt": b"theirs", "Data/Words.txt": b"theirs"}
    found = find({f"work.zip/week 1/{n}": c for n, c in inside.items()} | {"beside.py": b"1"})
    assert found.files == own | {"beside.py": b"1"} and found.attention == []


@pytest.mark.parametrize(
    "path",
    [
        "random.py",
        "JSON/__init__.py",
        "hangman_lab.py",
        "sitecustomize.py",
        "autograder/__init__.py",
        "fast.so",
        "data",
        "data/words.txt/more",
        "aux.txt",
        "what?.txt",
        "long" * 50,
    ],
)
def test_an_own_file_never_takes_the_place_of_the_kits_or_pythons(path):
    found = find(notebooks() | {path: b"x"})
    assert found.files == {} and "was left out" in str(found.repairs + found.attention)


def test_past_the_limits_code_comes_first_and_a_needed_file_gets_attention():
    work = notebooks()
    work[FIRST]["cells"].append(code("WORDS = open('big.txt').read()"))
    many = {f"notes/{n}.txt": b"" for n in range(own_files.MAX_FILES)}
    found = find(work | many | {"z.py": b"x = 1"})
    assert len(found.files) == own_files.MAX_FILES and "z.py" in found.files
    found = find(work | {"big.txt": bytes(own_files.MAX_FILE_BYTES + 1)})
    [reason] = found.attention
    assert reason.startswith("big.txt was left") and reason.endswith("8 MB. The code names it.")


def test_a_checkpoint_passes_over_later_notebooks_in_silence():
    week = replace(MASTER, name="week_1", notebooks=MASTER.notebooks[:1], later=OUTLINES[1:])
    work = notebooks()
    work[THIRD]["cells"].append(cell(work, "find_positions"))
    later = {"a.ipynb": stripped(work[THIRD]), SECOND: work[SECOND], FOURTH: b'{"cel'}
    found = find({FIRST: work[FIRST]} | later, week)
    assert (found.attention, found.repairs) == ([], [])
    assert paths({FIRST: work[FIRST]} | later, week) == [FIRST] and paths(later, week) == []


def encoded(picture):
    return base64.b64encode(picture).decode()


@pytest.mark.parametrize(
    "link",
    [
        "![image.png](attachment:image.png)",
        "![Screen (2).png](attachment:Screen%20(2).png)",
        '![](<attachment:Screen (2).png> "Mine")',
        '<img width="300" src="attachment:image.png">',
        f"![image.png](data:image/png;base64,{encoded(PNG)})",
        "![my drawing](./scans/page%201.png)",
    ],
)
def test_a_picture_reaches_the_marker_however_it_was_put_in(link):
    work = notebooks(why=f"See: {link}\n![again](attachment:image.png) ![](attachment:b.jpg)")
    cell(work, "why_largest")["attachments"] = {
        "image.png": {"image/png": encoded(PNG)},
        "Screen (2).png": {"image/png": [encoded(PNG)]},
        "b.jpg": {"image/png": encoded(JPEG)},
    }
    found = find(work | {"scans/page 1.png": PNG})
    uris = [f"data:image/png;base64,{encoded(PNG)}", f"data:image/jpeg;base64,{encoded(JPEG)}"]
    assert found.pictures == {"why_largest": uris}
    labels = found.written["why_largest"].replace("\n", " ").split("[")[1:]
    assert [label[:9] for label in labels] == ["picture 1", "picture 1", "picture 2"]


@pytest.mark.parametrize(
    "content",
    [encoded(b"<svg onload='x()'/>"), "é", encoded(PNG + bytes(written.MAX_PICTURE_BYTES))],
    ids=["svg", "damaged", "too large"],
)
def test_the_marker_is_told_of_a_picture_that_cannot_be_shown(content):
    found = find(notebooks(why=f"![](data:image/png;base64,{content})"))
    assert (found.written["why_largest"], found.pictures) == (written.NOT_SHOWN, {})


def one_notebook(work):
    return {"cells": [each for notebook in work.values() for each in stripped(notebook)["cells"]]}


@pytest.mark.parametrize("why", [WHY, "YOUR ANSWER HERE"])
def test_one_notebook_for_all_has_the_same_written_answers(why):
    work = notebooks(why=why)
    found = find({"Copy of x.ipynb": one_notebook(work)})
    assert found.written == find(work).written and begun(found) == REQUIRED
    assert sum("take_turn" in s.binds for s in found.program) == 1 and not found.attention


def test_an_answer_typed_into_a_reworded_question_is_found():
    work = notebooks(why="YOUR ANSWER HERE")
    cells, index = locate(work, "why_largest")
    cells[index - 1]["source"] = cells[index - 1]["source"].replace(" the ", " our ", 1)
    assert find({"x.ipynb": one_notebook(work)}).written["why_largest"] == ""
    cells[index - 1]["source"] += "\nMore words are left."
    assert find({"x.ipynb": one_notebook(work)}).written["why_largest"] == "More words are left."


def jupyter_export(notebook):
    from nbconvert import PythonExporter

    return PythonExporter().from_notebook_node(notebook)[0].encode()


def colab_export(notebook):
    """Runs of text cells become one string."""
    parts = [
        each["source"] if each["cell_type"] == "code" else f'"""{each["source"]}\n"""'
        for each in notebook["cells"]
    ]
    return "\n\n".join(["# -*- coding: utf-8 -*-", *parts]).replace('\n"""\n\n"""', "\n\n").encode()


def percent_export(notebook):
    """As VS Code and Jupytext write it."""
    parts = [
        f"# %%\n{each['source']}"
        if each["cell_type"] == "code"
        else "# %% [markdown]\n# " + each["source"].replace("\n", "\n# ")
        for each in notebook["cells"]
    ]
    return "\n\n".join(parts).replace("\n", "\r\n").encode("utf-8-sig")


def begun(found):
    return bound_by(found.program) & set(MASTER.tasks)


REQUIRED = {task for outline in OUTLINES[:4] for task in outline.tasks}


@pytest.mark.parametrize("export", [jupyter_export, colab_export, percent_export])
def test_an_exported_script_gives_its_tasks_and_its_written_answers(export):
    work = notebooks()
    found = find({f"{name[:-6]}.py": export(notebook) for name, notebook in work.items()})
    assert begun(found) == REQUIRED and found.attention == []
    assert found.written == find(work).written


def test_a_script_written_by_hand_leaves_its_questions_to_a_person():
    script = "\n\n".join(cell(notebooks(), task)["source"] for task in MASTER.tasks[:16]).encode()
    found = find({"hangman.py": script, "essay.pdf": b""})
    assert begun(found) == REQUIRED and found.attention == []
    assert (
        "No answer was found in hangman.py. Beside it came essay.pdf"
        in found.written["why_largest"]
    )
    found = find({"code.py": script + b"\n\n# Question 3.6\n# It keeps more.\n"})
    assert found.written["why_largest"] == "It keeps more." and "left out" not in str(found.repairs)
    found = find(notebooks(solved=False) | {"hangman.py": script})
    assert begun(found) == REQUIRED and found.written["why_largest"] == WHY


def test_a_file_for_each_task_is_gathered_and_the_fuller_draft_stands():
    work = notebooks()
    found = find({f"{task}.py": cell(work, task)["source"].encode() for task in REQUIRED})
    assert begun(found) == REQUIRED
    both = b"def load_words(p): return 1\ndef clean_guess(t): return 1"
    assert paths({"final.py": both, "old.py": b"def load_words(p): return 0"}) == ["final.py"]


def test_a_script_does_not_displace_a_notebook_that_has_as_much_or_imports_it():
    work = notebooks()
    script = jupyter_export(work[FIRST])
    assert FIRST in paths(work | {"01_basic_game.py": script})
    blank = notebooks(solved=False)
    blank[FIRST]["cells"].append(code("from mine import *"))
    found = find(blank | {"mine.py": script})
    assert FIRST in paths(blank | {"mine.py": script}) and found.files == {"mine.py": script}


def with_record(work):
    files = saved(work)
    return files | {
        RECORD_FILE: write_record(files.values(), [t.visible_source for t in MASTER.tests])
    }


def test_the_record_holds_only_for_the_files_that_it_was_made_for():
    files = with_record(notebooks() | {"mine.txt": b"a"})
    assert find(files).passed_at_hand_in == {test.id for test in MASTER.tests}
    assert find(files).files == {"mine.txt": b"a"}
    newer = notebooks(why="Newer.")[THIRD]
    for change in ({THIRD: newer}, {f"later/{THIRD}": newer}, {"mine.txt": b"b"}):
        assert find(files | change).passed_at_hand_in == set()


@pytest.mark.parametrize(
    "record",
    [b"", b"\xff", b"[]", b"[" * 100_000, b'{"version": 2}', b'{"version": 1, "files": [[]]}'],
    ids=range(6),
)
def test_a_damaged_record_does_no_harm(record):
    found = find(notebooks() | {RECORD_FILE: record})
    assert (found.passed_at_hand_in, found.attention, found.repairs) == (set(), [], [])


def test_only_a_visible_check_that_passed_at_home_and_failed_here_is_a_disagreement():
    visible, hidden, never = (MASTER.tests_of(task)[0] for task in MASTER.tasks[:3])
    failed = Verdict(failed_visible=True, shown="NameError:\n  lemmas", detail="secret case")
    result = Result(verdicts={visible.id: failed, hidden.id: Verdict(), never.id: failed})
    add_notes(result, Work(passed_at_hand_in={visible.id, hidden.id}), MASTER)
    [reason] = result.attention
    assert reason.startswith(f'{visible.task} passed the check "{visible.behaviour}" in hand_in()')
    assert reason.endswith("which found: NameError: lemmas")


@pytest.mark.parametrize(
    ("solved", "verdict", "times"),
    [
        (True, Verdict(passed=True), 0),
        (True, Verdict(), 0),  # Only a hidden case fails.
        (True, Verdict(failed_visible=True), 1),
        (False, Verdict(failed_visible=True), 0),
    ],
)
def test_another_edition_is_mentioned_once_if_a_changed_check_fails(solved, verdict, times):
    work = notebooks(solved)
    first, unchanged, last = (MASTER.tests_of(task)[0] for task in sorted(REQUIRED)[:3])
    for notebook in work.values():
        notebook["metadata"]["hangman"]["edition"] = "older"
    for test in first, last:
        cell(work, test.id)["source"] += "\n    pass"
    found = find(work)
    verdicts = {first.id: verdict, last.id: verdict, unchanged.id: Verdict(failed_visible=True)}
    result = Result(verdicts=verdicts, repairs=found.repairs)
    add_notes(result, found, MASTER)
    assert len(result.repairs) == str(result.repairs).count("another edition") == times
    assert all(first.task in note and unchanged.task not in note for note in result.repairs)
