"""The `hangman` command."""

import errno
import io
import sys
from tempfile import gettempdir
from typing import Annotated

import typer

from autograder.commands.course import build, init, status
from autograder.commands.export import export
from autograder.commands.grade import grade
from autograder.commands.mark import mark
from autograder.course.errors import CourseError
from hangman_games.commands.play import play
from hangman_games.commands.serve import serve
from hangman_games.commands.solve import solve
from hangman_games.errors import GameError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Plain text, which screen readers and logs can follow.
)
for command in (init, status, build, grade, mark, play, serve, solve):
    app.command(short_help=str(command.__doc__).splitlines()[0])(command)
app.add_typer(export, name="export")


def _show_version(asked: bool) -> None:
    if asked:
        from autograder.course.new import kit_version

        typer.echo(f"hangman {kit_version()}")
        raise typer.Exit


@app.callback()
def hangman(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Clever Hangman as a Jupyter course: hand it out, grade it, and play.

    \b
    Examples:
      hangman init my-course
      hangman grade clever_hangman download.zip
      hangman play --debug
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it lacks most symbols.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (CourseError, GameError) as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(_explain(error))
    except MemoryError:
        sys.exit("This machine ran out of memory. Free some, and run the command again.")


def _explain(error: OSError) -> str:
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        disk = "that disk" if error.filename else f"the disk of the course or of {gettempdir()}"
        return f"{cause}. Free some space on {disk}, and run the command again."
    return f"{cause}. Fix that, and run the command again."


if __name__ == "__main__":
    main()
