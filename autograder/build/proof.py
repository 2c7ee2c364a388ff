"""Prove a handout before anyone gets it."""

import sys

from autograder.build.handout import Files, Handout
from autograder.build.reading import faults_in, warnings_about
from autograder.build.running import Findings, run_everything
from autograder.course.errors import CourseError
from autograder.course.fingerprint import last_build_warnings
from autograder.course.folder import Course
from autograder.course.master import Master

MAX_MESSAGE = 900


def proved_handout(course: Course, master: Master) -> Files:
    """All that students get. It fails wherever `hangman build` would."""
    handout = Handout(course, master.assignment)  # A checkpoint has the whole one's handout.
    prove([handout])
    return handout.blank


def prove(handouts: list[Handout]) -> list[Findings]:
    """Print each warning, and raise a CourseError that lists every fault.

    What can be seen by reading comes first, since running takes a while. Return what the runs
    found, for the build to record.
    """
    _report(handouts, [Findings(dict(faults_in(h)), warnings_about(h)) for h in handouts])
    found = [_run_unless_built(handout) for handout in handouts]
    _report(handouts, found)
    return found


def _run_unless_built(handout: Handout) -> Findings:
    warnings = last_build_warnings(handout.course, handout.master)
    return run_everything(handout) if warnings is None else Findings(warnings=warnings)


def _report(handouts: list[Handout], found: list[Findings]) -> None:
    refusal = []
    for handout, findings in zip(handouts, found, strict=True):
        for warning in findings.warnings:
            print(f"Warning, in {handout.master.name}: {warning}", file=sys.stderr)
        if findings.faults:
            refusal.append(f"{handout.master.name} wasn't built.")
        for place, fault in findings.faults.items():
            refusal.append(f"Fix {place}: {fault[:MAX_MESSAGE]}".replace("\n", "\n    "))
    if refusal:
        raise CourseError("\n".join(refusal))
