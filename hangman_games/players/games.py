"""Playing a game to its end, and how far a win rate can be trusted."""

from dataclasses import dataclass
from math import sqrt
from typing import Protocol

from hangman_games.phrases import Status
from hangman_games.players.view import Player, View


class Game(Protocol):
    """A moment in a game, on this computer or on a server."""

    @property
    def state(self) -> str: ...
    @property
    def status(self) -> Status: ...
    @property
    def remaining_guesses(self) -> int: ...
    def after(self, guess: str) -> "Game": ...


@dataclass(frozen=True)
class GameResult:
    won: bool
    state: str
    guesses: str


def play(player: Player, game: Game) -> GameResult:
    """The player is shown a view, and never the game, so it can't see the phrase."""
    guessed = ""
    while game.status == "ALIVE":
        letter = player(View(game.state.lower(), guessed, max(game.remaining_guesses, 1)))
        guessed += letter
        game = game.after(letter)
    return GameResult(game.status == "FREE", game.state, guessed)


def confidence_interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the win rate."""
    z = 1.96
    centre = wins + z**2 / 2
    reach = z * sqrt(wins * (games - wins) / games + z**2 / 4)
    return max(0, centre - reach) / (games + z**2), min(1, (centre + reach) / (games + z**2))


def describe_rate(wins: int, games: int) -> str:
    low, high = confidence_interval(wins, games)
    return f"{wins / games:.1%} (95% interval {low:.1%} to {high:.1%})"
