"""`compare_hosts`: play hosts against computer players, and chart the misses that each forces."""

import random
import sys
from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.frame import counted, show_card
from hangman_lab.widgets.rehearsal import is_rehearsal
from hangman_lab.widgets.student import Fault, Student, Unwritten, print_fault

from . import dictionaries, shapes
from .computer import PLAYERS, always_miss_host, fair_host, first_position
from .play import Position

GAMES = 12  # For each host and player. More would steady the averages, but make the student wait.
NO_LIMIT = 26  # More misses than a game can have.
MAX_WORDS = 10_000
Host = Callable[[str, Position], Position]
Averages = dict[str, list[float]]  # For each host, the misses of each player.


class Referee:
    """Makes a `Host` of a student's function, and stops the game if that function lies."""

    def __init__(self, student: Student, name: str) -> None:
        self.student, self.name = student, name
        self.kept: list[str] = []  # The host may keep fewer words than the player thinks possible.

    def __call__(self, guess: str, now: Position) -> Position:
        if not now.guessed:
            self.student.begin_turn()  # A whole game gets the time of one turn in a widget.
            self.kept = now.words
        said = shapes.host_turn(self.student, self.name, guess, replace(now, words=self.kept))
        truth = fair_host(guess, replace(now, secret=said.words[0]))
        unfit = set(said.words).difference(truth.words if said.board == truth.board else ())
        if unfit:
            lie = f"It shows {' '.join(said.board)}, but keeps “{min(unfit)}”, which doesn't fit."
        elif said.misses_left != truth.misses_left:
            verdict = "A hit is free" if guess in truth.board else "A miss costs one"
            lie = f"{verdict}, but misses_left goes from {now.misses_left} to {said.misses_left}."
        else:
            self.kept = said.words
            return truth
        cause = self.student.failing_task()
        raise Fault(cause.headline if cause else f"✗ {self.name} tells a lie.", lie)


def misses_in_game(host: Host, player: str, words: list[str], seed: int) -> int:
    """Play until the word is found. A `Fault` from the host gains the turns that led to it."""
    random.seed(seed)  # For the host.
    chance = random.Random(f"player {seed}")
    now = first_position(words, NO_LIMIT)
    turns = [f"The game, against the “{player}” player:"]
    while now.status == "playing":
        guess = PLAYERS[player](now, chance)
        try:
            now = host(guess, now)
        except Unwritten:
            raise
        except Fault as fault:
            turns.append(f"  guess {guess}   ◀ it went wrong here")
            raise Fault(fault.headline, "\n".join([*turns, fault.details]).strip()) from None
        turns.append(f"  guess {guess}   {' '.join(now.board)}")
    return len(now.missed)


def _contestants(hosts: tuple[Any, ...], names: dict[str, Any]) -> dict[str, Host]:
    found: dict[str, Host] = {"fair host": fair_host, "always-miss host": always_miss_host}
    found["greedy host"] = Referee(Student(names), "clever_turn")
    for number, host in enumerate(hosts, start=1):
        if not callable(host):
            advice = "Give its name with no quotes or parentheses, as in compare_hosts(my_host)."
            raise Fault(f"✗ Host number {number} isn't a function.", advice)
        name = getattr(host, "__name__", "host")
        label = f"{name} ({number})" if name in found else name
        found[label] = Referee(Student({**names, name: host}), name)
    return found


def _measure(hosts: dict[str, Host], words: list[str], games: int) -> Averages:
    averages = {}
    for label, host in hosts.items():
        progress, fault = f"Playing {label} …", None
        print(progress, end="\r", flush=True)
        try:
            averages[label] = [
                sum(misses_in_game(host, player, words, seed) for seed in range(games)) / games
                for player in PLAYERS
            ]
        except Fault as stopped:
            fault = Fault(f"{stopped.headline} The chart leaves out {label}.", stopped.details)
        print(" " * len(progress), end="\r")
        if warning := fault or (isinstance(host, Referee) and host.student.failing_task()):
            print_fault(warning)
            print()
    return averages


def _show_chart(averages: Averages, caption: str) -> None:
    longest = max(map(max, averages.values())) or 1
    heads = "".join(f'<th scope="col">{player} player</th>' for player in PLAYERS)
    rows = [f'<tr><th scope="col">Host</th>{heads}</tr>']
    lines = [caption, " " * 20 + "".join(f"{player:>16}" for player in PLAYERS)]
    for label, misses in averages.items():
        style = "" if label.endswith(" host") else "hm-chosen"  # No function's name has a space.
        bars = "".join(
            f'<td class="hm-bar">{each:.1f}<span style="width:{each / longest:.1%}"></span></td>'
            for each in misses
        )
        rows.append(f'<tr class="{style}"><th scope="row">{escape(label)}</th>{bars}</tr>')
        lines.append(f"{label:20}" + "".join(f"{each:16.1f}" for each in misses))
    table = f'<table class="hm-chart hm-grid"><caption>{caption}</caption>{"".join(rows)}</table>'
    show_card(table, "\n".join(lines))


def compare_hosts(*hosts: Callable[..., Any], words: Any = None) -> None:
    """Chart the misses that your `hosts` force, beside three other hosts.

    Each host has the parameters and the result of `clever_turn`. The games use the five-letter
    words, or your own list `words`. They have no limit on misses: `misses_left` starts at 26.
    What a host prints isn't shown.
    """
    if under_nbgrader():
        return
    games, luck = 2 if is_rehearsal() else GAMES, random.getstate()
    try:
        given = dictionaries.course_words() if words is None else words
        words = sorted(dictionaries.tidied(given, most=MAX_WORDS))
        averages = _measure(_contestants(hosts, sys._getframe(1).f_globals), words, games)
    except Fault as fault:
        print_fault(fault)
        return
    finally:
        random.setstate(luck)  # Or the student's next game would always be the same.
    on = f"{games} games on {counted(len(words), 'word')}"
    _show_chart(averages, f"Average misses in {on}. A host with more misses is harder to beat.")
