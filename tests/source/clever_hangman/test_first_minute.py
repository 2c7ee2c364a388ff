"""A new student opens the first notebook, and is playing within one screen and two cells.

The browser site's tests take the same steps.
"""

import json
import re

import pytest
from playwright.sync_api import expect

from autograder.export.notebook import one_file
from tests.source.clever_hangman.test_jupyterlab_course import OVER, click_to_the_end
from tests.support.handouts import COURSE, handout_files

LAPTOP = {"width": 1366, "height": 680}  # The inside of a browser's window on a small laptop.
STORY = "Show what the computer was thinking"


def opening_cells(notebook):
    """The code cells up to the game's, which must all be on the first screen."""
    code = notebook.panel.locator(".jp-CodeCell")
    expect(code.nth(1)).to_be_visible()
    count = 1 if "mystery_game()" in code.first.text_content() else 2
    expect(code.nth(count - 1)).to_contain_text("mystery_game()")
    expect(code.nth(count - 1).locator(".jp-InputArea")).to_be_in_viewport(ratio=1)
    return [code.nth(index) for index in range(count)]


def expect_whole(game):
    """The board and the last letter are both on the screen, with no scrolling by the student."""
    expect(game.get_by_role("button", name="z", exact=True)).to_be_in_viewport(ratio=0.9)
    expect(game.locator(".hm-tiles")).to_be_in_viewport(ratio=0.9)


def start_by_keyboard(notebook):
    """Shift+Enter down to the game, Shift+Tab back into it, and then letters."""
    keyboard, cell = notebook.page.keyboard, opening_cells(notebook)[-1]
    sources = notebook.sources()
    for _ in range(1 + next(at for at, text in enumerate(sources) if "mystery_game()" in text)):
        keyboard.press("Shift+Enter")
    game = cell.locator(".hm-frame[role=group]")
    expect_whole(game)
    keyboard.press("Shift+Tab")
    keyboard.type("eaiostnrlcudpmhgbfywkvxzjq")
    expect(game.locator(".hm-news")).to_contain_text(OVER)
    expect(game.get_by_text(STORY)).to_be_visible()
    keyboard.press("Shift+Tab")
    keyboard.press("Enter")
    expect(game.get_by_role("table")).to_contain_text("It picks a word")
    assert notebook.sources() == sources


def start_by_mouse(notebook):
    """Click each cell and then the toolbar's Run button. Click letters to the end of a game."""
    notebook.cells.first.scroll_into_view_if_needed()
    for cell in opening_cells(notebook):
        cell.locator(".jp-InputPrompt").first.click()
        notebook.panel.get_by_role("button", name=re.compile("^Run this cell")).click()
    game = cell.locator(".hm-frame[role=group]")
    expect(game.locator(".hm-news")).to_contain_text("I'm thinking of a word")
    expect_whole(game)
    click_to_the_end(game)
    game.get_by_text(STORY).click()
    expect(game.get_by_role("table")).to_contain_text("It picks a word")


@pytest.fixture(scope="module")
def lab(jupyter_lab, student_folder):
    folder, name = student_folder(), "clever_hangman"
    (folder / "alone").mkdir()
    document, _ = one_file(COURSE.master(name), handout_files(name))
    (folder / "alone/all.ipynb").write_text(json.dumps(document), encoding="utf-8")
    return jupyter_lab(folder)


@pytest.mark.parametrize("file", ["01_basic_game.ipynb", "alone/all.ipynb"])
def test_a_new_student_plays_at_once(page, lab, file, serious_faults):
    page.set_viewport_size(LAPTOP)
    notebook = lab.open(page, file)
    start_by_keyboard(notebook)
    start_by_mouse(notebook)
    if "alone" not in file:
        for theme in ("light", "dark"):
            notebook.use_theme(theme)
            assert serious_faults(page, ".hm-frame") == [], theme
