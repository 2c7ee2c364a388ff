"""Why a failed task may still be right: it lacks a library, a file or a newer Python here.

The child has seen hidden cases, so each reason quotes only what the student handed in.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from autograder.judge.versions import Version
from autograder.submission.work import Work
from hangman_lab.checks.attempt import Problem
from hangman_lab.notebooks.names import ANY_NAME, used_by
from hangman_lab.notebooks.statements import MAX_CELL_CHARACTERS, parse_cell, syntax_tree

_MODULE = re.compile(r"No module named '([\w.]+)'")
# Syntax from after Python 3.10, each with something of the same shape that 3.10 can read.
_NEWER_SYNTAX = {
    r"\bexcept *\*": "except ",
    r"\bexcept +[\w.]+(?: *, *[\w.]+)+ *:": "except E:",
    r"([\[{] *|\*\w+ *: *)\*(?=[\w(\[])": r"\1",  # table[*key], and *shape: *Types
    r"\b((?:def|class|type) +\w+) *\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]": r"\1",  # def first[T](...)
    r"(?m)^([ \t]*)(?:type +(?=\w+ *=)|lazy +(?=import |from ))": r"\1",
    r"""(?i)(?<![\w"'\\])(?:t|tr|rt)(?=["'])""": "f",  # t"a template"
}
_BRACES = re.compile(r"""\{((?:[^{}]|'[{}]'|"[{}]"){1,500}?)\}""")
_AFTER_EXPRESSION = re.compile(r"(?:= *)?(?:![rsa]\s*)?(?::[^:\n]*\s*)?$")  # As in {x = !r:>5}.
MAX_NESTED_BRACES = 8


def reasons_for_attention(
    failed: Mapping[str, Version | None], work: Work, failures: Mapping[str, Problem]
) -> list[str]:
    """`failed` holds each failed task's version, if it has one. `failures` stopped statements."""
    versions = [version for version in failed.values() if version]
    modules = [work.files[name].decode("latin-1") for name in work.files if name.endswith(".py")]
    reasons = [why for each in versions for why in _missing_imports(each, modules, failures)]
    needed = set(failed).union(*(used_by(version.code) for version in versions))
    sources = [*work.code_cells, *modules] if needed else []
    if names := needed & set().union(*map(_set_in_newer_syntax, sources)):
        reasons.append(
            f"The code of {', '.join(sorted(names))} needs a newer Python than the grader's "
            "{}.{}. Grade it with a newer Python, or mark it by hand.".format(*sys.version_info)
        )
    return list(dict.fromkeys(reasons))


def _missing_imports(
    version: Version, modules: list[str], failures: Mapping[str, Problem]
) -> Iterator[str]:
    for statement in version.code:
        if problem := failures.get(statement.source):
            runs_file = ANY_NAME in statement.binds and problem.kind == FileNotFoundError.__name__
            if statement.kind == "import" or runs_file:
                yield f"`{statement.source}` failed here. Is a file or a library missing?"
    texts = [*(statement.source for statement in version.code), *modules]
    for name in sorted({name for p in version.problems for name in _MODULE.findall(p.message)}):
        if any(re.search(rf"\b(import|from)\b.*\b{re.escape(name)}\b", text) for text in texts):
            yield f"{version.task} imports {name}, which the grader lacks. Install it, and regrade."


@lru_cache(maxsize=1024)
def _set_in_newer_syntax(source: str) -> frozenset[str]:
    """The names that this cell sets in statements which only a newer Python can read.

    We take the newer syntax out, and see which statements become readable.
    """
    if len(source) > MAX_CELL_CHARACTERS or syntax_tree(source):
        return frozenset()
    older = source
    for pattern, replacement in _NEWER_SYNTAX.items():
        older = re.sub(pattern, replacement, older)
    for _ in range(MAX_NESTED_BRACES):  # Since Python 3.12, an f-string's braces hold any code.
        older = _BRACES.sub(_without_expression, older)
    return frozenset(_readable_names(older) - _readable_names(source))


def _without_expression(braces: re.Match[str]) -> str:
    candidates = [braces[1], _AFTER_EXPRESSION.sub("", braces[1], count=1)]
    return "(0)" if any(syntax_tree(f"({inside}\n)") for inside in candidates) else braces[0]


def _readable_names(source: str) -> Counter[str]:
    readable = [statement for statement in parse_cell(source) if statement.kind != "broken"]
    return Counter(name for statement in readable for name in statement.binds | statement.changes)
