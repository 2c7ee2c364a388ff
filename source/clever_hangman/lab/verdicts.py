"""Tell what a game says about a guess, by comparing screens that differ in nothing else."""

import re
from collections import Counter
from collections.abc import Collection

# How often a screen has each line. A line is its words and signs, without the letters typed.
Wording = Counter[tuple[str, ...]]

GOOD_NEWS = {"hit", "yes", "yep", "correct", "right", "good", "great", "nice", "found", *"✓✔✅👍"}
BAD_NEWS = {"miss", "missed", "no", "nope", "wrong", "incorrect", "bad", "sorry", "oops", *"✗✘❌👎"}
NEGATIONS = {"not", "t", "never"}  # The t is that of "isn't" and "didn't".
CUTS_BOTH_WAYS = r"\b(oh no|no (?!luck)[a-z]|(good|great|nice) (try|effort|attempt))"


def wording(screen: str, typed: Collection[str]) -> Wording:
    lines = [re.findall(r"[^\W_]+|\S", line) for line in screen.lower().splitlines()]
    kept = (tuple(token for token in line if not set(token) <= set(typed)) for line in lines)
    return Counter(filter(None, kept))


def are_swapped(for_hit: Wording, for_miss: Wording) -> bool:
    """Whether a hit plainly gets bad news and a miss good news. Any doubt counts as no."""
    hit_says, miss_says = _tokens(for_hit - for_miss), _tokens(for_miss - for_hit)
    if _news(hit_says) == "bad" and _news(miss_says) == "good":
        return True
    # The verdict may share its line with the rest of the screen.
    only_hit, only_miss = {*hit_says} - {*miss_says}, {*miss_says} - {*hit_says}
    negated = {"no", *NEGATIONS}.intersection(hit_says + miss_says)
    return "miss" in only_hit and "hit" in only_miss and not negated


def _tokens(lines: Wording) -> list[str]:
    return [token for line in lines for token in line]


def _news(tokens: list[str]) -> str | None:
    sentence = " ".join(tokens)
    if re.search(r"\b(not|t) (in|there)\b", sentence):
        return "bad"
    if NEGATIONS.intersection(tokens) or re.search(CUTS_BOTH_WAYS, sentence):
        return None
    good = bool(GOOD_NEWS.intersection(tokens) or re.search(r"\bis (in|there)\b", sentence))
    bad = bool(BAD_NEWS.intersection(tokens))
    return None if good == bad else "good" if good else "bad"
