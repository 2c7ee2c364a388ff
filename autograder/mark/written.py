"""A student's written answer, and the digest that identical answers share."""

import hashlib
import json
import unicodedata

from autograder.mark.questions import WrittenQuestion, as_code
from autograder.model.results import Result


def answer_text(result: Result, question: WrittenQuestion) -> str:
    """As Markdown. It names each pasted picture by a digest, so it differs if a picture does."""
    if question.about_tasks:  # The cell holds only the question. The student's code is the answer.
        code = [as_code(result.answers.get(task, "")) for task in question.about_tasks]
        return "\n\n".join(filter(None, code))
    text = result.answers.get(question.id, "")
    return as_code(text) if question.is_code else text


def answer_digest(text: str) -> str:
    """Blank lines, and spaces at the end of a line, make no difference."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    return digest_of([line.rstrip() for line in lines if line.strip()])


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
