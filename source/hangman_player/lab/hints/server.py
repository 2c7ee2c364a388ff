"""Rules for the server's replies, and the client's result. scripted.py names its other mistakes."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule


def _differs(case: Case, key: str) -> bool:
    return bool(case.got.get(key) != case.expected[key])


@rule(
    "wrong keys or token",
    "Compare your keys with the table's, letter for letter. And is your token the one that came "
    "in? A client relies on both.",
)
def wrong_keys_or_token(case: Case) -> bool:
    return case.got.keys() != case.expected.keys() or _differs(case, "token")


@rule(
    "wrong state",
    "Your state isn't this game's board. What do you make it from? Are the phrase and the "
    "guesses in the same case at that moment?",
)
def wrong_state(case: Case) -> bool:
    return _differs(case, "state")


@rule(
    "wrong count",
    "Look at remaining_guesses. Which guesses should lower it? Are the letters that you compare in "
    "the same case?",
)
def wrong_count(case: Case) -> bool:
    return _differs(case, "remaining_guesses")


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
    "guess should not count",
    "This guess should change nothing. Which of the rules says so? What does your test for that "
    "rule give here?",
)
def guess_should_not_count(case: Case) -> bool:
    return bool(case.expected[0] == case.guessed != case.got[0])


@rule(
    "list wrong",
    "This guess should count. Does the list that you return hold all the earlier guesses, and then "
    "this one?",
)
def list_wrong(case: Case) -> bool:
    return bool(case.guessed != case.expected[0] != case.got[0])


@rule(
    "reply out of step",
    "Your list is right, but the reply doesn't go with it. What is the reply made from, and when?",
)
def reply_out_of_step(case: Case) -> bool:
    return bool(case.got[0] == case.expected[0])


@rule("wrong result", "Which part of the last reply says who won?")
def wrong_winner(case: Case) -> bool:
    return True
