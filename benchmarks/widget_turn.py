"""What a turn of the clever game costs, beside the student's own functions on the same turn.

Runs in a real kernel, in a student's folder that holds the worked notebooks. So the widget's
time includes looking for saved fixes and sending its changes, but not a browser's drawing.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TARGET_MS = 50
ROUNDS = 15
LENGTH = 7  # The commonest, and the first guess is the dearest: it splits every word.


def milliseconds(action: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - start)


def own_turn(names: dict[str, Any], words: list[str], board: list[str], peek: bool) -> None:
    """The calls that the widget makes on a first guess."""
    guess = names["clean_guess"]("e", [])
    _, after, misses_left = names["clever_turn"](guess, words, board, 10)
    names["format_knowledge"](after)
    names["game_status"](after, misses_left)
    if peek:
        names["family_counts"](names["build_families"](guess, words, board))


def measure(names: dict[str, Any]) -> None:
    """Runs in the kernel, on the notebook's globals."""
    from source.clever_hangman.lab.widgets.clever import CleverGame

    game = CleverGame(names)
    game.length.value = LENGTH
    print(f"Median of {ROUNDS} first guesses. Target: at most {TARGET_MS} ms more.")
    extras = []
    for label, peek, saved in [
        ("peek off", False, False),
        ("peek on", True, False),
        ("peek on, just after a save", True, True),
    ]:
        game.peek.value = peek
        own, whole = [], []
        for _ in range(ROUNDS):
            game.new_game.click()
            assert game.position, game.news.value
            words, board = game.position.words, game.position.board
            if saved:
                Path("04_clever_hangman.ipynb").touch()
            own.append(milliseconds(own_turn, names, words, board, peek))
            whole.append(milliseconds(game.keyboard.keys["e"].click))
            assert game.position.guessed == ("e",) and not game.report.value, game.news.value
        extras.append(median(whole) - median(own))
        print(
            f"{label:27} {len(words):,} words: functions {median(own):.1f} ms, widget "
            f"{median(whole):.1f} ms ({median(whole) / median(own):.2f}x), {extras[-1]:+.1f} ms"
        )
    assert max(extras) <= TARGET_MS, "The widget misses its target."


def main() -> None:
    from jupyter_client.manager import start_new_kernel

    from tests.support.handouts import write_handout

    with TemporaryDirectory() as folder:
        write_handout("clever_hangman", Path(folder), solved=True)
        manager, client = start_new_kernel(cwd=folder)
        try:
            reply = client.execute_interactive(
                "import contextlib, sys, hangman_lab\n"
                "with contextlib.redirect_stdout(None):\n"
                "    hangman_lab.load_earlier(before='05_perfect_host')\n"
                f"sys.path.append({str(ROOT)!r})\n"
                "from benchmarks.widget_turn import measure\n"
                "measure(globals())",
                timeout=300,
            )
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    sys.exit(reply["content"]["status"] != "ok")


if __name__ == "__main__":
    main()
