"""Rules for any task whose call ended in an error, or didn't end."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, error_rule, rule

LONG_LIST = 1000


@rule(
    error="TooSlow",
    kind="runs too long",
    hint="This list is long. Does each loop end, and do you go through the list more than once?",
)
def _(case: Case, cases: Cases) -> object:
    return any(isinstance(given, list) and len(given) > LONG_LIST for given in case.arguments)


@rule(
    error="NoMoreInput",
    kind="stray input",
    hint="Nobody is at the keyboard for this task. Isn't all that it needs in its arguments?",
)
def _(case: Case, cases: Cases) -> object:
    return case.typing is None


# The start of the error's "Kind: message", the kind of mistake, and its hint.
_ERRORS = [
    (
        "TooSlow|MemoryError",
        "runs too long",
        "What must change for your loop to end? Does that happen on every trip round it?",
    ),
    (
        "NotImplementedError",
        "leftover raise",
        "You have made a start! Is the line `raise NotImplementedError()` still in there?",
    ),
    (
        "SyntaxError|IndentationError|TabError",
        "syntax error",
        "Python can't read this. On that line and the one above, do the brackets, quotes, colons "
        "and indents match up?",
    ),
    (
        "UnboundLocalError",
        "variable not set yet",
        "Can Python reach this line without passing one that gives the variable a value?",
    ),
    (
        "NameError",
        "unknown name",
        "Python hasn't met this name. Is it spelled as before? Does it need quotes, an import, or "
        "a first value?",
    ),
    (
        "TypeError: .*('builtin_function_or_method'|'function'|'method'|not builtin_function)"
        "|AttributeError: '(builtin_function_or_method|function)'",
        "function not called",
        "A function runs only when round brackets follow its name. Does each of yours have them?",
    ),
    (
        "TypeError: 'str' object does(n't| not) support item",
        "assigns into a string",
        "A string can't be changed once it is made. What could you build instead?",
    ),
    (
        "TypeError: .*unhashable",
        "list as a key",
        "Only things that can't change may be keys, or go in a set. What type is yours?",
    ),
    (
        "(TypeError|AttributeError): .*NoneType",
        "None used as a value",
        "Something on this line is None. Where did it come from? (`append`, `sort` and `print` "
        "all give None, and so does a function that doesn't reach a value to return.)",
    ),
    (
        "TypeError: .*not callable",
        "not a function",
        "Round brackets call a function. Did you mean square ones, or has a variable taken a "
        "function's name?",
    ),
    (
        r"TypeError: .*(positional argument|keyword argument|takes (exactly|no|at)|expected at)",
        "wrong number of arguments",
        "Lay the call beside the function's `def` line. Do the arguments match, one for one?",
    ),
    (
        "(TypeError|ValueError): .*unpack",
        "wrong unpacking",
        "How many names stand on the left, and how many values arrive from the right?",
    ),
    (
        "TypeError: .*(indices must be|interpreted as an integer)",
        "not a number",
        "Python needs a whole number here. Is yours a position, or the thing at that position?",
    ),
    (
        "TypeError: .*(not iterable|has no len|not subscriptable|not a container)",
        "not a collection",
        "This line treats a single value as if it held many. What does each name on it hold?",
    ),
    (
        "TypeError",
        "mixed types",
        "The values on this line aren't of types that go together. What is the `type` of each?",
    ),
    (
        "AttributeError",
        "no such method",
        "Each type has its own methods. What type is the value before the dot, and is the "
        "method's name spelled right?",
    ),
    (
        "(IndexError|ValueError): .*empty",
        "nothing to choose from",
        "This line needs at least one item, and found none. How could that come about?",
    ),
    (
        "IndexError",
        "index out of range",
        "How long is the list or string at that moment? Which indexes does it have, and which "
        "did you ask for?",
    ),
    (
        "KeyError",
        "missing key",
        "The dictionary has no such key at that moment. Which keys does it have by then?",
    ),
    (
        "ValueError: .*(not found|not in list)",
        "search finds nothing",
        "What does this search do when the thing isn't there?",
    ),
    (
        "ValueError: .*closed file",
        "file already closed",
        "A file closes where its `with` block ends. Is this line inside the block?",
    ),
    (
        "RuntimeError: .*during iteration",
        "changes what it loops over",
        "The loop's own collection changes under its feet. Could you fill a new one instead?",
    ),
    (
        "RecursionError",
        "endless recursion",
        "The function calls itself without end. Is the problem smaller on every call, and what "
        "stops the smallest?",
    ),
    ("ZeroDivisionError", "divides by zero", "When is the number that you divide by zero?"),
    (
        "FileNotFoundError",
        "wrong file",
        "Which file does this line open, and which one was the function given?",
    ),
    (
        "SystemExit",
        "exits Python",
        "This stops all of Python. How does a function finish, and hand back its answer?",
    ),
]
for _error, _kind, _hint in _ERRORS:
    error_rule(error=_error, kind=_kind, hint=_hint)
