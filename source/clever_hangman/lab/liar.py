"""Catch the liar. A host here takes words and guesses, and returns its secret at the end."""

import random
import re
from collections.abc import Callable

from hangman_lab.checks.attempt import attempt
from hangman_lab.checks.showing import show, show_call

Host = Callable[[list[str], list[str]], str]
Checks = Callable[[Host], object]
TRIAL_WORDS = ["noon", "moon", "noun", "moan", "mono", "onto", "toot", "tote", "note", "teen"]
BAD_GAME = 'Give lower-case words of one length, and then letters: ["at", "be"], ["a", "z"]'


class Lines(list[str]):
    """Lines for a notebook to show. It is true if each has a ✓, so that a test can assert it."""

    def __repr__(self) -> str:
        return "\n".join(self)

    def __bool__(self) -> bool:
        return all(line.startswith("✓") for line in self)


def _is_a_game(words: list[str], guesses: list[str]) -> bool:
    if not all(type(text) is str and re.fullmatch("[a-z]+", text) for text in [*words, *guesses]):
        return False
    return len(set(map(len, words))) == 1 and all(len(guess) == 1 for guess in guesses)


def _board(word: str, letters: str) -> str:
    return " ".join(re.sub(f"[^_{letters}]", "_", word))


def _honest_host(words: list[str], guesses: list[str]) -> str:
    """The notebook's host, once both its bugs are fixed."""
    if not _is_a_game(words, guesses):
        raise ValueError(BAD_GAME)
    for guess in guesses:
        alike = [word for word in words if _board(word, guess) == _board(words[0], guess)]
        words = [word for word in words if guess not in word] or alike
    return words[0]


def _liar(words: list[str], guesses: list[str]) -> str:
    """The notebook's host, as it is before the student fixes it."""
    secret, hits = words[0], ""
    for guess in guesses:
        swaps = [word for word in words if all(word.find(h) == secret.find(h) for h in hits)]
        secret = next((word for word in [secret, *swaps] if guess not in word), secret)
        hits += guess if guess in secret else ""
    return secret


def _first_lie(guesses: list[str], secrets: list[str]) -> tuple[str, str]:
    """What the first lie is about, "hit" or "miss", and its story. A secret follows each guess."""
    for turn, secret in enumerate(secrets):
        for guess, then in zip(guesses[:turn], secrets, strict=False):
            if (said := _board(then, guess)) != _board(secret, guess):
                story = f"{secret} doesn't fit the answer to {guess}, which was {said}"
                return "hit" if guess in then else "miss", story
    return "", ""


def _liar_about(kind: str) -> Host:
    """The liar in games where it tells this kind of lie, and an honest host in all others."""

    def host(words: list[str], guesses: list[str]) -> str:
        secrets = [_liar(words, guesses[: turn + 1]) for turn in range(len(guesses))]
        lies = _first_lie(guesses, secrets)[0] == kind
        return secrets[-1] if lies else _honest_host(words, guesses)

    return host


def show_game(host: Host, words: list[str], guesses: list[str]) -> Lines:
    """Show each answer that `host` gives in one game, and whether it lied."""
    if not _is_a_game(words, guesses):
        return Lines([f"✗ {BAD_GAME}"])
    secrets, lines = [], [f"The secret starts as {words[0]}."]
    for turn, guess in enumerate(guesses, start=1):
        outcome = attempt(host, [words, guesses[:turn]])
        if outcome.problem or (secret := outcome.value) not in words:
            fault = outcome.problem or f"It returned {show(outcome.value)}, not one of the words."
            return Lines([f"✗ The host failed at the guess {guess}.", str(fault)])
        secrets.append(secret)
        answer = f"hit: {_board(secret, guess)}" if guess in secret else "miss"
        lines.append(f"Guess {guess}: the secret is now {secret}, so the host answers {answer}")
    kind, story = _first_lie(guesses, secrets)
    return Lines([*lines, f"A lie about a {kind}: {story}" if kind else "No lie in this game."])


def catch_the_liar(checks: Checks) -> Lines:
    """Say whether `checks` passes an honest host, and fails a host that tells either lie."""
    if problem := attempt(checks, [_honest_host]).problem:
        advice = "Does that line expect what an honest host would return?"
        return Lines(["✗ Your checks fail an honest host.", str(problem), advice])
    lines = Lines(["✓ Your checks pass an honest host."])
    for kind in ("miss", "hit"):
        caught = attempt(checks, [_liar_about(kind)]).problem
        lead = "✓ They catch" if caught else "○ They don't yet catch"
        lines.append(f"{lead} a lie about a {kind}.")
    return lines


def check_fix(host: Host, checks: Checks) -> Lines:
    """Try `host` on the student's checks, and then on many small games."""
    if not catch_the_liar(checks):  # One of our games would give away what they are to find.
        return Lines(["◔ This waits until your checks catch both lies."])
    if problem := attempt(checks, [host]).problem:
        return Lines(["✗ The host still fails your own checks.", str(problem)])
    dice = random.Random(0)
    for _ in range(300):
        game = [dice.sample(TRIAL_WORDS, 3), dice.sample("aemnotu", 3)]
        outcome, honest = attempt(host, game), _honest_host(*game)
        if outcome.value != honest:
            call, got = show_call("host", game, {}), outcome.problem or show(outcome.value)
            headline = "✗ It passes your checks, but not this one:"
            return Lines([headline, call, f"expected  {show(honest)}", f"got       {got}"])
    return Lines(["✓ Your host swaps whenever it can, and told no lie in 300 games."])
