"""Rules for choosing a family. They say how two keys differ, and never which way a rule goes."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule


def _same_size(case: Case) -> bool:
    return len(case.families.get(case.got, ())) == len(case.families[case.expected])


def _same_blanks(case: Case) -> bool:
    return bool(case.got.count("_") == case.expected.count("_"))


@rule(
    "not the key",
    "The task wants a key, and your answer is none of the keys. Where does the value that you "
    "return come from?",
    any_result=True,
)
def not_a_key(case: Case) -> bool:
    return case.got is not None and case.got not in list(case.families)


@rule(
    "size doesn't decide",
    "Your family and the expected one differ in size, so no tie rule is needed. What does your "
    "code compare each family with?",
)
def sizes_differ(case: Case) -> bool:
    return not _same_size(case)


@rule(
    "blanks don't decide",
    "Your family and the expected one are the same size, but their keys differ in how many "
    "blanks they have. What do the rules say about that? What does your code compare?",
)
def blanks_differ(case: Case) -> bool:
    return _same_size(case) and not _same_blanks(case)


@rule(
    "last tie rule wrong",
    "Your key and the expected one have as many words and as many blanks. Which should win, by the "
    "last rule? Which does your code keep?",
)
def keys_are_level(case: Case) -> bool:
    return _same_size(case) and _same_blanks(case)
