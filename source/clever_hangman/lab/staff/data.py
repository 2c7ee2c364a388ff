"""Tidy the word lists as they are handed out, and refuse one that no game could be played on."""

import re
from collections.abc import Mapping

WORDS = "data/words.txt"
LENGTH_IN_NOTEBOOKS = 5
MOST_LINES_NAMED = 5


def tidy(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The word lists among the handout's `files`: in lower case, with no spaces and no repeats."""
    tidied = {}
    for name in files:
        if name == WORDS or re.fullmatch(r"data/small/[^/]+\.txt", name):
            words = _words_in(name, files[name])
            lengths = {len(word) for word in words}
            if name == WORDS and LENGTH_IN_NOTEBOOKS not in lengths:
                raise ValueError(
                    f"{name} has no words of {LENGTH_IN_NOTEBOOKS} letters, "
                    "which the notebooks play with. Add some."
                )
            if name != WORDS and len(lengths) > 1:
                raise ValueError(
                    f"{name} has words of {min(lengths)} and of {max(lengths)} letters. "
                    "Give all the words of a small dictionary one length."
                )
            tidied[name] = "".join(f"{word}\n" for word in words).encode()
    return tidied


def _words_in(name: str, content: bytes) -> list[str]:
    lines = [line.strip() for line in content.decode("utf-8-sig", "replace").splitlines()]
    unfit = [
        f"  line {number}: {line[:40]!r}"
        for number, line in enumerate(lines, start=1)
        if not re.fullmatch("[a-zA-Z]*", line)
    ]
    if unfit:
        advice = f"Fix {name}. Save it as UTF-8, with one word a line, in the letters a to z."
        if len(unfit) > MOST_LINES_NAMED:
            unfit[MOST_LINES_NAMED:] = [f"  and {len(unfit) - MOST_LINES_NAMED:,} more"]
        raise ValueError("\n".join([advice, *unfit]))
    if not any(lines):
        raise ValueError(f"{name} has no words. Give it one word a line.")
    return list(dict.fromkeys(line.lower() for line in lines if line))
