"""Rules for fits and top_words."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, error_rule, rule, wrong

LENGTH = "What can you rule out before you look at a single letter?"
ONE_BAD_PLACE = "If you test for that, is one bad place enough to make your answer False?"
error_rule(
    "fits",
    error="IndexError",
    kind="index past the end",
    hint=f"An index ran off the end of a string. {LENGTH}",
)


def _let_in(case: Case) -> bool:
    return case.got is True and case.expected is False


@rule(
    "fits",
    kind="rules out a word that fits",
    hint="This word does fit. Follow it through your code, place by place: which test turns it "
    "away, and should that test apply to that place?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got is False and case.expected is True


@rule("fits", kind="length ignored", hint=LENGTH)
def _(case: Case, cases: Cases) -> object:
    return _let_in(case) and len(case.arguments[0]) != len(case.arguments[1])


@rule(
    "fits",
    kind="apostrophe ignored",
    hint="Look at the apostrophe. Could the word and the pattern disagree about where it is? "
    + ONE_BAD_PLACE,
)
def _(case: Case, cases: Cases) -> object:
    return _let_in(case) and "'" in case.arguments[0] + case.arguments[1]


@rule(
    "fits",
    kind="missed letters ignored",
    hint="Compare the word with the guesses. What does a wrong guess tell you? " + ONE_BAD_PLACE,
)
def _(case: Case, cases: Cases) -> object:
    word, pattern, guessed = case.arguments
    return _let_in(case) and set(word).intersection(guessed).difference(pattern)


@rule(
    "fits",
    kind="blank hides a shown letter",
    hint="If this were the word, what would the board show? Look at every copy of each letter. "
    + ONE_BAD_PLACE,
)
def _(case: Case, cases: Cases) -> object:
    word, pattern, _ = case.arguments
    return _let_in(case) and any(word.count(shown) > pattern.count(shown) for shown in pattern)


@rule(
    "fits",
    kind="shown letter not compared",
    hint="The pattern shows a letter that this word hasn't got in that place. Do you look at "
    "every place before you say yes?",
)
def _(case: Case, cases: Cases) -> object:
    return _let_in(case)


def _frequencies(case: Case, words: object) -> list[float]:
    if not isinstance(words, (list, set)):
        raise TypeError
    return [case.arguments[2][word] for word in words]


error_rule(
    "top_words",
    error="TypeError: (get expected at least|'.*' object is not callable)",
    kind="key is not a function",
    hint="`key=` needs a function, for `sorted` to call. How does the example hand one over?",
)
error_rule(
    "top_words",
    error=r"IndexError|ValueError: max\(\)",
    kind="runs out of words",
    hint="What does your code do when fewer words fit than were asked for?",
)


@rule(
    "top_words",
    "letter_scores",
    "phrase_scores",
    error="KeyError|TypeError|NameError",
    kind="uses the example's lexicon",
    hint="The checks bring lexicons of their own. Which lexicon does this line use?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    problem = case.outcome.problem
    return problem and any(name in problem.line for name in ("TINY", "ARTICLE", "ages.get"))


@rule(
    "top_words",
    kind="not just the words",
    hint="The frequencies decide the order, but should they be in the list that you return?",
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and any(type(item) is not str for item in case.got)


@rule(
    "top_words",
    kind="keeps a word that doesn't fit",
    hint="One of your words doesn't fit. Is each word tested, with the pattern and the guesses?",
)
def _(case: Case, cases: Cases) -> object:
    extra = _frequencies(case, set(case.got).difference(case.expected))
    room = len(case.expected) < case.arguments[3]
    return extra and (room or max(extra) > min(_frequencies(case, case.expected)))


@rule(
    "top_words",
    kind="too many words",
    hint="Count the words that you return. Which argument says how many there may be?",
)
def _(case: Case, cases: Cases) -> object:
    return len(_frequencies(case, case.got)) > case.arguments[3]


@rule(
    "top_words",
    kind="candidates lost",
    hint="A word that fits is missing. Print your list after each step. Where does it go?",
)
def _(case: Case, cases: Cases) -> object:
    return len(_frequencies(case, case.got)) < len(case.expected)


@rule(
    "top_words",
    kind="tie not settled",
    hint="These words have the same frequency. What should decide between them, and which way?",
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and all(
        _frequencies(other, other.got) == _frequencies(other, other.expected)
        for other in wrong(cases)
    )


@rule(
    "top_words",
    kind="not by frequency",
    hint="Write each word's frequency beside it. Is the largest first, before the list is cut?",
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and _frequencies(case, case.got)
