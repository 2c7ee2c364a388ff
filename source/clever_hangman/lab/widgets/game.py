"""What the games share: a limit on misses, its picture, and a win or a loss."""

from html import escape
from typing import Any

from hangman_lab.outline import own_outline
from hangman_lab.widgets.board import chips, spoken
from hangman_lab.widgets.frame import counted

from .pictures import PICTURES, picture
from .play import BLANK, INVITATION, Play, Position


class Game(Play):
    allowed: int  # How many misses.

    def controls(self) -> list[Any]:
        default = outline.picture if (outline := own_outline()) else "gallows"
        self.picture = self.menu("Picture", list(PICTURES), default, self.draw)
        self.new_game = self.button("New game", self.start)
        return [self.picture, self.new_game]

    def rehearse(self) -> None:
        self.play_out(to_win=True)
        self.play_out(to_win=False)

    def announce(self, now: Position) -> None:
        left = f"{counted(now.misses_left, 'miss', 'misses')} left."
        unseen = f"Board: {spoken(now.board, BLANK)}. {left}"
        if now.status == "won":
            self.say(f"★ You won! The word is “{now.secret}”.", "good", left)
        elif now.status == "lost":
            self.say(f"✗ You lost. The word was “{now.secret}”.", "bad")
        elif not now.guessed:
            self.say(f"I'm thinking of a word of {len(now.board)} letters. {INVITATION}")
        elif copies := now.board.count(guess := now.guessed[-1]):
            times = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
            self.say(f"✓ Hit! The word has “{guess}” {times}.", "good", unseen)
        else:
            self.say(f"✗ Miss. The word has no “{guess}”.", "bad", unseen)

    def scene(self, now: Position | None) -> str:
        if not now:
            return picture(self.picture.value, 0, self.allowed)
        left = min(max(now.misses_left, 0), self.allowed)  # Wrong code may give any number.
        made = self.allowed - left
        pips = f'<span class="hm-pips" aria-hidden="true">{"●" * left}{"○" * made}</span>'
        facts = {}
        if now.formatted:
            facts["Knowledge"] = f"<code>{escape(now.formatted[:100])}</code>"
        facts["Missed"] = chips(now.missed, "hm-missed") or "none yet"
        facts["Misses left"] = f"<b>{now.misses_left}</b> {pips}"
        return picture(self.picture.value, made, self.allowed) + now.drawn(facts)
