"""What `hand_in` found, as it travels in the zip. The grader reads it, and never trusts it."""

import hashlib
import json
from collections.abc import Iterable

RECORD_FILE = "hand-in-checks.json"
VERSION = 1
MAX_BYTES = 2**20


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_record(files: Iterable[bytes], passed: Iterable[str]) -> bytes:
    """`files` is all else in the zip, and `passed` has the source of each check that passed."""
    record = {
        "version": VERSION,
        "files": sorted(map(digest, files)),
        "passed": sorted(digest(check.encode()) for check in passed),
    }
    return json.dumps(record, indent=1).encode()


def read_record(content: bytes) -> tuple[set[str], set[str]]:
    """The digests of the files, and of the checks that passed. A damaged record has neither."""
    try:
        record = json.loads(content[:MAX_BYTES])
        if record["version"] == VERSION:
            return set(record["files"]), set(record["passed"])
    except (ValueError, RecursionError, KeyError, TypeError):
        pass
    return set(), set()
