"""The second assignment's widgets: with no browser, and then in JupyterLab."""

import pytest
from playwright.sync_api import expect

from source.hangman_player.lab.widgets import CandidateGame, ThinkingPlayer
from tests.source.hangman_player.player_helpers import MASTER, solved_kernel  # noqa: F401
from tests.support.handouts import write_handout
from tests.support.jupyter_driver import serving
from tests.support.widget_driver import click, text, told


def test_the_player_shows_its_candidates_and_scores_at_each_step(solved):
    widget = ThinkingPlayer(solved, "his truth")
    assert "Next it will try “t”" in told(widget)
    widget.next.click()
    widget.next.click()
    assert "“e” is a miss. Next it will try “h”, which scores" in told(widget)
    assert "truth" in text(widget.panel) and "taste" not in text(widget.panel)
    assert "Letter scores h" in text(widget.panel)
    widget.back.click()
    assert widget.guessed == ["t"]
    for _ in range(26):
        widget.next.click()
    assert "Won! Type another phrase" in told(widget)


def test_a_typed_phrase_starts_a_game_or_is_refused(solved):
    widget = ThinkingPlayer(solved, "his truth")
    widget.box.value = "route 66"
    widget.next.click()
    assert "spell out any numbers" in told(widget)
    widget.box.value = "<Jynx>"
    for _ in range(3):
        widget.next.click()
    assert "Lost: the phrase was “jynx”" in told(widget)


@pytest.mark.parametrize(
    ("task", "body", "message"),
    [
        ("mask", "return '_' * len(a[0])", "with the same spaces"),
        ("top_words", "return {}", "a list of words"),
        ("phrase_scores", "return {'a': float('nan')}", "letters to numbers"),
        ("next_guess", "return 't'", "guessed already"),
        ("next_guess", "while True: pass", "didn't finish"),
        ("next_guess", "raise NotImplementedError()", "isn't written yet"),
    ],
)
@pytest.mark.slow
def test_a_fault_is_shown_and_the_game_goes_on_after_the_fix(solved, task, body, message):
    widget, right = ThinkingPlayer(solved, "his truth"), solved[task]
    solved.run(f"def {task}(*a):\n    {body}")
    widget.next.click()
    assert message in told(widget) and widget.guessed == []
    solved[task] = right
    widget.next.click()
    assert "“t” is a hit" in told(widget)


def test_the_student_can_win_and_lose_with_the_candidates(solved):
    widget = CandidateGame(solved)
    click(widget, sorted(set(widget.phrase) - set(" '")))
    assert "Won!" in told(widget)
    widget.again.click()
    misses = sorted(widget.keyboard.unused - set(widget.phrase))
    click(widget, misses[0] * 2 + misses[1])
    assert "1 miss left" in told(widget)
    click(widget, misses[2])
    assert f"Lost: the phrase was “{widget.phrase}”" in told(widget)


def test_both_widgets_work_by_keyboard_in_jupyterlab(tmp_path, page, serious_faults):
    folder = write_handout("hangman_player", tmp_path / "student", solved=True)
    with serving(folder, tmp_path) as lab:
        notebook = lab.open(page, "02_scoring.ipynb")
        tasks = [f"def {task}(" for task in MASTER.notebooks[1].outline.tasks]
        for cell in ["from hangman_lab", "COMMONEST_FIRST =", *tasks]:
            notebook.run(notebook.cell(cell))
        second = notebook.cell("win_rate(my_player)")
        notebook.edit(second, "from hangman_lab import candidate_game; candidate_game()")
        before = notebook.sources()

        game = notebook.widget(second)
        game.locator("button").first.focus()
        page.keyboard.type("x")
        expect(game.locator(".hm-news[role=status]")).to_contain_text("“x” is a")

        thinking = notebook.widget(notebook.cell("watch_player()"))
        news = thinking.locator(".hm-news[role=status]")
        thinking.get_by_label("Phrase").focus()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("At the top\n")
        expect(news).to_contain_text("Board: blank, blank, space")
        page.keyboard.press("Tab")
        for letter in "te":
            page.keyboard.press("Enter")
            expect(news).to_contain_text(f"“{letter}” is a hit")
        expect(thinking.locator(".hm-chosen")).to_contain_text("next")

        assert notebook.sources() == before
        for theme in ("light", "dark"):
            notebook.use_theme(theme)
            assert serious_faults(page, ".hm-frame") == []
