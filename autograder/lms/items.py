"""One file or folder of an LMS's download, with what its name says."""

import os
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.roster.identity import Key


@dataclass(frozen=True)
class Item:
    system: str
    path: Path
    key: Key  # Whose it is.
    name: str
    file: str  # What the student called it. Empty for a folder, or a receipt.
    attempt: str = ""  # The time, as written. The items of one attempt share it.
    time: datetime | None = None  # In the LMS's own zone.
    late: bool = False
    upload: int = 0  # Canvas numbers its files in the order that they came.
    receipt: bool = False


def matching(pattern: re.Pattern[str], paths: list[Path]) -> dict[Path, re.Match[str]]:
    readable = {path: os.fsencode(path.name).decode(errors="replace") for path in paths}
    return {path: found for path in paths if (found := pattern.fullmatch(readable[path]))}
