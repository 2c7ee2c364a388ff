"""A digest of all that can change a mark or a page, other than the student's work."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from autograder.course.master import Master

_KIT = Path(__file__).parents[1]


def course_fingerprint(master: Master, support: Mapping[str, bytes]) -> str:
    documents = json.dumps([notebook.document for notebook in master.notebooks]).encode()
    kit = [path.read_bytes() for path in sorted([*_KIT.rglob("*.py"), *_KIT.rglob("*.html")])]
    return hashlib.sha256(b"".join([documents, *support.values(), *kit])).hexdigest()
