"""A pretend server and a pretend player, for checking a client."""

from typing import Any

from hangman_lab.checks.cases import ANYTHING, Mistake
from hangman_lab.checks.check import check
from hangman_lab.checks.plain import plain
from hangman_lab.checks.showing import show

PATIENCE = 100  # Calls to the two functions in one game.

STARTS_AGAIN = Mistake("game started again", "Which request starts a game? How often is it sent?")
BAD_END = Mistake("wrong ending", "Which statuses end a game? Do you test the newest reply?")
ASKS_TWICE = Mistake("player not asked once a turn", "How often in one turn do you ask the player?")
OWN_PLAYER = Mistake("player not used", "Does each guess come from the player that you are handed?")
BAD_MESSAGE = Mistake(
    "wrong request", "Compare your request with the table. Where should each value come from?"
)
BAD_BOARD = Mistake("wrong board", "Does the player get the newest reply's state, in lower case?")
BAD_GUESSED = Mistake(
    "guessed list wrong",
    "Print the list that the player gets. Does it start empty, and gain every letter, once?",
)


class ScriptedGame:
    """A game's first reply, then each letter that the player says, with the reply to it."""

    def __init__(self, first: str, token: str = "4217", **turns: str) -> None:
        self.token, self.letters = token, list(turns)
        self.replies = [
            {"status": status, "token": token, "remaining_guesses": int(left), "state": state}
            for status, left, state in (line.split(" ", 2) for line in [first, *turns.values()])
        ]

    def play(self, case: check, name: str, gives: Any = ANYTHING) -> "Performance":
        """Call the client. It must start one game, and play it to the end and no further."""
        return Performance(self, case, name, gives)


class Performance:
    """What a client did with a script. The script forgives all that it can, to judge it later."""

    def __init__(self, script: ScriptedGame, case: check, name: str, gives: Any) -> None:
        self.script, self.name = script, name
        self.requests: list[dict[str, Any]] = []
        self.shown: dict[int, tuple[Any, Any]] = {}  # What the player last got in each turn.
        self.calls = 0
        self.fault: tuple[str, Mistake] | None = None
        self.case = case(self.request, self.player, name, gives=gives)
        self._judge_ending()

    def _judge_ending(self) -> None:
        """A fault in the conversation says more than the error or result that followed from it."""
        case, sent, due = self.case, len(self.requests), len(self.script.replies)
        if self.fault:
            case.complaint, case.mistake = [self.fault[0]], self.fault[1]
        elif problem := case.outcome.problem:
            if "my_player" in problem.line + problem.function:
                case.mistake = OWN_PLAYER
        elif 0 < sent < due:
            when = f"after {sent} of its {due} requests, with the game still on"
            case.complaint, case.mistake = [f"It returned {when}."], BAD_END
        else:
            case.require(sent, "It never calls request.")

    def request(self, message: Any) -> dict[str, Any]:
        turn, message = len(self.requests), plain(message)
        if not isinstance(message, dict):
            self._stop(f"A request is a dictionary, not {show(message)}", BAD_MESSAGE)
        if turn and message.keys() <= {"name"}:
            self._stop(f"It starts another game, with request({show(message)})", STARTS_AGAIN)
        self._count_call(turn == len(self.script.replies))
        self.requests.append(message)
        return dict(self.script.replies[turn])

    def player(self, board: Any, guessed: Any) -> str:
        turn = max(0, len(self.requests) - 1)
        self._count_call(turn == len(self.script.letters))
        self.shown[turn] = plain(board), plain(guessed)
        return self.script.letters[turn]

    def _count_call(self, over: bool) -> None:
        self.calls += 1
        if over:
            self._stop(f"It goes on after the reply {show(self.script.replies[-1])}", BAD_END)
        if self.calls > PATIENCE:
            self._stop("It keeps asking the player, but doesn't tell the server.", ASKS_TWICE)

    def _stop(self, complaint: str, mistake: Mistake) -> None:
        self.fault = self.fault or (complaint, mistake)
        raise RuntimeError(complaint)

    def sent_name(self) -> None:
        for sent in self.requests[:1]:
            complaint = _differs("The first request", {"name": self.name}, sent)
            self.case.require(sent == {"name": self.name}, complaint, BAD_MESSAGE)

    def sent_guesses(self) -> None:
        self._require_player()
        token = self.script.token
        for letter, sent in zip(self.script.letters, self.requests[1:], strict=False):
            expected = {"token": token, "guess": letter}
            complaint = _differs(f"The request after the player said {letter}", expected, sent)
            right = sent.get("guess") in (letter, letter.upper())
            self.case.require(right and sent.get("token") == token, complaint, BAD_MESSAGE)

    def showed_boards(self) -> None:
        self._require_player()
        for turn, (board, _) in self.shown.items():
            expected = str(self.script.replies[turn]["state"]).lower()
            complaint = _differs(f"The player's board in turn {turn + 1}", expected, board)
            self.case.require(board == expected, complaint, BAD_BOARD)

    def showed_guessed(self) -> None:
        self._require_player()
        for turn, (_, guessed) in self.shown.items():
            expected = self.script.letters[:turn]
            complaint = _differs(f"The player's guessed list in turn {turn + 1}", expected, guessed)
            right = isinstance(guessed, list) and sorted(guessed, key=str) == sorted(expected)
            self.case.require(right, complaint, BAD_GUESSED)

    def _require_player(self) -> None:
        asked = len(self.shown) == len(self.script.letters)
        self.case.require(asked, "It guesses without asking the player.", OWN_PLAYER)


def _differs(what: str, expected: Any, got: Any) -> str:
    return f"{what}:\nexpected  {show(expected)}\ngot       {show(got)}"
