"""The course's masters, and their solutions as a namespace."""

from functools import cache

from tests.support.handouts import COURSE

MASTERS = {name: COURSE.master(name) for name in COURSE.assignments()}


@cache
def solved_names(assignment):
    names = {"__name__": "solutions"}
    for notebook in MASTERS[assignment].notebooks:
        for statement in notebook.given + notebook.solutions:
            if not statement.source.startswith("load_earlier("):
                exec(statement.source, names)
    return names
