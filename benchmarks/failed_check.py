"""How long a failed check takes with its explanation, beside the same check without it.

python -m benchmarks.failed_check [TASK ...]

Each wrong answer in the corpus is run as far as its first failed visible check. The explanation is
the trace, the line, a game's experiments, and the HTML of them all. An answer that never ends is
left out, since its deadline sets its time. The times are CPU times.
"""

import statistics
import sys
import time

from hangman_lab.checks.drawing import as_html
from tests.corpus.entries import FOLDER, Entry, read_entries
from tests.corpus.trials import failure_of, master_of, names_with

GAMES = ("play_hangman", "play_clever")


def seconds_to_fail(entry: Entry, explains: bool) -> float | None:
    master = master_of(entry.task)
    names = names_with(entry.task, entry.answer(master))
    for test in master.tests_of(entry.task):
        start = time.process_time()
        if failure := failure_of(
            test.visible_source, names, outline=master.outline, explains=explains
        ):
            as_html(failure.report)
            return None if "ran for too long" in str(failure) else time.process_time() - start
    return None


def main(tasks: list[str]) -> None:
    entries = [entry for path in sorted(FOLDER.glob("*/wrong*")) for entry in read_entries(path)]
    times: dict[str, list[tuple[float, float]]] = {}
    for entry in (entry for entry in entries if entry.task in tasks or not tasks):
        if bare := seconds_to_fail(entry, explains=False):
            kind = "games" if entry.task in GAMES else "other checks"
            times.setdefault(kind, []).append((bare, seconds_to_fail(entry, explains=True) or 0))
    for kind, pairs in times.items():
        without, explained = zip(*pairs, strict=True)
        print(
            f"{len(pairs)} failed {kind}, explained: median {statistics.median(explained):.3f} s, "
            f"slowest {max(explained):.2f} s, {sum(explained) / sum(without):.1f} times as long in "
            "all as without the explanation"
        )
    slowest = max((explained for _, explained in times.get("games", [])), default=0)
    sys.exit(0 if slowest < 1 else "A failed game should take under a second.")


if __name__ == "__main__":
    main(sys.argv[1:])
