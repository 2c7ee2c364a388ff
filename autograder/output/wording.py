"""What a student is told about one test. The feedback page and Gradescope both use this."""

from autograder.records.results import Verdict

FOLLOWED_THROUGH = (
    "Marked with correct versions of the earlier tasks, so one slip isn't charged twice."
)


def explanation(verdict: Verdict, reveal: bool) -> str:
    """Unless `reveal` is set, this holds no hidden test and no hidden input."""
    if verdict.passed:
        return FOLLOWED_THROUGH if verdict.followed_through else ""
    if verdict.shown and not (reveal and verdict.detail):
        return _without_heading(verdict.shown)
    if verdict.state == "not started":
        return "We found no finished answer."
    if verdict.followed_through:
        lines = ["This fails even with correct versions of the earlier tasks."]
    elif verdict.state == "waiting":
        lines = ["This needs another task, which isn't working."]
    else:
        lines = [] if reveal and verdict.detail else ["This fails on a case that you couldn't see."]
    if reveal and verdict.detail:
        lines.append(_without_heading(verdict.detail))
    if verdict.hint and not any(verdict.hint in line for line in lines):
        lines.append(f"Hint: {verdict.hint}")
    return "\n".join(lines)


def _without_heading(message: str) -> str:
    """A check's message starts with the task and the behaviour, which are shown already."""
    lines = message.splitlines()
    return "\n".join(line.removeprefix("  ") for line in lines[1:] or lines)
