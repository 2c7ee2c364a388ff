"""A mark belongs to an answer, is added up by today's rubric, and may come from Formgrader."""

import pytest

from autograder.gradebook.marking import Clash
from autograder.model.marks import Mark, answer_digest
from autograder.reports.second_opinions import second_marks
from tests.support.classroom import cell
from tests.support.small_course import RUBRIC
from tests.support.term import work

FIRST, SECOND, *REST = RUBRIC


def answer_to(term, text):
    with term.marks() as book:
        return book.answers("why")[answer_digest(text)]


@pytest.mark.parametrize(
    ("items", "points", "expected"),
    [
        (RUBRIC, 8, 14),
        (RUBRIC[::-1], 4, 12),
        ([f"{FIRST} (2.5 points)", SECOND, *REST], 4, 13),
        ([FIRST, SECOND, REST[0]], 3, 12),
        ([f"**{FIRST.upper()}**", SECOND, *REST], 4, 12),
        ([], 4, 12),
        (["Names its argument.", SECOND, *REST], 4, ("needs_manual", 12)),
        ([*RUBRIC, "Is short."], 5, ("needs_manual", 12)),
    ],
)
def test_ticks_are_added_up_by_todays_rubric(term, items, points, expected):
    term.grade(term.download(ann=work("A.")))
    term.mark("A.", ticks=[0, 1])
    term.set_rubric(items, points)
    assert term.scores() == {"ann": expected}
    assert answer_to(term, "A.").awaits == isinstance(expected, tuple)
    term.grade()
    term.check_that_all_agree()
    term.set_rubric()
    assert term.scores() == {"ann": 12}


def test_a_typed_mark_needs_another_look_when_the_questions_points_change(term):
    term.grade(term.download(ann=work("A."), bo=work("B."), cy=work("C.")))
    term.mark("A.", score=4)
    term.mark("C.", score=0)
    term.in_formgrader("bo", manual_score=3)
    term.set_rubric(points=8)
    term.grade()
    assert "ann: Question 1.2 was given 4 out of 4, and is now worth 8." in term.said
    assert term.scores() == {"ann": ("needs_manual", 14), "bo": ("needs_manual", 13), "cy": 10}
    term.mark("A.", score=8)
    term.in_formgrader("bo", manual_score=3)
    assert term.scores() == {"ann": 18, "bo": 13, "cy": 10}


def test_a_changed_answer_keeps_its_mark_until_it_is_marked_again(term):
    term.grade(term.download(ann=(work("First."), 1)))
    term.mark("First.", ticks=[0, 1, 2], comment="Good.")
    for _ in range(2):
        term.grade(term.download(ann=(work("Second."), 2)))
        assert "Changed an answer after it was marked (1): ann" in term.said
        assert (term.scores(), term.comments()) == ({"ann": ("needs_manual", 13)}, {"ann": "Good."})
    changed = answer_to(term, "Second.")
    assert changed.mark is None and "The old answer got 3" in changed.doubts[0]
    term.in_formgrader("ann", manual_score=3)
    assert (term.scores(), term.comments()) == ({"ann": 13}, {"ann": "Good."})
    term.mark("Second.", ticks=[0])
    term.grade(term.download(ann=(work("First."), 3)))
    assert term.scores() == {"ann": 13} and f"✓ {FIRST}" in term.feedback("ann")


def test_identical_answers_share_a_mark_whenever_they_come(term):
    term.grade(term.download(ann=work("Same."), bo=work("Same.  \n")))
    term.in_formgrader("ann", manual_score=2, comment="Say why.")
    term.grade(term.download(cy=work("Same.", "also right")))
    assert set(term.scores().values()) == {12} and set(term.comments().values()) == {"Say why."}


def test_formgrader_never_changes_what_a_stranger_was_given(term):
    term.grade(term.download(ann=work("Same."), bo=work("Same."), cy=work("Same.")))
    term.in_formgrader("ann", comment="See me.")
    term.mark("Same.", ticks=[0], comment="Why?")
    assert term.comments() == {"ann": "See me.\nWhy?", "bo": "Why?", "cy": "Why?"}
    term.in_formgrader("bo", manual_score=0)
    term.mark("Same.", ticks=[0, 1], comment="Why?")
    assert term.scores() == {"ann": 12, "bo": 10, "cy": 12}
    assert answer_to(term, "Same.").apart == ["bo"]
    term.in_formgrader("bo", manual_score=None)
    assert term.scores()["bo"] == ("needs_manual", 10)
    term.mark("Same.", ticks=[0, 1, 2])
    assert set(term.scores().values()) == {13}


def test_the_page_can_change_an_answer_whose_authors_all_have_their_own_mark(term):
    term.grade(term.download(ann=work("Same."), bo=work("Same.")))
    term.in_formgrader("ann", manual_score=1)
    term.in_formgrader("bo", manual_score=2)
    assert (answer_to(term, "Same.").score, answer_to(term, "Same.").apart) == (1, ["bo"])
    term.mark("Same.", score=4)
    assert term.scores() == {"ann": 14, "bo": 12}


def test_a_mark_on_a_blank_and_a_comment_on_code_stay_with_their_student(term):
    term.grade(term.download(ann=work(), bo=work()))
    term.in_formgrader("ann", manual_score=3)
    term.in_formgrader("ann", "double", comment="See me.")
    assert term.scores() == {"ann": 13, "bo": 10}
    assert term.comments(on="double") == {"ann": "See me.", "bo": ""}


def test_a_comment_from_formgrader_keeps_the_ticks_and_a_mark_replaces_them(term):
    term.grade(term.download(ann=work("A.")))
    term.mark("A.", ticks=[0])
    term.in_formgrader("ann", comment="More.", extra_credit=1)
    assert term.scores() == {"ann": 12} and f"✓ {FIRST}" in term.feedback("ann")
    term.in_formgrader("ann", manual_score=2.5)
    term.mark("A.", score=4, marker="Other", is_second=True)  # The page sees the edit first.
    assert term.scores() == {"ann": 13.5} and f"✓ {FIRST}" not in term.feedback("ann")
    assert next(second_marks(term.publish())).marks == {"Formgrader": 2.5, "Other": 4}


def test_undo_goes_back_to_what_formgrader_gave_and_never_past_another_marker(term):
    term.grade(term.download(ann=work("A.")))
    term.in_formgrader("ann", manual_score=1, comment="Hm.")
    first, second = term.mark("A.", score=2), term.mark("A.", score=3, marker="Other")
    with term.marks() as book:
        with pytest.raises(Clash):
            book.undo(first)
        for save in (second, second, first):
            book.undo(save)
    with term.gradebook() as book:
        assert book.find_submission("sums", "ann").score == 11
    assert term.comments() == {"ann": "Hm."}


def test_an_open_book_forgets_what_was_taken_back_and_sees_what_others_saved(term):
    term.grade(term.download(ann=work("A."), bo=work("B.")))
    first, second = answer_digest("A."), answer_digest("B.")
    with term.marks() as book:
        with pytest.raises(Clash), book.transaction():
            book.save(Mark("1", "why", first, "Tutor", 1))
            book.save(Mark("2", "why", answer_digest("Gone."), "Tutor", 1))
        assert book.answers("why")[first].awaits and not book.history()
        term.mark("B.", score=3)
        book.save(Mark("3", "why", first, "Tutor", 2))
        assert book.answers("why")[second].score == 3
    assert term.scores() == {"ann": 12, "bo": 13}


def test_extra_credit_and_overrides_need_another_look_when_their_task_or_points_change(term):
    term.grade(term.download(**dict.fromkeys(["ann", "bo", "cy"], (work(double="wrong"), 1))))
    term.in_formgrader("ann", "test_double", extra_credit=2)
    term.in_formgrader("bo", "test_double", manual_score=2)
    term.in_formgrader("cy", "test_double", manual_score=4)
    term.grade()
    assert "look at again" not in term.said
    term.edit_masters(
        lambda masters: cell(masters, "test_double")["metadata"]["nbgrader"].update(points=3)
    )
    term.grade(term.download(ann=(work(), 2)))
    assert "ann: double changed after it got 2 of extra credit." in term.said
    assert "bo: double was given 2 out of 4, and is now worth 3." in term.said
    assert "cy: double has a mark of 4, and the most is now 3." in term.said
    term.in_formgrader("ann", "test_double", extra_credit=None)
    term.in_formgrader("bo", "test_double", manual_score=2)
    term.in_formgrader("cy", "test_double", manual_score=3)
    assert term.scores() == {"ann": 9, "bo": 8, "cy": 9}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def wrong():\n    return 1", 7),
        ("import random\n\ndef wrong():\n    return 2", ("needs_manual", 7)),
        ("def right():\n    return 1", ("needs_manual", 7)),
    ],
)
def test_an_override_is_flagged_when_the_code_changes_and_not_its_listing(term, code, expected):
    term.grade(term.download(ann=work(double="import random\n\ndef wrong():\n    return 1")))
    term.in_formgrader("ann", "test_double", manual_score=1)
    term.grade(term.download(ann=work(double=code)))
    assert term.scores() == {"ann": expected}
