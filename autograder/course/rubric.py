"""A question's rubric: the list under the word "Rubric", below the master's model answer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# A title is "## Rubric", "**Rubric**", "Rubric:" or the word alone, but not "Rubric writers say".
_NAME = r"(?:rubric|mark(?:ing)? scheme)\b"
TITLE = re.compile(rf"^(?:[#*_]+ *[*_]*{_NAME}|{_NAME} *(?:[:,(]|$))", re.I | re.M)
_POINTS = r"([-+−]?\d*\.?\d+) *(?:points?|pts?|marks?)\b"
# "(2 points)" anywhere, or "2 points: " at the start.
STATED_POINTS = re.compile(rf" *[(\[]{_POINTS}[)\]]|^\**{_POINTS}\**(?::\**| [-–—]) ", re.I)


@dataclass(frozen=True)
class RubricItem:
    text: str  # Markdown.
    points: float
    earned: bool = False


def read_items(rubric: str, total: float) -> tuple[RubricItem, ...]:
    """The items of the rubric's lists. Those that state no points share what the others leave."""
    blocks = SyntaxTreeNode(MarkdownIt().parse(rubric)).children
    entries = [
        entry for block in blocks if block.type.endswith("_list") for entry in block.children
    ]
    texts = [" ".join(n.content for n in entry.walk() if n.type == "inline") for entry in entries]
    stated = [_stated_points(text) for text in texts]
    if any(points is not None and points < 0 for points in stated):
        return ()  # Deductions aren't things that a student earns. The marker types the mark.
    share = max(0, total - sum(filter(None, stated))) / (stated.count(None) or 1)
    wordings = [" ".join(STATED_POINTS.sub("", text, 1).split()) for text in texts]
    return tuple(
        RubricItem(wording, share if points is None else points)
        for wording, points in zip(wordings, stated, strict=True)
    )


def _stated_points(text: str) -> float | None:
    found = STATED_POINTS.search(text)
    return float((found[1] or found[2]).replace("−", "-")) if found else None


def points_earned(items: Iterable[RubricItem], most: float) -> float:
    return min(most, round(sum(item.points for item in items if item.earned), 2))
