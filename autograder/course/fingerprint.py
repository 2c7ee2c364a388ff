"""The hash that tells whether a build, a result or a page was made from today's course."""

import hashlib
import json
import sys
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.master import Master

_KIT = Path(__file__).parents[1]
_SET_BY_RUNNING = ("outputs", "execution_count")


def course_fingerprint(course: Course, master: Master) -> str:
    """Changes with the masters, their lab and data, the kit, and the version of Python.

    It starts with `master.tests_digest`, so a stored one also tells whether the tests changed.
    """
    cells = [
        {key: stored[key] for key in stored if key not in _SET_BY_RUNNING}
        | {"source": cell.source}  # A file may hold it whole, or as a list of lines.
        for notebook in master.notebooks
        for stored, cell in zip(notebook.document["cells"], notebook.cells, strict=True)
    ]
    names = [notebook.name for notebook in master.notebooks]
    files = course.support_files(master.name)
    settings = [course.settings.picture, course.settings.misses, sys.version_info[:2]]
    kit = [path.read_bytes() for path in sorted([*_KIT.rglob("*.py"), *_KIT.rglob("*.html")])]
    parts = [
        json.dumps([cells, names, [*files], settings], sort_keys=True).encode(),
        *files.values(),
        *kit,
    ]
    return master.tests_digest + "-" + hashlib.sha256(b"\0".join(parts)).hexdigest()


def build_record(course: Course, master: Master) -> Path:
    """The last build's JSON file. It maps that build's fingerprint to its warnings."""
    return course.root / ".proved" / f"{master.assignment}.json"


def last_build_warnings(course: Course, master: Master) -> dict[str, str] | None:
    """None unless the last build was of today's course. `master` is a whole assignment's."""
    try:
        record = json.loads(build_record(course, master).read_bytes())
        return dict(record[course_fingerprint(course, master)])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def is_built(course: Course, master: Master) -> bool:
    """Whether the handout was built from today's course. A checkpoint shares its assignment's."""
    whole = course.master(master.assignment) if master.name != master.assignment else master
    has_handout = (course.folder("release") / master.assignment).is_dir()
    return has_handout and last_build_warnings(course, whole) is not None
