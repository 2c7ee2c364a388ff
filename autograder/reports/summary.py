"""What `hangman grade` says when it has finished."""

import os
from pathlib import Path

from autograder.model.standing import Standing
from autograder.reports.class_results import ClassResults
from autograder.roster.identity import some_of


def summary(results: ClassResults, feedback: Path) -> str:
    name, handed_in = results.master.name, len(results.handed_in)
    lines = [f"{name}: {handed_in} handed in, and {results.ran} had to be run."]
    if results.changes:
        lines += ["", "Scores that changed:"]
        lines += [f"  {student}: {change}" for student, change in results.changes.items()]
    lines += _names(f"To mark with `hangman mark {name}`", results.to_mark)
    stale = [standing for standing in results.to_mark if standing.stale]
    changed = [s for s in stale if any(map(s.record.is_flagged, s.stale))]
    lines += _names("Changed an answer after it was marked", changed)
    lines += ["", "Marks to look at again:"] if stale else []
    lines += [f"  {s.record.student}: {'; '.join(dict.fromkeys(s.stale.values()))}." for s in stale]
    lines += _names("Late", results.late)
    lines += _names("Missing", results.with_status("missing"))
    if attention := results.with_status("needs_attention"):
        lines += ["", f"Need attention ({len(attention)}):"]
        lines += [f"  {s.record.student}: {' '.join(s.attention)}" for s in attention]
    if results.warnings:
        lines += ["", *(f"Warning: {warning}" for warning in results.warnings)]
    lines += [
        "",
        f"Grades:   {os.path.relpath(results.folder / 'grades.csv')}",
        f"Report:   {os.path.relpath(results.folder / 'report.html')}",
        f"Feedback: {os.path.relpath(feedback / 'STUDENT' / results.master.name)}",
    ]
    return printable(lines)


def printable(lines: list[str]) -> str:
    """A name is someone else's text, and mustn't drive the terminal."""
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def _names(heading: str, standings: list[Standing]) -> list[str]:
    names = [standing.record.student for standing in standings]
    return ["", f"{heading} ({len(names)}): {some_of(names)}"] if names else []
