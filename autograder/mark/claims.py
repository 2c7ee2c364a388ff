"""Share out the answers among the markers on one server, so that no two get the same one."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from autograder.course.files import write_whole
from autograder.gradebook.marking import Answer
from autograder.mark.messages import Seat
from autograder.model.marks import Mark

# A page renews its claim every 15 seconds, but a browser lets a hidden tab do so once a minute.
CLAIM_SECONDS = 90
SECOND_OPINIONS = 3  # That each marker gives on each question.


class Claim(NamedTuple):
    marker: str
    question: str
    answer: str


class Claims:
    """The answer that each browser tab is marking. A file keeps them through a restart."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._clock = path, clock
        self._by_tab: dict[str, Claim] = {}
        with suppress(OSError, ValueError, TypeError):  # Without the file, no mark is lost.
            self._by_tab = {tab: Claim(*claim) for tab, *claim in json.loads(path.read_bytes())}
        self._renewed = dict.fromkeys(self._by_tab, clock())

    def of_others(self, tab: str, question: str) -> dict[str, str]:
        """The marker who has each answer open in another tab."""
        claims = (claim for other, claim in self._live().items() if other != tab)
        return {claim.answer: claim.marker for claim in claims if claim.question == question}

    def choose(
        self, seat: Seat, answers: Mapping[str, Answer], history: Sequence[Mark]
    ) -> tuple[Answer | None, bool]:
        """The answer to show, and whether it is for a second opinion. `history` is its question's.

        Looking back at a marked answer leaves the tab's claim as it is, for when it returns.
        """
        answer, is_second = next(self._choices(seat, answers, history), (None, False))
        if not answer or answer.awaits or is_second:
            self._set(seat, answer.digest if answer else None)
        return answer, is_second

    def renew(self, seat: Seat) -> None:
        """Keep the tab's claim, or give it up if the tab has no answer open."""
        if seat.answer and seat.tab in self._live():
            self._renewed[seat.tab] = self._clock()
        else:
            self._set(seat, seat.answer)

    def finish(self, seat: Seat) -> None:
        """The seat's answer has its mark."""
        if (own := self._by_tab.get(seat.tab)) and own.answer == seat.answer:
            self._set(seat, None)

    def _choices(
        self, seat: Seat, answers: Mapping[str, Answer], history: Sequence[Mark]
    ) -> Iterator[tuple[Answer, bool]]:
        """The best comes first."""
        if seat.answer and seat.answer in answers:
            yield answers[seat.answer], seat.is_second
        taken, own = self.of_others(seat.tab, seat.question), self._by_tab.get(seat.tab)
        wanted = [answer for digest, answer in answers.items() if digest not in seat.skipped]
        free = [answer for answer in wanted if answer.digest not in taken]
        free.sort(key=lambda answer: not own or answer.digest != own.answer)
        yield from ((answer, False) for answer in free if answer.awaits)
        # The same marker may have left one in a tab that is now closed.
        yield from ((a, False) for a in wanted if a.awaits and taken[a.digest] == seat.marker)
        # Someone who only comes to look, or who marks alone, is asked for no second opinion.
        given = [mark for mark in history if mark.marker == seat.marker]
        if given and sum(mark.is_second for mark in given) < SECOND_OPINIONS:
            by_others = {mark.answer for mark in history} - {mark.answer for mark in given}
            yield from ((a, True) for a in free if a.digest in by_others and not a.seconds)

    def _live(self) -> dict[str, Claim]:
        since = self._clock() - CLAIM_SECONDS
        return {tab: claim for tab, claim in self._by_tab.items() if self._renewed[tab] > since}

    def _set(self, seat: Seat, answer: str | None) -> None:
        self._by_tab = {tab: claim for tab, claim in self._live().items() if tab != seat.tab}
        if answer:
            self._by_tab[seat.tab] = Claim(seat.marker, seat.question, answer)
            self._renewed[seat.tab] = self._clock()
        with suppress(OSError):
            write_whole(self._path, json.dumps([[tab, *c] for tab, c in self._by_tab.items()]))
