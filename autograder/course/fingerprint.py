"""The hash that tells whether a build, a result or a page was made from today's course."""

import hashlib
import json
import sys
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.master import Master

_KIT = Path(__file__).parents[1]


def course_fingerprint(course: Course, master: Master) -> str:
    """Changes with the masters, their lab and data, the kit, and the version of Python.

    It starts with `master.tests_digest`, so a stored one also tells whether the tests changed.
    """
    notebooks = {notebook.name: notebook.document["cells"] for notebook in master.notebooks}
    files = course.support_files(master.name)
    settings = [course.settings.picture, course.settings.misses, sys.version_info[:2]]
    described = json.dumps([notebooks, [*files], settings], sort_keys=True).encode()
    kit = [path.read_bytes() for path in sorted([*_KIT.rglob("*.py"), *_KIT.rglob("*.html")])]
    digest = hashlib.sha256(b"\0".join([described, *files.values(), *kit]))
    return f"{master.tests_digest}-{digest.hexdigest()}"


def _build_record(course: Course, master: Master) -> Path:
    return course.root / ".proved" / f"{master.assignment}.json"


def record_build(course: Course, master: Master, warnings: list[str]) -> None:
    record = {course_fingerprint(course, master): warnings}
    write_whole(_build_record(course, master), json.dumps(record))


def last_build_warnings(course: Course, master: Master) -> list[str] | None:
    """None unless the last build was of today's course. `master` is a whole assignment's."""
    try:
        record = json.loads(_build_record(course, master).read_bytes())
        return list(record[course_fingerprint(course, master)])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def is_built(course: Course, master: Master) -> bool:
    """Whether the handout was built from today's course. A checkpoint shares its assignment's."""
    whole = course.master(master.assignment) if master.name != master.assignment else master
    has_handout = (course.folder("release") / master.assignment).is_dir()
    return has_handout and last_build_warnings(course, whole) is not None
