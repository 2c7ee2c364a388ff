"""Reading an instructor's questions and rubrics, and showing people's Markdown."""

from pathlib import Path

import pytest

from autograder.course.markdown import render
from autograder.course.master import read_master
from autograder.course.questions import points_earned
from tests.autograder.mark.small_class import RIGHT, cell, question, write_notebook

SOURCE = Path(__file__).parents[3] / "source"


def read(folder, *cells):
    write_notebook(folder, list(cells))
    return {each.id: each for each in read_master(folder).questions}


@pytest.mark.parametrize("assignment", ["clever_hangman", "hangman_player"])
def test_the_kits_questions_have_a_prompt_a_model_answer_and_items_that_add_up(assignment):
    questions = read_master(SOURCE / assignment).questions
    assert len(questions) >= 2
    for each in questions:
        assert each.heading.startswith("Question ") and each.heading not in each.prompt
        assert len(each.prompt) > 100 and len(each.model_answer) > 100
        assert "Rubric" not in each.model_answer
        assert sum(item.points for item in each.items) == each.points


@pytest.mark.parametrize(
    ("rubric", "items"),
    [
        ("", []),
        ("Rubric: be generous.", []),
        ("## Rubric\n1. One\n2. Two", [("One", 2), ("Two", 2)]),
        ("Mark scheme:\n* One (3 points)\n* Two", [("One", 3), ("Two", 1)]),
        ("**Rubric**\n\n- 2.5 pts: One\n- [1.5 marks] Two", [("One", 2.5), ("Two", 1.5)]),
        (
            "rubric\n- One that\n  runs on\n  - a detail\n- Two",
            [("One that runs on a detail", 2), ("Two", 2)],
        ),
        ("Rubric:\n- Gives 3 points of view", [("Gives 3 points of view", 4)]),
        ("Rubric:\n- Rambles (-1 point)", []),
        (
            "Rubric:\n" + "".join(f"- Item {n}\n" for n in range(16)),
            [(f"Item {n}", 0.25) for n in range(16)],
        ),
    ],
)
def test_an_instructors_own_rubric(tmp_path, rubric, items):
    model = "Rubric writers would say:\n\n- a list\n- in the model answer"
    found = read(tmp_path, question("q", f"{model}\n\n{rubric}"))["q"]
    assert [(item.text, item.points) for item in found.items] == items
    assert found.model_answer == model


def test_every_item_ticked_is_full_marks_and_never_more(tmp_path):
    thirds = question("thirds", "Rubric:\n- a\n- b\n- c")
    any_two = question("any_two", "Rubric:\n- a (2 points)\n- b (2 points)\n- c (2 points)")
    for each in read(tmp_path, thirds, any_two).values():
        assert points_earned(each.ticked([0, 1, 2]), 4) == 4


def test_a_prompt_runs_back_to_its_heading_or_the_last_answer(tmp_path):
    found = read(
        tmp_path,
        cell("markdown", "Earlier.\n\n## Loops\n\nRead this:\n\n```\n# no heading\n```"),
        cell("code", "print(1)"),
        cell("markdown", "Why?"),
        question("first", "So."),
        cell("markdown", "And then?"),
        question("second", "So."),
    )
    assert found["first"].prompt == "Read this:\n\n```\n# no heading\n```\n\nWhy?"
    assert found["second"].prompt == "And then?"
    assert found["first"].heading != found["second"].heading


def test_an_answer_in_a_code_cell_is_shown_as_code(tmp_path):
    source = "### BEGIN SOLUTION\nx = a * b * c\n### END SOLUTION\n# Rubric:\n# - Multiplies"
    found = read(tmp_path, question("q", source, kind="code"))["q"]
    assert [item.text for item in found.items] == ["Multiplies"]
    assert render(found.model_answer) == "<pre><code>x = a * b * c\n</code></pre>\n"
    assert "<pre><code>y = a*b*c" in render(found.answer_in({"q": "y = a*b*c"}))


def test_a_manually_graded_task_is_about_the_code_and_keeps_its_scheme_private(tmp_path):
    text = "Style.\n=== BEGIN MARK SCHEME ===\n- Good names\n=== END MARK SCHEME ===\n"
    task = cell("markdown", text, "style", task=True, locked=True, points=1)
    found = read(tmp_path, cell("code", RIGHT, "double", solution=True), task)["style"]
    assert (found.prompt, found.items[0].text) == ("Style.", "Good names")
    assert "return 2 * n" in found.answer_in({"style": text, "double": RIGHT})


@pytest.mark.parametrize(("text", "heading"), [("Neat?", "style"), ("## Style\nNeat?", "Style")])
def test_a_manually_graded_task_after_a_question_has_a_name_of_its_own(tmp_path, text, heading):
    task = cell("markdown", text, "style", task=True, locked=True, points=1)
    found = read(tmp_path, cell("markdown", "## Question 4.3\nWhy?"), question("why", "So."), task)
    assert [each.heading for each in found.values()] == ["Question 4.3", heading]
    assert found["style"].prompt == "Neat?"


def test_a_manually_graded_task_shows_the_code_of_every_notebook_and_is_never_blank(tmp_path):
    write_notebook(tmp_path, [cell("code", RIGHT, "double", solution=True)], "earlier")
    half = "def half(n):\n    return n / 2"
    task = cell("markdown", "Neat?", "style", task=True, locked=True, points=1)
    style = read(tmp_path, cell("code", half, "half", solution=True), task)["style"]
    assert "return 2 * n" in style.answer_in({"double": RIGHT})
    both = style.answer_in({"double": f"import math\n\n{RIGHT}", "half": f"import math\n\n{half}"})
    assert both.count("import math") == 1 and "n / 2" in both
    assert style.answer_in({})


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "![x](http://localhost:9/x.png)",
        "![x][r]\n\n[r]: //localhost:9/x.png",
        "![<img src=x>](x)",
        "[x](javascript:alert(1)) <http://localhost:9/>",
        "```<img src=x>\ncode\n```",
        "<img src=x>" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_markdown_runs_nothing_and_loads_nothing(text):
    assert not any(tag in render(text) for tag in ("<script", "<img", "<a "))


def test_markdown_shows_the_courses_own_pictures():
    shown = render("![A tree](pictures/a.svg)", {"pictures/a.svg": b"<svg/>"})
    assert '<img alt="A tree" src="data:image/svg+xml;base64,PHN2Zy8+">' in shown
