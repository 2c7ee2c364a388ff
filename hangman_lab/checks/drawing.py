"""Draw a report as text, or as HTML that needs no script and no style sheet.

Jupyter strips both from a notebook that it doesn't trust. The HTML sets no colours, so it takes
those of the page or theme around it.
"""

import re
from collections.abc import Iterator
from html import escape
from itertools import zip_longest
from textwrap import wrap

from hangman_lab.checks.report import Report, TurnRow
from hangman_lab.checks.steps import Step

WATCH = "Watch this call"
WRAPPED = "white-space:pre-wrap;overflow-wrap:anywhere"
CELL = "text-align:left;vertical-align:top;padding:2px 8px"
CODE_WIDTH = 44
SHOULD_WIDTH = 32
TURN_HEADINGS = ("typed", "your game printed", "should be")
SENTENCE = re.compile("[A-Z][a-z]* ")  # Such as "After a, ...", and not "KeyError: ...".


def as_text(report: Report, with_trace: bool = False) -> str:
    lines = [report.message, *_turns_as_text(report.turns), *_advice(report)]
    if with_trace and report.trace:
        lines += trace_as_text(report.trace).splitlines()
    return "\n  ".join(lines)


def as_html(report: Report) -> str:
    """All below the headline, in blocks that reflow. Calls, values and code keep their layout."""
    lines = [line.removeprefix("  ") for line in report.message.split("\n")[1:]]
    parts = [_block(line, is_code=not SENTENCE.match(line)) for line in lines]
    parts.append(_turns_as_html(report.turns))
    parts += [_block(line, is_code=line.startswith(" ")) for line in _advice(report)]
    parts.append(trace_as_html(report.trace))
    return f'<div class="hangman-report" style="padding:4px 0 0 6px">{"".join(parts)}</div>'


def _advice(report: Report) -> Iterator[str]:
    yield from report.findings
    if line := report.line:
        where = f"{line.number} {line.place}".strip()
        yield f"Look at line {where}: {line.advice}"
        yield f"    {line.code}"
    if report.hint:
        yield f"Hint: {report.hint}"


def _block(text: str, is_code: bool) -> str:
    if is_code:
        return f"<div>{code_html(text)}</div>"
    return f'<p style="margin:6px 0;overflow-wrap:break-word">{_with_code(text)}</p>'


def _with_code(text: str) -> str:
    """A board in backticks is tinted and kept on one line, or "a _" would read as words."""
    style = f"{WRAPPED};display:inline-block;background:#8883;padding:0 3px"
    return re.sub("`([^`]+)`", rf'<code style="{style}">\1</code>', escape(text))


def _turns_as_text(turns: list[TurnRow]) -> list[str]:
    rows = [("", *TURN_HEADINGS)] if turns else []
    for turn in turns:
        printed = [part for line in turn.printed.split("\n") for part in wrap(line, CODE_WIDTH)]
        columns = ["✗" * turn.wrong], [turn.typed], printed, _wrap_keeping_boards(turn.should)
        rows += zip_longest(*columns, fillvalue="")
    return [
        f"{mark:1} {typed:6} {out:{CODE_WIDTH}}  {due}".rstrip() for mark, typed, out, due in rows
    ]


def _wrap_keeping_boards(text: str) -> list[str]:
    """No line ends inside backticks, as a board on two lines is hard to read."""
    joined = re.sub("`[^`]+`", lambda board: board[0].replace(" ", "\xa0"), text)
    return [line.replace("\xa0", " ") for line in wrap(joined, SHOULD_WIDTH)]


def _turns_as_html(turns: list[TurnRow]) -> str:
    cell, rows = f"{CELL};padding:2px 6px;border-top:1px solid #8888", ""
    for turn in turns:
        mark = "<br><b>✗ first wrong turn</b>" * turn.wrong
        typed = f'<span style="white-space:pre;font-family:monospace">{escape(turn.typed)}</span>'
        cells = typed, code_html(turn.printed), _with_code(turn.should) + mark
        tint = ' style="background:#e5393522"' * turn.wrong
        rows += f"<tr{tint}>" + "".join(f'<td style="{cell}">{td}</td>' for td in cells) + "</tr>"
    headings = "".join(f'<th scope="col" style="{cell}">{text}</th>' for text in TURN_HEADINGS)
    return rows and (
        '<table style="margin:6px 0;table-layout:auto;border-collapse:collapse">'
        f"<thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table>"
    )


def trace_as_text(steps: list[Step]) -> str:
    rows = [f"▸ {WATCH}", f"    line  {'code':{CODE_WIDTH}}  what happened"]
    for step in steps:
        number, code, values = _parts_of(step)
        code, happened = "│ " * step.depth + code, "; ".join(values + step.notes)
        rows.append(f"    {number:4}  {code:{CODE_WIDTH}}  {happened}".rstrip())
    return "\n".join(rows)


def trace_as_html(steps: list[Step]) -> str:
    if not steps:
        return ""
    headings = _trace_row("th", ["Line", "Code", "What happened"])
    return (
        f'<details class="hangman-trace"><summary style="cursor:pointer">{WATCH}</summary>'
        '<table style="margin-left:0;width:100%;border-collapse:collapse">'
        f"<thead>{headings}</thead><tbody>{''.join(map(_row, steps))}</tbody>"
        "</table></details>"
    )


def _row(step: Step) -> str:
    number, code, values = _parts_of(step)
    code = f"<i>{code_html(code)}</i>" if step.kind in ("gap", "back") else code_html(code)
    happened = [*map(code_html, values), *(f"<b>{escape(note)}</b>" for note in step.notes)]
    return _trace_row("td", [number, "│&nbsp;" * step.depth + code, "<br>".join(happened)])


def _trace_row(tag: str, cells: list[str]) -> str:
    """On a phone, the last cell moves below the code, so that neither is squeezed."""
    widths = "0 0 2.8em", "3 1 8em", "1 1 14em"
    shown = (
        f'<{tag} style="{CELL};{WRAPPED};flex:{width};max-width:none">{cell}</{tag}>'
        for cell, width in zip(cells, widths, strict=True)
    )
    return f'<tr style="display:flex;flex-wrap:wrap;padding:0">{"".join(shown)}</tr>'


def code_html(text: str) -> str:
    return f'<code style="{WRAPPED};background:transparent;padding:0">{escape(text)}</code>'


def _parts_of(step: Step) -> tuple[str, str, list[str]]:
    """Its line's number, its code, and the values that it changed."""
    number = "…" if step.kind == "gap" else str(step.line)
    code = " " * step.indent + "↩ back in this line" if step.kind == "back" else step.code
    return number, code, [f"{name} = {value}" for name, value in step.changed.items()]
