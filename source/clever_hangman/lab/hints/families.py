"""Rules for sorting words into families, and counting them."""

from hangman_lab.checks.cases import Case
from hangman_lab.checks.plain import COLLECTIONS
from hangman_lab.hints.rules import rule


def _placed(case: Case) -> list[str]:
    return [word for family in case.got.values() for word in family]


@rule(
    "family is not a list",
    "One of your keys leads to something that isn't a list. What do you store there? (`append` "
    "returns None.)",
    any_result=True,
)
def family_is_no_list(case: Case) -> bool:
    families = case.got.values() if isinstance(case.got, dict) else ()
    return not all(isinstance(family, COLLECTIONS) for family in families)


@rule(
    "not one of the words",
    "A family holds something that isn't one of these words. Do you add the whole word, as one "
    "item? Does your dictionary start empty on every call?",
)
def holds_something_else(case: Case) -> bool:
    return not set(_placed(case)) <= set(case.words)


@rule(
    "words lost",
    "Your families' sizes should add up to the number of words. Follow a missing word: is it "
    "ever added, and does it stay?",
)
def word_lost(case: Case) -> bool:
    return set(_placed(case)) < set(case.words)


@rule(
    "word placed twice",
    "A word is there more than once. How many times is it added, and has each family a new list "
    "of its own?",
)
def word_placed_twice(case: Case) -> bool:
    return len(_placed(case)) > len(set(_placed(case)))


@rule("empty family", "One of your families has no words. At what moment do you add a key?")
def empty_family(case: Case) -> bool:
    return not all(case.got.values())


@rule(
    "wrong keys",
    "A word is under the wrong key. Its key is the next board, if that word were the secret. What "
    "is your key made from?",
)
def wrong_keys(case: Case) -> bool:
    return any(word not in case.expected.get(key, ()) for key in case.got for word in case.got[key])


@rule(
    "wrong count",
    "The keys are right. What do you count for each? Does the count start again for each key?",
)
def wrong_count(case: Case) -> bool:
    return bool(case.got.keys() == case.expected.keys())
