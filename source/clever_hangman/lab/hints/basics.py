"""Rules for the small functions of notebook 1."""

from collections.abc import Sequence

from hangman_lab.checks.cases import Case, FileHolding
from hangman_lab.hints.rules import rule


def _words(case: Case) -> list[str]:
    return list(map(str, case.got))


@rule(
    "line not stripped",
    "Look at the `repr` of a word that you keep. Is there more in it than letters?",
)
def word_not_stripped(case: Case) -> bool:
    return any(word[:1].isspace() or word[-1:].isspace() for word in _words(case))


@rule(
    "wrong file",
    "You return a word that isn't in this file. Which file does your function open, and does its "
    "list start empty?",
)
def word_not_in_the_file(case: Case) -> bool:
    if not isinstance(case.path, FileHolding):
        return False
    text = case.path.text.casefold()
    return any(word.isalpha() and word.casefold() not in text for word in _words(case))


@rule(
    "wrong length kept",
    "One of your words has the wrong length. Is the text that you measure the same as the text "
    "that you keep?",
)
def wrong_length_kept(case: Case) -> bool:
    return any(len(word) != case.length for word in _words(case))


@rule(
    "word not recognised",
    "A word is missing. Watch its line of the file: what exactly is the text that you test?",
)
def word_missing(case: Case) -> bool:
    return {word.casefold() for word in _words(case)} < set(case.expected)


@rule(
    "wrong number of blanks",
    "Count the items in your list. What decides how many there are? Is each blank a string of "
    "its own?",
)
def wrong_number_of_items(case: Case) -> bool:
    return len(case.got) != len(case.expected)


@rule(
    "refuses without None",
    "This text should be refused. Which value does the task use to say that there is no guess?",
    any_result=True,
)
def refuses_without_none(case: Case, cases: Sequence[Case]) -> bool:
    is_empty = case.got == "" and any(other.got == "" and other.text.strip() for other in cases)
    in_words = isinstance(case.got, str) and len(case.got) > max(1, len(case.text))
    return case.expected is None and (in_words or is_empty or case.got in (False, -1))


@rule(
    "text not tidied",
    "Follow this text's capital or spaces through your code. Which version of the text does each "
    "line use?",
    any_result=True,
)
def only_untidy_text_fails(case: Case, cases: Sequence[Case]) -> bool:
    def untidy(other: Case) -> bool:
        return bool(other.text.isupper() or (" " in other.text and other.expected))

    return case.wrong_result and all(untidy(other) for other in cases if other.wrong_result)


@rule(
    "accepts too much",
    "This text should be refused, and the docstring says why. Which of your tests should refuse "
    "it?",
    any_result=True,
)
def accepts_what_it_should_refuse(case: Case) -> bool:
    return case.expected is None and isinstance(case.got, str)


@rule(
    "good letter refused",
    "This is a good guess, but the call gives None. Watch it: why does it not return the letter?",
    any_result=True,
)
def good_guess_refused(case: Case) -> bool:
    return case.wrong_result and case.got is None


@rule("wrong word", "The task allows just three strings. Is yours one of them, letter for letter?")
def no_such_status(case: Case) -> bool:
    return case.got not in ("won", "lost", "playing")


@rule(
    "wrong status",
    "Find this game's row in the table. Then try each of your tests by itself, on these "
    "arguments. Which one doesn't give what the table says?",
)
def wrong_status(case: Case) -> bool:
    return True
