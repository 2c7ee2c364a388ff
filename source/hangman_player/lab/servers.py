"""Connect the student's client to a server: their own, or the class's."""

import json
import math
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

from hangman_lab.checks.attempt import SECONDS, problem_from
from hangman_lab.checks.deadline import Deadline, Stop
from hangman_lab.checks.plain import plain
from hangman_lab.checks.showing import show
from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.student import Fault, Student

from .measuring import Player, student_with
from .words import Refusal, tidy_phrase, words_only

TOKEN = "42"
MAX_GAMES = 1000
TIMEOUT_SECONDS = 10
MAX_REPLY_BYTES = 10_000
REPLY_TYPES = {"status": str, "token": str, "remaining_guesses": int, "state": str}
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
        result.require(_is_reply(reply), "Compare the reply with the table in task 3.1.")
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
    address, student = _server_address(url), student_with(player)
    if not isinstance(name, str) or not name.strip():
        raise Refusal("Choose a name for the leaderboard, and put it between the quotes.")
    if type(games) is not int or not 1 <= games <= MAX_GAMES:
        raise Refusal(f"games must be a whole number from 1 to {MAX_GAMES}.")
    won = 0
    for number in range(1, games + 1):
        last = _run_client(student, lambda message: _ask(address, message), player, name)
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


def _is_reply(reply: Any) -> bool:
    return (
        isinstance(reply, dict)
        and all(type(reply.get(key)) is kind for key, kind in REPLY_TYPES.items())
        and reply["status"] in ("ALIVE", "DEAD", "FREE")
    )


def _server_address(url: object) -> str:
    """What comes before /play, in an address as a student might paste it."""
    try:
        parts = urlsplit(str(url).strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            path = parts.path.rstrip("/").removesuffix("/play")
            return f"{parts.scheme}://{parts.netloc}{path}"
    except ValueError:
        pass
    raise Refusal(f"{show(url)} isn't a server's address. It starts with http:// or https://")


def _ask(address: str, message: Message) -> Message:
    """The server's reply to `message`, or a Refusal that says why there is none."""
    try:
        with urlopen(f"{address}/play?{urlencode(message)}", timeout=TIMEOUT_SECONDS) as response:
            reply = _parsed(response.read(MAX_REPLY_BYTES))
    except HTTPError as error:
        with error:
            detail = _parsed(error.read(MAX_REPLY_BYTES)).get("detail")
        # A request that starts a game names no token, so a 404 can only be about the address.
        if detail and (error.code in (400, 429, 503) or "token" in message):
            raise Refusal(f"The server refused {show(message)}: {show(detail)}") from None
        raise Refusal(
            f"There is no Hangman game at {address} (code {error.code}). Check the address."
        ) from None
    except (OSError, HTTPException, ValueError):
        raise Refusal(
            f"No answer from {address}. Check the address and your connection, "
            "and ask your instructor whether the server is running."
        ) from None
    if not _is_reply(reply):
        raise Refusal(f"{address} answers, but not as a Hangman server does. Check the address.")
    return reply


def _parsed(body: bytes) -> Message:
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}
