"""`hangman play`."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from hangman_games.word_file import words_for_game
from hangman_lab.home import DATA


class Opponent(StrEnum):
    fair = "fair"
    clever = "clever"
    perfect = "perfect"


def play(
    opponent: Annotated[
        Opponent,
        typer.Option(
            help="fair keeps one word. clever keeps the largest family of words. "
            "perfect keeps the family that forces the most misses."
        ),
    ] = Opponent.clever,
    debug: Annotated[
        bool, typer.Option("--debug", help="Show the host's word, its families and their sizes.")
    ] = False,
    words: Annotated[
        Path,
        typer.Option(metavar="FILE", help="One word per line.", show_default="the classroom list"),
    ] = DATA / "words.txt",
    length: Annotated[
        int | None, typer.Option(metavar="N", help="Letters in the word.", show_default="random")
    ] = None,
    misses: Annotated[
        int, typer.Option(metavar="N", min=1, help="The number of misses that loses the game.")
    ] = 10,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat the same random choices.")
    ] = None,
) -> None:
    """Play Hangman in the terminal, against a host that may cheat.

    \b
    Examples:
      hangman play
      hangman play --opponent fair --length 7 --misses 6
      hangman play --opponent perfect --debug --words animals.txt
    """
    from hangman_games.terminal import TerminalGame

    random = Random(seed)
    candidates = words_for_game(words, length, random)
    if opponent is Opponent.fair:
        candidates = [random.choice(candidates)]
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # stray bytes are only an invalid guess
    letters = len(candidates[0])
    typer.echo(f"Hangman against the {opponent} host. Word length: {letters}. Ctrl-C stops.")
    TerminalGame(candidates, misses, random, opponent is Opponent.perfect, debug).play()
