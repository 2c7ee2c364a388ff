"""Judge an assignment's solutions with one answer swapped for another."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from autograder.course.master import SOLUTION_MARKERS, Master, Test
from autograder.intake.repair import Work
from autograder.judging.bench import judging_bench
from autograder.judging.cells import run_cell
from autograder.judging.judge import judge
from autograder.judging.versions import defined_by, versions_of
from autograder.records.results import Verdict
from autograder.sandbox.remote import Remote
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.notebooks.statements import parse_cell
from tests.handouts import COURSE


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
            work.program[notebook.name] = list(notebook.given)
            for name in notebook.outline.tasks:
                source = answer if name == task else solution_of(name, self.master)
                work.program[notebook.name] += parse_cell(source)
        return work

    def judge(self, task: str, answer: str) -> dict[Test, Verdict]:
        """The real judge's verdicts on the task, and on every task that leans on it."""
        work, master = self.work(task, answer), self.master
        leaning = [
            name
            for name in master.tasks
            if name == task
            or any(task in defined_by(program) for program in versions_of(name, work, master))
        ]
        verdicts = judge(work, master, self.remote, leaning).verdicts
        return {test: verdicts[test.id] for test in master.tests if test.task in leaning}

    def run(
        self, task: str, answer: str, visible: bool = False, seconds: float = SECONDS
    ) -> Iterator[Verdict]:
        """Run the task's own test cells one by one: whole, or as students see them."""
        self.remote.begin_student({})
        program = versions_of(task, self.work(task, answer), self.master)[0]
        self.remote.load(program, dict.fromkeys(self.master.tasks, ""))
        for test in self.master.tests_of(task):
            source = test.visible_source if visible else test.source
            yield run_cell(test, source, self.remote, seconds)


@contextmanager
def bench_for(assignment: str) -> Iterator[Bench]:
    master = COURSE.master(assignment)
    with judging_bench(COURSE.support_files(assignment), []) as remote:
        remote.start_afresh()
        yield Bench(master, remote)
