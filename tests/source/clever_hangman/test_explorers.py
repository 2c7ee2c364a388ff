import pytest

from hangman_lab.widgets import student
from source.clever_hangman.lab.widgets import dictionaries
from source.clever_hangman.lab.widgets.explorers import PERFECT, FamilyExplorer, GameTree
from tests.support.widget_driver import click, text, told, type_in

# On "s" the greedy host keeps the anagrams, though the rhymes would force more misses.
TRAP = ["stop", "spot", "slot", "slop", "bake", "cake", "lake"]


def test_the_explorer_splits_the_handouts_words_and_steps_back(kernel):
    widget = FamilyExplorer(kernel)
    type_in(widget, "O")
    first = text(widget.panel)
    assert "12 words into 6 families _ o o _ 3 hoop noon room ◀ kept" in first
    type_in(widget, "o3")
    assert "“3” isn't a letter" in told(widget)
    click(widget, "n")
    assert "“n” is a miss. The host keeps 2 words" in told(widget)
    widget.back.click()
    assert text(widget.panel) == first and "n" in widget.keyboard.unused
    widget.again.click()
    widget.back.click()
    assert "no guess to undo" in told(widget) and "12 words" in text(widget.stage)


def test_the_explorer_stops_counting_once_the_word_is_found(kernel):
    widget = FamilyExplorer(kernel, ["at", "an"])
    click(widget, "ant")
    assert "You found “at”, with 1 miss." in told(widget)
    click(widget, "z")
    assert "You found “at”, with 1 miss." in told(widget) and "z" not in text(widget.stage)


def test_every_shipped_dictionary_opens(kernel):
    widget = FamilyExplorer(kernel, ["cat"])
    assert len(widget.choice.options) >= 4
    for name in widget.choice.options[1:]:
        widget.choice.value = name
        assert widget.history[0].words == dictionaries.read(name)


@pytest.mark.parametrize("words", [["Cat", " cot\n", "cat", ""], ("cat", "cot"), "cat, COT\ncat"])
def test_untidy_words_work_like_tidy_ones(kernel, words):
    assert FamilyExplorer(kernel, words).history[0].words == ["cat", "cot"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "It has 0 words"),
        (..., "Give a list of words"),
        ([""], "It has 0 words"),
        (["cat", 7], "7 isn't one word"),
        (["cat, cot"], "its own quotes"),
        (["<i>"], '"<i>" isn\'t one word'),
        (["cat", "cotdog"], '"cat" has 3 letters and "cotdog" has 6'),
        (["a" * 21], "The most is 20"),
        ([a + b for a in "abcdefghijklmno" for b in "abcdefghijklmno"], "225 words"),
    ],
)
def test_unusable_words_get_advice_and_the_other_dictionaries_still_work(kernel, words, said):
    assert said in told(GameTree(kernel, words))
    widget = FamilyExplorer(kernel, words)
    click(widget, "a")
    assert said in told(widget)
    widget.choice.value = "twelve"
    assert "12 words to start with" in told(widget)


@pytest.mark.parametrize(
    ("task", "result", "said"),
    [
        ("build_families", "[]", "return a dictionary"),
        ("build_families", "{'a_': ['at', 'an'], '__': ['be']}", "isn't a key"),
        ("build_families", "{'a _': None}", "list of words"),
        ("family_counts", "{'a _': 2}", "same keys"),
        ("largest_family", "['at', 'an']", "one of the dictionary's keys"),
    ],
)
def test_impossible_families_are_refused(kernel, task, result, said):
    kernel.run(f"def {task}(*arguments): return {result}")
    widget = FamilyExplorer(kernel, ["at", "an", "be"])
    click(widget, "a")
    assert task in text(widget.news) and said in told(widget) and len(widget.history) == 1


def test_the_explorer_follows_the_students_choice_not_its_own(kernel):
    kernel.run("def largest_family(families): return '_ _'")
    widget = FamilyExplorer(kernel, ["at", "an", "be"])
    click(widget, "a")
    assert widget.history[-1].words == ["be"]


def test_the_tree_shows_where_greed_slips_and_follows_either_host(kernel):
    widget = GameTree(kernel, TRAP)
    assert (
        "s s _ _ _ 4 words 1 miss slop slot spot stop "
        "_ _ _ _ 3 words 3 misses bake cake lake ◀ better"
    ) in text(widget.panel)
    click(widget, "s")
    assert widget.history[-1].words == ["slop", "slot", "spot", "stop"]
    widget.back.click()
    widget.choice.value = PERFECT
    click(widget, "s")
    assert widget.history[-1].words == ["bake", "cake", "lake"]
    click(widget, "bclake")
    assert "ends here" in text(widget.panel)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise NotImplementedError()", "forced_misses isn't written yet"),
        ("return 99", "fewer than the words"),
        ("while True: pass", "try it with fewer words"),
    ],
)
def test_the_greedy_side_stands_alone_without_forced_misses(kernel, monkeypatch, body, said):
    monkeypatch.setattr(student, "TURN_SECONDS", 0.6)
    kernel.run(f"def forced_misses(words, knowledge):\n    {body}")
    widget = GameTree(kernel, TRAP)
    assert said in told(widget) + text(widget.panel)
    assert "s s _ _ _ 4 words" in text(widget.panel)
    assert "perfect host keeps" not in text(widget.panel)
    click(widget, "s")
    assert len(widget.history[-1].words) == 4
