"""Rules for server_reply, answer_guess and play_game. player/scripted.py names more mistakes."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, error_rule, rule


def _off(case: Case, key: str) -> bool:
    return bool(case.got[key] != case.expected[key])


@rule(
    "server_reply",
    kind="wrong keys",
    hint="Compare your keys with the table's, letter for letter. A client will look for those.",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return case.got.keys() != case.expected.keys()


@rule("server_reply", kind="wrong token", hint="Is the token in your reply the one that came in?")
def _(case: Case, cases: Cases) -> object:
    return _off(case, "token")


@rule(
    "server_reply",
    kind="gives the phrase away",
    hint="Your state shows letters that weren't guessed. What may the client see?",
)
def _(case: Case, cases: Cases) -> object:
    return _off(case, "state") and case.got["state"].lower() == case.arguments[1]


@rule(
    "server_reply",
    kind="wrong state",
    hint="Your state isn't this game's board. What do you make it from? Are the phrase and the "
    "guesses in the same case at that moment?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got["state"].upper() != case.expected["state"]


@rule(
    "server_reply",
    kind="wrong count",
    hint="Look at remaining_guesses. Where does it start, and which guesses bring it down? Are "
    "the letters that you compare in the same case?",
)
def _(case: Case, cases: Cases) -> object:
    return _off(case, "remaining_guesses")


@rule(
    "server_reply",
    kind="wrong word",
    hint="The protocol has just three words for the status. Is yours one of them?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got["status"] not in ("ALIVE", "DEAD", "FREE")


@rule(
    "server_reply",
    kind="ends too soon",
    hint="This game is still on. Try your test for each ending by itself: why is one true here?",
)
def _(case: Case, cases: Cases) -> object:
    return _off(case, "status") and case.expected["status"] == "ALIVE"


@rule(
    "server_reply",
    kind="wrong ending",
    hint="The game is over, but who has won? Try your test for each ending by itself.",
)
def _(case: Case, cases: Cases) -> object:
    return _off(case, "status") and case.got["status"] != "ALIVE"


@rule(
    "server_reply",
    kind="end not noticed",
    hint="This game is over. Was it won or lost, and what does your test for that give here?",
)
def _(case: Case, cases: Cases) -> object:
    return _off(case, "status")


def _added(case: Case) -> list[str]:
    """What the student's list has gained."""
    before, (after, _) = case.arguments[2], case.got
    if not isinstance(after, list) or after[: len(before)] != before:
        raise ValueError
    return after[len(before) :]


@rule(
    "answer_guess",
    kind="capitals not handled",
    hint="This guess is a capital. Which version of it does each of your lines use?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    before, guess = case.arguments[2:]
    repeat = guess.lower() in before
    return guess.isupper() and (guess in _added(case) or (repeat and guess.lower() in _added(case)))


@rule(
    "answer_guess",
    kind="repeat counted",
    hint="This letter was guessed before. What should the list look like afterwards?",
)
def _(case: Case, cases: Cases) -> object:
    return _added(case) and case.arguments[3] in case.arguments[2]


@rule(
    "answer_guess",
    kind="guess after the end",
    hint="Look at this game before the guess. Was it still on? There are two ways for it to end.",
)
def _(case: Case, cases: Cases) -> object:
    return _added(case) and case.expected[0] == case.arguments[2]


@rule(
    "answer_guess",
    kind="guess not stored",
    hint="This guess should count, but it isn't in the list that you return. Which list is that, "
    "and which test kept the guess out?",
)
def _(case: Case, cases: Cases) -> object:
    return not _added(case) and case.expected[0] != case.arguments[2]


@rule(
    "answer_guess",
    kind="list wrong",
    hint="Look at the list that you return. Has it all the earlier guesses, in their order?",
)
def _(case: Case, cases: Cases) -> object:
    after, reply = case.got
    return isinstance(after, list) and isinstance(reply, dict) and after != case.expected[0]


@rule(
    "answer_guess",
    kind="reply out of step",
    hint="Your list is right, but the reply doesn't go with it. Which list is the reply made from?",
)
def _(case: Case, cases: Cases) -> object:
    after, reply = case.got
    return after == case.expected[0] and reply.keys() and reply != case.expected[1]


error_rule(
    "play_game",
    error="KeyError",
    kind="missing key",
    hint="A reply has four keys. Is the one that you ask for spelled as in task 3.1's table?",
)
error_rule(
    "play_game",
    error=r"TypeError: .*\b(request|player)\(\) (takes|missing|got)",
    kind="called with the wrong arguments",
    hint="Compare your call with the table. How many arguments does that function take?",
)


@rule(
    "play_game",
    kind="wrong result",
    hint="The game was played to its end. Which part of the last reply says who won?",
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and type(case.got) is bool
