import random
import re

import pytest

from hangman_lab.widgets import student
from source.clever_hangman.lab.widgets import comparing

WORDS = "bake cake lake make bike hike like milk silk sulk bulk tale late"
OTHERS = ["fair host", "always-miss host", "greedy host"]
HOST = "def my_host(guess, words, knowledge, misses_left):\n    "
HONEST = "kept, board, left = clever_turn(guess, words, knowledge, misses_left)\n    "


@pytest.fixture
def compare(checked, capsys, monkeypatch):
    """Run compare_hosts. Return each charted host's figures, and all that was printed."""
    charts = []
    monkeypatch.setattr(comparing, "GAMES", 4)
    monkeypatch.setattr("hangman_lab.widgets.frame.display", lambda card, raw: charts.append(card))
    checked["compare_hosts"] = comparing.compare_hosts

    def run(hosts, words=WORDS):
        charts.clear()
        checked.run(f"compare_hosts({hosts}{hosts and ','} words={words!r})")
        table = "".join(chart["text/plain"] for chart in charts)
        rows = re.findall(r"^(\S.*?)((?: +\d+\.\d){3})$", table, re.M)
        figures = {host: list(map(float, misses.split())) for host, misses in rows}
        return figures, capsys.readouterr().out

    return run


def test_cheating_forces_more_misses_than_fair_play_on_the_five_letter_words(compare):
    figures, printed = compare("", words=None)
    assert list(figures) == OTHERS and "✗" not in printed
    assert sum(figures["fair host"]) < sum(figures["always-miss host"])
    assert figures["fair host"][-1] < figures["greedy host"][-1]


def test_the_misses_are_counted_as_by_hand(compare):
    # The first player guesses e, t, a, o, i, n. If the host keeps "an", four of those miss.
    assert {misses[0] for misses in compare("", words=["at"])[0].values()} == {1}
    figures, _ = compare("", words=["at", "an"])
    assert figures["always-miss host"][0] == figures["greedy host"][0] == 4


def test_the_same_host_gets_the_same_figures_and_the_students_luck_is_left_alone(compare, checked):
    checked.run(f"{HOST}return clever_turn(guess, [random.choice(words)], knowledge, misses_left)")
    luck = random.getstate()
    first, _ = compare("my_host")
    assert random.getstate() == luck
    random.seed(99)
    second, _ = compare("clever_turn, my_host, my_host")
    assert first["my_host"] == second["my_host"] == second["my_host (3)"]
    assert first["greedy host"] == second["greedy host"] == second["clever_turn"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return words, knowledge, misses_left - 1", "tells a lie.*keeps “bake”"),
        (HONEST + "return words, board, left", "tells a lie.*which doesn't fit"),
        (HONEST + "return kept, list(kept[0]), left", "tells a lie.*which doesn't fit"),
        (HONEST + "return kept, board, misses_left - 1", "A hit is free"),
        (HONEST + "return kept, board, misses_left", "A miss costs one"),
        (HONEST + "return ['zzzz'], board, left", "isn't one of the words"),
        (HONEST + "return [], board, left", "never empty"),
        ("print('thinking')", "should return 3 values"),
        ("return 1 / 0", "line 2 of my_host:  return 1 / 0"),
        ("raise SystemExit", "stopped with an error"),
        ("while True: pass", "didn't finish"),
    ],
)
def test_a_bad_host_is_named_with_its_game_and_the_others_go_on(
    compare, checked, monkeypatch, body, said
):
    if "while" in body:
        monkeypatch.setattr(student, "SECONDS", 1.0)
    checked.run(HOST + body)
    figures, printed = compare("my_host, clever_turn")
    assert list(figures) == [*OTHERS, "clever_turn"]
    assert re.search(said, printed, re.S) and "✗ my_host" in printed
    assert re.search("against the “common letters” player:\n  guess e.*went wrong", printed, re.S)


def test_a_host_that_is_not_written_gets_a_calm_note(compare, checked):
    checked.run(f"{HOST}raise NotImplementedError()")
    figures, printed = compare("my_host")
    assert list(figures) == OTHERS and "○ my_host isn't written" in printed and "✗" not in printed


def test_a_failing_task_is_named_and_not_the_host_that_uses_it(compare, checked):
    checked.run(
        f"def find_positions(guess, secret): return []\n{HOST}{HONEST}return kept, board, left"
    )
    figures, printed = compare("my_host")
    assert "find_positions doesn't pass" in printed and "lie" not in printed
    assert list(figures) == OTHERS[:2]


@pytest.mark.parametrize(
    ("hosts", "words", "said"),
    [("'my_host'", WORDS, "no quotes"), ("", ["cat", "horse"], "same length"), ("", [], "0 words")],
)
def test_unusable_arguments_get_advice(compare, hosts, words, said):
    figures, printed = compare(hosts, words)
    assert said in printed and not figures
