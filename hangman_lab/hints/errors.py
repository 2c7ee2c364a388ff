"""Rules for any task whose call ended in an error, or didn't end."""

import re

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import error_rule, rule

LONG_LIST = 1000


@rule(
    "runs too long",
    "This list is long. Does each loop end, and do you go through the list more than once?",
    error="TooSlow",
)
def slow_on_a_long_list(case: Case) -> bool:
    return any(isinstance(given, list) and len(given) > LONG_LIST for given in case.arguments)


@rule(
    "stray input",
    "Nobody is at the keyboard for this task. Isn't all that it needs in its arguments?",
    error="NoMoreInput",
)
def asks_with_nobody_there(case: Case) -> bool:
    return case.typing is None


@rule(
    "randint goes too far",
    "`randint(a, b)` can give `b` itself. What is the last index that your list has?",
    error="IndexError",
)
def draws_past_the_end(case: Case) -> bool:
    lines = [str(case.outcome.problem), *(step.code for step in case.steps)]
    return any(re.search(r"randint\(.*len\(\w+\)\)", line) for line in lines)


RULES = [
    draws_past_the_end,
    slow_on_a_long_list,
    asks_with_nobody_there,
    error_rule(
        "TooSlow|MemoryError",
        "runs too long",
        "What must change for your loop to end? Does that happen every time it runs?",
    ),
    error_rule(
        "NotImplementedError",
        "leftover raise",
        "You have made a start! Is the line `raise NotImplementedError()` still in there?",
    ),
    error_rule(
        "SyntaxError|IndentationError|TabError",
        "syntax error",
        "Python can't read this. On that line and the one above, check the parentheses, quotes, "
        "colons and indents.",
    ),
    error_rule(
        "UnboundLocalError",
        "variable not set yet",
        "Python reached this line before the variable had a value. Which line should have given "
        "it one, and why didn't that line run?",
    ),
    error_rule(
        "NameError",
        "unknown name",
        "Python doesn't know this name. Is it spelled as before? If so, which line should give it "
        "a value?",
    ),
    error_rule(
        "TypeError: .*('builtin_function_or_method'|'function'|'method'|not builtin_function)"
        "|AttributeError: '(builtin_function_or_method|function)'",
        "function not called",
        "A function runs only when parentheses follow its name. Does each of yours have them?",
    ),
    error_rule(
        "TypeError: 'str' object does(n't| not) support item",
        "assigns into a string",
        "A string can't be changed once it is made. What could you build instead?",
    ),
    error_rule(
        "TypeError: .*unhashable",
        "list as a key",
        "Only things that can't change may be keys, or go in a set. What type is yours?",
    ),
    error_rule(
        "(TypeError|AttributeError): .*NoneType",
        "None used as a value",
        "Something on this line is None. Where did it come from? (`append`, `insert`, `sort` and "
        "`print` all give None, and so does a function that doesn't reach a value to return.)",
    ),
    error_rule(
        "TypeError: .*not callable",
        "not a function",
        "This line calls something that isn't a function. `f(x)` calls, and `f[x]` looks up. What "
        "does each name on this line hold?",
    ),
    error_rule(
        "TypeError: .*(positional argument|keyword argument|takes (exactly|no|at)|expected at)",
        "wrong number of arguments",
        "Look at the call on this line. Which arguments does that function take, and which does "
        "it get?",
    ),
    error_rule(
        "(TypeError|ValueError): .*unpack",
        "wrong unpacking",
        "How many names are waiting for a value on this line, and how many values arrive?",
    ),
    error_rule(
        "TypeError: .*(indices must be|interpreted as an integer)",
        "not a number",
        "Python needs a whole number here, such as a position. What is it getting instead?",
    ),
    error_rule(
        "TypeError",
        "mixed types",
        "A value on this line is of a type that can't be used like that. What does each name "
        "hold at that moment?",
    ),
    error_rule(
        "AttributeError",
        "no such method",
        "Each type has its own methods. What type is the value before the dot, and is the "
        "method's name spelled right?",
    ),
    error_rule(
        "(IndexError|ValueError): .*empty",
        "nothing to choose from",
        "This line needs something to work on, and what it got was empty. How did that come about?",
    ),
    error_rule(
        "IndexError",
        "index out of range",
        "The last index is one less than the length. How long is your list or string, and which "
        "index did you ask for?",
    ),
    error_rule(
        "KeyError",
        "missing key",
        "There is no such key at that moment. Which keys are there by then, and what should "
        "happen when the one that you want isn't among them?",
    ),
    error_rule(
        "ValueError: .*(not found|not in list)",
        "search finds nothing",
        "What does this search do when the thing isn't there?",
    ),
    error_rule(
        "RuntimeError: .*during iteration",
        "changes what it loops over",
        "This loop changes the collection that it goes through. Could you fill a new one instead?",
    ),
    error_rule(
        "RecursionError",
        "endless recursion",
        "The calls go deeper and deeper. Is the problem smaller on every call, and what stops "
        "the smallest?",
    ),
    error_rule(
        "ZeroDivisionError",
        "divides by zero",
        "Why is the number that you divide by zero here?",
    ),
    error_rule(
        "FileNotFoundError|ValueError: .*closed file",
        "wrong file",
        "A file closes where its `with` block ends. Does this line use the right file, while it is "
        "open?",
    ),
    error_rule(
        "SystemExit",
        "exits Python",
        "This stops all of Python. How does a function finish, and return its answer?",
    ),
]
