"""Which browser tab has which answer open, so that no two markers get the same one."""

import time
from collections.abc import Callable
from dataclasses import dataclass

# A page renews its claim every 15 seconds, but a browser lets a hidden tab do so once a minute.
CLAIM_SECONDS = 90


@dataclass(frozen=True)
class Claim:
    marker: str
    question: str
    answer: str
    ends: float


class Claims:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._by_tab: dict[str, Claim] = {}

    def of_others(self, tab: str, question: str) -> dict[str, str]:
        """The marker who has each answer open."""
        now = self._clock()
        self._by_tab = {t: claim for t, claim in self._by_tab.items() if claim.ends > now}
        claims = [claim for other, claim in self._by_tab.items() if other != tab]
        return {claim.answer: claim.marker for claim in claims if claim.question == question}

    def take(self, tab: str, marker: str, question: str, answer: str) -> None:
        """Swap the tab's claim for this one, unless another tab has it."""
        self.release(tab)
        if answer not in self.of_others(tab, question):
            self._by_tab[tab] = Claim(marker, question, answer, self._clock() + CLAIM_SECONDS)

    def release(self, tab: str) -> None:
        self._by_tab.pop(tab, None)
