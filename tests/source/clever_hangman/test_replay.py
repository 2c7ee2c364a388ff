"""What a student reads when a game goes wrong. The corpus has many more games."""

import pytest

from hangman_lab import check, replay, screens
from hangman_lab.checks.failure import CheckFailed
from source.clever_hangman.lab import reading, verdicts

BOARDS = {"o": "_ o o", "t": "t o o"}


def showing(*screens):
    """A game that shows these screens, with an `input` between each two, and returns True."""

    def game():
        for screen in screens[:-1]:
            input(screen)
        print(screens[-1])
        return True

    return game


def complaint(game, lines):
    """What the check made of these lines says about the game, or None if it passes."""
    source = "\n    ".join(['with check("game", "plays") as case:', *lines])
    try:
        exec(source, {"game": game, "check": check, "replay": replay, "screens": screens})
    except CheckFailed as failure:
        return failure.report.message.splitlines()[2].strip()
    return None


@pytest.mark.parametrize(
    "layout",
    [" ".join, "".join, list, lambda tiles: f"Word: | {' | '.join(tiles).upper()} |  missed: x"],
)
def test_the_first_board_that_differs_is_named_in_any_layout(layout):
    game = showing(*(str(layout(board)) for board in ("___", "_o_", "to_")), "never shown")
    said = complaint(game, [f'replay(case, typing=["o", "t"], boards={BOARDS})'])
    assert said == "After `o`, the board should be `_ o o`. Yours shows `_ o _`."


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        (
            ["", "_ o o", "t o o", ""],
            "After `t`, the game should be over. Yours asks for more input.",
        ),
        (["", "_ o o"], "After `o`, the game should go on. Yours ends, and returns True."),
        (["", " ___\n |  |"], "After `o`, the game should go on. Yours ends, and returns True."),
        ([""], "Before the first guess, the game should go on. Yours ends, and returns True."),
        (["", "_ o _", ""], None),  # A board that differs is for another check to charge.
    ],
)
def test_a_game_with_no_wrong_board_in_sight_is_explained_by_its_end(shown, said):
    assert complaint(showing(*shown), [f'replay(case, typing=["o", "t"], boards={BOARDS})']) == said


def test_a_repeated_input_is_told_from_the_first():
    said = complaint(showing("", "", ""), ['replay(case, typing=["z", "z", "a"])'])
    assert said.startswith("After the second `z`, the game should go on.")


def test_the_older_functions_say_the_same():
    game, play = showing("", "_ _ _", ""), 'game = case(typing=["o", ...])'
    old = complaint(game, [play, 'screens.show_board(game, after=1, board="_ o o")'])
    new = complaint(game, ['replay(case, typing=["o", ...]).after("o").shows_board("_ o o")'])
    assert old == new == "After `o`, the board should be `_ o o`. Yours shows `_ _ _`."


def test_a_turn_that_was_never_typed_is_the_authors_error():
    with pytest.raises(ValueError, match='doesn\'t have "x"'):
        complaint(showing("", ""), ['replay(case, typing=["o"]).after("x")'])


@pytest.mark.parametrize(
    ("for_hit", "for_miss"),
    [
        ("Correct!", "Sorry."),
        ("z is in the word", "z isn't in the word"),
        ("✓", "✗"),
        ("A hit! _ _ z z missed: q", "A miss. _ _ z z missed: q"),
    ],
)
def test_a_plain_swap_of_hit_and_miss_is_seen(for_hit, for_miss):
    hit, miss = verdicts.wording(for_hit, "qz"), verdicts.wording(for_miss, "qz")
    assert verdicts.are_swapped(miss, hit)
    assert not verdicts.are_swapped(hit, miss)


@pytest.mark.parametrize(
    ("for_hit", "for_miss"),
    [
        ("Not a miss", "Not a hit"),
        ("Not bad!", "Good try"),
        ("Missed? no", "Missed? yes"),
        ("Oh no, you got one", "Good for me"),
        ("No miss this time", "Nice try"),
        ("No life lost", "Good try"),
    ],
)
def test_a_playful_verdict_is_not_called_a_swap(for_hit, for_miss):
    assert not verdicts.are_swapped(verdicts.wording(for_hit, ""), verdicts.wording(for_miss, ""))


@pytest.mark.parametrize(
    ("screen", "listed"),
    [
        ("_ _ z z    missed: q j z    misses left: 3", [["q", "j", "z"]]),
        ("wrong letters: ['q', 'j'] - - z z", [["q", "j"]]),
        ("tried: q j z", []),
        ("hits and misses: q j z", []),
    ],
)
def test_only_a_heading_that_says_missed_makes_a_list_of_misses(screen, listed):
    assert reading.lists_of_misses(screen) == listed
