"""Work that was written on a newer Python than the grader's, as it is in the browser."""

import pytest

from hangman_lab.notebooks.statements import parse_cell


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('f"{" ".join(x)}"', "a b"),
        ("f'Word: {''.join(x)}, {x[0]!r}' + f'{len(x)}'", "Word: ab, 'a'2"),
        ('f"{", ".join(x)}\\n\\"{"-" * 2}\\"" + "{"', 'a, b\n"--"{'),
        ('f"{"one" if len(x) == 1 else "more"} of" + f"""{x[1]}"""', "more ofb"),
    ],
)
def test_a_quote_may_be_used_again_inside_an_f_string(expression, value):
    (statement,) = parse_cell(f"def show(x):\n    return {expression}")
    names = {}
    exec(statement.source, names)
    assert names["show"](["a", "b"]) == value
