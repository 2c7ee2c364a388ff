"""What the marking page and its server send to each other."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from autograder.mark.saving import MAX_COMMENT, MAX_NAME

Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{1,32}$")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME)]


class Seat(BaseModel):
    """Who asks, from which browser tab, and about what."""

    tab: Id
    marker: Name
    question: str
    answer: Id | None = None
    is_second: bool = False
    skipped: list[Id] = []


class Marks(BaseModel):
    ticks: list[int] = []  # The places of the rubric's items.
    score: float | None = Field(default=None, ge=0, allow_inf_nan=False)  # None: the ticks decide.
    comment: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_COMMENT)] = ""


class Saving(Seat):
    id: Id
    version: Id
    marks: Marks


class Undoing(Seat):
    id: Id


class Progress(BaseModel):
    marked: int
    total: int
    others: list[str]  # Who else is marking this question now.


class ShownAnswer(BaseModel):
    """It names no student."""

    id: str
    version: str
    is_second: bool
    html: str
    text: str
    pictures: list[str]
    notes: list[str]
    marks: Marks


class LastSave(BaseModel):
    id: str
    question: str
    answer: str
    is_second: bool
    marks: Marks


class View(BaseModel):
    answer: ShownAnswer | None  # None when this question has no more for this marker.
    progress: Progress
    comments: list[str]  # To use again, commonest first.
    last_save: LastSave | None  # What this marker would undo.
