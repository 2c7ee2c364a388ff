"""Correct games, put together from many wordings and layouts, pass all the checks on games."""

import random
import string
import time
from functools import cache

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from hangman_lab.checks.setting import checking
from tests.support.handouts import COURSE

GALLOWS = " ____\n |  |\n |  {}\n | {}\n_|___"
BANNERS = ["", "*** Welcome to HANGMAN! ***\n" + "-" * 27, "I'm thinking of a word. Good luck :)"]
BOARDS = [
    " ".join,
    "".join,
    str,
    "\n".join,
    lambda tiles: "Word:" + "  ".join(tiles).upper(),
    lambda tiles: "Progress - " + "".join(tiles).replace("_", "-"),
    lambda tiles: "".join(tiles).replace("_", "*"),
    lambda tiles: "So far? " + " ".join(tiles).replace("_", "?"),
    lambda tiles: " ".join(tiles).replace("_", "□"),
    lambda tiles: "| " + " | ".join(tiles) + " |",
    lambda tiles: " ".join(f"[ {tile} ]" for tile in tiles),
    lambda tiles: " ".join(tiles).replace("_", "__"),
    lambda tiles: " ".join(f"\x1b[1;32m{tile}\x1b[0m" for tile in tiles),
]
MISSES = [
    lambda missed, tried: "letters missed: " + " ".join(missed),
    lambda missed, tried: f"Wrong: {sorted(missed) or 'none yet'}",
    lambda missed, tried: f"{set(missed)}",
    lambda missed, tried: "".join(missed).upper(),
    lambda missed, tried: "Tried " + ", ".join(tried),
    lambda missed, tried: "\n".join(f"✗ {letter}" for letter in missed),
    lambda missed, tried: "Available: " + "".join(sorted({*string.ascii_lowercase} - {*tried})),
    lambda missed, tried: " ".join("." if c in tried else c for c in string.ascii_lowercase),
]
EXTRAS = [
    lambda made, left: "",
    lambda made, left: f"You have {left} misses left, and have made {made}.",
    lambda made, left: GALLOWS.format("O" * (made > 0), "/|\\"[:made]),
    lambda made, left: "♥" * left,
]
VERDICTS = [
    ("Hit", "Miss"),
    ("yes", "no"),
    ("Not a miss", "Not a hit"),
    ("Y", "N"),
    ("{} is in the word", "{} is not in the word"),
    ("There are 2 of {}", "There are 0 of {}"),
    ("✓", "✗"),
    ("👍", "👎"),
    ("+", "-"),
    ("Bien", "Raté"),
    ("正确", "错误"),
    ("\x1b[32m{}\x1b[0m", "\x1b[31m{}\x1b[0m"),
]
REVEALS = [str, str.upper, str.title, " ".join, list, '"{}"!'.format, "**{}**".format]
PEEKS = ["(secret word: {0}) # words possible: {1}", "DEBUG {1:,} left, such as {0!r}", "{0}/{1}"]
SIZES = [
    lambda families: "\n".join(f"{key} : {len(families[key])}" for key in sorted(families)),
    lambda families: str({key: len(words) for key, words in families.items()}),
    lambda families: "\n".join(f"{len(w):03} {key} {w}" for key, w in families.items()),
]
CHOICES = {
    "banner": BANNERS,
    "board": BOARDS,
    "misses": MISSES,
    "extra": EXTRAS,
    "verdict": VERDICTS,
    "reveal": REVEALS,
    "peek": PEEKS,
    "sizes": SIZES,
    "peek_at": ["start", "input", "end"],
    "board_at": ["start", "end"],
    "in_prompt": [False, True],
}


def game_in(style, solutions):
    def play(words, left, debug=False):
        tiles, tried, missed, lines = ["_"] * len(words[0]), [], [], [style["banner"]]

        def show(moment):
            if debug and style["peek_at"] == moment:
                lines.append(style["peek"].format(random.choice(words), len(words)))
            if style["board_at"] == moment:
                lines.append(style["extra"](len(missed), left))
                lines.extend([style["board"](tiles), style["misses"](missed, tried)])

        if style["board_at"] == "end":
            lines.append(style["board"](tiles))
        while left and "_" in tiles:
            show("start")
            if not style["in_prompt"]:
                print(*lines, sep="\n")
                lines.clear()
            guess = solutions["clean_guess"](input("\n".join([*lines, "guess a letter: "])), tried)
            lines.clear()
            if guess:
                show("input")
                if debug:
                    lines.append(style["sizes"](solutions["build_families"](guess, words, tiles)))
                words, tiles, left = solutions["clever_turn"](guess, words, tiles, left)
                tried.append(guess)
                missed += [guess] * (guess not in tiles)
                lines.append(style["verdict"][guess not in tiles].format(guess))
                show("end")
        print(*lines, "GAME OVER", style["reveal"](random.choice(words)), sep="\n")
        return left > 0

    return play


@cache
def course():
    master, solutions = COURSE.master("clever_hangman"), {"random": random}
    for notebook in master.notebooks:
        exec("\n".join(statement.source for statement in notebook.solutions), solutions)
    return solutions, [*master.tests_of("play_hangman"), *master.tests_of("play_clever")]


@pytest.mark.slow
@settings(max_examples=100, phases=[Phase.generate])
@given(st.fixed_dictionaries({part: st.sampled_from(ways) for part, ways in CHOICES.items()}))
def test_any_wording_passes(style):
    solutions, tests = course()
    play = game_in(style, solutions)
    games = {"play_clever": play, "play_hangman": lambda secret, left: play([secret], left)}
    assert tests
    with checking(explains=False, clock=time.process_time):
        for test in tests:
            exec(test.source, dict(games))
