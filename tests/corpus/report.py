"""Show how some corpus files fare, with each message as its student sees it."""

import argparse
import textwrap
from collections import Counter
from itertools import groupby
from pathlib import Path

from tests.corpus.entries import read_entries
from tests.corpus.trials import try_entry
from tests.support.bench import bench_for


def facts_of(trial):
    """What is true of a trial, in the words that the totals count."""
    if trial.entry.correct:
        facts = {"right": True, "right, and loses marks": trial.failed}
    else:
        labelled = bool(trial.entry.kinds)
        facts = {
            "wrong": True,
            "wrong, and passes every test": not trial.failed,
            "fails only hidden cases": trial.failed and not trial.seen,
            "hint": trial.hinted,
            "line": trial.line,
            "neither hint nor line": trial.failed and not (trial.hinted or trial.line),
            "a hint that its label doesn't list": labelled and trial.misleading,
        }
    return [fact for fact, holds in {**facts, "harms another task": trial.harmed}.items() if holds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-k", default="", help="only entries whose heading holds this text")
    parser.add_argument("--brief", action="store_true", help="no code, messages or line search")
    options, totals = parser.parse_args(), Counter()
    entries = [entry for path in options.files for entry in read_entries(path.resolve())]
    chosen = [entry for entry in entries if options.k in str(entry)]
    for assignment, group in groupby(chosen, lambda entry: entry.assignment):
        with bench_for(assignment) as bench:
            for entry in group:
                trial = try_entry(entry, bench, always_explain=not options.brief)
                totals.update(facts := facts_of(trial))
                marks = f"{trial.score:g} of {trial.points:g}"
                print(f"== {entry}: {marks}; {'; '.join(facts)} {sorted(trial.kinds)}", flush=True)
                if not options.brief and (trial.failed or not entry.correct):
                    print(entry.answer(bench.master), end="\n\n")
                    for message in trial.seen or [verdict.detail for verdict in trial.failed]:
                        print(textwrap.indent(str(message), "    "), end="\n\n")
    for fact, count in totals.items():
        print(f"{count:5} {fact}")


if __name__ == "__main__":
    main()
