"""What a turn of the clever game and `compare_hosts` cost, beside the student's own functions.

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
COMPARING_TARGET_SECONDS = 5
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
    from source.clever_hangman.lab.widgets.games import CleverGame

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


def measure_comparing(names: dict[str, Any]) -> None:
    """`compare_hosts` with a host as slow as the greedy one, on the five-letter words."""
    own = []

    def my_host(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = names["clever_turn"](*arguments)
        own.append(time.perf_counter() - start)
        return result

    names["my_host"] = my_host
    seconds = milliseconds(exec, "hangman_lab.compare_hosts(my_host)", names) / 1000
    hosts = 2 * sum(own)  # The greedy host plays the same games.
    print(
        f"compare_hosts: {seconds:.1f} s, {seconds / hosts:.2f}x the student's two hosts alone. "
        f"Target: under {COMPARING_TARGET_SECONDS} s."
    )
    assert seconds < COMPARING_TARGET_SECONDS, "compare_hosts misses its target."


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
                "from benchmarks.widget_turn import measure, measure_comparing\n"
                "measure(globals())\n"
                "measure_comparing(globals())",
                timeout=300,
            )
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    sys.exit(reply["content"]["status"] != "ok")


if __name__ == "__main__":
    main()
