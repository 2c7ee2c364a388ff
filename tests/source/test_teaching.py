"""What the notebooks owe their reader: no cliff, true figures, little to read, plain words."""

import ast
import json
import re

import pytest

from autograder.course.markers import HIDDEN_TESTS
from tests.source.solved import MASTERS, solved_names
from tests.support.handouts import ROOT

CLEVER = MASTERS["clever_hangman"]
# In the order of the course, as the second assignment follows the first.
NOTEBOOKS = [*CLEVER.notebooks, *MASTERS["hangman_player"].notebooks]
GRADED = [notebook for notebook in NOTEBOOKS if not notebook.outline.optional]
TAUGHT = (ast.While, ast.Continue, ast.Break, ast.Is, ast.In, ast.NotIn, ast.With, ast.And, ast.Or)
TAUGHT += (ast.IfExp, ast.Starred, ast.JoinedStr, ast.comprehension, ast.Lambda, ast.Slice)
LONG_SOLUTION = 7  # Lines.
HARD_WORDS = r"\b(mend(s|ed)?|jumper|scribbl\w+|to be had|they part|(round|no) brackets|near miss"
HARD_WORDS += r"|on show|afresh|needn't|short cut|(no|full|your) marks)\b"


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if not cell.is_code)


def constructs(source):
    """The syntax in some code that a student may not know yet, and the methods that it calls."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, TAUGHT):
            found.add(type(node).__name__)
        elif isinstance(node, ast.If) and node.orelse:
            found.add("else")
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
            found.add("unpacking")
        elif isinstance(node, ast.Attribute):
            found.add(f".{node.attr}")
    return found


def test_an_example_shows_each_construct_before_a_task_needs_it():
    shown, unshown = set(), {}
    for notebook in GRADED:
        for cell in notebook.cells:
            if cell.grade_id in notebook.outline.tasks:
                unshown[cell.grade_id] = constructs(cell.source) - shown
            elif cell.is_code and cell.kind != "test":
                shown |= constructs(cell.source)
    assert {task: new for task, new in unshown.items() if new} == {}


def test_the_last_hint_of_each_long_task_gives_shuffled_steps():
    for notebook in NOTEBOOKS:
        for cell, hints in zip(notebook.cells, notebook.cells[1:], strict=False):
            solution = re.search("BEGIN SOLUTION\n(.*)### END", cell.source, re.S)
            if solution and solution[1].count("\n") >= LONG_SOLUTION:
                last = hints.source.rpartition("<details>")[2]
                assert "the steps, shuffled" in last and last.count("\n- ") >= 4, cell.grade_id


def test_the_first_code_cell_is_a_game_and_files_come_last():
    opening, game = CLEVER.notebooks[0].cells[:2]
    assert len(opening.source.split()) < 40 and game.source.endswith("\nmystery_game()")
    tasks = CLEVER.notebooks[0].outline.tasks
    assert (tasks[0], tasks[-1]) == ("start_knowledge", "load_words")


@pytest.mark.parametrize(
    ("task", "game"),
    [
        ("load_words", "tile_game"),
        ("take_turn", "fair_game"),
        ("largest_family", "family_explorer"),
        ("clever_turn", "clever_game"),
        ("play_clever", "save_game"),
    ],
)
def test_each_game_is_the_first_code_after_its_task_and_checks(task, game):
    (notebook,) = (each for each in CLEVER.notebooks if task in each.outline.tasks)
    code = [cell for cell in notebook.cells if cell.is_code and cell.kind != "test"]
    assert f"{game}(" in code[[cell.grade_id for cell in code].index(task) + 1].source


def test_all_checks_but_the_first_are_folded_to_a_line_that_says_what_to_do():
    tests = [
        notebook.document["cells"][cell.number - 1]
        for notebook in NOTEBOOKS
        for cell in notebook.cells
        if cell.kind == "test"
    ]
    unfolded = [cell["id"] for cell in tests if not cell["metadata"].get("jupyter")]
    assert unfolded == ["test_start_knowledge"]
    assert all(cell["source"].startswith("# Run this cell to check") for cell in tests[1:])


@pytest.mark.parametrize("assignment", MASTERS)
def test_warnings_are_given_once_and_the_checks_options_never(assignment):
    text = "\n".join(map(prose, MASTERS[assignment].notebooks))
    assert text.count("Loading widget") == text.count("Run All Cells") == 1
    assert not re.search("loose=|unchanged=|a widget or a model|don't run", text, re.I)


@pytest.mark.parametrize("assignment", MASTERS)
def test_no_word_trips_a_reader_from_another_country(assignment):
    folder = ROOT / "source" / assignment
    texts = [HIDDEN_TESTS.sub("", c.source) for n in MASTERS[assignment].notebooks for c in n.cells]
    texts += [path.read_text("utf-8") for path in folder.glob("pictures/*")]
    texts.append(json.dumps(json.loads((folder / "predictions.json").read_text("utf-8"))))
    assert [found[0] for found in re.findall(HARD_WORDS, "\n".join(texts), re.I)] == []


def test_a_student_who_starts_at_notebook_3_is_told_its_terms_and_given_functions():
    before_first_task = prose(CLEVER.notebooks[2]).partition("## Task")[0]
    for term in ("host", "hit", "miss", "secret", "knowledge", "blank", "board", "key", "family"):
        assert f"**{term}**" in before_first_task.lower()
    names = solved_names("clever_hangman")
    rows = re.findall(r"^\| `(\w+\(.*\))` \|.*`(.*)` \|$", before_first_task, re.M)
    assert len(rows) == 3 and all(eval(call, names) == eval(result) for call, result in rows)
    route = prose(CLEVER.notebooks[2]) + prose(CLEVER.notebooks[3]).partition("## Task 4.2")[0]
    assert not re.search("of your functions|you wrote", route, re.I)


def test_the_story_of_the_changing_secret_is_a_real_game():
    names, story = solved_names("clever_hangman"), CLEVER.notebooks[2].cells[0].source
    words, knowledge = names["load_words"](ROOT / "data/words.txt", 5), list("_____")
    after = {}
    for guess in "aiseoubc":
        words, knowledge, _ = names["clever_turn"](guess, words, knowledge, 9)
        after[guess] = words
    o, u, b, c = (after[guess] for guess in "oubc")
    assert "truck" in o and "bulky" in u and "lucky" in b and "jumpy" in c
    assert knowledge == list("_u___")
    no_u = [word for word in o if "u" not in word]
    told = [int(number) for number in re.findall(r"\d+", story.partition("\n")[2])]
    assert told == [len(each) for each in (o, no_u, o, u, b, u, c, b)]


def test_the_largest_family_really_gains_in_question_3_6():
    names, text = solved_names("clever_hangman"), prose(CLEVER.notebooks[2])
    words = re.search("## Question 3.6.*?\n> (.*?)\n", text, re.S)[1].split(", ")
    families = names["build_families"]("a", words, list("____"))
    later = {key: names["forced_misses"](families[key], key.split()) for key in families}
    assert names["largest_family"](families) == "_ a _ _"
    assert later == {"_ a _ _": 3, "_ _ _ _": 0}


def test_the_rhymes_cost_the_eight_misses_that_the_explorer_promises():
    names = solved_names("clever_hangman")
    rhymes = names["load_words"](ROOT / "data/small/rhymes.txt", 4)
    assert names["forced_misses"](rhymes, list("____")) == 8
    assert "at least eight misses" in prose(CLEVER.notebooks[2])
