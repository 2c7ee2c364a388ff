"""`hangman play`."""

import io
import sys
from enum import Enum
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from hangman_games.word_file import read_word_file
from hangman_lab.home import DATA


class Opponent(str, Enum):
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
    from hangman_games.hosts import Host, clever_host, fair_host, perfect_host
    from hangman_games.terminal import TerminalGame

    random = Random(seed)
    word_file = read_word_file(words)
    if skipped := word_file.unplayable_lines:
        typer.echo(
            f"Each line of {words} must be one word, of the letters a to z. "
            f"Lines skipped: {len(skipped)}, starting at line {skipped[0]}.",
            err=True,
        )
    if length is None:
        length = word_file.random_length(random)
    candidates = word_file.of_length(length)
    if opponent is Opponent.fair:
        candidates = [random.choice(candidates)]
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # stray bytes are only an invalid guess

    hosts: dict[Opponent, Host] = {
        Opponent.fair: fair_host,
        Opponent.clever: clever_host,
        Opponent.perfect: perfect_host,
    }
    typer.echo(f"Hangman against the {opponent.value} host. Word length: {length}. Ctrl-C stops.")
    TerminalGame(hosts[opponent], candidates, misses, random, debug).play()
