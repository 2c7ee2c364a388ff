"""Two ways to explore a small dictionary: its families, and its game tree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from hangman_lab.widgets.board import chips, guess_chip, spoken
from hangman_lab.widgets.chart import bar_chart
from hangman_lab.widgets.frame import counted, launch
from hangman_lab.widgets.rehearsal import note_fault
from hangman_lab.widgets.student import Fault, TurnTooSlow, Unwritten

from . import dictionaries, shapes
from .play import BLANK, INVITATION, Play, Position

OWN = "your own words"
GREEDY, PERFECT = "greedy host", "perfect host"


class Explorer(Play):
    """It has no limit on misses, and can step back."""

    choice: Any  # Its one menu.

    def __init__(self, names: Mapping[str, Any], own_words: Any = None) -> None:
        self.own_words = own_words
        super().__init__(names)

    def controls(self) -> list[Any]:
        self.back = self.button("Undo", self._undo)
        self.again = self.button("Start again", self.start)
        return [self.choice, self.back, self.again]

    def rehearse(self) -> None:
        for option in self.choice.options:
            self.choice.value = option
            self.play_out(to_win=True)
            self.back.click()

    def dictionary(self) -> list[str]:
        return dictionaries.tidied(self.own_words)

    def deal(self) -> Position:
        words = self.dictionary()
        return Position(words, shapes.first_board(self.student, len(words[0])))

    def announce(self, now: Position) -> None:
        words = counted(len(now.words), "word")
        if now.status == "won":
            found = f"✓ You found “{now.words[0]}”, with {_misses(len(now.missed))}."
            self._say(f"{found} Press Undo or Start again.", "good")
        elif not now.guessed:
            self._say(f"{words} to start with. {INVITATION}")
        elif (guess := now.guessed[-1]) in now.board:
            self._say(f"✓ “{guess}” is a hit. The host keeps {words}.", "good")
        else:
            self._say(f"✗ “{guess}” is a miss. The host keeps {words}.", "bad")

    def scene(self, now: Position | None) -> str:
        if not now:
            return ""
        trail = "→ ".join(guess_chip(guess, hit=guess not in now.missed) for guess in now.guessed)
        words = counted(len(now.words), "word")
        return now.drawn({"Guesses": trail or "none yet", words: chips(now.words)})

    def _say(self, news: str, tone: str = "plain") -> None:
        self.say(news, tone, f"Board: {spoken(self.history[-1].board, BLANK)}.")

    def _undo(self) -> None:
        if len(self.history) < 2:
            self.start()
            self._say("This is the start, so there is no guess to undo.")
        else:
            self.keyboard.clear_typing()
            self._say(f"Undid “{self.history.pop().guessed[-1]}”.")
            self.draw()


def _misses(count: int) -> str:
    return counted(count, "miss", "misses")


def split_caption(guess: str, families: dict[str, list[str]]) -> str:
    words = counted(sum(map(len, families.values())), "word")
    return f"“{guess}” split {words} into {counted(len(families), 'family', 'families')}"


class FamilyExplorer(Explorer):
    title = "Word families"

    def controls(self) -> list[Any]:
        choices = dictionaries.shipped()
        if self.own_words is not None or not choices:
            choices.insert(0, OWN)
        self.choice = self.menu("Dictionary", choices, choices[0], self.start)
        return super().controls()

    def dictionary(self) -> list[str]:
        name = self.choice.value
        return super().dictionary() if name == OWN else dictionaries.read(name)

    def answer(self, guess: str, now: Position) -> Position:
        families = shapes.families(self.student, guess, now)
        sizes = shapes.sizes(self.student, families)
        kept = shapes.chosen_key(self.student, families)
        members = {key: chips(words) for key, words in families.items()}
        caption = split_caption(guess, families)
        chart = bar_chart(caption, sizes, kept, most=len(sizes), extras=members)
        return replace(now.after(guess, kept.split(), families[kept]), panel=chart)


@dataclass
class Branch:
    """One guess: where each answer leads, and what the student's functions make of them."""

    guess: str
    answers: dict[str, Position]  # By key.
    greedy: str
    scores: dict[str, int] = field(default_factory=dict)  # Each game's final misses, once known.

    @property
    def perfect(self) -> str:
        """The key with the best score. The greedy one stands unless another beats it."""
        return max([self.greedy, *self.scores], key=lambda key: self.scores.get(key, 0))

    @property
    def greedy_is_worse(self) -> bool:
        return self.perfect != self.greedy

    def row(self) -> str:
        style, mark = ("hm-chosen", "◀ better") if self.greedy_is_worse else ("", "")
        cells = self._cell(self.greedy)
        if self.scores:
            cells += f'{self._cell(self.perfect)}<td class="hm-mark">{mark}</td>'
        return f'<tr class="{style}"><th scope="row">{self.guess}</th>{cells}</tr>'

    def _cell(self, key: str) -> str:
        words = self.answers[key].words
        parts = f"<code>{key}</code><span>{counted(len(words), 'word')}</span>"
        if self.scores:
            parts += f"<b>{_misses(self.scores[key])}</b>"
        if self.greedy_is_worse:
            parts += f"<div>{chips(words, most=8)}</div>"
        return f'<td><div class="hm-choice">{parts}</div></td>'


class GameTree(Explorer):
    """Shows the greedy and the perfect host side by side, for each guess."""

    title = "Game tree"

    def controls(self) -> list[Any]:
        self.choice = self.menu("Follow the", [GREEDY, PERFECT], GREEDY, self._follow)
        return super().controls()

    def answer(self, guess: str, now: Position) -> Position:
        branch = self._branch(guess, now)
        if self.choice.value == GREEDY:
            return branch.answers[branch.greedy]
        self._score([branch])
        return branch.answers[branch.perfect]

    def draw_panel(self, now: Position) -> None:
        self.panel.value = ""
        letters = sorted(self.keyboard.unused.intersection("".join(now.words)))
        if not letters:
            self.panel.value = "<p>The word is found, so this branch of the tree ends here.</p>"
            return
        branches = [self._branch(guess, now) for guess in letters]
        self.panel.value = greedy_side = _table(branches)
        try:
            self._score(branches)
        except Unwritten as fault:
            note_fault(fault)
            note = f"{fault.headline} Until it is, only the greedy side shows."
            self.panel.value = f'<p class="hm-quiet">{escape(note)}</p>{greedy_side}'
            return
        except TurnTooSlow as fault:
            advice = "If it has no endless loop, try it with fewer words."
            raise Fault(fault.headline, f"{fault.details}\n{advice}".strip()) from None
        self.panel.value = _table(sorted(branches, key=lambda branch: not branch.greedy_is_worse))

    def _follow(self) -> None:
        self.say(f"The next guess follows the {self.choice.value}.")
        self.draw()

    def _branch(self, guess: str, now: Position) -> Branch:
        families = shapes.families(self.student, guess, now)
        answers = {key: now.after(guess, key.split(), words) for key, words in families.items()}
        return Branch(guess, answers, shapes.chosen_key(self.student, families))

    def _score(self, branches: list[Branch]) -> None:
        """Ask the student's `forced_misses` how each game ends. The widget does no searching."""
        forced = {}  # Different guesses often leave the same words and the same board.
        for branch in branches:
            for key, there in branch.answers.items():
                question = (key, *there.words)
                if question not in forced:
                    forced[question] = shapes.forced_misses(self.student, there)
                branch.scores[key] = len(there.missed) + forced[question]


def _table(branches: list[Branch]) -> str:
    caption = "The family that the greedy host keeps for each guess."
    heads = '<th scope="col">Guess</th><th scope="col">The greedy host keeps</th>'
    if branches[0].scores:
        worse = sum(branch.greedy_is_worse for branch in branches)
        guesses = counted(len(branches), "guess", "guesses")
        caption = (
            f"The perfect host does better on {worse} of {guesses}. "
            "The misses are for the whole game, with perfect play after this guess."
        )
        heads += '<th scope="col" colspan="2">The perfect host keeps</th>'
    rows = "".join(branch.row() for branch in branches)
    return (
        f'<table class="hm-chart hm-tree"><caption>{caption}</caption>'
        f"<thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>"
    )


def family_explorer(own_words: Any = None) -> None:
    """Watch your functions split a small dictionary: one of ours, or the list `own_words`."""
    launch(FamilyExplorer, own_words)


def game_tree(words: Any) -> None:
    """Explore the game on the list `words`, by your `largest_family` and `forced_misses`."""
    launch(GameTree, words)
