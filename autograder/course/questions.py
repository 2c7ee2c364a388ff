"""The cells that a person marks, with their rubrics: the list below each model answer."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from autograder.course.cells import MasterCell
from autograder.course.markers import SOLUTION_MARKERS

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


def read_questions(cells: Sequence[MasterCell]) -> list[Question]:
    """`cells` are those of all an assignment's notebooks."""
    questions = [_read_question(cell, cells) for cell in cells if cell.kind == "question"]
    uses = Counter(question.heading for question in questions)
    return [
        replace(each, heading=f"{each.heading} ({each.id})") if uses[each.heading] > 1 else each
        for each in questions
    ]


def _read_question(cell: MasterCell, cells: Sequence[MasterCell]) -> Question:
    above = [each for each in cells if each.notebook == cell.notebook][: cell.number - 1]
    graded = [c.number for c in above if any(map(c.roles.get, ("solution", "grade", "task")))]
    heading, prompt = _last_section(above[max(graded, default=0) :])  # After any answer or test.
    is_task = cell.roles.get("task")
    if is_task:  # The cell holds the prompt. A heading further up may belong to another question.
        model_answer, rubric = "", "\n".join(MARK_SCHEME.findall(cell.source))
        prompt = MARK_SCHEME.sub("", cell.source).lstrip()
        if title := HEADING.match(prompt):
            heading, prompt = title[1], prompt[title.end() :]
    else:
        heading, _ = _last_section(above)
        model_answer, rubric = _model_answer_and_rubric(cell)
    return Question(
        id=cell.grade_id,
        notebook=cell.notebook,
        points=cell.points,
        source=cell.source,
        heading=heading.strip() or cell.grade_id,
        prompt=prompt.replace(HOW_TO_EDIT, "").strip(),
        model_answer=model_answer.strip("\n"),
        rubric=rubric.strip(),
        items=read_items(rubric, cell.points),
        is_code=cell.is_code and not is_task,
        about_tasks=tuple(c.grade_id for c in cells if c.kind == "answer") if is_task else None,
    )


def _model_answer_and_rubric(cell: MasterCell) -> tuple[str, str]:
    source = SOLUTION_MARKERS.sub("", cell.source)
    model_answer = TITLE.split(source)[0]
    rubric = source.removeprefix(model_answer)
    if cell.is_code:  # Its rubric is in comments.
        return _as_code(model_answer), re.sub(r"^# ?", "", rubric, flags=re.M)
    return model_answer, rubric


def _last_section(cells: Sequence[MasterCell]) -> tuple[str, str]:
    """The last heading in these cells' prose, and the prose below it."""
    text = "\n\n".join(cell.source for cell in cells if cell.kind == "text")
    # A comment in a fenced block of code looks like a heading.
    headings = [h for h in HEADING.finditer(text) if text.count("```", 0, h.start()) % 2 == 0]
    return (headings[-1][1], text[headings[-1].end() :]) if headings else ("", text)


def _as_code(source: str) -> str:
    """Markdown that shows this code as it is."""
    return "\n".join(f"    {line}" for line in source.strip("\n").splitlines())
