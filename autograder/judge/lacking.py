"""A task that fails for want of a library or a file may be right, so a person should look."""

import re
from collections.abc import Iterable, Iterator, Mapping

from autograder.judge.versions import Version
from autograder.submission.work import Work
from hangman_lab.checks.attempt import Problem
from hangman_lab.notebooks.names import ANY_NAME

_MODULE = re.compile(r"No module named '([\w.]+)'")


def lacking_imports(
    version: Version, work: Work, problems: Iterable[Problem], failures: Mapping[str, Problem]
) -> Iterator[str]:
    """`problems` stopped calls to the task, and `failures` stopped statements.

    That child has seen hidden inputs, so each reason quotes only what the student handed in.
    """
    for statement in version.code:
        problem = failures.get(statement.source)
        lacked_file = problem and problem.kind == FileNotFoundError.__name__
        if problem and (
            statement.kind == "import" or (lacked_file and ANY_NAME in statement.binds)
        ):
            yield f"`{statement.source}` failed here. Is a file or a library missing?"
    lacked = {name for problem in problems for name in _MODULE.findall(problem.message)}
    if not lacked:
        return
    texts = [statement.source for statement in version.code]
    texts += [work.files[name].decode("latin-1") for name in work.files if name.endswith(".py")]
    for name in sorted(lacked):
        if any(re.search(rf"\b(import|from)\b.*\b{re.escape(name)}\b", text) for text in texts):
            yield f"{version.task} imports {name}, which the grader lacks. Install it, and regrade."
