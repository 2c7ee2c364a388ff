"""Games on any server that speaks the /play protocol."""

from pydantic import BaseModel, Field

from hangman_games.phrases import Status
from hangman_games.players.view import BLANK, View
from hangman_games.players.web import Endpoint

MAX_STATE_LENGTH = 300  # The best player's memory grows with the board.


class RemoteGame(BaseModel, coerce_numbers_to_str=True):
    """A moment in a game, as the server told it."""

    status: Status
    token: str = Field(min_length=1, max_length=2000)
    remaining_guesses: int = Field(gt=-1000, lt=1000)
    state: str = Field(min_length=1, max_length=MAX_STATE_LENGTH)
    _server: Endpoint
    _guessed: str

    def after(self, guess: str) -> "RemoteGame":
        game = _ask(self._server, {"token": self.token, "guess": guess}, self._guessed + guess)
        if game.status != "DEAD" and not _follows(self.state, game.state, guess):
            raise self._server.nonsense(f"the board changed in a way that {guess!r} can't explain")
        return game


def game_server(url: str) -> Endpoint:
    return Endpoint("The server", url, "/play", "Check --url, and --name if you gave one.")


def start_game(server: Endpoint, name: str | None) -> RemoteGame:
    game = _ask(server, {"name": name} if name else {}, guessed="")
    if game.status != "ALIVE":
        raise server.nonsense("a new game is already over")
    return game


def _ask(server: Endpoint, query: dict[str, str], guessed: str) -> RemoteGame:
    game = server.get(query, RemoteGame)
    game._server, game._guessed = server, guessed
    has_blanks = BLANK in game.state
    if game.status == "FREE" and has_blanks:
        raise server.nonsense("the game is won, but the board has blanks")
    if game.status == "ALIVE" and not (has_blanks and View(game.state.lower(), guessed).untried):
        raise server.nonsense("the game continues, but there is nothing left to guess")
    return game


def _follows(before: str, after: str, guess: str) -> bool:
    """Whether the only change is that some blanks have become the guess."""
    return len(before) == len(after) and all(
        old.lower() == new.lower() or (old, new.lower()) == (BLANK, guess)
        for old, new in zip(before, after, strict=True)
    )
