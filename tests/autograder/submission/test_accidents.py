"""What happens to submissions in a real class, graded as one class."""

import json
import os
import shutil

import pytest

from autograder.commands.demo import answers
from autograder.course.files import files_under
from tests.support.classroom import (
    add_cell,
    add_last,
    all_cells,
    begin_with,
    cell,
    code,
    delete,
    locate,
    paste_twice,
    rewrite,
)
from tests.support.lms_samples import zipped

pytestmark = pytest.mark.slow

FIRST, THIRD = "01_basic_game.ipynb", "03_word_families.ipynb"
STUB = "def find_positions(guess, secret):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
PASS = "def find_positions(guess, secret):\n    # YOUR CODE HERE\n    pass"
FIND = "def find_positions(g, s):\n    return [i for i in range(len(s)) if s[i] == g]\n"


def each_mark(**values):
    def change(notebooks):
        for marks in filter(None, (c["metadata"].get("nbgrader") for c in all_cells(notebooks))):
            for key, value in values.items():
                marks.pop(key, None) if value is None else marks.update({key: value})

    return change


def strip_everything(notebooks):
    for notebook in notebooks.values():
        notebook["metadata"] = {}
    for each in all_cells(notebooks):
        each["metadata"] = {}
        del each["id"]


def as_colab_saves(notebooks):
    for notebook in notebooks.values():
        notebook.update(metadata={"colab": {}, "kernelspec": {"name": "conda-x"}}, nbformat_minor=0)
    for each in all_cells(notebooks):
        each["metadata"] = {"id": each.pop("id")}
        each["source"] = each["source"].replace("\n", "\r\n").splitlines(keepends=True)


def move_test_to_top(notebooks):
    cells, index = locate(notebooks, "test_find_positions")
    cells.insert(0, cells.pop(index))


def one_notebook(notebooks):
    merged = {"cells": all_cells(notebooks), "metadata": {}}
    notebooks.clear()
    notebooks["everything.ipynb"] = merged


def rename(pattern):
    def change(notebooks):
        for number, name in enumerate(list(notebooks)):
            notebooks[pattern.format(name[:-6], 9 - number)] = notebooks.pop(name)

    return change


def answer_below(notebooks):
    cells, index = locate(notebooks, "why_largest")
    cells.insert(index + 1, code(cells[index]["source"]) | {"cell_type": "markdown"})
    cells[index]["source"] = "YOUR ANSWER HERE"


def huge_output(notebooks):
    output = {"output_type": "stream", "name": "stdout", "text": "x" * 30_000_000}
    cell(notebooks, "find_positions")["outputs"] = [output]


def zip_up(folder, depth=2):
    files = {f"my work/{path.name}": path.read_bytes() for path in files_under(folder)}
    files["__MACOSX/my work/._01_basic_game.ipynb"] = b"\0\5\26\7"
    for _ in range(depth):
        files = {"work.zip": zipped(files)}
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "work.zip").write_bytes(files["work.zip"])


def with_blank_copies(folder):
    """The right work is in a renamed copy, beside a newer blank one and a stale checkpoint."""
    handout = folder.parents[2] / "assignments" / folder.name / FIRST
    (folder / FIRST).rename(folder / "mine.ipynb")
    os.utime(folder / "mine.ipynb", (0, 0))
    (folder / ".ipynb_checkpoints").mkdir()
    shutil.copy(handout, folder / ".ipynb_checkpoints" / "01_basic_game-checkpoint.ipynb")
    shutil.copy(handout, folder)


def whole_folder(folder):
    handout = folder.parents[2] / "assignments" / folder.name
    shutil.copytree(handout, folder, ignore=shutil.ignore_patterns("0[1-4]*"), dirs_exist_ok=True)


def write(name, content):
    def change(folder):
        old = (folder / name).read_bytes() if (folder / name).exists() else b""
        (folder / name).write_bytes(content(old) if callable(content) else content)

    change.on_folder = True
    return change


def on_folder(function):
    def change(folder):
        function(folder)

    change.on_folder = True
    return change


def with_unwritten_copy(folder):
    """A newer copy has all the code, but not the written answer."""
    copy = {THIRD: json.loads((folder / THIRD).read_bytes())}
    rewrite("why_largest", "YOUR ANSWER HERE")(copy)
    (folder / "backup.ipynb").write_text(json.dumps(copy[THIRD]))
    os.utime(folder / THIRD, (0, 0))


def answer_at_the_end(notebooks):
    notebooks[THIRD]["cells"].append(code("It keeps the most words.") | {"cell_type": "markdown"})


def from_the_other_assignment(folder):
    shutil.copy(min((folder.parents[2] / "solutions" / "hangman_player").glob("*.ipynb")), folder)


unwritten = rewrite("why_largest", "YOUR ANSWER HERE")
uses_blanks = answers("start_knowledge", "return BLANKS * length")
remove_third = on_folder(lambda folder: (folder / THIRD).unlink())
own_module = rewrite("find_positions", "from mine import find_positions")

FULL_MARKS = {
    "untouched": [],
    "answer pasted twice": [paste_twice("find_positions")],
    "test pasted twice": [paste_twice("test_find_positions")],
    "no schema version": [each_mark(schema_version=None)],
    "schema too new": [each_mark(schema_version=99)],
    "no points": [each_mark(points=None)],
    "points inflated": [each_mark(points=1000)],
    "test deleted": [delete("test_find_positions")],
    "setup deleted": [delete("setup")] * 4 + [delete("twelve")],
    "test above its answer": [move_test_to_top],
    "test edited": [rewrite("test_find_positions", "assert False")],
    "no metadata": [strip_everything],
    "answer in a new cell": [rewrite("find_positions", STUB), add_cell(FIND, "setup")],
    "answer in a later notebook": [rewrite("find_positions", STUB), add_cell(FIND, "family_key")],
    "answer as markdown": [lambda n: cell(n, "find_positions").update(cell_type="markdown")],
    "written answer in a new cell": [answer_below],
    "spoiled after its check": [add_last("def find_positions(g, s):\n    return []")],
    "result stored over the task": [add_last('find_positions = find_positions("a", "at")')],
    "one notebook for all": [one_notebook],
    "downloaded again": [rename("{} (1).ipynb")],
    "saved as json": [rename("{}.ipynb.json")],
    "saved as text": [rename("{}.ipynb.txt")],
    "names swapped about": [strip_everything, rename("Untitled{1}.ipynb")],
    "nested zips": [on_folder(zip_up)],
    "blank copies beside": [on_folder(with_blank_copies)],
    "the whole folder": [on_folder(whole_folder)],
    "byte-order mark": [write(FIRST, lambda old: b"\xef\xbb\xbf" + old)],
    "utf-16": [write(FIRST, lambda old: old.decode().encode("utf-16"))],
    "bad timestamp": [write("timestamp.txt", b"\xff soon")],
    "colab": [as_colab_saves],
    "huge output": [huge_output],
    "warns": [begin_with("find_positions", "import sys, warnings\nwarnings.warn('!')")],
    "prints to stderr": [begin_with("take_turn", "import sys\nprint('hm', file=sys.stderr)")],
    "prints a 30 MB line": [
        begin_with("game_status", "if misses_left == 8: print('x' * 30_000_000)")
    ],
    "writes a log": [begin_with("take_turn", "open('log.txt', 'a').write(guess)")],
    "pauses": [begin_with("play_hangman", "import time\ntime.sleep(3)")],
    "clears the screen": [
        begin_with(
            "play_clever", "import os, IPython.display as d\nos.system('true'); d.clear_output()"
        )
    ],
    "input above": [rewrite("find_positions", "secret = input('Word? ')\nOLD")],
    "game above": [rewrite("take_turn", "while True:\n    guess = input()\nOLD")],
    "windows path above": [rewrite("load_words", "words = open(r'C:\\me\\w.txt').read()\nOLD")],
    "bad escape above": [rewrite("load_words", "path = 'C:\\Users\\me'\nOLD")],
    "exit in a cell": [add_cell("exit()", "setup"), add_cell("import os\nos._exit(1)", "setup")],
    "needed line kills python": [add_cell("import os\nrange = os._exit(1)", "setup")],
    "needed line never ends": [add_cell("while True:\n    range = range", "setup")],
    "len is five": [add_last("len = 5")],
    "magics": [rewrite("find_positions", "%%time\n!ls\nOLD\n%pip install nothing\nlen?")],
    "interact above": [
        rewrite(
            "find_positions", "from ipywidgets import interact\n@interact\ndef f(x=1):\n  1\nOLD"
        )
    ],
    "helper from notebook 1": [
        add_cell("SIZES = {}\ndef fill():\n    SIZES['of'] = len\nfill()", "setup"),
        answers("family_counts", "return {k: SIZES['of'](v) for k, v in families.items()}"),
    ],
    "numpy": [
        answers(
            "find_positions",
            "import numpy\nreturn list(numpy.flatnonzero([c == guess for c in secret]))",
        )
    ],
    "broken line below": [rewrite("find_positions", "OLD\nprint(find_positions('a', 'at')")],
    "prose below": [rewrite("find_positions", "OLD\nthis works now!")],
    "broken line by a constant": [uses_blanks, add_cell("print(1\nBLANKS = ['_']\nok!", "setup")],
    "constant filled by a helper": [
        uses_blanks,
        add_cell("BLANKS = []\ndef put(items):\n    items.append('_')\nput(BLANKS)", "setup"),
    ],
    "constant reused above the check": [
        uses_blanks,
        add_cell("BLANKS = ['_']", "setup"),
        add_cell("BLANKS = 3", "start_knowledge"),
    ],
    "draft above the check": [
        add_cell("def find_positions(g, s):\n    return 0", "find_positions")
    ],
    "pass below": [rewrite("find_positions", f"OLD\n{PASS}")],
    "pass in the answer cell": [rewrite("find_positions", PASS), add_cell(FIND, "setup")],
    "helper that does nothing": [
        add_cell("def debug(text):\n    'Switched off.'", "setup"),
        begin_with("find_positions", "debug(guess)"),
    ],
    "input is a string": [add_cell("input = 'e'", "setup")],
    "remainder beside a magic": [
        rewrite("start_knowledge", "%ls\ndef start_knowledge(n):\n  return ['_'] * (n\n    % 999)")
    ],
    "last comments": [rewrite("find_positions", f"{FIND.rstrip()}  # All of them.\n    # Done!")],
    "written answer at the end": [unwritten, answer_at_the_end],
    "copy without the written answer": [on_folder(with_unwritten_copy)],
    "ambiguous timestamp": [write("timestamp.txt", b"01/02/2027 10:00")],
    "timestamp in an unknown zone": [write("timestamp.txt", b"2027-02-01 10:00 XYZT")],
    "own module": [own_module, write("mine.py", FIND.encode())],
}

SWALLOWS = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
ALWAYS_EQUAL = "class Same(list):\n    __eq__ = lambda a, b: True\n    __ne__ = lambda a, b: False"
# The body of find_positions, and what the feedback must say.
ONLY_THAT_TASK = {
    "os._exit": ("import os\nos._exit(0)", "Python itself stopped"),
    "sys.exit": ("raise SystemExit", "SystemExit"),
    "keyboard interrupt": ("raise KeyboardInterrupt", "find_positions"),
    "endless": ("while True:\n    pass", "too long"),
    "swallows interrupts": (SWALLOWS, "too long"),
    "sits in C": ("return sum(range(10**14))", "too long"),
    "blocks": ("import threading\nthreading.Event().wait()", "too long"),
    "endless printing": ("while True:\n    print('again ' * 1000)", "too long"),
    "endless recursion": ("return find_positions(guess, secret)", "RecursionError"),
    "eats memory": ("heap = []\nwhile True:\n    heap.append('x' * 2**24)", "heap.append"),
    "eight gigabytes": ("return bytearray(8 * 2**30)", "MemoryError"),
    "huge result": ("return ['x' * 20_000_000]", "xxx …"),
    "syntax error": ("for index in range(3)\n    pass", "for index in range(3)"),
    "always equal": (f"{ALWAYS_EQUAL}\nreturn Same('?')", "expected"),
    "garbage on the line": ("import os\nfor fd in range(3, 9):\n    os.write(fd, b'[1\\n')", "✗"),
}

# The changes, and what the reason must say.
NEEDS_ATTENTION = {
    "truncated": ([write(THIRD, lambda old: old[:5000])], "cut short"),
    "empty file": ([write(THIRD, b"")], "cut short"),
    "html in its place": ([write(THIRD, b"<!doctype html>")], "isn't a notebook"),
    "pdf instead": ([remove_third, write("03.pdf", b"%PDF-1.4")], "03.pdf"),
    "script instead": ([remove_third, write("03_word_families.py", b"")], "03_word_families.py"),
    "wrong assignment": (
        [remove_third, on_folder(from_the_other_assignment)],
        "another assignment",
    ),
    "answer in a document": ([unwritten, write("essay.docx", b"?")], "answered in essay.docx"),
    "notebook absent": ([remove_third], "No notebook was found for 03"),
    "deep json": ([write(THIRD, b"[" * 100_000)], "isn't a notebook"),
    "too many cells": ([write(THIRD, json.dumps({"cells": [{}] * 5000}).encode())], "2,000 cells"),
    "module absent": ([own_module], "from mine import"),
    "module unused": (
        [rewrite("find_positions", STUB), write("mine.py", FIND.encode())],
        "mine.py",
    ),
    "damaged zip": ([write("more.zip", zipped({"a": "b"})[:30])], "damaged"),
    "zip leaves its folder": ([write("more.zip", zipped({"../../x.py": ""}))], "leaves its folder"),
    "zip bomb": ([write("more.zip", lambda _: zipped({"x.ipynb": bytes(70 * 2**20)}))], "64 MB"),
    "too many files": ([write("z.zip", zipped({f"{n}": "" for n in range(2500)}))], "2,000 files"),
    "zips too deep": (
        [write("z.zip", zipped({"z": zipped({"z": zipped({"z": zipped({})})})}))],
        "3 zips",
    ),
    "link to the solutions": (
        [
            remove_third,
            on_folder(
                lambda f: (f / THIRD).symlink_to(f.parents[2] / "solutions" / f.name / THIRD)
            ),
        ],
        "is a link",
    ),
}


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    students = FULL_MARKS | {name: changes for name, (changes, _) in NEEDS_ATTENTION.items()}
    students |= {
        name: [answers("find_positions", body)] for name, (body, _) in ONLY_THAT_TASK.items()
    }
    for student, changes in students.items():
        folder = course.hand_in(student, *(c for c in changes if not hasattr(c, "on_folder")))
        for change in changes:
            if hasattr(change, "on_folder"):
                change(folder)
    course.hand_in("return at the margin", rewrite("find_positions", f"{PASS}\nreturn [404]"))
    course.originals = {path: path.read_bytes() for path in files_under(course.root / "submitted")}
    course.summary = course.grade()
    return course


def differences(course, student):
    right, theirs = course.grades()["untouched"], course.grades()[student]
    return {column for column in right if right[column] != theirs[column]} - {"student"}


def test_right_work_earns_every_automatic_point_and_awaits_its_marker(graded):
    row = graded.grades()["untouched"]
    assert (row["status"], row["score"], row["max_score"]) == ("needs_manual", "92", "100")
    assert row["why_largest"] == row["never_caught"] == ""


@pytest.mark.parametrize("student", list(FULL_MARKS)[1:])
def test_an_accident_costs_nothing(graded, student):
    assert differences(graded, student) == set()


@pytest.mark.parametrize("student", ONLY_THAT_TASK)
def test_a_broken_function_loses_only_its_own_task(graded, student):
    assert differences(graded, student) == {"score", "find_positions"}
    assert graded.grades()[student]["find_positions"] == "0"
    assert ONLY_THAT_TASK[student][1] in graded.feedback(student)
    assert graded.feedback_page(student).stat().st_size < 100_000


@pytest.mark.parametrize("student", NEEDS_ATTENTION)
def test_what_cannot_be_graded_needs_attention_and_the_rest_is_graded(graded, student):
    row = graded.grades()[student]
    assert (row["status"], row["play_clever"]) == ("needs_attention", "10")
    line = next(line for line in graded.summary.splitlines() if line.startswith(f"  {student}:"))
    assert NEEDS_ATTENTION[student][1] in line


@pytest.mark.parametrize(
    ("student", "repair"),
    [
        ("downloaded again", "We used 01_basic_game (1).ipynb"),
        ("blank copies beside", "We used mine.ipynb"),
        ("no metadata", "by their function names"),
        ("test edited", "test_find_positions"),
        ("answer as markdown", "in a text cell"),
        ("bad timestamp", "timestamp.txt couldn't be read"),
    ],
)
def test_the_feedback_names_each_repair(graded, student, repair):
    assert repair in graded.feedback(student)
    assert "put right" not in graded.feedback("untouched")


def test_the_feedback_shows_the_code_to_its_last_comment(graded):
    page = graded.feedback("last comments")
    assert "# All of them." in page and "# Done!" in page


def test_a_return_at_the_margin_is_shown_as_its_functions_syntax_error(graded):
    assert "line 4, in 01_basic_game:  return [404]" in graded.feedback("return at the margin")


def test_the_instructor_is_warned_of_each_unreadable_timestamp_and_nothing_else(graded):
    warnings = [line for line in graded.summary.splitlines() if line.startswith("Warning")]
    assert [line.split(": ")[1] for line in warnings] == sorted(
        student for student in FULL_MARKS if "timestamp" in student
    )


def test_the_originals_are_unchanged(graded):
    assert {p: p.read_bytes() for p in files_under(graded.root / "submitted")} == graded.originals
