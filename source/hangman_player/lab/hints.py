"""Each task's hint rules. The first that fits wins, and the rules about Python come last.

scripted.py names the client's other mistakes.
"""

from collections.abc import Iterable

from hangman_lab.checks.cases import Case
from hangman_lab.hints.results import only_the_format_differs
from hangman_lab.hints.rules import rule

EXAMPLES = ("TINY", "FOUR_WORDS", "ages.get")
WARM_UP_GUESSES = 2


@rule(
    "hides more than letters",
    "A player can only guess letters. What must happen to everything else in the phrase?",
)
def hides_more_than_letters(case: Case) -> bool:
    places = zip(case.expected, case.got, strict=False)
    spoiled = {due for due, shown in places if due != shown}
    return len(case.got) == len(case.expected) and spoiled <= {" ", "'"}


@rule(
    "board built wrongly",
    "Find the first place where the two boards differ. Does your loop get that far? Each character "
    "of the phrase should add exactly one to the board: what does this one add?",
)
def wrong_board(case: Case) -> bool:
    return True


@rule(
    "word judged wrongly",
    "Try the three rules on this word by hand. One bad place is enough to rule it out. Then follow "
    "it through your code, place by place: which test decides your answer?",
)
def word_judged_wrongly(case: Case) -> bool:
    return True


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


@rule(
    "wrong fraction",
    "Work this one out by hand, as a fraction, with no rounding. What are the top and the bottom "
    "in your code, and how do you divide them?",
)
def wrong_fraction(case: Case) -> bool:
    return True


@rule(
    "scores too many letters",
    "One of your keys should have no score. Could it be the next guess? If so, is there a word "
    "that has it and is allowed to vote?",
)
def scores_too_many_letters(case: Case) -> bool:
    return bool(case.got.keys() - case.expected.keys())


@rule(
    "wrong scores",
    "The letters are right, but not all the numbers. Work out a wrong one by hand, with no "
    "rounding, and then watch it in your dictionary. Is each part added exactly once? What do you "
    "multiply or divide by?",
)
def wrong_scores(case: Case) -> bool:
    return bool(case.got.keys() == case.expected.keys())


@rule(
    "guesses a letter again",
    "That letter has been guessed already. Does every way to a `return` check for that?",
)
def guesses_a_letter_again(case: Case) -> bool:
    return case.got in case.guessed


@rule("warm-up wrong", "The game has only just begun. Which guesses come first, and in what order?")
def warm_up_wrong(case: Case) -> bool:
    return len(case.guessed) < WARM_UP_GUESSES


@rule(
    "no votes not handled",
    "Here no letter scores above 0. Which letters do you consider then, and in what order?",
)
def no_votes_not_handled(case: Case) -> bool:
    return case.expected not in "".join(case.lexicon)


@rule(
    "not the best letter",
    "Look at the scores for the whole board. Is your answer the letter with the highest? If "
    "several tie, which one does your code keep?",
)
def not_the_best_letter(case: Case) -> bool:
    return True


def _differs(case: Case, *keys: str) -> bool:
    return any(case.got.get(key) != case.expected[key] for key in keys)


@rule(
    "wrong keys or token",
    "Compare your keys with the table's, letter for letter. And is your token the one that came "
    "in? A client relies on both.",
)
def wrong_keys_or_token(case: Case) -> bool:
    return case.got.keys() != case.expected.keys() or _differs(case, "token")


@rule(
    "wrong state or count",
    "The state and remaining_guesses both come from the phrase and the guesses. How do you work "
    "out the one that is wrong? Are the letters that you compare in the same case?",
)
def wrong_state_or_count(case: Case) -> bool:
    return _differs(case, "state", "remaining_guesses")


@rule(
    "wrong status",
    "Look at the status. What does the table call it for this game? Try your test for each "
    "ending by itself.",
)
def wrong_status(case: Case) -> bool:
    return _differs(case, "status")


@rule(
    "capitals not handled",
    "This guess is a capital. Which version of it does each of your lines use?",
)
def capital_kept(case: Case) -> bool:
    stored_anyway = case.expected[0] == case.guessed != case.got[0]
    return bool(case.guess.isupper() and (case.guess in case.got[0] or stored_anyway))


@rule(
    "list wrong",
    "Compare the two lists. They keep all the earlier guesses, and gain this one only if it "
    "counts. Which of the rules decides that here, and what does your test for it give?",
)
def list_wrong(case: Case) -> bool:
    return bool(case.got[0] != case.expected[0])


@rule(
    "reply out of step",
    "Your list is right, but the reply doesn't go with it. What is the reply made from, and when?",
)
def reply_out_of_step(case: Case) -> bool:
    return bool(case.got[0] == case.expected[0])


@rule("wrong result", "Which part of the last reply says who won?")
def wrong_winner(case: Case) -> bool:
    return True


RULES = {
    "mask": [hides_more_than_letters, only_the_format_differs, wrong_board],
    "fits": [word_judged_wrongly],
    "top_words": [uses_an_example, tie_not_settled, not_by_frequency],
    "word_complexity": [wrong_fraction],
    "letter_scores": [uses_an_example, scores_too_many_letters, wrong_scores],
    "phrase_scores": [uses_an_example, scores_too_many_letters, wrong_scores],
    "next_guess": [
        guesses_a_letter_again,
        warm_up_wrong,
        no_votes_not_handled,
        not_the_best_letter,
    ],
    "server_reply": [
        wrong_keys_or_token,
        only_the_format_differs,
        wrong_state_or_count,
        wrong_status,
    ],
    "answer_guess": [capital_kept, list_wrong, reply_out_of_step],
    "play_game": [wrong_winner],
}
