"""Phrases, games and standings, kept in the database so that any server can answer any guess."""

import re
import secrets
from collections.abc import Sequence

from sqlalchemy import Engine, RowMapping, bindparam, case, func, select

from hangman_games.phrases import PhraseGame, read_phrases
from hangman_games.server.database import exclusive
from hangman_games.server.schema import games, phrases
from hangman_lab.home import DATA

TOKEN_DIGITS = 24
GAMES_TO_RANK = 10
MAX_STANDINGS = 1000
GAMES_REMEMBERED = 20_000

_TOKEN = re.compile(f"[0-9]{{{TOKEN_DIGITS}}}")
_START = games.insert()
_READ = select(games.c.phrase, games.c.guessed, games.c.misses_allowed).where(
    games.c.token == bindparam("game")
)
_ADVANCE = games.update().where(
    games.c.token == bindparam("game"), games.c.guessed == bindparam("before")
)


class UnknownToken(LookupError):
    """No game has this token."""


def stock_phrases(engine: Engine, replacements: list[str] | None) -> list[str]:
    """The database's phrases, after any replacement. An empty database gets the shipped ones."""
    with exclusive(engine) as connection:
        stored = list(connection.scalars(select(phrases.c.phrase).order_by(phrases.c.id)))
        wanted = list(dict.fromkeys(replacements or stored or read_phrases(DATA / "phrases.txt")))
        if wanted != stored:
            connection.execute(phrases.delete())
            connection.execute(phrases.insert(), [{"phrase": phrase} for phrase in wanted])
    return wanted


class Games:
    """Each method has committed its change by the time that it returns."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # This spares most guesses a read. It may be out of date, so no reply rests on it alone.
        self._last_seen: dict[str, PhraseGame] = {}

    def start(self, game: PhraseGame, name: str | None) -> str:
        """Save a new game, and return its token."""
        # No leading zero, so that a client may keep the token as a number.
        lowest = 10 ** (TOKEN_DIGITS - 1)
        token = str(lowest + secrets.randbelow(9 * lowest))
        row = {"token": token, "name": name, "status": game.status, **vars(game)}
        with self._engine.connect() as connection:
            connection.execute(_START, row)
        self._remember(token, game)
        return token

    def find(self, token: str) -> PhraseGame:
        if _TOKEN.fullmatch(token):
            with self._engine.connect() as connection:
                if row := connection.execute(_READ, {"game": token}).first():
                    return PhraseGame(*row)
        raise UnknownToken

    def guess(self, token: str, letter: str) -> PhraseGame:
        if seen := self._last_seen.pop(token, None):
            after = seen.after(letter)
            if after != seen and self._advance(token, seen, after):
                return after
        # Each further turn of the loop means that another letter got in first, so it ends.
        while True:
            before = self.find(token)
            after = before.after(letter)
            if after == before or self._advance(token, before, after):
                return after

    def _advance(self, token: str, before: PhraseGame, after: PhraseGame) -> bool:
        """Save `after`, unless the saved game is no longer `before`."""
        which = {"game": token, "before": before.guessed}
        change = {"guessed": after.guessed, "status": after.status}
        with self._engine.connect() as connection:
            saved = connection.execute(_ADVANCE, which | change).rowcount == 1
        if saved:
            self._remember(token, after)
        return saved

    def _remember(self, token: str, game: PhraseGame) -> None:
        if len(self._last_seen) >= GAMES_REMEMBERED:
            self._last_seen.clear()
        self._last_seen[token] = game


def standings(engine: Engine) -> Sequence[RowMapping]:
    """Named players by win rate, those with few games last. A game is lost until it is won."""
    played = func.count()
    wins = func.count(case((games.c.status == "FREE", 1)))
    # MySQL would round a quotient of whole numbers to four places.
    rate = wins * 1_000_000 / played
    too_few = case((played < GAMES_TO_RANK, 1), else_=0)
    rank = case((played >= GAMES_TO_RANK, func.rank().over(order_by=(too_few, rate.desc()))))
    query = (
        select(rank.label("rank"), games.c.name, played.label("games"), wins.label("wins"))
        .where(games.c.name.is_not(None))
        .group_by(games.c.name)
        .order_by(too_few, rate.desc(), played.desc(), games.c.name)
        .limit(MAX_STANDINGS)
    )
    with engine.connect() as connection:
        return connection.execute(query).mappings().all()
