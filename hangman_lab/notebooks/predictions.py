"""`predict`: say what you expect before you write any code, and hear whether you're right."""

import ast
import json
from typing import Any

from hangman_lab.checks.plain import matches, plain
from hangman_lab.checks.showing import show
from hangman_lab.hints.shapes import same_but_for_format, same_shape
from hangman_lab.home import HOME

FORMS = {
    bool: "True or False, with a capital letter and no quotes",
    int: "a whole number, with no quotes",
    float: "a number, with no quotes",
    str: "a string, in quotes",
    list: "a list, in square brackets",
    set: "a list, in square brackets",  # A set in predictions.json is a list in any order.
    tuple: "a tuple, in parentheses",
    dict: "a dictionary, in curly braces",
}


def predict(question: str, prediction: Any) -> None:
    """Compare `prediction` with the answer in the assignment's predictions.json. No points."""
    entries = json.loads((HOME / "predictions.json").read_text(encoding="utf-8"))
    if question not in entries:
        raise ValueError(
            f"predictions.json has no question called {show(question)}. Leave the question's "
            "name as it was, and put your prediction after the comma."
        )
    print(_reply(prediction, entries[question]))


def _reply(prediction: Any, entry: dict[str, str]) -> str:
    if prediction is ...:
        return "○ Replace the three dots with your prediction, and run this cell again."
    guess, answer = plain(prediction), ast.literal_eval(entry["answer"])
    if type(answer) is int and type(guess) is float and guess.is_integer():
        guess = int(guess)
    if matches(guess, answer):
        return f"✓ Yes. {entry['why']}"
    if not same_shape(guess, answer):
        return f"○ We can't judge {show(guess)} yet. Write your prediction as {_form(answer)}."
    if same_but_for_format(guess, answer):
        return f"○ Nearly! In {show(guess)}, check the capital letters, spaces and signs."
    return f"✗ Not {show(guess)}. {entry['nudge']}"


def _form(answer: Any) -> str:
    form = FORMS.get(type(answer), "another type of value")
    if isinstance(answer, (list, set)) and answer:
        return f"{form}, where each item is {_form(next(iter(answer)))}"
    if isinstance(answer, dict) and answer:
        return f"{form}, where each value is {_form(next(iter(answer.values())))}"
    return form
