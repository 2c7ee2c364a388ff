"""The order of attempts follows from their times, and not from the order of the downloads."""

from datetime import datetime
from itertools import permutations

import pytest

from autograder.model.attempts import (
    Attempt,
    Origin,
    in_order,
    undated_rival,
    with_attempt,
    without_repeats,
)

MOODLE = {"origin": Origin("Moodle")}


def attempt(work, day=None, author="ann", **more):
    more = {"place": f"download of day {day}", "content": work} | more
    return Attempt(author, work, timestamp=day and datetime(2027, 3, day), **more)


def kept(*runs):
    """Each run brings an attempt, or a list of them."""
    authors = {}
    for number, run in enumerate(runs, 1):
        for each in run if isinstance(run, list) else [run]:
            new = Attempt(**vars(each) | {"first_run": number, "last_run": number})
            authors[new.author] = with_attempt(authors.get(new.author, ()), new)
    return without_repeats(in_order(each for own in authors.values() for each in own))


def after(*runs):
    """The attempts, the oldest first, as their work and their day."""
    return " ".join(f"{a.work}{a.timestamp.day if a.timestamp else ''}" for a in kept(*runs))


@pytest.mark.parametrize(
    ("arrivals", "expected"),
    [
        ([attempt("a", 1), attempt("b", 2), attempt("c", 3)], "a1 b2 c3"),
        ([attempt("a", upload=500), attempt("b", upload=510)], "a b"),
        ([attempt("a", 1), attempt("b", 2), attempt("a", 3)], "a1 b2 a3"),
        # The same work again, from the student or a partner, makes nobody late.
        ([attempt("a", 1), attempt("a", 3)], "a1"),
        ([attempt("a", 1), attempt("a", 3, "bo")], "a1"),
        ([attempt("a", 1), attempt("renamed", 3, "bo", content="a")], "renamed1"),
        ([attempt("a", 1), attempt("b", 2, "bo"), attempt("a", 3)], "a1 b2 a3"),
        ([attempt("a", 1), attempt("b", 1, "bo")], "a1 b1"),
    ],
)
def test_downloads_may_be_graded_in_any_order_and_again(arrivals, expected):
    for order in permutations(arrivals):
        assert after(*order) == after(*order, *reversed(order)) == expected


@pytest.mark.parametrize(
    ("arrivals", "expected"),
    [
        ([attempt("a"), attempt("b"), attempt("a")], "a b"),
        # Moodle's newer worksheet gives the old download the new time.
        (
            [attempt("a", 1, **MOODLE), attempt("b", 2, **MOODLE), attempt("a", 2, **MOODLE)],
            "a1 b2",
        ),
        ([attempt("a", 1), attempt("b"), attempt("b", 3)], "a1 b3"),
        ([attempt("a", 1, **MOODLE), attempt("a", **MOODLE)], "a1"),
        # The instructor corrected timestamp.txt, removed it, or fixed a file.
        ([attempt("a", 3, place="x"), attempt("a", 1, place="x")], "a1"),
        ([attempt("a", 1, place="x"), attempt("a", 3, place="x")], "a3"),
        ([attempt("a", 3, place="x"), attempt("a", place="x")], "a"),
        ([attempt("a", 3), attempt("b", 3)], "a3 b3"),
        # The exchange gives each hand-in a new secret, so this is no correction.
        ([attempt("a", 1, place="x", secret="s"), attempt("a", 3, place="x", secret="t")], "a1"),
        # Release 1 stored a result and a time, and no files.
        ([attempt("?", 2, is_kept=False), attempt("a", 2)], "a2"),
        ([attempt("?", 2, is_kept=False), attempt("a", 1)], "a1 ?2"),
        ([attempt("?", 2, is_kept=False), attempt("a", 3)], "?2 a3"),
    ],
)
def test_undated_and_corrected_attempts(arrivals, expected):
    assert after(*arrivals) == expected


def test_an_old_version_that_is_saved_again_in_submitted_is_the_latest():
    first, second = attempt("a", saved_at=1), attempt("b", saved_at=2)
    assert after(first, second, first) == "a b"
    assert after(first, second, attempt("a", saved_at=3)) == "a b a"


def test_partners_undated_work_is_in_doubt_until_one_is_taken_out():
    hers, his = attempt("a"), attempt("b", author="bo")
    assert undated_rival(kept([hers, his])).work == "a"
    for left in (hers, his):
        attempts = kept([hers, his], left)
        assert attempts[-1].work == left.work and not undated_rival(attempts)
    assert not undated_rival(kept([attempt("a", upload=1), attempt("b", author="bo", upload=2)]))
