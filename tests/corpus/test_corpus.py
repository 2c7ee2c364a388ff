from contextlib import ExitStack
from functools import cache

import pytest

from tests.bench import bench_for
from tests.corpus.entries import FOLDER, read_entries, try_entry
from tests.handouts import COURSE

pytestmark = pytest.mark.corpus
ENTRIES = [entry for path in sorted(FOLDER.glob("*/*.txt")) for entry in read_entries(path)]
ASSIGNMENTS = sorted({entry.assignment for entry in ENTRIES})
WRONG = [entry for entry in ENTRIES if not entry.correct]
CORRECT = [entry for entry in ENTRIES if entry.correct]


@pytest.fixture(scope="module")
def trial_of():
    """Tries an entry once. A bench owns the working folder, so only one is open at a time."""
    benches = {}

    @cache
    def trial(entry):
        if entry.assignment not in benches:
            stack.close()
            benches.clear()
            benches[entry.assignment] = stack.enter_context(bench_for(entry.assignment))
        return try_entry(entry, benches[entry.assignment])

    with ExitStack() as stack:
        yield trial


@pytest.mark.parametrize("entry", CORRECT, ids=str)
def test_a_correct_style_earns_full_marks(entry, trial_of):
    trial = trial_of(entry)
    assert not trial.failed, "\n".join(verdict.detail for verdict in trial.failed.values())
    assert not trial.harmed


@pytest.mark.parametrize("entry", WRONG, ids=str)
def test_a_wrong_solution_loses_only_its_own_marks_and_is_not_misled(entry, trial_of):
    trial = trial_of(entry)
    assert trial.failed
    assert trial.score < trial.points or not trial.points
    assert not trial.harmed
    assert not entry.slip or trial.score >= trial.points / 2
    assert trial.kinds("visible") | trial.kinds("judge") <= entry.kinds


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_nine_wrong_solutions_in_ten_get_a_fitting_hint(assignment, trial_of):
    trials = [trial_of(entry) for entry in WRONG if entry.assignment == assignment]
    for where in ("visible", "judge"):
        unhelped = [str(trial.entry) for trial in trials if trial.hinted(where) != "fitting"]
        assert len(unhelped) <= len(trials) / 10, (where, unhelped)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_task_has_wrong_and_correct_solutions(assignment):
    for entries in (WRONG, CORRECT):
        tasks = {entry.task for entry in entries if entry.assignment == assignment}
        assert tasks == set(COURSE.master(assignment).tasks)
