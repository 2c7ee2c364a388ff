"""How long a failed check takes with its trace and line, beside the same check without them.

python -m benchmarks.failed_check

Each wrong answer in the corpus is run as far as its first failed visible check. One that never
ends is left out, since its deadline sets its time.
"""

import io
import statistics
import sys
import time
from contextlib import redirect_stdout
from itertools import groupby

from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.setting import checking
from hangman_lab.notebooks.program import Program
from tests.corpus.entries import FOLDER, Entry, read_entries
from tests.support.bench import Bench, bench_for


def seconds_to_fail(entry: Entry, bench: Bench, explains: bool) -> float | None:
    program = Program()
    program.expect(dict.fromkeys(bench.master.tasks, ""))
    program.run(bench.work(entry.task, entry.answer(bench.master)).program)
    with checking(outline=bench.master.outline, explains=explains), redirect_stdout(io.StringIO()):
        for test in bench.master.tests_of(entry.task):
            start = time.perf_counter()
            try:
                exec(test.visible_source, {**program.names, "__name__": "checks"})
            except CheckFailed as failure:
                endless = "ran for too long" in failure.report.message
                return None if endless else time.perf_counter() - start
    return None


def main() -> None:
    entries = [entry for path in sorted(FOLDER.glob("*/wrong*")) for entry in read_entries(path)]
    bare, explained = [], []
    for assignment, group in groupby(entries, lambda entry: entry.assignment):
        with bench_for(assignment) as bench:
            bench.remote.folder.reset({})  # The checks read the assignment's data there.
            for entry in group:
                if seconds := seconds_to_fail(entry, bench, explains=False):
                    bare.append(seconds)
                    explained.append(seconds_to_fail(entry, bench, explains=True) or 0)
    for name, times in (("without", bare), ("with", explained)):
        print(
            f"{len(times)} failed checks {name} a trace and a line: median "
            f"{statistics.median(times):.3f} s, slowest {max(times):.2f} s, "
            f"{sum(each >= 1 for each in times)} of a second or more"
        )
    print(f"  {sum(explained) / sum(bare):.1f} times as long in all")
    sys.exit(0 if max(explained) < 1 else "The target was missed.")


if __name__ == "__main__":
    main()
