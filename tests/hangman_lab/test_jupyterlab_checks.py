"""A failed check and `watch` in a real JupyterLab: by keyboard, in both themes, and reopened."""

import nbformat
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from hangman_lab.checks.drawing import WATCH

FIRST_COPY = """def find_positions(guess, secret):
    positions = []
    for index in range(len(secret)):
        if secret[index] == guess:
            positions.append(index)
            return positions
    return positions"""
CELLS = [
    "from hangman_lab import check, watch",
    'with check("find_positions", "is unwritten") as case:\n    case("a", "at", gives=[0])',
    FIRST_COPY,
    'with check("find_positions", "finds every copy of the letter") as case:\n'
    '    case("o", "too", gives=[1, 2])\n    case("n", "noon", gives=[0, 3])',
    'watch(find_positions, "<", "<b>")',
]
ERROR = '[data-mime-type="application/vnd.jupyter.stderr"]'


def test_a_mistake_shows_its_line_and_trace(student_folder, jupyter_lab, page, serious_faults):
    folder = student_folder()
    document = nbformat.read(folder / "01_basic_game.ipynb", as_version=4)
    document.cells = [new_code_cell(source) for source in CELLS]
    nbformat.write(document, folder / "scratch.ipynb")
    lab = jupyter_lab(folder)
    notebook = lab.open(page, "scratch.ipynb")
    _, calm, _, failed, watched = [notebook.run(cell) for cell in notebook.cells.all()]

    expect(calm).to_contain_text("○ find_positions")
    expect(calm.locator(ERROR)).to_have_count(0)
    expect(failed.locator(ERROR)).to_contain_text("✗ find_positions")
    expect(failed).to_contain_text("Look at line 6")
    expect(failed.get_by_text("returns [1]")).to_be_hidden()
    failed.get_by_text(WATCH).press("Enter")
    expect(failed.get_by_text("returns [1]")).to_be_visible()

    status = watched.get_by_role("status")
    watched.get_by_role("button", name="Forward").press("Enter")
    expect(status).to_contain_text("Step 2 of 6")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(status).to_contain_text("returns [0]")
    watched.get_by_role("button", name="Back").press("Enter")
    expect(status).to_contain_text("Step 5 of 6")
    expect(watched.get_by_label("Variables")).to_contain_text('"<b>"')
    for theme in ("dark", "light"):
        notebook.use_theme(theme)
        assert serious_faults(page, ".jp-OutputArea") == []

    # Any change on disk spoils the signature, so JupyterLab cleans this copy's HTML.
    notebook.save()
    document = nbformat.read(folder / "scratch.ipynb", as_version=4)
    document.cells[0].source += "  # On another computer."
    nbformat.write(document, folder / "untrusted.ipynb")
    reopened = lab.open(page, "untrusted.ipynb").panel
    for summary, ending in enumerate(["returns [1]", "returns [0]"]):
        reopened.locator("summary", has_text=WATCH).nth(summary).press("Enter")
        expect(reopened.locator("details").get_by_text(ending)).to_be_visible()
    assert serious_faults(page, ".hangman-trace") == []
