"""Rules for build_families and family_counts."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, error_rule, rule, wrong


def _placed(case: Case) -> list[str]:
    families = case.got.values()
    if not all(isinstance(family, (list, set, tuple)) for family in families):
        raise TypeError
    return [word + "" for family in families for word in family]


error_rule(
    "build_families",
    error="KeyError",
    kind="missing key",
    hint="When a family gets its first word, is there a list waiting for it yet?",
)


@rule(
    "build_families",
    kind="None stored",
    hint="One of your families is None. What does `append` give back?",
)
def _(case: Case, cases: Cases) -> object:
    return None in case.got.values()


@rule(
    "build_families",
    kind="family is not a list",
    hint="What does each key lead to? Could that hold a second word?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return any(family in case.arguments[1] for family in case.got.values())


@rule(
    "build_families",
    kind="word split into letters",
    hint="Your family holds single letters. Are you adding the word, or each thing in the word?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return any(len(word) == 1 < len(case.arguments[2]) for word in _placed(case))


@rule(
    "build_families",
    kind="remembers earlier calls",
    hint="Some of these words are from an earlier call. Where is your dictionary made?",
)
def _(case: Case, cases: Cases) -> object:
    earlier = {word for other in cases for word in other.arguments[1]} - set(case.arguments[1])
    return earlier.intersection(_placed(case))


@rule(
    "build_families",
    kind="words lost",
    hint="Do your families' sizes add up to the number of words? Follow a missing word: is it "
    "ever added, and does it stay?",
)
def _(case: Case, cases: Cases) -> object:
    return set(_placed(case)) < set(case.arguments[1])


@rule(
    "build_families",
    kind="word placed twice",
    hint="A word is there more than once. How many times is it added, and has each family a list "
    "of its own?",
)
def _(case: Case, cases: Cases) -> object:
    return len(_placed(case)) > len(set(_placed(case)))


@rule(
    "build_families",
    kind="empty family",
    hint="One of your families has no words. At what moment do you add a key?",
)
def _(case: Case, cases: Cases) -> object:
    return _placed(case) and not all(case.got.values())


@rule(
    "build_families",
    kind="key left over",
    hint="One word's key shows a letter that the word hasn't got there. Does each word get a "
    "fresh start?",
)
def _(case: Case, cases: Cases) -> object:
    first = next(key for key in case.expected if case.arguments[1][0] in case.expected[key])
    mixed = any(
        len({other.arguments[0] in word for word in family}) > 1
        for other in wrong(cases)
        for family in other.got.values()
    )
    only_merged = not mixed and case.got.keys() < case.expected.keys()
    return (
        not only_merged
        and case.arguments[1][0] in case.got[first]
        and any(
            shown not in ("_", letter)
            for key, family in case.got.items()
            for word in family
            for shown, letter in zip(key.split(), word, strict=True)
        )
    )


@rule(
    "build_families",
    kind="families merged",
    hint="Pick two words that you put together. Would they look the same on the board?",
)
def _(case: Case, cases: Cases) -> object:
    return _placed(case) and len(case.got) < len(case.expected)


@rule(
    "build_families",
    kind="wrong keys",
    hint="Look at your keys. Is each one the whole board that the player would see next?",
)
def _(case: Case, cases: Cases) -> object:
    return _placed(case) and case.got.keys() != case.expected.keys()


@rule(
    "family_counts",
    kind="families lost",
    hint="Has your result an entry for every family? When does it start, and when is it returned?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got.keys() < case.expected.keys()


@rule(
    "family_counts",
    kind="wrong keys",
    hint="Which should be the keys of the new dictionary, and which the values?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got.keys().isdisjoint(case.expected)


@rule(
    "family_counts",
    kind="measures the key",
    hint="Your numbers are the lengths of something. Is it the family?",
)
def _(case: Case, cases: Cases) -> object:
    sizes = [(len(key), size) for other in wrong(cases) for key, size in other.got.items()]
    return sizes and all(length == size for length, size in sizes)


@rule(
    "family_counts",
    kind="wrong count",
    hint="The keys are right. What do you count for each, and does the count start afresh?",
)
def _(case: Case, cases: Cases) -> object:
    numbers = all(type(size) is int for size in case.got.values())
    return numbers and case.got.keys() == case.expected.keys()
