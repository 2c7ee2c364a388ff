"""Rules for mask and missed_letters."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, rule


def _differences(case: Case) -> list[tuple[str, str]]:
    """For two boards of one length: what was expected and what came, wherever they differ."""
    return [pair for pair in zip(case.expected, case.got + "", strict=True) if pair[0] != pair[1]]


@rule(
    "mask",
    kind="board too short",
    hint="Your board is shorter than the phrase. Does every character add something to it, and "
    "does the loop get to the end?",
)
def _(case: Case, cases: Cases) -> object:
    return len(case.got + "") < len(case.expected)


@rule(
    "mask",
    kind="board too long",
    hint="Your board is longer than the phrase. How many times can one character add to it?",
)
def _(case: Case, cases: Cases) -> object:
    return len(case.got + "") > len(case.expected)


@rule(
    "mask",
    kind="hides more than letters",
    hint="A player can only guess letters. What must happen to everything else in the phrase?",
)
def _(case: Case, cases: Cases) -> object:
    return all(due in " '" for due, _ in _differences(case))


@rule(
    "mask",
    kind="shows a secret letter",
    hint="Your board shows a letter that wasn't guessed. Which letters may the player see?",
)
def _(case: Case, cases: Cases) -> object:
    return any(due == "_" and shown.isalpha() for due, shown in _differences(case))


@rule(
    "mask",
    kind="hides a guessed letter",
    hint="A guessed letter is still hidden. Does every guess count, in every place that it has?",
)
def _(case: Case, cases: Cases) -> object:
    return any(due.isalpha() and shown == "_" for due, shown in _differences(case))


@rule(
    "missed_letters",
    kind="not a guess",
    hint="Your list holds something that was never guessed. Which argument do misses come from?",
)
def _(case: Case, cases: Cases) -> object:
    letters = isinstance(case.got, list) and all(type(item) is str for item in case.got)
    return letters and set(case.got).difference(case.arguments[1])


@rule(
    "missed_letters",
    kind="hit counted as a miss",
    hint="One of your misses is on the board. Print each guess that your loop reaches, and what "
    "your test gives for it. Is any skipped, or judged wrongly?",
)
def _(case: Case, cases: Cases) -> object:
    letters = isinstance(case.got, list) and all(type(item) is str for item in case.got)
    return letters and set(case.got).difference(case.expected)


@rule(
    "missed_letters",
    kind="misses lost",
    hint="A miss is missing. Does your loop reach every guess, and keep all that it has found?",
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and set(case.got) < set(case.expected)


@rule(
    "missed_letters",
    "top_words",
    kind="item there twice",
    hint="Something is in your list more than once. How many times can it be added?",
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and len(set(case.got)) < len(case.got)


@rule(
    "missed_letters",
    kind="order changed",
    hint="The right letters are all there. In what order does the task want them?",
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and sorted(case.got) == sorted(case.expected)
