"""Each entry is a test of its own, so pytest-xdist can deal them out to its workers."""

import time

import pytest

from tests.corpus.entries import FOLDER, read_entries, tasks_of_each
from tests.corpus.trials import SECONDS, failure_of, master_of, names_with, try_answer
from tests.support.bench import solution_of

pytestmark = pytest.mark.corpus
ENTRIES = [entry for path in sorted(FOLDER.glob("*/*.txt")) for entry in read_entries(path)]
WRONG = [entry for entry in ENTRIES if not entry.correct]
CORRECT = [entry for entry in ENTRIES if entry.correct]
SECRETS = {"play_hangman": "noon", "play_clever": ["noon", "moon", "soon", "loon"]}


def trial_of(entry, with_line=False):
    return try_answer(entry.task, entry.answer(master_of(entry.task)), with_line)


@pytest.mark.parametrize("entry", CORRECT, ids=str)
def test_a_correct_style_earns_full_points(entry):
    trial = trial_of(entry)
    assert not trial.failed, "\n".join(map(str, trial.seen or trial.failed))


@pytest.mark.parametrize("entry", WRONG, ids=str)
def test_a_wrong_solution_loses_points_and_is_helped(entry):
    trial = trial_of(entry)
    assert trial.failed
    assert trial.score < trial.points or not trial.points
    if entry.slip or (entry.task in SECRETS and not entry.unplayable):
        assert trial.score >= trial.points / 2
    assert trial.seen, "Only hidden cases catch it. Give them a visible twin."
    assert trial.kinds <= entry.kinds, "\n".join(map(str, trial.seen))
    assert trial.hinted or entry.unhelped or trial_of(entry, True).line, str(trial.seen[0])


@pytest.mark.parametrize("entry", [entry for entry in WRONG if entry.unplayable], ids=str)
def test_a_game_is_called_unplayable_only_if_it_cannot_show_a_first_hit_and_go_on(entry):
    cell = f"""from hangman_lab import check, replay
with check({entry.task!r}, "takes one turn") as case:
    game = replay(case, {SECRETS[entry.task]!r}, 9, typing=["o", "z", ...])
    game.after("o").shows_board("_ o o _")"""
    master = master_of(entry.task)
    how = {"outline": master.outline, "seconds": SECONDS, "clock": time.process_time}
    assert not failure_of(cell, names_with(entry.task, solution_of(entry.task, master)), **how)
    assert failure_of(cell, names_with(entry.task, entry.answer(master)), **how)


def test_each_file_is_named_for_its_task():
    assert all(entry.path.stem.partition("_")[2] == entry.task for entry in ENTRIES)


@pytest.mark.parametrize("assignment", tasks_of_each())
def test_at_most_one_wrong_solution_in_twenty_may_go_unhelped(assignment):
    wrong = [entry for entry in WRONG if entry.assignment == assignment]
    assert sum(entry.unhelped for entry in wrong) < len(wrong) / 20


def test_every_task_has_wrong_and_correct_solutions():
    tasks = {task for own in tasks_of_each().values() for task in own}
    assert {entry.task for entry in WRONG} == {entry.task for entry in CORRECT} == tasks
