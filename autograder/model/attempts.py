"""Keep a student's attempts in the order in which they were handed in, and choose which counts.

An attempt is known by its content, so the order in which downloads are graded doesn't matter.
"""

from collections.abc import Sequence
from dataclasses import replace

from autograder.course.master import Master
from autograder.course.settings import Settings
from autograder.model.lateness import days_late, share_lost
from autograder.model.record import Attempt, Record


def is_newer(attempt: Attempt, other: Attempt) -> bool:
    """Whether their times, or else the LMS's numbers for them, prove it."""
    if attempt.timestamp and other.timestamp and attempt.timestamp != other.timestamp:
        return attempt.timestamp > other.timestamp
    return attempt.upload > other.upload > 0


def with_attempt(attempts: Sequence[Attempt], new: Attempt, in_place: bool) -> tuple[Attempt, ...]:
    """Add `new`, unless it is known. Unknown work that nothing dates is taken as the newest.

    `in_place` says that it lies in submitted/, where files that were saved afresh are a new
    hand-in even if they repeat an old one.
    """
    if new.fault:  # What we once found in this work is better than nothing.
        known = (each.result for each in attempts if each.work in (new.work, ""))
        new = replace(new, result=next(known, new.result))
    kept = [
        replace(each, result=new.result, fault=new.fault) if each.work == new.work else each
        for each in attempts
    ]
    if kept and _restates(new, kept):
        while kept and _restates(new, kept):
            new = _completed(new, kept.pop())
        return (*kept, new)
    if same := [each for each in kept if each.work == new.work]:
        saved_afresh = in_place and new.saved_at > max(each.saved_at for each in same)
        if not is_newer(new, kept[-1]) and (not saved_afresh or is_newer(kept[-1], new)):
            return tuple(kept)
    place = next((i for i, each in enumerate(kept) if is_newer(each, new)), len(kept))
    return (*kept[:place], new, *kept[place:])


def _restates(new: Attempt, kept: Sequence[Attempt]) -> bool:
    """Whether `new` is the latest attempt once more, perhaps with its time corrected."""
    if kept[-1].work not in (new.work, "") or is_newer(new, kept[-1]):
        return False
    return not any(is_newer(each, new) for each in kept if each.work != new.work)


def _completed(new: Attempt, old: Attempt) -> Attempt:
    """A download may lack the time, and a folder lacks the LMS's ids."""
    return replace(
        new,
        timestamp=new.timestamp or (old.timestamp if new.origin and old.work else None),
        upload=new.upload or old.upload,
        origin=new.origin or old.origin,
    )


def contenders(attempts: Sequence[Attempt], settings: Settings) -> Sequence[Attempt]:
    """Those that may count."""
    return attempts if settings.attempts == "best" else attempts[-1:]


def counting(record: Record, index: int) -> Record:
    """The record with this attempt's time, as the one that counts."""
    attempt = record.attempts[index]
    return replace(
        record, counted=index, timestamp=attempt.timestamp, flagged_late=attempt.flagged_late
    )


def choose(record: Record, master: Master, settings: Settings) -> int:
    """The index of the attempt that counts. Of equally good ones, it is the latest."""

    def rank(index: int) -> tuple[bool, float, int]:
        attempt = record.attempts[index]
        was_judged = not attempt.fault or bool(attempt.result.answers)
        if settings.attempts == "latest":
            return was_judged, 0, index
        # Only the attempt that counts is marked by hand, so every written answer counts in full.
        score = sum(q.points for q in master.questions if attempt.result.answers.get(q.id))
        verdicts = attempt.result.verdicts
        score += sum(verdicts[test.id].score for test in master.tests if test.id in verdicts)
        days = days_late(counting(record, index), master.name, settings)
        return was_judged, round(score * (1 - share_lost(days, settings)), 6), index

    return max(range(len(record.attempts)), key=rank)
