"""A term's exceptions: lateness, settling, free tests, regrading, and next year's class."""

import errno
import os
import shutil
import stat
from datetime import datetime, timedelta

import pytest

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.export import grades
from autograder.grade.publish import publish
from hangman_lab.home import HOME
from tests.support.classroom import Classroom, rewrite
from tests.support.small_course import NAME, RUBRIC
from tests.support.term import CHECKPOINT, WITH_CHECKPOINT, WITH_PENALTY, work

ROSTER = "id,name,email\nann,Ann Adams,ann@example.org\nbo,Bo Brown,\nbo2,Bo Brown,\n"
NEW_TEST = rewrite("test_double", "assert double(3) == 6")


def test_older_work_never_replaces_newer_and_the_best_counts_lateness(term):
    term.configure(WITH_PENALTY)
    first, second = term.download(ann=(work(double="wrong"), 10)), term.download(ann=(work(), 15))
    for download in (first, second, first):
        term.grade(download)
    assert "Newer work was already graded for ann" in term.said and "0 had to be run" in term.said
    assert term.scores() == {"ann": 5}
    assert "Of your 2 attempts, the latest counts." in term.feedback("ann")
    term.configure('c.Hangman.attempts = "best"')
    assert term.scores() == {"ann": 6}
    assert "wrong" in (term.root / "autograded" / "ann" / NAME / "1_double.ipynb").read_text()
    term.edit_masters(NEW_TEST)
    assert term.grade().ran == 2


def test_lateness_follows_the_settings_dates_and_then_the_gradebooks(term):
    term.configure(WITH_PENALTY + "\nc.Hangman.timezone = 'Pacific/Auckland'")
    term.configure(f'c.Hangman.extensions = {{"{NAME}": {{"cy": "2021-03-14 12:00"}}}}')
    term.grade(term.download(ann=(work(), 9), bo=(work(), 11), cy=(work(), 14)))
    assert term.scores() == {"ann": 10, "bo": 8, "cy": 9}
    assert "2 days late" in term.feedback("bo")
    with term.editing() as book:
        submission = book.find_submission(NAME, "bo")
        assert submission.late_submission_penalty == pytest.approx(2)
        submission.assignment.duedate, submission.extension = datetime(2021, 3, 9), timedelta(3)
    term.configure("c.Hangman.due = {}")
    term.grade(student="ann")
    assert "bo: 8 → 10 (late penalty 2 → 0)" in term.said and term.scores()["ann"] == 9


def test_a_new_course_takes_no_penalty():
    assert open_course(HOME).settings.late_percent_per_day == 0


def test_with_no_penalty_the_days_late_are_still_counted(term):
    term.configure(WITH_PENALTY + "\nc.Hangman.late_percent_per_day = 0")
    roster = term.table("id,name\nann,=Ann Adams\nbo,Bo Brown\n")
    term.grade(term.download(ann=(work(), 13)), roster=roster)
    ann, bo = term.grades().values()
    assert list(ann.items())[-2:] == [("name", "'=Ann Adams"), ("days_late", "3")]
    assert (ann["score"], bo["name"], bo["days_late"]) == ("10", "Bo Brown", "")
    assert "Late (1): =Ann Adams (ann)\nNo penalty was taken" in term.said
    assert "Missing (1): Bo Brown (bo)" in term.said


def test_an_extension_that_forgives_a_bare_late_flag_is_named(term):
    download = term.download()
    (download / "adamsann_LATE_101_5_a.ipynb").write_text(work())
    term.configure(WITH_PENALTY)
    term.grade(download, roster=term.table("id,name,lms_user_id\nann,Ann Adams,101\n"))
    assert term.scores() == {"ann": 9}
    term.configure(f'c.Hangman.extensions = {{"{NAME}": {{"101": "2021-03-12 12:00"}}}}')
    term.grade()
    assert term.scores() == {"ann": 10} and "Ann Adams (ann) handed in late, but not" in term.said


@pytest.mark.parametrize("called", ["ann", "ann@example.org", "Ann Adams", "adams, ann"])
def test_a_student_can_be_named_by_any_id_or_their_whole_name(term, called):
    term.configure(WITH_PENALTY)
    term.configure(f'c.Hangman.extensions = {{"{NAME}": {{"{called}": "2021-03-15 23:59"}}}}')
    term.configure(f'c.Hangman.settled = {{"{NAME}": ["{called}"]}}')
    term.grade(term.download(ann=(work(damaged=True), 15)), roster=term.table(ROSTER))
    assert term.scores()["ann"] == 10 and "Warning" not in term.said
    assert term.grade(student=called, reveal=True).standings["ann"].reveal


def test_a_name_that_fits_two_students_is_refused_and_one_that_fits_none_is_named(term):
    term.grade(term.download(ann=work()), roster=term.table(ROSTER))
    for who, message in (("Bo Brown", "bo .*bo2"), ("Cy", "no such student"), ("bo", "no submis")):
        with pytest.raises(CourseError, match=message):
            term.grade(student=who)
    term.configure(f'c.Hangman.settled = {{"{NAME}": ["Cy"]}}')
    assert "names Cy, who isn't in the class" in " ".join(term.publish().warnings)
    term.configure(f'c.Hangman.settled = {{"{NAME}": ["Bo Brown"]}}')
    with pytest.raises(CourseError, match="fits 2 students"):
        term.publish()


def test_settling_is_for_one_attempt(term):
    first = term.download(ann=(work(damaged=True), 1))
    term.grade(first)
    term.configure(f'c.Hangman.settled = {{"{NAME}": ["ann"]}}')
    second = term.download(ann=(work(double="wrong", damaged=True), 2))
    assert term.results().standings["ann"].status == "graded"
    for download in (second, first):
        code = term.grade(download).standings["ann"].attempt.code
        assert term.scores() == {"ann": ("needs_attention", 6)} and f'add "{code}"' in term.said
    term.configure(f'c.Hangman.settled = {{"{NAME}": ["ann", "{code}"]}}')
    assert term.scores() == {"ann": 6} and code not in str(term.publish().warnings)


def test_a_free_test_is_earned_by_all_who_handed_in_and_their_feedback_says_so(term):
    term.configure(WITH_CHECKPOINT)
    download = term.download(ann=work(double="wrong"), bo=work(double="wrong too"))
    term.grade(download, roster=term.table(ROSTER))
    term.grade(download, CHECKPOINT)
    term.in_formgrader("bo", "test_double", manual_score=1)
    term.configure(f'c.Hangman.free = {{"{NAME}": ["test_double"]}}')
    assert term.grade().ran == 0
    assert term.scores() == {"ann": 10, "bo": 10, "bo2": ("missing", 0)}
    assert term.scores(CHECKPOINT)["ann"] == 4
    assert "Everyone who handed in gets the points for “multiplies by 2”" in term.feedback("ann")
    term.check_that_all_agree()
    term.in_formgrader("ann", "test_double", manual_score=3)
    assert term.scores()["ann"] == 9
    term.configure("c.Hangman.free = {}")
    assert term.scores()["bo"] == 7


@pytest.mark.parametrize("name", ["double", "test_duble", "why"])
def test_a_free_test_that_does_not_exist_is_refused_with_candidates(term, name):
    term.configure(f'c.Hangman.free = {{"{NAME}": ["{name}"]}}')
    with pytest.raises(CourseError, match=f"'{name}'.* Choose from: test_double"):
        term.grade(term.download(ann=work()))


@pytest.mark.parametrize("name", [NAME, CHECKPOINT])
def test_the_rubric_is_held_back_while_any_classmate_has_an_extension(term, name):
    term.configure(WITH_PENALTY + "\n" + WITH_CHECKPOINT)
    download = term.download(ann=work("A."), bo=work("B."))
    for each in (NAME, CHECKPOINT):
        term.grade(download, each)
    term.mark("A.", ticks=[0])
    term.publish(name)
    assert RUBRIC[1] in Classroom(term.root, name).feedback("ann")
    with term.editing() as book:
        book.find_submission(NAME, "bo").extension = timedelta(days=40_000)
    term.publish(name)
    page = Classroom(term.root, name).feedback("ann")
    assert RUBRIC[0] in page and RUBRIC[1] not in page


def test_reveal_and_new_tests_reach_students_who_are_not_in_todays_download(term):
    term.grade(term.download(ann=work("A.")))
    term.grade(term.download(bo=work("B.")), reveal=True)
    assert RUBRIC[0] in term.feedback("ann")
    term.edit_masters(NEW_TEST)
    assert term.grade(student="bo").ran == 1
    assert "ann: Today's tests haven't run" in term.said
    assert term.grade().ran == 1 and RUBRIC[0] not in term.feedback("ann")


def test_with_nothing_handed_in_or_kept_it_says_what_to_do(term):
    with pytest.raises(CourseError, match=r"no submissions .* download\.zip"):
        term.grade()
    with pytest.raises(CourseError, match="Nothing is graded yet"):
        term.publish()


@pytest.mark.parametrize("change", [NEW_TEST, rewrite("setup_1", "OLD\nLIMIT = 3")])
def test_nothing_is_exported_from_results_that_are_out_of_date(term, change):
    term.grade(term.download(ann=work(), bo=work("B.")))
    term.set_rubric(RUBRIC[::-1])
    assert publish(*term.open(), only_if_current=True).is_current
    term.edit_masters(change)
    for student in ("ann", None):
        with pytest.raises(CourseError, match=f"Run `hangman grade {NAME}`"):
            publish(*term.open(), only_if_current=True)
        term.grade(student=student)
    assert publish(*term.open(), only_if_current=True).standings["ann"].score == 10


def test_lost_files_hold_up_only_their_own_student(term):
    results = term.grade(term.download(ann=work(), bo=work("B.")))
    (lost,) = term.root.glob(f"grades/*/attempts/{results.standings['bo'].attempt.code}*")
    lost.unlink()
    term.set_rubric(RUBRIC[::-1])
    assert term.grade().standings["bo"].status == "needs_manual"
    term.edit_masters(NEW_TEST)
    term.grade()
    assert publish(*term.open(), only_if_current=True).standings["bo"].status == "needs_attention"


def class_list(term, students):
    return term.table("\n".join(["id,name,Grade", *(f"{s},Name {s}," for s in students)]))


def exported(term, roster):
    out = term.root / "filled.csv"
    return grades.export(*term.open(), out, roster, None), out.read_text()


@pytest.mark.parametrize("graded_with_roster", [True, False])
def test_last_years_mark_is_named_and_never_exported(term, graded_with_roster):
    term.grade(term.download(**dict.fromkeys("abcde", work())))
    roster = class_list(term, "awxyz")
    term.grade(term.download(w=work(), x=work()), roster=roster if graded_with_roster else None)
    if graded_with_roster:
        assert "Name a (a): The mark of 10 is for work that came in with another" in term.said
        assert "To start a new term" in term.said
    said, filled = exported(term, roster)
    assert "last year's:\n  Name a (a): 10" in said
    assert "a,Name a,\n" in filled and "w,Name w,10" in filled
    term.grade(term.download(a=work(double="wrong")))
    assert "a,Name a,6" in exported(term, roster)[1]


def test_a_trial_with_made_up_students_is_not_taken_for_another_year(term):
    term.grade(term.download(**dict.fromkeys(["a", "test1", "test2"], work())))
    term.grade(term.download(a=work(), b=work()), roster=class_list(term, "abcde"))
    assert "Need attention" not in term.said


def test_a_second_section_and_a_class_that_grows_are_not_taken_for_another_year(term):
    first, second = class_list(term, "abcde"), class_list(term, "vwxyz")
    term.grade(term.download(a=work()))
    term.grade(term.download(b=work(), c=work()), roster=first)
    term.grade(term.download(v=work()), roster=second)
    term.grade(term.download(w=work()))
    assert "Need attention" not in term.said
    assert "3 of 5 marks" in exported(term, first)[0]
    assert "2 of 5 marks" in exported(term, second)[0]


def test_a_student_whom_nbgrader_removes_or_excludes_has_no_feedback(term):
    term.configure('c.CourseDirectory.student_id_exclude = "staff,other"')
    term.grade(term.download(ann=work(), bo=work("B."), staff=work()))
    with term.editing() as book:
        book.remove_student("bo")
    term.grade()
    assert term.scores() == {"ann": 10}
    files = [
        path for step in ("feedback", "autograded") for path in term.root.glob(f"{step}/*/*/*")
    ]
    assert {path.parts[-3] for path in files} == {"ann"}


def test_an_assignment_that_nbgrader_removes_starts_afresh(term):
    term.grade(term.download(ann=work("A."), bo=work()))
    term.mark("A.", score=4)
    with term.editing() as book:
        book.remove_assignment(NAME)
    term.grade(term.download(ann=work("A.")))
    assert term.scores() == {"ann": ("needs_manual", 10), "bo": ("missing", 0)}


@pytest.mark.filterwarnings("ignore:Object of type")  # From nbgrader's add_submission.
def test_marks_given_before_the_kit_first_graded_are_kept(term):
    with term.editing() as book:
        for student in ("ann", "bo"):
            book.add_student(student)
            book.add_submission(NAME, student)
    term.in_formgrader("ann", manual_score=3, comment="Good.")
    term.in_formgrader("ann", "test_double", manual_score=1)
    assert term.scores()["ann"] == ("needs_attention", 4)
    term.grade(term.download(ann=work("Same."), bo=work("Same.")))
    assert term.scores() == {"ann": 10, "bo": ("needs_manual", 10)}
    assert term.comments() == {"ann": "Good.", "bo": ""}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no Unix groups")
def test_in_a_shared_course_the_group_can_write_all_that_grading_writes(term):
    term.configure("c.CourseDirectory.groupshared = True")
    umask = os.umask(0o077)
    try:
        term.grade(term.download(ann=work()))
    finally:
        os.umask(umask)
    folders = [term.root / name for name in ("grades", "feedback", "autograded")]
    made = [term.root / "gradebook.db", *folders, *(p for f in folders for p in f.rglob("*"))]
    wanted = stat.S_IRGRP | stat.S_IWGRP
    assert [path for path in made if path.stat().st_mode & wanted != wanted] == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has no flock")
def test_a_disk_with_no_locks_is_named_with_its_file(term, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.raises(CourseError, match=r"grades.*\.lock can't be locked.* no file locks"):
        term.grade(term.download(ann=work()))


def test_reading_the_results_changes_no_file(term):
    def files():
        return {path: path.read_bytes() for path in term.root.rglob("*") if path.is_file()}

    term.grade(term.download(ann=work("A.")))
    term.in_formgrader("ann", manual_score=2)
    before = files()
    assert term.results().standings["ann"].score == 12 and files() == before
    (term.root / "gradebook.db").unlink()
    shutil.rmtree(term.root / "grades")
    before = files()
    assert term.results().standings == {} and files() == before
