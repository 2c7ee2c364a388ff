"""Show the marks and hints of some corpus files: `python -m tests.corpus.report FILE ...`."""

import sys
from collections import Counter
from pathlib import Path

from tests.bench import bench_for
from tests.corpus.entries import read_entries, try_entry


def main(paths):
    totals = {"visible": Counter(), "judge": Counter()}
    for path in paths:
        with bench_for(path.parent.name) as bench:
            for entry in read_entries(path):
                trial = try_entry(entry, bench)
                notes = [f"harms {trial.harmed}"] if trial.harmed else []
                if entry.correct:
                    notes += [verdict.detail for verdict in trial.failed.values()]
                else:
                    for where, total in totals.items():
                        total[trial.hinted(where)] += 1
                        notes.append(f"{where} {trial.hinted(where)} {sorted(trial.kinds(where))}")
                    notes += [] if trial.visible else ["passes the visible checks"]
                print(f"{trial.score:g}/{trial.points:g} {entry}", *notes, sep="; ", flush=True)
    for where, total in totals.items():
        print(where, dict(total))


if __name__ == "__main__":
    main([Path(name).resolve() for name in sys.argv[1:]])
