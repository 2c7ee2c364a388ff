"""Find the work in what `hangman grade` was pointed at: a zip or a folder, from an LMS or not."""

from collections.abc import Mapping
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.lms import layout
from autograder.lms.canvas_names import with_group_names
from autograder.lms.folders import in_folders
from autograder.lms.lms import by_student
from autograder.lms.lms_names import DEFAULT_TEAM
from autograder.model.submissions import Work
from autograder.roster.identity import participant
from autograder.submission.unpack import Faults, unpack


def find_work(
    course: Course, master: Master, source: Path, users: Mapping[str, str], scratch: Path
) -> tuple[Work, list[str]]:
    """The work, and warnings. `users` are the class's names by the LMS's numbers, where known."""
    submitted = source == course.folder("submitted")
    top, faults = _opened(source, master, scratch)
    if not submitted and layout.is_one_students(top, master):
        raise layout.one_students_error(source, master)
    folder, strays = (top, []) if submitted else layout.class_folder(top, master)
    if items := layout.lms_items(folder, master.name):
        used = {item.path for item in items} | {folder / "index.html"}  # Brightspace's contents.
        strays += [path for path in layout.entries_of(folder) if path not in used]
        items, unsure = with_group_names(items, users)
        work, warnings = by_student(items, faults, master, course.settings, scratch)
        warnings += unsure
    else:
        work, warnings = in_folders(course, master, folder, faults)
        used = {path for (submission,) in work.values() for path in submission.paths}
    unowned = [place for place in faults if used.isdisjoint([place, *place.parents])]
    warnings += [faults[place] for place in unowned]
    warnings += [f"{path} wasn't graded: its name doesn't say whose it is." for path in strays]
    warnings += [
        f"{author.name} is Moodle's one hand-in for everyone who isn't in exactly one team. Each "
        "whom the grading worksheet lists under that name gets its marks: check that they should."
        for author in work
        if participant(master.name, DEFAULT_TEAM) in author.keys
    ]
    warnings = [warning.replace(str(top), source.name) for warning in warnings]
    if not work:
        empty = f"There are no submissions for {master.name} in {source}."
        if not submitted:
            mend = "Name your LMS's download, or a folder with a folder or a zip for each student."
            raise CourseError("\n".join([f"{empty} {mend}", *warnings[:5]]))
        warnings.append(empty)
    return work, warnings


def _opened(source: Path, master: Master, scratch: Path) -> tuple[Path, Faults]:
    """The source as a folder, and what couldn't be unpacked into it."""
    if source.is_dir():
        return source, Faults()
    if not source.is_file():
        raise CourseError(
            f"There is no folder or file {source}. Collect the work into it, or name a folder "
            f"or an LMS download: hangman grade {master.name} download.zip"
        )
    if source.suffix.lower() in (".ipynb", ".py"):
        raise layout.one_students_error(source, master)
    top = scratch / "unpacked" / source.name
    return top, unpack(source, top)
