"""The errors that the course commands show to their user."""


class CourseError(Exception):
    """Something that the instructor can fix. The message names the cause and the fix."""


class MachineFault(CourseError):
    """The machine failed, not the student. This stops the run, and never becomes a mark."""
