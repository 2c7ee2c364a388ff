"""`predict`: say what you expect before you write any code, and hear whether you're right."""

import ast
import json
from typing import Any

from hangman_lab.checks.plain import matches, plain, show
from hangman_lab.home import HOME


def predict(question: str, prediction: Any) -> None:
    """Compare `prediction` with the answer in the assignment's predictions.json. No marks."""
    entry = json.loads((HOME / "predictions.json").read_text(encoding="utf-8"))[question]
    answer = ast.literal_eval(entry["answer"])
    if prediction is ...:
        print("○ Replace the three dots with your prediction, and run this cell again.")
    elif matches(plain(prediction), answer):
        print(f"✓ Yes. {entry['why']}")
    else:
        print(f"✗ Not {show(plain(prediction))}. {entry['nudge']}")
