"""A student's first sitting, in real JupyterLab, on a copy of the folder that they are given."""

import re
from string import ascii_lowercase
from zipfile import ZipFile

from playwright.sync_api import expect

FIRST_TASKS = "load_words start_knowledge format_knowledge clean_guess find_positions game_status"
OVER = re.compile("You won|You lost")
ENDLESS = "def take_turn(guess, secret, knowledge, misses_left):\n    while True:\n        pass"


def answer(notebook, task, source):
    cell = notebook.cell(f"def {task}(")
    notebook.edit(cell, source)
    expect(notebook.run(cell)).to_have_text("")


def key(game, letter):
    return game.get_by_role("button", name=re.compile(f"^{letter}($|,)"))


def click_to_the_end(game):
    news = game.locator(".hm-news")
    for letter in ascii_lowercase:
        key(game, letter).click()
        expect(news).to_contain_text(re.compile(f"“{letter}”|{OVER.pattern}"))
        if OVER.search(news.text_content()):
            break
    expect(news).to_contain_text(OVER)


def test_a_student_answers_saves_plays_fixes_and_hands_in(
    page, jupyter_lab, student_folder, answers
):
    folder = student_folder()
    lab = jupyter_lab(folder)

    # Notebook 1: the game waits for its tasks, then plays by mouse.
    first = lab.open(page, "01_basic_game.ipynb")
    first.run(first.cell("from hangman_lab import check"))
    first.run(first.cell("def load_words("))
    game = first.widget(first.cell("tile_game()"))
    expect(game).to_contain_text("load_words isn't written yet")
    for task in FIRST_TASKS.split():
        answer(first, task, answers[task])
    expect(first.run(first.cell('check("find_positions"'))).to_contain_text("✓ find_positions")
    game.get_by_role("button", name="New game").click()
    click_to_the_end(game)
    answer(first, "format_knowledge", 'def format_knowledge(knowledge): return "+".join(knowledge)')
    first.save()

    # Notebook 2 loads those answers, with the slip in format_knowledge.
    other_tab = page.context.new_page()
    second = lab.open(other_tab, "02_change_knowledge.ipynb")
    loaded = second.run(second.cell("load_earlier("))
    expect(loaded).to_contain_text("✓ From 01_basic_game: start_knowledge, game_status")
    expect(loaded).to_contain_text("not passing yet: format_knowledge")
    answer(second, "change_knowledge", answers["change_knowledge"])
    answer(second, "take_turn", ENDLESS)
    game = second.widget(second.cell("fair_game()"))
    expect(game).to_contain_text("_+_+_+_+_")
    expect(game).to_contain_text("format_knowledge doesn't pass its checks yet")

    # The same widget takes up a fix that is saved in notebook 1.
    page.bring_to_front()
    answer(first, "format_knowledge", answers["format_knowledge"])
    first.save()
    other_tab.bring_to_front()
    game.get_by_role("button", name="New game").click()
    expect(game).to_contain_text("_ _ _ _ _")

    # While the kernel is stuck, keys still mustn't reach the notebook: `b` would add a cell.
    cells = second.sources()
    key(game, "e").click()
    other_tab.keyboard.type("b")
    expect(game.locator(".hm-report")).to_contain_text('take_turn("b"')
    expect(game).to_contain_text("take_turn didn't finish")
    expect(game).to_contain_text(re.compile(r"line [23] of take_turn"))
    assert second.sources() == cells
    answer(second, "take_turn", answers["take_turn"])

    # By keyboard alone: Tab in from the cell, and type every letter, shortcuts among them.
    cells = second.sources()
    second.widget(second.cell("fair_game()"))
    box = game.get_by_label("Type a letter")
    for _ in range(20):
        other_tab.keyboard.press("Tab")
        if box.evaluate("box => box === document.activeElement"):
            break
    expect(box).to_be_focused()
    other_tab.keyboard.type(ascii_lowercase)
    expect(game.locator(".hm-news")).to_contain_text(OVER)
    assert second.sources() == cells
    second.save()  # Ctrl-S works from the box too.

    last = lab.open(page, "04_clever_hangman.ipynb")
    last.run(last.cell("load_earlier("))
    report = last.run(last.cell("hand_in()"))
    expect(report.get_by_role("row", name="take_turn")).to_contain_text("passes")
    expect(report.get_by_role("row", name="04_clever_hangman")).to_contain_text("not started")
    with ZipFile(folder / "clever_hangman-hand-in.zip") as handed_in:
        for name in ("01_basic_game.ipynb", "02_change_knowledge.ipynb"):
            assert handed_in.read(name) == (folder / name).read_bytes()
