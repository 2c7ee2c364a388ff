"""Rebuild data/practice.txt: `python -m data.rebuild.practice`.

Each line is a phrase, then 1 if the article's player wins it, or 0. Students compare their own
player with these results, because that player's code would give their tasks away.
"""

from data.rebuild.screening import LISTS
from hangman_games.phrases import PhraseGame
from hangman_games.players.article import ArticlePlayer, local_lookup
from hangman_games.players.games import play
from hangman_lab.home import DATA
from source.hangman_player.lab.words import tidy_phrase


def practice_lines() -> list[str]:
    lines = (LISTS / "practice-phrases.txt").read_text("utf-8-sig").splitlines()
    phrases = sorted(
        {tidy_phrase(line) for line in lines if line.strip() and not line.startswith("#")}
    )
    player = ArticlePlayer(local_lookup())
    return [f"{phrase} {play(player, PhraseGame(phrase.upper())).won:d}\n" for phrase in phrases]


if __name__ == "__main__":
    (DATA / "practice.txt").write_text("".join(practice_lines()), encoding="ascii", newline="\n")
