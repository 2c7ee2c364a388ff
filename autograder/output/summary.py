"""What `hangman grade` says when it has finished."""

import os
from pathlib import Path

from autograder.grading.standing import Standing
from autograder.output.class_results import ClassResults

MOST_NAMES = 20


def summary(results: ClassResults, feedback: Path) -> str:
    handed_in = len(results.standings) - len(results.with_status("missing"))
    lines = [f"{results.master.name}: {handed_in} handed in, and {results.ran} had to be run."]
    if results.changes:
        lines += ["", "Scores that changed:"]
        lines += [f"  {student}: {change}" for student, change in results.changes.items()]
    lines += _names("Written answers to mark in Formgrader", results.with_status("needs_manual"))
    changed = [s for s in results.standings.values() if s.record.changed_answers and s.unmarked]
    lines += _names("Changed an answer after it was marked", changed)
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
    more = ", and others in the report" if len(names) > MOST_NAMES else ""
    return ["", f"{heading} ({len(names)}): {', '.join(names[:MOST_NAMES])}{more}"] if names else []
