"""The one kind of error that the course commands show to their user."""


class CourseError(Exception):
    """Something that the instructor can fix. The message names the cause and the fix."""
