"""predictions.json: the answers to `predict`, and the code by which the build checks them."""

import ast
import json
import re
from collections.abc import Mapping
from typing import Any

from autograder.course.errors import CourseError

FILE = "predictions.json"
Predictions = dict[str, dict[str, Any]]


def read_predictions(files: Mapping[str, bytes]) -> Predictions:
    try:
        predictions = dict(json.loads(files.get(FILE, b"{}")))
    except (ValueError, TypeError) as error:
        raise CourseError(f"Mend {FILE}, which should be a JSON object: {error}.") from None
    for question, entry in predictions.items():
        try:
            ast.literal_eval(entry["answer"].strip())
            "".join([entry["why"], entry["nudge"], entry.get("check", "")])
        except (KeyError, TypeError, AttributeError, ValueError, SyntaxError):
            raise CourseError(
                f'Mend "{question}" in {FILE}. It needs three strings: "why", "nudge", and an '
                '"answer" written as in Python, such as "[1, 2]" or "\\"won\\"".'
            ) from None
    return predictions


def for_students(predictions: Predictions) -> bytes:
    """Without the checks, which may show how a task is done."""
    kept = {
        question: {key: text for key, text in entry.items() if key != "check"}
        for question, entry in predictions.items()
    }
    return (json.dumps(kept, indent=2, ensure_ascii=False) + "\n").encode()


def asked_in(source: str) -> list[str]:
    """The questions that a cell asks."""
    return [match[2] for match in re.finditer(r"""\bpredict\(\s*(["'])(.*?)\1""", source)]
