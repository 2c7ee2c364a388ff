from dataclasses import replace
from xml.etree import ElementTree

import pytest

import hangman_lab
from hangman_lab.checks.setting import NO_OUTLINE, checking
from hangman_lab.notebooks import earlier
from hangman_lab.widgets import frame, student
from source.clever_hangman.lab.widgets import dictionaries, games
from source.clever_hangman.lab.widgets.games import CleverGame, FairGame, TileGame
from source.clever_hangman.lab.widgets.pictures import PICTURES, picture
from tests.support.widget_driver import click, text, told, type_in

TWELVE = dictionaries.read("twelve")
GAMES = {"tile": TileGame, "fair": FairGame, "clever": CleverGame}


@pytest.fixture
def level(kernel):
    """A notebook in which the only word is "level"."""
    kernel.run("def load_words(path, length): return ['level']")
    return kernel


@pytest.mark.parametrize("name", GAMES)
def test_a_game_is_won_and_repeats_and_nonsense_cost_nothing(level, name):
    widget = GAMES[name](level)
    click(widget, "ez")
    assert "Miss" in told(widget) and "Board: blank, e, blank, e, blank" in told(widget)
    type_in(widget, "z7é e")
    assert widget.position.missed == ("z",) and "You have tried “e” already" in told(widget)
    assert [widget.keyboard.keys[key].tooltip for key in "eza"] == ["e, a hit", "z, a miss", "a"]
    type_in(widget, "Lvq")
    assert "You won" in told(widget) and widget.position.missed == ("z",)
    widget.new_game.click()
    assert widget.position.guessed == () and len(widget.keyboard.unused) == 26


@pytest.mark.parametrize("name", GAMES)
def test_a_loss_tells_the_word_and_nothing_does_before(level, name):
    widget = GAMES[name](level)
    widget.misses.value = 4
    click(widget, "abc")
    assert "level" not in widget.stage.value + widget.panel.value + told(widget)
    click(widget, "d")
    assert "You lost. The word was “level”" in told(widget)


def test_every_length_on_offer_has_words(kernel):
    widget = GAMES["fair"](kernel)
    for length in widget.length.options:
        widget.length.value = length
        assert len(widget.position.secret) == length


def test_peek_shows_the_handouts_families_even_if_switched_on_late(kernel):
    kernel.run(f"def load_words(path, length): return {TWELVE}")
    widget = CleverGame(kernel)
    widget.length.value = 4
    click(widget, "o")
    assert not widget.panel.value
    widget.peek.value = True
    assert widget.position.secret in ("noon", "room", "hoop")
    assert f"Secret word: {widget.position.secret} Words possible: 3" in text(widget.panel)
    assert "12 words into 6 families _ o o _ 3 ◀ kept" in text(widget.panel)


@pytest.mark.parametrize(
    ("name", "task", "body", "said"),
    [
        ("tile", "load_words", "return []", "no words of 5 letters"),
        ("tile", "load_words", "return ['four\\n']", "isn't a word of 5"),
        ("tile", "load_words", "return 'level'", "a list of strings"),
        ("tile", "start_knowledge", "return '_____'", "list of 5 one-character"),
        ("tile", "start_knowledge", "return ['-'] * 5", "a blank is"),
        ("tile", "format_knowledge", "print('_ _')", "return statement? format_knowledge printed"),
        ("tile", "clean_guess", "return None", "every new letter does"),
        ("tile", "clean_guess", "return ['e']", "Only a new letter"),
        ("tile", "find_positions", "return 1", "list of whole numbers"),
        ("tile", "find_positions", "return 1 / 0", "line 2 of find_positions: return 1 / 0"),
        ("tile", "find_positions", "raise SystemExit", "stopped with an error"),
        ("tile", "find_positions", "input()", "called input()"),
        ("tile", "find_positions", "raise NotImplementedError()", "isn't written yet"),
        ("tile", "game_status", "return {}", '"won", "lost" or "playing"'),
        ("fair", "take_turn", "return list('_e_e_')", "2 values"),
        ("fair", "take_turn", "return list('_e_e_'), '8'", "whole number"),
        ("clever", "clever_turn", "return [], list('_____'), 9", "never empty"),
        ("clever", "clever_turn", "return ['lever'], list('_e_e_'), 10", "isn't one of the words"),
        ("clever", "clever_turn", "return ['level'], '_ e _ e _', 10", "one-character strings"),
    ],
)
def test_a_fault_is_named_and_the_game_goes_on_once_it_is_fixed(level, name, task, body, said):
    right = level[task]
    level.run(f"def {task}(*arguments):\n    {body}")
    widget = GAMES[name](level)
    click(widget, "e")
    assert task in text(widget.news) and said in told(widget)
    level[task] = right
    click(widget, "e")
    assert widget.position.guessed == ("e",) and "Hit" in told(widget) and not widget.report.value


@pytest.mark.parametrize(
    ("task", "result"),
    [
        ("game_status", "'won'"),
        ("game_status", "'playing'"),
        ("take_turn", "list('_____'), -5"),
        ("take_turn", "list('<<<<<'), 10**9"),
    ],
)
def test_a_game_can_be_drawn_whatever_wrong_code_says(level, task, result):
    level.run(f"def {task}(*arguments): return {result}")
    widget = GAMES["fair"](level)
    for letter in "abcdfghijk":
        widget.keyboard.press(letter)
    assert "Misses left" in text(widget.stage) and len(widget.stage.value) < 5000
    assert "<<" not in widget.stage.value


def test_only_the_lengths_in_the_word_list_are_on_offer(kernel, monkeypatch, tmp_path):
    monkeypatch.setattr(dictionaries, "WORDS", tmp_path / "words.txt")
    dictionaries.WORDS.write_text("cat\nhorse\n")
    assert GAMES["fair"](kernel).length.options == (3, 5)


def test_an_unwritten_helper_is_named(level):
    level.run("def change_knowledge(*arguments):\n    raise NotImplementedError()")
    widget = GAMES["fair"](level)
    click(widget, "e")
    assert "change_knowledge isn't written yet" in told(widget)
    del level["take_turn"]
    click(widget, "e")
    assert "doesn't know a function called take_turn" in told(widget)


def test_an_endless_loop_is_stopped_once_for_a_run_of_letters(level, monkeypatch):
    monkeypatch.setattr(student, "TURN_SECONDS", 0.5)
    level["calls"] = []
    level.run("def take_turn(*given):\n    calls.append(1)\n    while True: print('<i>' * 99)")
    widget = GAMES["fair"](level)
    type_in(widget, "abc")
    assert "take_turn didn't finish" in told(widget) and "line 3 of take_turn" in told(widget)
    assert len(level["calls"]) == 1
    assert "<i>" not in widget.report.value and len(widget.report.value) < 10_000


def test_the_calls_of_a_turn_share_its_time(level, monkeypatch):
    monkeypatch.setattr(student, "wall_clock", iter([0, 3]).__next__)
    runner = student.Student(level)
    runner.begin_turn()
    with pytest.raises(student.TurnTooSlow):
        runner.call("start_knowledge", 3)


def test_each_turn_takes_up_saved_fixes(level, monkeypatch):
    widget = GAMES["fair"](level)
    fix = "def format_knowledge(knowledge): return '<b>fixed'"
    monkeypatch.setattr(earlier, "refresh", lambda: level.run(fix))
    click(widget, "e")
    assert "<b>fixed" in text(widget.stage)


def test_the_picture_is_the_courses_until_the_player_switches(level):
    with checking(outline=replace(NO_OUTLINE, picture="snowman")):
        widget = GAMES["fair"](level)
    click(widget, "z")
    assert "A snowman, 12% melted. Misses: 1 of 8." in widget.stage.value
    widget.picture.value = "gallows"
    assert "as far as the rope. Misses: 1 of 8." in widget.stage.value


@pytest.mark.parametrize("name", PICTURES)
def test_every_miss_changes_the_picture_and_its_text(name):
    for allowed in games.MISSES:
        drawn = [picture(name, made, allowed) for made in range(allowed + 1)]
        texts = {ElementTree.fromstring(svg).get("aria-label").split(".")[0] for svg in drawn}
        assert len(texts) == len({svg.partition(">")[2] for svg in drawn}) == allowed + 1


@pytest.mark.parametrize(
    "call",
    [
        *["mystery_game()", "tile_game()", "fair_game()", "clever_game()", "family_explorer()"],
        "game_tree(['at', 'an'])",
    ],
)
def test_a_play_cell_shows_its_widget_except_under_nbgrader(kernel, monkeypatch, call):
    shown = []
    monkeypatch.setattr(frame.Frame, "show", lambda widget: shown.append(widget))
    kernel["hangman_lab"] = hangman_lab
    kernel.run(f"returned = hangman_lab.{call}")
    assert kernel["returned"] is None and "Click a letter" in told(shown[0])
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    kernel.run(f"hangman_lab.{call}")
    assert len(shown) == 1
