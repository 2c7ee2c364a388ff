"""`hangman solve`."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hangman_games.errors import GameError
from hangman_games.phrases import PhraseGame, read_phrases
from hangman_games.players.games import Game, describe_rate, play
from hangman_games.players.view import Player, printable

DEFAULT_GAMES = 10


class PlayerName(StrEnum):
    best = "best"
    article = "article"


def solve(
    datamuse_url: Annotated[
        str | None,
        typer.Argument(metavar="[URL]", help="After --datamuse: another address for the service."),
    ] = None,
    player: Annotated[
        PlayerName | None, typer.Option(help="Who plays. By default, best.", show_default=False)
    ] = None,
    datamuse: Annotated[
        bool, typer.Option("--datamuse", help="The article's player, with words from Datamuse.")
    ] = False,
    phrases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play these phrases, one per line.")
    ] = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="Play a server: its address, up to /play."),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help=f"How many games. By default, {DEFAULT_GAMES} on a server, or the whole file.",
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="For the server's leaderboard.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only a JSON summary.")] = False,
) -> None:
    """Let the computer guess phrases, from a file or on a server, and count its wins.

    \b
    Examples:
      hangman solve --phrases phrases.txt
      hangman solve --player article --phrases phrases.txt --json
      hangman solve --player article --datamuse --phrases phrases.txt
      hangman solve --url http://127.0.0.1:8000 --games 100 --name Robot
    """
    if datamuse_url is not None and not datamuse:
        raise GameError(f"Put --phrases, --url or --datamuse before {datamuse_url!r}.")
    if datamuse and player is PlayerName.best:
        raise GameError("Only the article's player uses --datamuse. Choose --player article.")
    player = player or (PlayerName.article if datamuse else PlayerName.best)

    with ExitStack() as stack:
        new_games = _new_games(stack, phrases, url, games, name)
        guesser = _datamuse_player(stack, datamuse_url) if datamuse else load_player(player)
        wins, played = _play_all(guesser, new_games, quiet=as_json)
    if as_json:
        typer.echo(json.dumps({"player": player, "games": played, "wins": wins}))
    else:
        typer.echo(f"\nThe {player} player won {wins} of {played}: {describe_rate(wins, played)}.")


def load_player(name: PlayerName) -> Player:
    if name is PlayerName.article:
        from hangman_games.players.article import ArticlePlayer, local_lookup

        return ArticlePlayer(local_lookup())
    from hangman_games.players.best import BestPlayer
    from hangman_games.players.model_file import load_model

    return BestPlayer(load_model())


def _datamuse_player(stack: ExitStack, url: str | None) -> Player:
    from hangman_games.players.article import ArticlePlayer
    from hangman_games.players.datamuse import DATAMUSE, datamuse_lookup

    lookup = stack.enter_context(datamuse_lookup(DATAMUSE if url is None else url))
    typer.echo("Words and their frequencies come from the Datamuse API.", err=True)
    return ArticlePlayer(lookup)


def _new_games(
    stack: ExitStack, phrases: Path | None, url: str | None, count: int | None, name: str | None
) -> Iterable[Game]:
    if phrases is not None and url is None:
        if name is not None:
            raise GameError("--name is for a server's leaderboard. Use it with --url.")
        return map(PhraseGame, read_phrases(phrases)[:count])
    if url is not None and phrases is None:
        from hangman_games.players.client import game_server, start_game

        server = stack.enter_context(game_server(url))
        return (start_game(server, name) for _ in range(count or DEFAULT_GAMES))
    raise GameError(
        "Say what to play, with just one of these: --phrases FILE for a file with a phrase on "
        "each line, or --url URL --games N for a server."
    )


def _play_all(player: Player, games: Iterable[Game], quiet: bool) -> tuple[int, int]:
    wins = played = 0
    try:
        for game in games:
            result = play(player, game)
            wins, played = wins + result.won, played + 1
            if not quiet:
                verdict = "won " if result.won else "lost"
                typer.echo(f"{verdict}  {printable(result.state)}  ({result.guesses})")
    except GameError as error:
        if played:
            raise GameError(
                f"{error}\nUntil then, the player had won {wins} of {played}."
            ) from error
        raise
    return wins, played
