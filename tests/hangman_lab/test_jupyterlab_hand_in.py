"""A student hands in from JupyterLab, in Chromium, and is told the truth each time."""

import json
import os
import shutil
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.support.handouts import handout_files, write_handout

SECOND, COPY = "02_change_knowledge.ipynb", "02_change_knowledge-Copy1.ipynb"
ENDLESS = "def change_knowledge(knowledge, guess, secret):\n    while True:\n        pass"


def test_an_endless_task_a_duplicate_and_an_unsaved_change(
    jupyter_lab, page, serious_faults, tmp_path
):
    folder = write_handout("clever_hangman", tmp_path / "work", solved=True)
    # Later notebooks would only add more tasks that wait for the endless one.
    for name in ("03_word_families.ipynb", "04_clever_hangman.ipynb", "05_perfect_host.ipynb"):
        (folder / name).write_bytes(handout_files("clever_hangman")[name])
    notebook = jupyter_lab(folder).open(page, SECOND)
    notebook.run(notebook.cell("load_earlier("))
    task = notebook.cell("def change_knowledge")
    right = next(source for source in notebook.sources() if "def change_knowledge" in source)

    def hand_in():
        """What it shows, and the text of notebook 2 in the zip that its link gives."""
        shown = notebook.run(notebook.cell("hand_in()")).locator(".hangman-hand-in")
        with page.expect_download() as download:
            shown.get_by_role("link").click()
        cells = json.loads(ZipFile(download.value.path()).read(SECOND))["cells"]
        return shown, "\n".join("".join(cell["source"]) for cell in cells)

    def row(shown, name):
        return shown.get_by_role("row").filter(has=page.get_by_text(name, exact=True))

    notebook.edit(task, ENDLESS)
    notebook.run(task)
    notebook.save()
    shown, packed = hand_in()
    expect(shown.locator("p").first).to_contain_text("Still to finish: change_knowledge.")
    expect(row(shown, "change_knowledge")).to_contain_text("✗")
    expect(row(shown, "take_turn")).to_contain_text("◔")
    assert ENDLESS in packed

    # The student keeps a copy, and fixes the original without saving it.
    shutil.copy(folder / SECOND, folder / COPY)
    notebook.edit(task, right)
    notebook.run(task)
    shown, packed = hand_in()
    expect(shown.locator("p").first).to_contain_text("Save this notebook")
    expect(shown.locator("p").first).to_contain_text("change_knowledge")
    assert ENDLESS in packed

    # They save. Then the copy, which they had opened, saves itself.
    notebook.save()
    os.utime(folder / COPY)
    shown, packed = hand_in()
    expect(shown.locator("p").first).to_contain_text(f"We use {SECOND}, and not {COPY}")
    assert right in packed and ENDLESS not in packed
    for theme in ("dark", "light"):
        notebook.use_theme(theme)
        assert serious_faults(page, ".hangman-hand-in") == []
