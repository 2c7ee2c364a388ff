"""`hangman serve`."""

from pathlib import Path
from typing import Annotated

import typer

from hangman_games.phrases import read_phrases


def serve(
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other computers in."),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port. 0 picks a free one.")
    ] = 8000,
    db: Annotated[
        str, typer.Option(metavar="URL", help="A sqlite://, mysql:// or mariadb:// database.")
    ] = "sqlite:///hangman.db",
    phrases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="New phrases for the database, one per line."),
    ] = None,
    misses: Annotated[
        int, typer.Option(metavar="N", min=1, max=26, help="How many misses lose a game.")
    ] = 3,
    games_per_minute: Annotated[
        int, typer.Option(metavar="N", min=1, help="The limit on one address's new games.")
    ] = 10_000,
) -> None:
    """Run the game server: a page for people, /play for programs, and a leaderboard.

    \b
    Examples:
      hangman serve
      hangman serve --host 0.0.0.0 --phrases tournament.txt
      hangman serve --db mysql://USER:PASSWORD@localhost/hangman
    """
    from hangman_games.server.app import make_app
    from hangman_games.server.database import open_database
    from hangman_games.server.listening import listen, run, url_of
    from hangman_games.server.store import stock_phrases

    # A bad file or a busy port stops the command before it changes the database.
    replacements = read_phrases(phrases) if phrases else None
    with listen(host, port) as listener, open_database(db) as engine:
        in_play = stock_phrases(engine, replacements)
        app = make_app(engine, in_play, misses, games_per_minute)
        typer.echo(f"Hangman is at {url_of(listener)} (phrases: {len(in_play)}). Ctrl+C stops it.")
        run(app, listener)
