"""A student's written answer, and the digest that identical answers share."""

import hashlib
import json
import unicodedata


def answer_digest(text: str) -> str:
    """Blank lines, and spaces at the end of a line, make no difference."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    return digest_of([line.rstrip() for line in lines if line.strip()])


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
