"""The net under the grader: work that passed a check in `hand_in()` never fails it unnoticed.

The record comes from the student, so all that it can do is to ask for a person's attention.
"""

from collections.abc import Collection

from autograder.course.master import Master
from autograder.model.results import Result
from autograder.submission.contents import Contents
from hangman_lab.notebooks.record import RECORD_FILE, digest, read_record
from hangman_lab.notebooks.saved import SavedNotebook

MOST_TOLD = 3
MAX_REASON = 300


def passed_at_hand_in(
    contents: Contents, used: Collection[SavedNotebook], master: Master
) -> set[str]:
    """The test cells whose visible part, as it is today, passed on exactly the `used` notebooks."""
    records = [read_record(file.content) for file in contents.files if file.name == RECORD_FILE]
    if not records or not used:
        return set()
    digests = {file.path: digest(file.content) for file in contents.files}
    graded, arrived = {digests[saved.path] for saved in used}, set(digests.values())
    checks = {check for files, passed in records if graded <= files <= arrived for check in passed}
    return {test.id for test in master.tests if digest(test.visible_source.encode()) in checks}


def disagreements(passed: Collection[str], master: Master, result: Result) -> list[str]:
    """A reason for attention, with both results, where `passed` tests lost marks in the grader."""
    reasons: dict[str, str] = {}
    for test in master.tests:
        verdict = result.verdicts.get(test.id)
        if test.id in passed and test.points and verdict and verdict.failed_visible:
            # Only `shown` is free of hidden cases, and students read these reasons too.
            here = " ".join(verdict.shown.split())[:MAX_REASON] or verdict.state
            reasons.setdefault(
                test.task,
                f'{test.task} passed the check "{test.behaviour}" in hand_in(), '
                f"but not in the grader, which found: {here}",
            )
    told, rest = list(reasons.values())[:MOST_TOLD], list(reasons)[MOST_TOLD:]
    if rest:
        told.append(f"hand_in() and the grader also differ on {', '.join(rest)}.")
    return told
