"""Each entry is a test of its own, so pytest-xdist can deal them out to its workers."""

from contextlib import ExitStack

import pytest

from tests.corpus.entries import FOLDER, read_entries, tasks_of_each
from tests.corpus.trials import try_entry
from tests.support.bench import bench_for

pytestmark = pytest.mark.corpus
ENTRIES = [entry for path in sorted(FOLDER.glob("*/*.txt")) for entry in read_entries(path)]
WRONG = [entry for entry in ENTRIES if not entry.correct]
CORRECT = [entry for entry in ENTRIES if entry.correct]


@pytest.fixture(scope="module")
def trial_of():
    """A bench owns the working folder, so only one is open at a time."""
    benches = {}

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
    assert not trial.failed, "\n".join(map(str, trial.seen or trial.failed))
    assert not trial.harmed


@pytest.mark.parametrize("entry", WRONG, ids=str)
def test_a_wrong_solution_loses_only_its_own_marks_and_is_helped(entry, trial_of):
    trial = trial_of(entry)
    assert trial.failed
    assert trial.score < trial.points or not trial.points
    assert not trial.harmed
    assert not entry.slip or trial.score >= trial.points / 2
    assert trial.seen, "Only hidden cases catch it. Give them a visible twin."
    assert not trial.misleading, "\n".join(map(str, trial.seen))
    assert trial.hinted or trial.line or entry.unhelped, str(trial.seen[0])


@pytest.mark.parametrize("assignment", tasks_of_each())
def test_at_most_one_wrong_solution_in_twenty_may_go_unhelped(assignment):
    wrong = [entry for entry in WRONG if entry.assignment == assignment]
    assert sum(entry.unhelped for entry in wrong) < len(wrong) / 20


def test_every_task_has_wrong_and_correct_solutions():
    tasks = {task for own in tasks_of_each().values() for task in own}
    assert {entry.task for entry in WRONG} == {entry.task for entry in CORRECT} == tasks
