"""What a student is told about one test. The feedback page and Gradescope both use this."""

from autograder.model.results import Result, Verdict

FOLLOWED_THROUGH = (
    "Where a task calls one that went wrong, we marked it with a correct version of that one, "
    "so one slip isn't charged twice."
)


def explanation(verdict: Verdict, reveal: bool) -> str:
    """A failed test always has some. Without `reveal`, it holds no hidden test or hidden input."""
    if verdict.passed:  # Students get `follow_through_note` instead, once.
        return FOLLOWED_THROUGH if reveal and verdict.followed_through else ""
    shown, detail = _without_heading(verdict.shown), _without_heading(verdict.detail)
    if not reveal:
        detail = ""
    if shown and not detail:
        return shown
    if verdict.state == "not started":
        return "We found no finished answer."
    if verdict.followed_through:
        lines = ["This fails even with correct versions of the earlier tasks."]
    elif verdict.state == "waiting":
        lines = ["This needs another task, which isn't working."]
    else:
        lines = [] if detail else ["This fails on a case that you couldn't see."]
    if detail:
        lines.append(detail)
    if verdict.hint and not any(verdict.hint in line for line in lines):
        lines.append(f"Hint: {verdict.hint}")
    return "\n".join(lines)


def follow_through_note(result: Result) -> str:
    """For the top of a student's results, if a slip in one task would have failed another."""
    was_spared = any(v.passed and v.followed_through for v in result.verdicts.values())
    return FOLLOWED_THROUGH if was_spared else ""


def _without_heading(message: str) -> str:
    """A check's message starts with the task and the behaviour, which are shown already."""
    lines = message.strip().splitlines()
    return "\n".join(line.removeprefix("  ") for line in lines[1:] or lines)
