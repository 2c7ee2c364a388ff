"""Each written question as a marker sees it, read from the master's cells."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from autograder.course.markers import SOLUTION_MARKERS
from autograder.course.master import Master, MasterNotebook, Question
from autograder.mark.rubric import TITLE, Item, read_items

MARK_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*\n?", re.M)
HEADING = re.compile(r"^#+ +.*\n?", re.M)
HOW_TO_EDIT = "Double-click the next cell to write in it."


@dataclass(frozen=True)
class WrittenQuestion:
    id: str
    heading: str  # Such as "Question 3.6".
    points: float
    prompt: str  # Markdown, as the model answer and the rubric are. Only this is handed out.
    model_answer: str
    rubric: str
    items: tuple[Item, ...]
    is_code: bool  # The answer is a code cell.
    about_tasks: list[str]  # For nbgrader's "manually graded task": the code that it is about.

    @property
    def rubric_has_notes(self) -> bool:
        """Whether it has a paragraph besides its title and its items."""
        return bool(re.search(r"\n\n(?![-*+] |\d+[.)] |\s)", self.rubric))

    def ticked(self, places: Collection[int]) -> tuple[Item, ...]:
        """The rubric, with the items at these places earned."""
        return tuple(replace(item, earned=n in places) for n, item in enumerate(self.items))


def read_questions(master: Master) -> dict[str, WrittenQuestion]:
    notebooks = {notebook.name: notebook for notebook in master.notebooks}
    headings = [master.headings.get(question.id, "") for question in master.questions]
    questions = {}
    for question, heading in zip(master.questions, headings, strict=True):
        if not heading or headings.count(heading) > 1:
            heading = f"{heading} ({question.id})" if heading else question.id
        questions[question.id] = _read(question, heading, notebooks[question.notebook])
    return questions


def _read(question: Question, heading: str, notebook: MasterNotebook) -> WrittenQuestion:
    place = [cell.grade_id for cell in notebook.cells].index(question.id)
    cell = notebook.cells[place]
    if is_task := notebook.marks(place).get("task"):
        prompt, model_answer = MARK_SCHEME.sub("", cell.source), ""
        rubric = "\n".join(MARK_SCHEME.findall(cell.source))
    else:
        prompt = _prompt(notebook, place)
        source = SOLUTION_MARKERS.sub("", cell.source)
        title = TITLE.search(source)
        model_answer = source[: title.start()] if title else source
        rubric = source.removeprefix(model_answer)
        if cell.is_code:  # Its rubric is in comments.
            model_answer, rubric = as_code(model_answer), re.sub(r"^# ?", "", rubric, flags=re.M)
    return WrittenQuestion(
        question.id,
        heading,
        question.points,
        prompt.replace(HOW_TO_EDIT, "").strip(),
        model_answer.strip("\n"),
        rubric.strip(),
        read_items(rubric, question.points),
        is_code=cell.is_code and not is_task,
        about_tasks=notebook.outline.tasks if is_task else [],
    )


def _prompt(notebook: MasterNotebook, answer_place: int) -> str:
    """The text between the answer and the heading, or the last answer, above it."""
    texts: list[str] = []
    for place in reversed(range(answer_place)):
        if any(map(notebook.marks(place).get, ("solution", "grade", "task"))):
            break
        if not notebook.cells[place].is_code:
            source = notebook.cells[place].source
            # A comment in a fenced block of code looks like a heading.
            headings = [h for h in HEADING.finditer(source) if not _in_fence(source, h.start())]
            texts.insert(0, source[headings[-1].end() :] if headings else source)
            if headings:
                break
    return "\n\n".join(texts)


def _in_fence(source: str, place: int) -> bool:
    return source.count("```", 0, place) % 2 == 1


def as_code(source: str) -> str:
    """Markdown that shows this code as it is."""
    return "\n".join(f"    {line}" for line in source.strip("\n").splitlines())
