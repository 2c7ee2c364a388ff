"""Gather the files of an LMS's download into each student's attempts."""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.course.master import Master
from autograder.course.settings import Settings
from autograder.course.times import unread_times
from autograder.lms.canvas_names import own_name
from autograder.lms.items import Item
from autograder.model.origin import CANVAS, FEEDBACK_SUFFIXES, Origin
from autograder.model.submissions import Group, Submission, Work, digest_of
from autograder.roster import identity as kinds
from autograder.roster.identity import Identity, Key
from autograder.submission.unpack import Faults
from autograder.submission.zips import MAX_FILE_BYTES

REPLACED = "Some files were handed in more than once. We used the latest of each."
UNORDERED = "There are several attempts, and their dates can't be read to find the latest."


def by_student(
    items: list[Item], faults: Faults, master: Master, settings: Settings, scratch: Path
) -> tuple[Work, list[str]]:
    """The work, which has no students' ids yet; and warnings."""
    own: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        own[item.key].append(item)
    paths = {item: _under_own_name(item, master, scratch) for item in items if not item.receipt}
    work: Work = {}
    undated = []
    for key, all_items in own.items():
        files = [item for item in all_items if not item.receipt] or all_items  # A bare comment.
        attempts = _by_upload(files, master) if files[0].system == CANVAS else _by_time(files)
        unread = [used[0].attempt for used in attempts if used[0].attempt and not used[0].time]
        undated += unread[:1]
        attention = (UNORDERED,) if unread and len(attempts) > 1 else ()
        name = max((item.name for item in [*attempts[-1], *all_items]), key=bool)
        work[Identity(name, {key})] = [
            Submission(
                student="",
                paths=tuple(paths[item] for item in used if item in paths),
                timestamp=settings.in_utc(used[0].time) if used[0].time else None,
                flagged_late=any(item.late for item in used),
                notes=(REPLACED,) if _replaces_files(used, files) else (),
                attention=attention + faults_in([item.path for item in used], faults),
                upload=max(item.upload for item in used),
                origin=_origin(used),
            )
            for used in attempts[-1 if attention else 0 :]
        ]
    _note_shared_uploads(work)
    return work, unread_times(undated)


def faults_in(paths: list[Path], faults: Faults) -> tuple[str, ...]:
    return tuple(why for place, why in faults.items() if any(map(place.is_relative_to, paths)))


def _by_time(files: list[Item]) -> list[list[Item]]:
    """The files of each attempt, the oldest first."""
    attempts = defaultdict(list)
    for item in sorted(files, key=lambda item: item.time or datetime.min):
        attempts[item.attempt].append(item)
    return list(attempts.values())


def _by_upload(files: list[Item], master: Master) -> list[list[Item]]:
    """The same for Canvas. A name that comes again starts an attempt, which keeps other files."""
    attempts = []
    latest: dict[str, Item] = {}
    fresh: set[str] = set()  # The names that came in this attempt.
    for item in sorted(files, key=lambda item: item.upload):
        name = own_name(item, master)
        if name in fresh:
            attempts.append(list(latest.values()))
            fresh.clear()
        fresh.add(name)
        latest[name] = item
    return [*attempts, list(latest.values())]


def _replaces_files(used: list[Item], files: list[Item]) -> bool:
    """Whether a Canvas attempt mixes new copies of some files with old copies of others."""
    replaced = [item.upload for item in files if item not in used]
    oldest, newest = min(item.upload for item in used), max(item.upload for item in used)
    return any(oldest < upload < newest for upload in replaced)


def _origin(used: list[Item]) -> Origin:
    """Canvas's feedback must name a file that it still holds, so one of the newest is chosen."""
    if used[0].system != CANVAS:
        return Origin(used[0].system)
    item = max(used, key=lambda item: (item.file.lower().endswith(FEEDBACK_SUFFIXES), item.upload))
    kind, user = item.key
    return Origin(
        CANVAS, f"anon_{user}" if kind == kinds.ANONYMOUS else user, item.upload, item.file
    )


def _note_shared_uploads(work: Work) -> None:
    """Where a Canvas group is graded one by one, each member has a copy of the same upload."""
    sharers = defaultdict(list)
    for author, attempts in work.items():
        sharers[attempts[-1].upload].append(author)
    for upload, authors in sharers.items():
        if upload and len(authors) > 1 and len({digest_of(work[a][-1]) for a in authors}) == 1:
            group = Group(" and ".join(sorted(a.name or a.value(kinds.ANONYMOUS) for a in authors)))
            for author in authors:
                work[author][-1] = replace(work[author][-1], group=group)


def _under_own_name(item: Item, master: Master, scratch: Path) -> Path:
    """A copy without the LMS's prefix, which would stop a notebook importing a .py file."""
    path, name = item.path, own_name(item, master)
    if not name.strip(".") or path.is_symlink() or not path.is_file():
        return path
    copy = Path(tempfile.mkdtemp(dir=scratch)) / name
    if path.is_relative_to(scratch):
        return path.rename(copy)
    try:
        return path if path.stat().st_size > MAX_FILE_BYTES else Path(shutil.copy2(path, copy))
    except PermissionError:  # Reading it will say what is wrong.
        return path
