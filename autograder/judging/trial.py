"""Try the solution in the real sandbox, before any student is marked there."""

from autograder.course.master import Master
from autograder.sandbox.remote import Remote


def try_sandbox(master: Master, remote: Remote) -> list[str]:
    """Raise `MachineFault` if no child works. Return what students' code isn't kept from doing."""
    from autograder.sandbox.confine import unprotected

    remote.load({}, {})
    return unprotected()
