"""What only Moodle's grading worksheet knows: when work came in, and who is in each team."""

import re
from collections import defaultdict
from dataclasses import replace

from autograder.course.settings import Settings
from autograder.intake.identity import PARTICIPANT, Identity, could_be_one_name, squeezed
from autograder.intake.lms import unread_times
from autograder.intake.lms_names import read_time
from autograder.intake.roster import Roster
from autograder.intake.roster_columns import HANDED_IN, STATUS, TEAM
from autograder.intake.submissions import Submission


def with_worksheet(
    work: dict[Identity, Submission], worksheet: Roster, settings: Settings
) -> tuple[dict[Identity, Submission], list[str]]:
    """The work with its times, and with a team's given to each of its members; and warnings."""
    columns = worksheet.columns
    entries = {k: e for e in worksheet.entries for k in e.keys if k[0].startswith(PARTICIPANT)}
    teams = defaultdict(list)
    for entry in worksheet.entries:
        teams[squeezed(entry.rows[0][columns.get(TEAM)])].append(entry)
    teams.pop("", None)
    dated, undated = {}, []
    for author, submission in work.items():
        from_moodle = any(kind.startswith(PARTICIPANT) for kind, _ in author.keys)
        own = [entries[key] for key in author.keys & entries.keys()]
        own = [entry for entry in own if could_be_one_name(entry.name, author.name)]
        members = teams.get(squeezed(author.name), own) if from_moodle else []
        if not members:
            dated[author] = submission
        for entry in members:
            written = entry.rows[0][columns.get(HANDED_IN)].strip("-")
            time = read_time(written)
            undated += [written] if written and not time else []
            dated[Identity(entry.name, entry.keys & entries.keys())] = replace(
                submission,
                timestamp=settings.in_utc(time) if time else None,
                flagged_late=bool(re.search(r"\blate\b", entry.rows[0][columns.get(STATUS)])),
            )
    return dated, [unread_times(undated)] if undated else []
