"""Turn the arguments of `hangman grade` into a batch of submissions."""

from dataclasses import replace
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.intake import layout
from autograder.intake.enrolment import enrol
from autograder.intake.identity import FOLDER, STUDENT, Identity
from autograder.intake.lms import by_student, faults_in
from autograder.intake.lms_worksheet import with_worksheet
from autograder.intake.roster import Roster
from autograder.intake.roster_columns import WORKSHEET
from autograder.intake.roster_memory import remember, remembered
from autograder.intake.submissions import Batch, Submission, in_folder
from autograder.intake.unpack import Faults, unpack
from autograder.records.connection import open_gradebook
from autograder.records.directory import read_directory, save_keys

Work = dict[Identity, Submission]


def collect(
    course: Course,
    master: Master,
    source: Path | None,
    roster: Roster | None,
    scratch: Path,
    groups: Path | None = None,
) -> Batch:
    """Who handed in what. The gradebook notes their ids, so that they stay the same."""
    source = source.resolve() if source else course.folder("submitted")
    try:
        work, warnings = _find_work(course, master, source, scratch)
    except OSError as error:
        raise CourseError(f"{error.filename} can't be read: {error.strerror}.") from None
    if not work:
        empty = f"There are no submissions for {master.name} in {source}."
        if source != course.folder("submitted"):
            mend = "Name your LMS's download, or a folder with a folder or a zip for each student."
            raise CourseError("\n".join([f"{empty} {mend}", *warnings[:5]]))
        warnings.append(empty)
    worksheet = roster or remembered(course, master.name)
    if worksheet and worksheet.system == WORKSHEET:
        work, undated = with_worksheet(work, worksheet, course.settings)
        warnings += undated
    with open_gradebook(course) as gradebook:
        enrolment = enrol(work, roster, read_directory(gradebook))
        save_keys(gradebook, enrolment.identities, enrolment.doubles)
    if roster:
        remember(course, master.name, roster)
        warnings += roster.warnings
    return Batch(enrolment.submissions, enrolment.people, warnings + enrolment.warnings)


def _find_work(
    course: Course, master: Master, source: Path, scratch: Path
) -> tuple[Work, list[str]]:
    top, faults = source, Faults()
    submitted = source == course.folder("submitted")
    if source.is_file():
        if source.suffix == ".ipynb":
            raise layout.one_students_error(source, master)
        top = scratch / "unpacked" / source.name
        faults = unpack(source, top)
    elif not source.is_dir():
        raise CourseError(
            f"There is no folder or file {source}. Collect the work into it, or name a folder "
            f"or an LMS download: hangman grade {master.name} download.zip"
        )
    if not submitted and layout.is_one_students(top, master):
        raise layout.one_students_error(source, master)
    folder, strays = (top, []) if submitted else layout.class_folder(top, master)
    if items := layout.lms_items(folder, master.name):
        used = {item.path for item in items} | {folder / "index.html"}  # Brightspace's contents.
        strays += [path for path in layout.entries_of(folder) if path not in used]
        work, warnings = by_student(items, faults, master, course.settings, scratch)
    else:
        work, warnings = _in_folders(course, master, folder, faults)
        used = {path for submission in work.values() for path in submission.paths}
    unowned = [place for place in faults if used.isdisjoint([place, *place.parents])]
    warnings += [faults[place] for place in unowned]
    warnings += [f"{path} wasn't graded: its name doesn't say whose it is." for path in strays]
    return work, [warning.replace(str(top), source.name) for warning in warnings]


def _in_folders(
    course: Course, master: Master, folder: Path, faults: Faults
) -> tuple[Work, list[str]]:
    """Work that is filed under each student's id or name."""
    by_assignment = (
        folder.name == course.folder("submitted").name
        or any(folder.glob(f"*/{master.name}/timestamp.txt"))
        or any(any(folder.glob(f"*/{name}/")) for name in {*course.assignments()} - {master.name})
    )
    batch = in_folder(folder, master.name, by_assignment)
    work, warnings = {}, list(batch.warnings)
    for submission in batch.submissions:
        name, first = submission.student, submission.paths[0]
        if first.is_file() and layout.is_named_as_ours(first, master):
            warnings.append(f"{first} wasn't graded. Put it in a folder named for its student.")
        elif first.suffix == ".zip" and layout.is_a_download(first, master.name):
            warnings.append(f"{first} is a whole download, and wasn't graded. Name it by itself.")
        else:
            attention = submission.attention + faults_in(list(submission.paths), faults)
            author = Identity(name, {(FOLDER, name), (STUDENT, name)})
            work[author] = replace(submission, attention=attention)
    return work, warnings
