"""nbgrader's markers around solutions and hidden tests. One that is mistyped hides nothing."""

import re
from difflib import get_close_matches

from hangman_lab.notebooks.statements import syntax_tree

HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.M)
SOLUTION_MARKERS = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.M)
REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKER = re.compile(f"(BEGIN|END) ({'|'.join(REGIONS)})")
_SPELLINGS = [f"{end} {region}" for end in ("BEGIN", "END") for region in REGIONS]
_SYNONYMS = {"START": "BEGIN", "STOP": "END"}
# Half a marker, or another grader's, as in `x = 1  # SOLUTION`.
_PART_OF_A_MARKER = re.compile(r"#+ *((BEGIN|END) )?(SOLUTIONS?|HIDDEN( TESTS?)?)[ #]*$")
_CLOSE_ENOUGH = 0.82


def marker_fault(source: str, is_code: bool) -> str | None:
    """The first marker that is misspelt or has no partner, and its fix."""
    begun: list[str] = []
    for number, line in enumerate(source.splitlines(), start=1):
        if marker := MARKER.search(line):
            end, region = marker.groups()
            if end == "BEGIN" and region not in begun:
                begun.append(region)
            elif end == "END" and begun[-1:] == [region]:
                begun.pop()
            elif end == "END" and region not in begun:
                return f"line {number} ends what nothing began. Put `### BEGIN {region}` above it."
            else:
                return f"put `### END {begun[-1]}` before line {number}."
        elif meant := _marker_meant(line, is_code):
            return (
                f"line {number}, `{line.strip()}`, is nearly a marker, and would hide nothing. "
                f"Write {meant} exactly, or reword the line."
            )
    return f"`### BEGIN {begun[-1]}` needs `### END {begun[-1]}` after it." if begun else None


def _marker_meant(line: str, is_code: bool) -> str | None:
    comment = line.partition("#")[2] if is_code else line
    words = [_SYNONYMS.get(word, word) for word in re.findall("[A-Z]+", comment.upper())]
    for order in (words, words[-1:] + words[:-1]):  # The second is for "SOLUTION BEGIN".
        if order and get_close_matches(order[0][:5], ["BEGIN", "END"], cutoff=0.7):
            for spelling in get_close_matches(" ".join(order), _SPELLINGS, 1, _CLOSE_ENOUGH):
                return f"`### {spelling}`"
    if is_code and _PART_OF_A_MARKER.search(line):
        region = "SOLUTION" if "SOLUTION" in line else "HIDDEN TESTS"
        return f"`### BEGIN {region}` and `### END {region}`"
    return None


def with_no_empty_block(source: str) -> str:
    """Add `pass` to each block that would be empty once its hidden tests are gone."""
    for region in reversed(list(HIDDEN_TESTS.finditer(source))):
        above, below = source[: region.start()], HIDDEN_TESTS.sub("", source[region.end() :])
        indent = _first_indent(region[0])
        starts_block = not syntax_tree(above) and syntax_tree(f"{above}{indent}pass")
        if starts_block and _first_indent(below) < indent:
            source = f"{above}{indent}pass  # These cases are hidden.\n{source[region.start() :]}"
    return source


def _first_indent(source: str) -> str:
    found = re.search(r"^([ \t]*)[^\s#]", source, re.M)
    return found[1] if found else ""
