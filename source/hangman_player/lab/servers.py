"""Connect the student's client to a server: their own, or the class's."""

import math
from collections.abc import Callable
from typing import Any

from hangman_lab.checks.attempt import SECONDS, problem_from
from hangman_lab.checks.deadline import Deadline, Stop
from hangman_lab.checks.plain import plain
from hangman_lab.checks.showing import show
from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.student import Fault, Student

from . import network
from .measuring import Player, student_with
from .words import Refusal, tidy_phrase, words_only

TOKEN = "42"
MAX_GAMES = 1000
Message = dict[str, Any]


def play_own_server(player: Player, phrase: str) -> None:
    """Play one game between your `play_game` and your server's rules, and print every message."""
    if under_nbgrader():
        return
    student, phrase = student_with(player), tidy_phrase(phrase)
    guessed: Any = []

    def serve(message: Message) -> Message:
        nonlocal guessed
        print("client:", show(message))
        student.begin_turn()
        if "guess" not in message:
            result = student.call("server_reply", TOKEN, phrase, guessed)
            reply = result.value
        else:
            if message.get("token") != TOKEN:
                raise Refusal("No game has that token. Send back the one in the reply.")
            result = student.call("answer_guess", TOKEN, phrase, guessed, message["guess"])
            paired = isinstance(result.value, (tuple, list)) and len(result.value) == 2
            result.require(paired, "It should be two things: the guessed letters, and a reply.")
            guessed, reply = result.value
        result.require(network.is_reply(reply), "Compare the reply with the table in task 3.1.")
        print("server:", show(reply))
        return dict(reply)

    if last := _run_client(student, serve, player, "me"):
        print(f"\nYour player {'won' if last['status'] == 'FREE' else 'lost'}.")
        student.print_faults()


def play_class_server(player: Player, url: str, name: str, games: int = 20) -> None:
    """Let your `play_game` play `games` games on the server at `url`, under `name`."""
    if under_nbgrader():
        return
    if not str(url or "").strip():
        print("○ There is no url, so nothing was sent.")
        return
    address, student = network.server_address(url), student_with(player)
    if not isinstance(name, str) or not name.strip():
        raise Refusal("Choose a name for the leaderboard, and put it between the quotes.")
    if type(games) is not int or not 1 <= games <= MAX_GAMES:
        raise Refusal(f"games must be a whole number from 1 to {MAX_GAMES}.")
    won = 0
    for number in range(1, games + 1):
        last = _run_client(student, lambda message: network.ask(address, message), player, name)
        if not last:
            return
        won += last["status"] == "FREE"
        print(f"{number:3}. {'won ' if last['status'] == 'FREE' else 'lost'} {show(last['state'])}")
    print(f"\n{name} won {won} of {games}. The leaderboard is at {address}/")
    student.print_faults()


def _run_client(
    student: Student, serve: Callable[[Message], Message], player: Player, name: str
) -> Message | None:
    """Run `play_game`, and return the reply that ended the game. Or say what went wrong."""
    deadline = Deadline(SECONDS)
    replies: list[Message] = []
    sent: list[str] = []

    def request(message: Any) -> Message:
        message = plain(message)
        deadline.ends = math.inf  # The server's time isn't the student's.
        try:
            _require_sense(message, replies, sent)
            replies.append(serve(message))
        except Fault as fault:
            raise Stop from fault  # This ends even a client that catches errors and tries again.
        finally:
            deadline.renew()
        return {**replies[-1], "state": words_only(replies[-1]["state"])}

    try:
        play_game = student.function("play_game")
        deadline.run(lambda: play_game(request, player, name))
        if not replies or replies[-1]["status"] == "ALIVE":
            raise Refusal("play_game returned before the game was over. Does it pass its checks?")
        return replies[-1]
    except (Exception, Stop) as error:
        student.print_faults(_fault_from(error.__cause__ if type(error) is Stop else error))
        return None


def _fault_from(error: Any) -> Fault:
    if isinstance(error, Fault):
        return Fault(f"✗ {error}") if isinstance(error, Refusal) else error
    if isinstance(error, NotImplementedError):
        advice = str(error) or f"{problem_from(error).function} is not written yet."
        return Fault(f"○ {advice}")
    return Fault(f"✗ The game stopped. {problem_from(error)}")


def _require_sense(message: Any, replies: list[Message], sent: list[str]) -> None:
    """Stop a client that would otherwise send requests for ever."""
    if not isinstance(message, dict):
        raise Refusal(f"A request is a dictionary, not {show(message)}")
    if not replies:
        return
    if replies[-1]["status"] != "ALIVE":
        raise Refusal("play_game sent a request after the game was over.")
    guess = message.get("guess")
    if not (isinstance(guess, str) and len(guess) == 1 and guess.isascii() and guess.isalpha()):
        raise Refusal(f'After the first request, each needs one letter as "guess": {show(message)}')
    if guess.lower() in sent:
        raise Refusal(f"{show(guess)} was guessed twice. Does the player get every guessed letter?")
    sent.append(guess.lower())
