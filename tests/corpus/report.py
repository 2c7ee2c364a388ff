"""Show how some corpus files fare, with each message as its student sees it."""

import argparse
import textwrap
from collections import Counter
from pathlib import Path

from tests.corpus.entries import read_entries
from tests.corpus.trials import master_of, try_answer


def facts_of(entry, trial):
    """What is true of a trial, in the words that the totals count."""
    if entry.correct:
        facts = {"right": True, "right, and loses points": trial.failed}
    else:
        facts = {
            "wrong": True,
            "wrong, and passes every test": not trial.failed,
            "fails only hidden cases": trial.failed and not trial.seen,
            "hint": trial.hinted,
            "line": trial.line,
            "neither hint nor line": trial.failed and not (trial.hinted or trial.line),
            "a hint that its label doesn't list": entry.kinds and trial.kinds - entry.kinds,
        }
    return [fact for fact, holds in facts.items() if holds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-k", default="", help="only entries whose heading holds this text")
    parser.add_argument("--brief", action="store_true", help="no code, messages or line search")
    options, totals = parser.parse_args(), Counter()
    entries = [entry for path in options.files for entry in read_entries(path.resolve())]
    for entry in (entry for entry in entries if options.k in str(entry)):
        answer = entry.answer(master_of(entry.task))
        trial = try_answer(entry.task, answer, with_line=not options.brief)
        totals.update(facts := facts_of(entry, trial))
        points = f"{trial.score:g} of {trial.points:g}"
        print(f"== {entry}: {points}; {'; '.join(facts)} {sorted(trial.kinds)}", flush=True)
        if not options.brief and (trial.failed or not entry.correct):
            print(answer, end="\n\n")
            for message in trial.seen or trial.failed:
                print(textwrap.indent(str(message), "    "), end="\n\n")
    for fact, count in totals.items():
        print(f"{count:5} {fact}")


if __name__ == "__main__":
    main()
