"""Every widget in real JupyterLab: its keys, its announcements, and axe-core in both themes."""

import re

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

# Each play cell, and letters to type. In a notebook, a, b, x and dd add, cut and delete cells.
PLAYS = {
    "tile_game()": "abxddmzqjkvwfyceghilnoprstu",
    "fair_game()": "abxdde",
    "family_explorer()": "oabxdd",
    "clever_game()": "abxddeiou",
    "game_tree(['stop', 'spot', 'slot', 'slop', 'bake', 'cake', 'lake'])": "xdd",
}
FAULTY = "def take_turn(*given):\n    print('a clue')\n    return 1 / 0"


def test_every_widget_is_accessible_and_keeps_its_keys(
    page, jupyter_lab, student_folder, answers, serious_faults
):
    folder = student_folder()
    setup = "\n".join(["from hangman_lab import *", *answers.values()])
    cells = [new_code_cell(source) for source in (setup, *PLAYS, FAULTY)]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), folder / "plays.ipynb")
    notebook = jupyter_lab(folder).open(page, "plays.ipynb")
    notebook.run(notebook.cells.first)
    sources = notebook.sources()

    widgets = [notebook.widget(notebook.cell(call)) for call in PLAYS]
    for widget, letters in zip(widgets, PLAYS.values(), strict=True):
        news = widget.locator(".hm-news[role=status]")
        live_region = news.element_handle()
        # Wherever the focus is in the widget, a letter is a guess.
        places = [".hm-tiles", ".hm-title", "select", ".hm-button"]
        for place, letter in zip(places, "xjqz", strict=True):
            target = widget.locator(place).first
            target.click() if place in places[:2] else target.focus()
            page.keyboard.press(letter)
            expect(widget.get_by_label("Type a letter")).to_be_focused()
            expect(widget.get_by_role("button", name=f"{letter}, a ")).to_be_visible()

        widget.locator(".hm-button").last.press("Enter")
        expect(news).to_contain_text("Click a letter")
        widget.get_by_role("button", name="t", exact=True).press("Space")
        expect(news).to_contain_text(re.compile("“t”.*Board: "))
        page.keyboard.type(letters)
        expect(news).not_to_contain_text("“t”")
        assert live_region.evaluate("region => region.isConnected")
    assert notebook.sources() == sources

    _, fair, _, clever, _ = widgets
    clever.get_by_label("Peek").press("Space")
    expect(clever.get_by_role("table")).to_contain_text("kept")
    fair.get_by_label("Picture").press("ArrowDown")
    expect(fair.get_by_role("img", name="snowman")).to_be_visible()
    notebook.run(notebook.cells.last)
    fair.get_by_role("button", name="New game").click()
    fair.get_by_role("button", name="q", exact=True).click()
    expect(fair).to_contain_text("ZeroDivisionError")
    for theme in ("light", "dark"):
        notebook.use_theme(theme)
        assert serious_faults(page, ".hm-frame") == [], theme
