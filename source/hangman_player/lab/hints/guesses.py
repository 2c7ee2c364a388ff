"""Rules for next_guess and surprising_lexicon."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, error_rule, rule

NO_VOTES = "Here no letter scores above 0. Which letters do you consider then, and in what order?"

error_rule(
    "next_guess",
    error=r"ValueError: m..\(\)|IndexError",
    kind="no votes not handled",
    hint="The scores may be an empty dictionary. What should the guess be then?",
)
error_rule(
    "next_guess",
    error="KeyError: '.'$",
    kind="missing key",
    hint="Not every letter is in the scores. What should such a letter count as?",
)


def _warming_up(case: Case) -> bool:
    return len(case.arguments[1]) < 2


def _letter(case: Case) -> bool:
    return case.wrong_result and type(case.got) is str and len(case.got) == 1


@rule(
    "next_guess",
    kind="guesses a letter again",
    hint="That letter has been guessed already. Does every way to a `return` check for that?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got in case.arguments[1]


@rule(
    "next_guess",
    kind="warm-up wrong",
    hint="The game has only just begun. Which two guesses come first, and in what order?",
)
def _(case: Case, cases: Cases) -> object:
    return _letter(case) and _warming_up(case)


@rule("next_guess", kind="no votes not handled", hint=NO_VOTES)
def _(case: Case, cases: Cases) -> object:
    unvoted = not _warming_up(case) and case.expected not in "".join(case.arguments[2])
    answers = any(type(other.got) is str for other in cases)
    return case.wrong_result and unvoted and (type(case.got) is str or (not case.got and answers))


@rule(
    "next_guess",
    kind="not one letter",
    hint="A guess is a single letter. What is in the variable that you return?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got is not None and case.wrong_result and not _letter(case)


@rule(
    "next_guess",
    kind="tie not settled",
    hint="Your letter ties with the expected one. In what order do you meet the letters, and "
    "which of two equals do you keep?",
)
def _(case: Case, cases: Cases) -> object:
    lexicon = case.arguments[2]
    yours = [lexicon[word] for word in lexicon if case.got in word]
    theirs = [lexicon[word] for word in lexicon if case.expected in word]
    return _letter(case) and yours and max(yours) == max(theirs) and len(yours) == len(theirs)


@rule(
    "next_guess",
    kind="not the highest score",
    hint="Print the scores for the whole board. Is your letter's the highest? What do you "
    "compare, and what do you remember?",
)
def _(case: Case, cases: Cases) -> object:
    return _letter(case)


@rule(
    "surprising_lexicon",
    kind="wrong type",
    hint="A lexicon gives each word a frequency. Which type can do that?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got is not None and not isinstance(case.got, dict)
