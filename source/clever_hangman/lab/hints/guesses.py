"""Rules for clean_guess."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, returned, rule, wrong


def _text(case: Case) -> str:
    return str(case.arguments[0])


def _accepts(case: Case) -> bool:
    return case.expected is None and isinstance(case.got, str)


def _plain_letters_work(cases: Cases) -> bool:
    return not any(_text(case).islower() and len(_text(case)) == 1 for case in wrong(cases))


@rule(
    "clean_guess",
    kind="changes its argument",
    hint="Look at `guessed` before and after the call. Is it this function's job to change it?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return case.changed_arguments


@rule(
    "clean_guess",
    kind="refuses without None",
    hint="You were right to refuse this. Which value does the task use for no guess?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    refusals = [other.got for other in returned(cases) if other.expected is None]
    alike = refusals.count(case.got) == len(refusals) > 1
    own_words = not isinstance(case.got, str) or case.got.lower() not in _text(case).lower()
    return (
        case.expected is None and case.got is not True and (own_words or (alike and not case.got))
    )


@rule(
    "clean_guess",
    kind="capitals not handled",
    hint="Follow a capital letter through your code. Which version of the text does each line use?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return _text(case).isupper() and _text(case).strip().isascii() and _plain_letters_work(cases)


@rule(
    "clean_guess",
    kind="spaces not handled",
    hint="Follow the spaces through your code. Which version of the text does each line use?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return _text(case).strip() not in (_text(case), "") and _plain_letters_work(cases)


@rule(
    "clean_guess",
    kind="repeat accepted",
    hint="The player has tried this letter already. Where does your code find that out?",
)
def _(case: Case, cases: Cases) -> object:
    return _accepts(case) and case.got in case.arguments[1]


@rule(
    "clean_guess",
    kind="anything accepted",
    hint="Players type all sorts of things. Which of them does your code turn away?",
)
def _(case: Case, cases: Cases) -> object:
    return _accepts(case) and all(_accepts(other) for other in cases if other.expected is None)


@rule(
    "clean_guess",
    kind="length not checked",
    hint="Try each of your tests by itself on this text. How many characters make one guess?",
)
def _(case: Case, cases: Cases) -> object:
    return _accepts(case) and len(_text(case).strip()) != 1


@rule(
    "clean_guess",
    kind="letter beyond a to z",
    hint="Python knows the letters of many languages. Which ones does our game allow?",
)
def _(case: Case, cases: Cases) -> object:
    return _accepts(case) and _text(case).isalpha()


@rule(
    "clean_guess",
    kind="non-letter accepted",
    hint="This is one character, but could it be in a word? Which of your tests should stop it?",
)
def _(case: Case, cases: Cases) -> object:
    return _accepts(case)


@rule(
    "clean_guess",
    kind="good letter refused",
    hint="This is a good guess. Try your tests on it one at a time: which one turns it away?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got is None
