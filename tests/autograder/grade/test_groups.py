"""A group's attempts are its members' today, and regrouping moves no mark."""

from datetime import timedelta

import pytest

from tests.support.small_course import NAME
from tests.support.term import WITH_PENALTY, work

MISSING = "missing", 0


def test_a_group_is_run_once_and_marked_once(term):
    groups = term.groups(ann="Pair", bo="Pair", cy="")
    term.grade(term.download(ann=work("Ours."), cy=work("Mine.")), groups=groups)
    assert "3 handed in, and 2 had to be run" in term.said
    term.in_formgrader("bo", manual_score=3, extra_credit=1, comment="Good.")
    term.in_formgrader("bo", "double", comment="Neat.")
    assert term.scores() == {"ann": 13, "bo": 14, "cy": ("needs_manual", 10)}
    assert term.comments() == {"ann": "Good.", "bo": "Good.", "cy": ""}
    assert term.comments(on="double") == {"ann": "Neat.", "bo": "Neat.", "cy": ""}
    term.in_formgrader("ann", manual_score=4, comment="")
    assert [term.scores()[member] for member in ("ann", "bo")] == [14, 15]
    assert "Good." not in term.feedback("bo")
    term.check_that_all_agree()


def test_partners_who_are_marked_differently_each_keep_theirs_with_a_warning(term):
    term.grade(term.download(ann=work("Ours.")), groups=term.groups(ann="Pair", bo="Pair"))
    term.in_formgrader("ann", manual_score=1)
    term.in_formgrader("bo", manual_score=2)
    assert term.scores() == {"ann": 11, "bo": 12}
    assert "marked differently for the same work, on why" in " ".join(term.publish().warnings)
    term.in_formgrader("ann", manual_score=3)
    assert term.scores() == {"ann": 13, "bo": 13}
    term.in_formgrader("ann", "test_double", manual_score=1)
    assert term.scores() == {"ann": 10, "bo": 13}
    assert "on test_double" in " ".join(term.publish().warnings)


def test_regrouping_moves_no_mark_or_comment_and_can_be_undone(term):
    apart = term.groups(ann="Pair", bo="Pair", cy="")
    term.grade(term.download(ann=(work("Ours."), 2), cy=(work("Mine."), 1)), groups=apart)
    term.mark("Ours.", ticks=[0, 1, 2], comment="For the pair.")
    term.in_formgrader("cy", manual_score=1, comment="For Cy.")
    term.grade(groups=term.groups(ann="Pair", bo="Pair", cy="Pair"))
    assert set(term.comments().values()) == {"For the pair."}
    assert set(term.scores().values()) == {13}
    term.grade(groups=apart)
    assert term.comments() == {"ann": "For the pair.", "bo": "For the pair.", "cy": "For Cy."}
    assert term.scores() == {"ann": 13, "bo": 13, "cy": 11}


def test_what_belongs_to_a_student_outlives_a_blank_group(term):
    term.configure(WITH_PENALTY)
    pair = term.groups(ann="Pair", bo="Pair")
    term.grade(term.download(ann=(work(), 12)), groups=pair)
    term.in_formgrader("bo", "test_double", manual_score=3, extra_credit=2)
    with term.editing() as book:
        book.find_submission(NAME, "bo").extension = timedelta(days=2)
    term.grade(groups=term.groups(ann="Pair", bo=""))
    assert term.scores() == {"ann": 8, "bo": MISSING} and "bo: 8 → missing" in term.said
    term.check_that_all_agree()
    term.grade(groups=pair)
    assert term.scores() == {"ann": 8, "bo": 11}
    with term.gradebook() as book:
        assert book.find_submission(NAME, "bo").extension == timedelta(days=2)


@pytest.mark.parametrize(("counts", "score"), [("latest", 6), ("best", 10)])
def test_a_new_member_gets_the_groups_earlier_work(term, counts, score):
    term.configure(f'c.Hangman.attempts = "{counts}"')
    term.grade(term.download(ann=(work(), 1)), groups=term.groups(ann="Pair", bo=""))
    later = term.download(ann=(work(double="wrong"), 2))
    term.grade(later, groups=term.groups(ann="Pair", bo="Pair"))
    assert term.scores() == {"ann": score, "bo": score}
    assert "Of your 2 attempts" in term.feedback("bo")


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_late_copy_of_the_same_work_makes_nobody_late(term, order):
    term.configure(WITH_PENALTY)
    blackboard = [term.download(), term.download()]
    for folder, day, second in zip(blackboard, (10, 13), ("ann", "bo"), strict=True):
        for user, content in ((second, work()), ("cy", work(double="also right"))):
            (folder / f"HW_{user}_attempt_2021-03-{day}-12-00-00_a.ipynb").write_text(content)
    term.grade(blackboard[order[0]], groups=term.groups(ann="Pair", bo="Pair", cy=""))
    for number in (order[1], order[0]):
        term.grade(blackboard[number])
        assert term.scores() == {"ann": 10, "bo": 10, "cy": 10}


def test_a_corrected_time_zone_corrects_the_times_that_an_lms_gave(term):
    term.configure(WITH_PENALTY)
    download = term.download()
    (download / "HW_ann_attempt_2021-03-11-01-00-00_a.ipynb").write_text(work())
    term.grade(download)
    term.configure('c.Hangman.timezone = "America/New_York"')
    term.grade(download)
    assert term.scores() == {"ann": 9}


def test_partners_different_work_is_the_whole_groups_and_the_later_counts(term):
    both = term.download(ann=(work(), 3), bo=(work(double="wrong"), 2))
    term.grade(both, groups=term.groups(ann="Pair", bo="Pair"))
    assert term.scores() == {"ann": 10, "bo": 10}
    assert "ann and bo handed in different work" in term.said


def test_partners_undated_work_needs_attention_until_one_is_taken_out(term):
    both = term.download(ann=work(), bo=work(double="wrong"))
    term.grade(both, groups=term.groups(ann="Pair", bo="Pair"))
    assert "Need attention (2)" in term.said and "nothing says which is later" in term.said
    term.grade(term.download(ann=work()))
    assert term.scores() == {"ann": 10, "bo": 10}


def test_each_canvas_member_keeps_their_own_upload(term):
    download = term.download()
    for name in ("aann_101_500_a.ipynb", "bbo_LATE_102_510_a.ipynb"):
        (download / name).write_text(work())
    listed = term.table("id,name,lms_user_id,group_name\nann,Ann A,101,Pair\nbo,Bo B,102,Pair\n")
    standings = term.grade(download, roster=listed, groups=listed).standings.values()
    assert [(s.own_origin.attachment, s.days_late) for s in standings] == [(500, 0), (510, 0)]
