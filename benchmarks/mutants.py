"""Mutate every solution, and show that the test cells kill each mutant that isn't equivalent.

    python -m benchmarks.mutants [ASSIGNMENT or TASK ...]

mutants_equivalent/ASSIGNMENT.txt lists the mutants that behave as the solution does, or differ only
in wording. Each stands as this command prints it, below a `# reason`. The command fails on any
other survivor, and on a listed mutant that is killed or gone.
"""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.mutants_operators import mutants_of
from tests.support.bench import Bench, bench_for, solution_of
from tests.support.handouts import COURSE

EQUIVALENT = Path(__file__).with_name("mutants_equivalent")
COLUMNS = ("killed", "equivalent", "surviving")


def listed_equivalents(assignment: str) -> set[str]:
    path = EQUIVALENT / f"{assignment}.txt"
    groups = path.read_text(encoding="utf-8").strip().split("\n\n") if path.exists() else []
    for group in groups:
        if not group.startswith("# "):
            sys.exit(f"{path}: put a `# reason` above\n{group}")
    return {line for group in groups for line in group.splitlines() if not line.startswith("#")}


def try_task(task: str, bench: Bench, listed: set[str]) -> tuple[Counter[str], list[str]]:
    """Count a task's mutants by their fate, and name the faults."""

    def passes(answer: str) -> bool:
        return all(verdict.passed for verdict in bench.run(task, answer))

    solution = solution_of(task, bench.master)
    if not passes(solution):
        sys.exit(f"The solution of {task} fails its own tests. Run `hangman build` to see why.")
    mutants = mutants_of(solution)
    alive = [f"{task}: {name}" for name, mutant in mutants if passes(mutant)]
    fates = Counter("equivalent" if name in listed else "surviving" for name in alive)
    fates["killed"] = len(mutants) - len(alive)
    stale = sorted(name for name in listed.difference(alive) if name.startswith(f"{task}: "))
    faults = [f"Survives  {name}" for name in alive if name not in listed]
    return fates, faults + [f"Listed, but killed or gone  {name}" for name in stale]


def row(title: str, fates: Counter[str]) -> str:
    return f"{title:24}" + "".join(f"{fates[column]:12}" for column in COLUMNS)


def main(wanted: list[str]) -> int:
    tasks = {assignment: COURSE.master(assignment).tasks for assignment in COURSE.assignments()}
    if unknown := set(wanted).difference(tasks, *tasks.values()):
        sys.exit(f"There is no assignment or task called {min(unknown)}.")
    faults = []
    for assignment in tasks:
        chosen = [
            task for task in tasks[assignment] if not wanted or {task, assignment} & {*wanted}
        ]
        if not chosen:
            continue
        print(f"{assignment:24}" + "".join(f"{column:>12}" for column in COLUMNS))
        listed, total = listed_equivalents(assignment), Counter[str]()
        with bench_for(assignment) as bench:
            for task in chosen:
                fates, found = try_task(task, bench, listed)
                print(row(f"  {task}", fates), flush=True)
                total += fates
                faults += found
        print(row("  in all", total))
    print(*faults, sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
