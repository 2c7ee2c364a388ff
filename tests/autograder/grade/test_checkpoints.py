"""A checkpoint has its own dates and attempts, and shares its marks with the whole assignment."""

import shutil

import pytest

from tests.support.classroom import Classroom
from tests.support.small_course import NAME
from tests.support.term import CHECKPOINT, WITH_CHECKPOINT, work


@pytest.fixture
def term(term):
    term.configure(WITH_CHECKPOINT)
    return term


def collect(term, **students):
    for folder in term.download(**students).iterdir():
        shutil.rmtree(term.root / "submitted" / folder.name, ignore_errors=True)
        shutil.copytree(folder, term.root / "submitted" / folder.name / NAME)


def test_it_has_its_own_dates_and_passes_on_the_marks_of_unchanged_answers(term):
    term.configure(
        f'c.Hangman.due = {{"{CHECKPOINT}": "2021-03-01 23:59", "{NAME}": "2021-03-20 23:59"}}\n'
        f'c.Hangman.extensions = {{"{CHECKPOINT}": {{"cy": "2021-03-02 23:59"}}}}\n'
        "c.Hangman.late_percent_per_day = 10"
    )
    collect(term, ann=(work("A."), 1), bo=(work("B."), 2), cy=(work("C."), 2))
    term.grade(name=CHECKPOINT)
    term.in_formgrader("ann", name=CHECKPOINT, manual_score=4, comment="Well put.")
    term.mark("B.", score=4, name=CHECKPOINT)
    marked = {"ann": 8, "bo": 7.2, "cy": ("needs_manual", 4)}
    assert term.scores(CHECKPOINT) == marked
    assert "quadruple" not in Classroom(term.root, CHECKPOINT).feedback("ann")

    collect(term, ann=(work("A.", "better"), 20), bo=(work("New."), 20))
    term.grade()
    assert term.scores() == {"ann": 14, **dict.fromkeys(["bo", "cy"], ("needs_manual", 10))}
    assert "Well put." in term.feedback("ann")
    term.grade(name=CHECKPOINT)
    assert f"ann, bo handed in {NAME} again" in term.said and term.scores(CHECKPOINT) == marked


@pytest.mark.parametrize("bo_wrote", ["B.", "A."])
def test_a_correction_at_the_checkpoint_reaches_the_whole_assignment(term, bo_wrote):
    download = term.download(ann=work("A."), bo=work(bo_wrote, "also right"))
    term.grade(download, CHECKPOINT)
    term.mark("A.", ticks=[0], comment="First.", name=CHECKPOINT)
    term.grade(download)
    others = term.scores()["bo"]
    term.in_formgrader("ann", name=CHECKPOINT, manual_score=3, comment="Second.")
    assert term.scores() == {"ann": 13, "bo": others} and term.comments()["ann"] == "Second."
    for name in (NAME, CHECKPOINT):
        term.check_that_all_agree(name)


def test_its_marks_outlive_its_setting(term):
    download = term.download(ann=work("A."))
    term.grade(download, CHECKPOINT)
    term.mark("A.", ticks=[0, 1], name=CHECKPOINT)
    term.configure("c.Hangman.checkpoints = {}")
    term.grade(download)
    assert term.scores() == {"ann": 12}
