"""The one error that says nothing about a student's work."""

from autograder.course.errors import CourseError


class MachineFault(CourseError):
    """The machine failed, not the student. This stops the run, and never becomes a mark."""
