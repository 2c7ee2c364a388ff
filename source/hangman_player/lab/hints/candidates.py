"""Rules for finding the words that fit, and putting them in order."""

from collections.abc import Iterable

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule

EXAMPLES = ("TINY", "FOUR_WORDS", "ages.get")


@rule(
    "rules out a word that fits",
    "This word does fit. Follow it through your code, place by place: which test rejects it?",
)
def rules_out_a_word_that_fits(case: Case) -> bool:
    return bool(case.expected)


@rule(
    "lets in a word that doesn't fit",
    "This word doesn't fit. Which of the three rules does it break? Is one bad place enough to "
    "make your answer False?",
)
def lets_in_a_word_that_does_not_fit(case: Case) -> bool:
    return not case.expected


@rule(
    "uses the example's lexicon",
    "The checks bring lexicons of their own. Which lexicon does this line use?",
    error="KeyError|TypeError|NameError",
)
def uses_an_example(case: Case) -> bool:
    return any(name in str(case.outcome.problem) for name in EXAMPLES)


def _frequencies(case: Case, words: Iterable[str]) -> list[float]:
    return [case.lexicon.get(word, 0) for word in words]


@rule(
    "too many words",
    "Count the words that you return. Which argument says how many there may be?",
)
def too_many_words(case: Case) -> bool:
    return bool(len(case.got) > case.how_many)


@rule(
    "keeps a word that doesn't fit",
    "Your list holds something that isn't a word that fits. Is each word tested, with the "
    "pattern and the guesses?",
)
def keeps_a_word_that_does_not_fit(case: Case) -> bool:
    all_that_fit_are_expected = len(case.expected) < case.how_many
    return all_that_fit_are_expected and not set(case.got) <= set(case.expected)


@rule(
    "tie not settled",
    "The words that differ have the same frequency. What should decide between them, and which "
    "way?",
)
def tie_not_settled(case: Case) -> bool:
    in_order = isinstance(case.expected, list)
    return in_order and _frequencies(case, case.got) == _frequencies(case, case.expected)


@rule(
    "not by frequency",
    "Write each word's frequency beside it. Which words fit, and are they in the order that the "
    "task asks for, before the list is cut?",
)
def not_by_frequency(case: Case) -> bool:
    return len(case.got) == len(case.expected)
