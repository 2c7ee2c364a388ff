"""The real judge on a sample of the corpus. On all of it, that would take a quarter of an hour."""

import pytest

from tests.corpus.entries import FOLDER, read_entries, tasks_of_each
from tests.corpus.trials import try_answer
from tests.support.bench import bench_for

pytestmark = pytest.mark.corpus


def sample_of(assignment):
    """Each task's first correct and first wrong entry."""
    return [read_entries(path)[0] for path in sorted(FOLDER.glob(f"{assignment}/*.txt"))]


@pytest.mark.parametrize("assignment", tasks_of_each())
def test_the_judge_fails_the_same_cells_as_a_notebook_and_none_of_another_task(assignment):
    judged, expected = {}, {}
    with bench_for(assignment) as bench:
        for entry in sample_of(assignment):
            answer = entry.answer(bench.master)
            verdicts = bench.judge(entry.task, answer)
            # What a right helper prints is on the game's screen, and may rightly fail it.
            may_fail_a_game = entry.correct and "print(" in answer
            counted = [test for test in verdicts if test.task == entry.task or not may_fail_a_game]
            judged[str(entry)] = [test.id for test in counted if not verdicts[test].passed]
            expected[str(entry)] = try_answer(entry.task, answer).failed
    assert judged == expected
