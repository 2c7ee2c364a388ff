"""Read the names in Canvas's download: NAME[_LATE]_USER_UPLOAD_FILE."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from autograder.course.master import Master
from autograder.lms.items import Item, matching
from autograder.model.origin import CANVAS
from autograder.roster import identity as kinds
from autograder.roster.identity import could_be_one_name

_NAME = re.compile(
    r"(?:(?P<hidden>(?:LATE_)?anon)_(?P<code>[A-Za-z0-9]+)|(?P<name>.*?)_(?P<user>\d+))"
    r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_AFTER_USER = re.compile(r"(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html)")
# To a name that it has seen, Canvas adds -1, -2 and so on, and after a few of those a UUID.
_COUNT = re.compile(r"-\d{1,3}(?=\.\w+$)")
_UUID = re.compile(r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)")
HIGHEST_LIKELY_GROUP = 99


def canvas_items(paths: list[Path], assignment: str) -> list[Item]:
    items = []
    for path, found in matching(_NAME, paths).items():
        file, name = found["file"] or found["entry"], found["name"] or ""
        if "." in file or not path.is_dir():
            key = (kinds.LMS, found["user"]) if found["user"] else (kinds.ANONYMOUS, found["code"])
            late = "LATE" in (found["hidden"] or name).split("_")
            name, upload = name.removesuffix("_LATE"), int(found["upload"] or 0)
            items.append(Item(CANVAS, path, key, name, file, late=late, upload=upload))
    return items


def with_group_names(items: list[Item], users: Mapping[str, str]) -> tuple[list[Item], list[str]]:
    """Read again the names in which a group's number was taken for the user's id.

    In team_1_102_520_work.zip, either user 1 handed in 520_work.zip, or user 102 handed in
    work.zip for team_1. The known `users` settle that, or else the download's other names.
    Failing both, a small number is the group's, and there is a warning.
    """
    as_groups = {item: _as_a_groups(item) for item in items}
    certain = {(item.name, item.key) for item in items if not as_groups[item]}
    names = defaultdict(set)
    for item in items:
        names[item.key].add(item.name)
    read, unsure = [], []
    for item, as_group in as_groups.items():
        is_known = item.key[1] in users and could_be_one_name(users[item.key[1]], item.name)
        if not as_group or is_known or (item.name, item.key) in certain:
            read.append(item)
        elif as_group.key[1] in users or len(names[item.key]) > 1:  # One user has one name.
            read.append(as_group)
        elif int(item.key[1]) <= HIGHEST_LIKELY_GROUP and item.key[1] not in users:
            read.append(as_group)
            unsure.append(as_group)
        else:
            read.append(item)
    warnings = [
        f"{item.path.name} was read as the work of user {item.key[1]}, for a group called "
        f"{item.name}. To be sure of such names, pass Canvas's export with --roster or --groups."
        for item in unsure[:1]
    ]
    return read, warnings


def _as_a_groups(item: Item) -> Item | None:
    """The item with its first number as the end of its name, if it can be read so."""
    rest = _AFTER_USER.fullmatch(item.file)
    if not rest or not item.upload or item.late or item.key[0] != kinds.LMS:
        return None
    return replace(
        item,
        name=f"{item.name}_{item.key[1]}",
        key=(kinds.LMS, str(item.upload)),
        upload=int(rest["upload"] or 0),
        file=rest["file"] or rest["entry"],
    )


def own_name(item: Item, master: Master) -> str:
    """The file's name without what Canvas added. But part-1.ipynb and part-2.ipynb are two."""
    if not item.upload:
        return item.file
    file = _UUID.sub("", item.file)
    plain = Path(_COUNT.sub("", file))
    ours = plain.stem.startswith(f"{master.assignment}-hand-in") or any(
        plain.stem == notebook.name for notebook in master.notebooks
    )
    return plain.name if ours or plain.suffix.lower() == ".py" else file
