"""A failed game in a real JupyterLab: in a narrow window and on a phone, in both themes."""

import nbformat
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

GAME = """def play_hangman(secret, misses_allowed):
    board, missed = ["_"] * len(secret), []
    while "_" in board and len(missed) < misses_allowed:
        print(*board, "   missed:", *missed, "   misses left:", misses_allowed - len(missed))
        guess = input("Your guess: ")
        board = [guess if guess == letter else tile for letter, tile in zip(secret, board)]
        print("<b>A hit!</b>" if guess in secret else "A miss.")
        missed += [guess] * (guess not in secret)
    return "_" not in board"""
CHECK = """from hangman_lab import check, replay
with check("play_hangman", "takes a guess in capitals or with spaces") as case:
    replay(case, "at", 9, typing=[" A ", "t"], boards={"a": "a _", "t": "a t"})"""


def test_a_failed_game_is_a_table_that_fits(student_folder, jupyter_lab, page, serious_faults):
    folder = student_folder()
    document = nbformat.read(folder / "01_basic_game.ipynb", as_version=4)
    document.cells = [new_code_cell(GAME), new_code_cell(CHECK)]
    nbformat.write(document, folder / "scratch.ipynb")
    notebook = jupyter_lab(folder).open(page, "scratch.ipynb")
    _, failed = [notebook.run(cell) for cell in notebook.cells.all()]

    report = failed.locator(".hangman-report")
    expect(report.get_by_role("row").filter(has_text="first wrong turn")).to_contain_text('" A "')
    expect(report).to_contain_text("<b>A hit!</b>")
    expect(report).to_contain_text('It passes when the player types a in place of " A ".')
    page.evaluate("jupyterapp.shell.collapseLeft()")
    for theme in ("dark", "light"):
        notebook.use_theme(theme)
        for width in (390, 900):
            page.set_viewport_size({"width": width, "height": 1100})
            page.wait_for_function(
                "([report, width]) => report.clientWidth < width && report.clientWidth > width / 2"
                " && report.scrollWidth <= report.clientWidth",
                arg=[report.element_handle(), width],
            )
            assert serious_faults(page, ".hangman-report") == []
