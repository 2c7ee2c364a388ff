"""Rules for letter_scores and phrase_scores."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, error_rule, rule, wrong

from .complexity import ROUNDED, only_rounded

SCORERS = ("letter_scores", "phrase_scores")


def _extra(case: Case) -> set[str]:
    return set(case.got.keys() - case.expected.keys())


def _ratios(case: Case) -> dict[str, float]:
    """How many times too large each letter's score is, when the letters are the right ones."""
    if not case.wrong_result or case.got.keys() != case.expected.keys():
        raise ValueError
    return {letter: round(case.got[letter] / due, 5) for letter, due in case.expected.items()}


error_rule(
    *SCORERS,
    error="KeyError: '.'$",
    kind="missing key",
    hint="You look up a letter that isn't in that dictionary. What should it count as so far?",
)


@rule(*SCORERS, kind="rounded", hint=ROUNDED, first=True)
def _(case: Case, cases: Cases) -> object:
    return _ratios(case) and all(only_rounded(case.got[k], due) for k, due in case.expected.items())


@rule(*SCORERS, kind="keys aren't letters", hint="Look at your keys. What should each one be?")
def _(case: Case, cases: Cases) -> object:
    return any(type(key) is not str or len(key) != 1 for key in _extra(case))


@rule(
    *SCORERS,
    kind="scores a guessed letter",
    hint="One of your keys has been guessed already. Is it worth a score? Where do you look to "
    "find out what has been guessed?",
)
def _(case: Case, cases: Cases) -> object:
    return _extra(case).intersection(case.arguments[1])


@rule(
    *SCORERS,
    kind="scores an apostrophe",
    hint="One of your keys could never be a guess. Which characters should get a score?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return _extra(case) == {"'"}


@rule(
    *SCORERS,
    kind="scores letters with no votes",
    hint="Your dictionary has letters that nobody voted for. When should a letter become a key?",
)
def _(case: Case, cases: Cases) -> object:
    return _extra(case) and not any(case.got[letter] for letter in _extra(case))


@rule(
    *SCORERS,
    kind="remembers earlier calls",
    hint="Some of these letters are from an earlier call. Where is your dictionary made?",
)
def _(case: Case, cases: Cases) -> object:
    return _extra(case).difference(*case.arguments[-1])


@rule(
    "phrase_scores",
    kind="not ten voters",
    hint="Many words fit this pattern. How many of them may vote, and how many do?",
)
def _(case: Case, cases: Cases) -> object:
    return len(case.arguments[2]) > 10 and len(case.got.keys()) not in (0, len(case.expected))


@rule(
    *SCORERS,
    kind="wrong words vote",
    hint="You score a letter that none of the voters holds. Which words may vote: every word of "
    "the lexicon?",
)
def _(case: Case, cases: Cases) -> object:
    return _extra(case)


@rule(
    *SCORERS,
    kind="votes lost",
    hint="A letter is missing. Do your loops get to their ends, and does everything that is "
    "meant to vote stay in the dictionary?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got.keys() < case.expected.keys()


@rule(
    "letter_scores",
    kind="votes twice",
    hint="Look at the letter whose score is too high. How often does one word vote for it?",
)
def _(case: Case, cases: Cases) -> object:
    (word,) = case.arguments[2]
    return all(ratio == word.count(letter) for letter, ratio in _ratios(case).items())


@rule(
    "letter_scores",
    kind="votes not added up",
    hint="Only the letters that several words share are wrong. What happens to a letter's score "
    "when a second vote arrives?",
)
def _(case: Case, cases: Cases) -> object:
    voters = "".join(case.arguments[2])
    off = [letter for letter, ratio in _ratios(case).items() if ratio != 1]
    return len(case.arguments[2]) > 1 and all(voters.count(letter) > 1 for letter in off)


@rule(
    "letter_scores",
    kind="wrong weight",
    hint="The letters are right, but not the numbers. Work out one score by hand. Which two "
    "things are multiplied, and how many times?",
)
def _(case: Case, cases: Cases) -> object:
    return _ratios(case)


@rule(
    "phrase_scores",
    kind="wrong divisor",
    hint="The letters are right, but not the numbers. What do you divide each total by? Print it, "
    "and count the patterns on this board.",
)
def _(case: Case, cases: Cases) -> object:
    ratios = [_ratios(other) for other in wrong(cases)]
    too_large = all(min(ratio.values()) > 1 for ratio in ratios)
    all_alike = not any(not other.complaint and other.expected for other in cases) and all(
        len(set(ratio.values())) == 1 for ratio in ratios
    )
    return ratios and (too_large or all_alike or " " not in case.arguments[0])


@rule(
    "phrase_scores",
    kind="patterns combined wrongly",
    hint="Print your totals after each pattern. Does each pattern's score get added in, and "
    "divided, exactly once?",
)
def _(case: Case, cases: Cases) -> object:
    return _ratios(case)
