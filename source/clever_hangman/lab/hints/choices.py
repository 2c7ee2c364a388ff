"""Rules for largest_family: how does the student's key differ from the expected one?"""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, returned, rule, wrong


def _too_small(case: Case) -> bool:
    families = case.arguments[0]
    return len(families[case.got]) < len(families[case.expected])


def _choosing(cases: Cases) -> list[Case]:
    return [case for case in returned(cases) if len(case.arguments[0]) > 1]


@rule(
    "largest_family",
    kind="not the key",
    hint="You have found a family. Does the task want its words, its size, or its key?",
)
def _(case: Case, cases: Cases) -> object:
    families = case.arguments[0].values()
    return any(case.got in (family, len(family), family[0]) for family in families)


@rule(
    "largest_family",
    kind="nothing chosen",
    hint="Your answer is none of the keys. What is your best so far at the start, and can a "
    "family ever beat it?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got == ""


@rule(
    "largest_family",
    kind="best not remembered",
    hint="You always end up with the last key. When a family takes the lead, what must you "
    "remember about it?",
)
def _(case: Case, cases: Cases) -> object:
    return _too_small(case) and all(c.got == list(c.arguments[0])[-1] for c in _choosing(cases))


@rule(
    "largest_family",
    kind="takes the smallest",
    hint="Your choice is never the largest family. Which way round is your comparison?",
)
def _(case: Case, cases: Cases) -> object:
    return all(map(_too_small, _choosing(cases)))


@rule(
    "largest_family",
    kind="size doesn't decide",
    hint="Another family has more words. Print the score that you give each one. Is it the "
    "family's size, and does size come before all else?",
)
def _(case: Case, cases: Cases) -> object:
    return _too_small(case)


@rule(
    "largest_family",
    kind="tie depends on order",
    hint="Give the same families in another order, and your answer changes. What should settle a "
    "tie like this one?",
)
def _(case: Case, cases: Cases) -> object:
    twins = [other for other in returned(cases) if other.arguments == case.arguments]
    return len({other.got for other in twins}) > 1


@rule(
    "largest_family",
    kind="tie rule backwards",
    hint="In a tie, you take the key that tells the player more. Which way does the rule go?",
)
def _(case: Case, cases: Cases) -> object:
    tied = [other for other in _choosing(cases) if not _too_small(other)]
    return all(other.got.count("_") < other.expected.count("_") for other in tied)


@rule(
    "largest_family",
    kind="blanks not counted",
    hint="These families are the same size. How many blanks has each key? Print what your code "
    "compares: is it those numbers?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got in case.arguments[0] and case.got.count("_") < case.expected.count("_")


@rule(
    "largest_family",
    kind="last tie rule wrong",
    hint="These keys are level on words and on blanks. Print what your code compares: does it "
    "find them level too? Where do they first differ, and which one should win there?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got in case.arguments[0] and wrong([case])
