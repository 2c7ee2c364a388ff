"""Judge an assignment's solutions with one answer swapped for another."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from autograder.course.cells import Test
from autograder.course.markers import SOLUTION_MARKERS
from autograder.course.master import Master
from autograder.judge.cells import run_cell
from autograder.judge.rounds import judge
from autograder.judge.versions import versions_of
from autograder.model.results import Verdict
from autograder.sandbox.remote import Remote, open_sandbox
from autograder.submission.work import Work
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.setting import checking
from hangman_lab.notebooks.names import needed_for
from hangman_lab.notebooks.statements import parse_cell
from tests.support.handouts import COURSE


def solution_of(task: str, master: Master) -> str:
    cells = (cell for notebook in master.notebooks for cell in notebook.cells)
    return SOLUTION_MARKERS.sub("", next(cell.source for cell in cells if cell.grade_id == task))


@dataclass
class Bench:
    master: Master
    remote: Remote

    def work(self, task: str, answer: str) -> Work:
        work = Work()
        for notebook in self.master.notebooks:
            statements = list(notebook.given)
            for name in notebook.outline.tasks:
                source = answer if name == task else solution_of(name, self.master)
                statements += parse_cell(source)
            work.program += [replace(each, notebook=notebook.name) for each in statements]
        return work

    def judge(self, task: str, answer: str) -> dict[Test, Verdict]:
        """The real judge's verdicts on the task, and on every task that leans on it."""
        work, master = self.work(task, answer), self.master
        leaning = [
            name
            for name in master.tasks
            if name == task
            or any(task in version.earlier for version in versions_of(name, work, master))
        ]
        verdicts = judge(work, master, self.remote, leaning).verdicts
        return {test: verdicts[test.id] for test in master.tests if test.task in leaning}

    def run(
        self, task: str, answer: str, visible: bool = False, seconds: float = SECONDS
    ) -> Iterator[Verdict]:
        """Run the task's own test cells one by one: whole, or as students see them."""
        self.remote.begin_student({}, self.master.tasks)
        tests = self.master.tests_of(task)
        tested = {name for test in tests for name in test.calls}
        program = needed_for(tested, self.work(task, answer).program)
        for test in tests:
            source = test.visible_source if visible else test.source
            self.remote.load(program)
            with checking(outline=self.master.outline):
                verdict, _ = run_cell(test, source, self.remote, seconds)
            yield verdict


@contextmanager
def bench_for(assignment: str) -> Iterator[Bench]:
    master = COURSE.master(assignment)
    with open_sandbox(COURSE.support_files(assignment), []) as remote:
        yield Bench(master, remote)
