"""The cells that a person marks, with their rubrics: the list below each model answer."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from autograder.course.markers import SOLUTION_MARKERS
from hangman_lab.notebooks.statements import Cell

# A title is "## Rubric", "**Rubric**", "Rubric:" or the word alone, but not "Rubric writers say".
_NAME = r"(?:rubric|mark(?:ing)? scheme)\b"
TITLE = re.compile(rf"^(?:[#*_]+ *[*_]*{_NAME}|{_NAME} *(?:[:,(]|$))", re.I | re.M)
_POINTS = r"([-+−]?\d*\.?\d+) *(?:points?|pts?|marks?)\b"
# "(2 points)" anywhere, or "2 points: " at the start.
STATED_POINTS = re.compile(rf" *[(\[]{_POINTS}[)\]]|^\**{_POINTS}\**(?::\**| [-–—]) ", re.I)
MARK_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*\n?", re.M)
HEADING = re.compile(r"^#+ +(.+)\n?", re.M)
BETWEEN_STATEMENTS = re.compile(r"\n\n(?=\S)")
HOW_TO_EDIT = "Double-click the next cell to write in it."
NO_CODE = "*We found no code.*"

# A cell, with what nbgrader's Create Assignment panel has set for it, such as {"points": 4}.
MasterCell = tuple[Cell, Mapping[str, Any]]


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


@dataclass(frozen=True)
class Question:
    """A written answer, or nbgrader's "manually graded task", such as a mark for style."""

    id: str
    notebook: str
    points: float
    source: str  # The master's whole cell.
    heading: str  # Such as "Question 3.6". No two questions have the same.
    prompt: str  # Markdown, as the model answer and the rubric are. Only this is handed out.
    model_answer: str
    rubric: str
    items: tuple[RubricItem, ...]
    is_code: bool  # The student answers in a code cell.
    about_tasks: tuple[str, ...] | None  # A manually graded task is about these tasks' code.

    @property
    def rubric_has_notes(self) -> bool:
        """Whether it has a paragraph besides its title and its items."""
        return bool(re.search(r"\n\n(?![-*+] |\d+[.)] |\s)", self.rubric))

    def ticked(self, places: Collection[int]) -> tuple[RubricItem, ...]:
        """The rubric, with the items at these places earned."""
        return tuple(replace(item, earned=n in places) for n, item in enumerate(self.items))

    def answer_in(self, answers: Mapping[str, str]) -> str:
        """What a marker reads, as Markdown, given a student's answers by task and question.

        It is never blank for a manually graded task, so that only a person can give that a 0.
        """
        if self.about_tasks is None:
            text = answers.get(self.id, "")
            return _as_code(text) if self.is_code else text
        code = "\n\n".join(filter(None, map(answers.get, self.about_tasks)))
        # Each task comes with the imports and helpers that it uses, but the student wrote one.
        return _as_code("\n\n".join(dict.fromkeys(BETWEEN_STATEMENTS.split(code)))) or NO_CODE


def is_question(roles: Mapping[str, Any]) -> bool:
    return bool(roles.get("task") or (roles.get("grade") and roles.get("solution")))


def read_questions(
    notebooks: Mapping[str, Sequence[MasterCell]], tasks: Sequence[str]
) -> list[Question]:
    questions = [
        _read_question(name, cells[:place], cells[place], tasks)
        for name, cells in notebooks.items()
        for place, (_, roles) in enumerate(cells)
        if is_question(roles)
    ]
    uses = Counter(question.heading for question in questions)
    return [
        replace(each, heading=f"{each.heading} ({each.id})") if uses[each.heading] > 1 else each
        for each in questions
    ]


def _read_question(
    notebook: str, above: Sequence[MasterCell], own: MasterCell, tasks: Sequence[str]
) -> Question:
    cell, roles = own
    is_task = roles.get("task")
    if is_task:  # The cell holds the prompt. A heading further up may belong to another question.
        rubric, model_answer = "\n".join(MARK_SCHEME.findall(cell.source)), ""
        prompt = MARK_SCHEME.sub("", cell.source)
        if title := HEADING.match(prompt := prompt.lstrip()):
            heading, prompt = title[1], prompt[title.end() :]
        else:
            heading, _ = _last_section(_since_last_answer(above))
    else:
        heading, _ = _last_section(above)
        _, prompt = _last_section(_since_last_answer(above))
        model_answer, rubric = _model_answer_and_rubric(cell)
    points = float(roles.get("points", 0))
    return Question(
        id=cell.grade_id,
        notebook=notebook,
        points=points,
        source=cell.source,
        heading=heading.strip() or cell.grade_id,
        prompt=prompt.replace(HOW_TO_EDIT, "").strip(),
        model_answer=model_answer.strip("\n"),
        rubric=rubric.strip(),
        items=read_items(rubric, points),
        is_code=cell.is_code and not is_task,
        about_tasks=tuple(tasks) if is_task else None,
    )


def _model_answer_and_rubric(cell: Cell) -> tuple[str, str]:
    source = SOLUTION_MARKERS.sub("", cell.source)
    title = TITLE.search(source)
    model_answer = source[: title.start()] if title else source
    rubric = source.removeprefix(model_answer)
    if cell.is_code:  # Its rubric is in comments.
        return _as_code(model_answer), re.sub(r"^# ?", "", rubric, flags=re.M)
    return model_answer, rubric


def _since_last_answer(cells: Sequence[MasterCell]) -> Sequence[MasterCell]:
    """The cells after the last answer or test."""
    for place, (_, roles) in reversed(list(enumerate(cells))):
        if any(map(roles.get, ("solution", "grade", "task"))):
            return cells[place + 1 :]
    return cells


def _last_section(cells: Sequence[MasterCell]) -> tuple[str, str]:
    """The last heading in these cells' prose, and the prose below it."""
    text = "\n\n".join(
        cell.source for cell, roles in cells if not (cell.is_code or is_question(roles))
    )
    # A comment in a fenced block of code looks like a heading.
    headings = [h for h in HEADING.finditer(text) if text.count("```", 0, h.start()) % 2 == 0]
    return (headings[-1][1], text[headings[-1].end() :]) if headings else ("", text)


def _as_code(source: str) -> str:
    """Markdown that shows this code as it is."""
    return "\n".join(f"    {line}" for line in source.strip("\n").splitlines())
