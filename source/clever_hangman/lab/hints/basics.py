"""Rules for load_words, start_knowledge, format_knowledge and game_status."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, rule, wrong

ENDS_EARLY = "Only the start is there. How many times does your loop go round before `return`?"


@rule(
    "load_words",
    kind="line not stripped",
    hint="Look at the `repr` of a word that you keep. Is there more in it than letters?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and any(word != word.strip() for word in case.got)


@rule(
    "load_words",
    kind="capitals not handled",
    hint="What becomes of a capital letter? (A string's methods give back a new string.)",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    if isinstance(case.got, list) and any(word != word.lower() for word in case.got):
        return True
    texts = [other.arguments[0].text for other in wrong(cases)]
    return case.wrong_result and all(text != text.lower() for text in texts)


@rule(
    "load_words",
    kind="empty word",
    hint="One of your words is empty. Which line made it?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return "" in case.got and [word for word in case.got if word] == case.expected


@rule(
    "load_words",
    kind="word split into letters",
    hint="Your list holds single letters. Are you adding the word, or each thing in the word?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and case.got and case.got == list("".join(case.expected))


@rule(
    "load_words",
    kind="wrong file",
    hint="You return a word that isn't in this file. Which file does your function open?",
)
def _(case: Case, cases: Cases) -> object:
    texts = " ".join(other.arguments[0].text.lower() for other in cases)
    return any(word.isalpha() and word not in texts for other in wrong(cases) for word in other.got)


@rule(
    "load_words",
    kind="last line cut",
    hint="Does the last line of a file always end in the same way as the others?",
)
def _(case: Case, cases: Cases) -> object:
    return all(
        not other.arguments[0].text.endswith("\n") and other.got == other.expected[:-1]
        for other in wrong(cases)
    ) and any(len(other.expected) > 1 and not other.complaint for other in cases)


@rule("load_words", kind="loop ends early", hint=ENDS_EARLY)
def _(case: Case, cases: Cases) -> object:
    begun = all(other.got == other.expected[: len(other.got)] for other in wrong(cases))
    return begun and case.got


@rule(
    "load_words",
    kind="wrong length kept",
    hint="Count the letters of each word that you return. What exactly do you measure, and what "
    "do you compare it with?",
)
def _(case: Case, cases: Cases) -> object:
    return all(type(word) is str for word in case.got) and any(
        len(word) != case.arguments[1] for word in case.got
    )


@rule(
    "load_words",
    kind="word not recognised",
    hint="A word is missing. Print the `repr` and the `len` of each thing that you test. Are they "
    "what you expected?",
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and set(case.got) < set(case.expected)


@rule(
    "load_words",
    "format_knowledge",
    "find_positions",
    kind="order changed",
    hint="The right items are all there. In what order does the task want them?",
)
def _(case: Case, cases: Cases) -> object:
    return type(case.got) is type(case.expected) and sorted(case.got) == sorted(case.expected)


@rule(
    "start_knowledge",
    kind="wrong type",
    hint="Count the items in your list, and not the blanks. Is each blank a string of its own?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return case.got == ["".join(case.expected)]


@rule(
    "start_knowledge",
    kind="wrong number of blanks",
    hint="Count the blanks. What decides how many your code makes?",
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and set(case.got) <= {"_"}


@rule(
    "start_knowledge",
    kind="wrong format",
    hint="The list is the right length. Which character stands for a blank in this game?",
)
def _(case: Case, cases: Cases) -> object:
    return isinstance(case.got, list) and len(case.got) == len(case.expected)


@rule("format_knowledge", kind="loop ends early", hint=ENDS_EARLY)
def _(case: Case, cases: Cases) -> object:
    return all(other.expected.startswith(other.got.strip()) for other in wrong(cases))


@rule(
    "format_knowledge",
    kind="items lost",
    hint="Some items never reach your string. Does each one get added to what you had before?",
)
def _(case: Case, cases: Cases) -> object:
    return len(case.got.replace(" ", "")) < len(case.arguments[0])


@rule(
    "game_status",
    kind="wrong word",
    hint="The task allows just three strings. Is yours one of them, letter for letter?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got.lower() not in ("won", "lost", "playing")


@rule(
    "game_status",
    kind="won too soon",
    hint="Is this word finished? How much of the board must you see to be sure of a win?",
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and case.got == "won"


@rule(
    "game_status",
    kind="win not noticed",
    hint="This word is finished. What does your test for a win give here, tried by itself?",
)
def _(case: Case, cases: Cases) -> object:
    return case.expected == "won" and case.got in ("lost", "playing")


@rule(
    "game_status",
    kind="loss not noticed",
    hint="No misses are left here. Which of your tests is the first to be true?",
)
def _(case: Case, cases: Cases) -> object:
    return (case.expected, case.got) == ("lost", "playing")


@rule(
    "game_status",
    kind="lost too soon",
    hint="This player can still afford a miss. At what number is the game really over?",
)
def _(case: Case, cases: Cases) -> object:
    return (case.expected, case.got) == ("playing", "lost")
