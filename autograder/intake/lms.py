"""Gather the files of an LMS's download into one submission for each student."""

import re
import shutil
import tempfile
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.course.master import Master
from autograder.course.settings import Settings
from autograder.intake.contents import MAX_FILE_BYTES
from autograder.intake.identity import Identity, Key
from autograder.intake.lms_names import Item
from autograder.intake.submissions import Submission
from autograder.intake.unpack import Faults

_CANVAS_COPY = re.compile(r"-\d{1,3}(?=\.\w+$)")  # Canvas adds it to a name that it has seen.


def by_student(
    items: list[Item], faults: Faults, master: Master, settings: Settings, scratch: Path
) -> tuple[dict[Identity, Submission], list[str]]:
    """Each student's latest attempt, and warnings. The submissions have no ids yet."""
    own: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        own[item.key].append(item)
    work, undated = {}, []
    for key, all_items in own.items():
        used, notes, attention = _latest(all_items, master)
        time = used[0].time
        undated += [used[0].attempt] if used[0].attempt and not time else []
        name = max((item.name for item in [*used, *all_items]), key=bool)
        work[Identity(name, {key})] = Submission(
            "",
            tuple(_under_own_name(item, master, scratch) for item in used if not item.receipt),
            settings.in_utc(time) if time else None,
            any(item.late for item in used),
            notes,
            attention + faults_in([item.path for item in used], faults),
        )
    return work, [unread_times(undated)] if undated else []


def unread_times(times: list[str]) -> str:
    return (
        f"{len(times)} of the hand-in times can't be read, such as {times[0]!r}, so no days late "
        "were counted from them. Set your LMS's language to English, and download again."
    )


def faults_in(paths: list[Path], faults: Faults) -> tuple[str, ...]:
    return tuple(why for place, why in faults.items() if any(map(place.is_relative_to, paths)))


def _latest(
    items: list[Item], master: Master
) -> tuple[list[Item], tuple[str, ...], tuple[str, ...]]:
    """The items that count, with notes for the student and reasons for attention."""
    files = [item for item in items if not item.receipt] or items  # A bare comment is no attempt.
    attempts = {item.attempt: item.time for item in files}
    last = max(attempts, key=lambda attempt: attempts[attempt] or datetime.min)
    if len(attempts) > 1 and not all(attempts.values()):
        reason = "There are several attempts, and their dates can't be read to find the latest."
        return [item for item in files if item.attempt == last], (), (reason,)
    newest: dict[object, Item] = {}
    for item in sorted(files, key=lambda item: (item.upload, len(item.file))):
        if item.attempt == last:
            newest[_own_name(item, master) if item.upload else item.path] = item
    notes = []
    if len(attempts) > 1:
        notes.append(f"There were {len(attempts)} attempts. We graded only the latest.")
    elif len(newest) < len(files):
        notes.append("Some files were handed in more than once. We used the latest of each.")
    used = list(newest.values())
    if any(item.late for item in files):  # Canvas marks every file of a late submission.
        used = [replace(used[0], late=True), *used[1:]]
    return used, tuple(notes), ()


def _own_name(item: Item, master: Master) -> str:
    """Without Canvas's "-1". But part-1.ipynb and part-2.ipynb may be two notebooks."""
    plain = _CANVAS_COPY.sub("", item.file) if item.upload else item.file
    stem = Path(plain).stem
    ours = stem.startswith(f"{master.name}-hand-in") or stem in (n.name for n in master.notebooks)
    return plain if ours or plain.endswith(".py") else item.file


def _under_own_name(item: Item, master: Master, scratch: Path) -> Path:
    """A copy without the LMS's prefix, which would stop a notebook importing a .py file."""
    path = item.path
    if not item.file.strip(".") or path.is_symlink() or not path.is_file():
        return path
    copy = Path(tempfile.mkdtemp(dir=scratch)) / _own_name(item, master)
    try:
        if path.is_relative_to(scratch):
            return path.rename(copy)
        return path if path.stat().st_size > MAX_FILE_BYTES else Path(shutil.copy2(path, copy))
    except OSError:  # Reading it will say what is wrong.
        return path
