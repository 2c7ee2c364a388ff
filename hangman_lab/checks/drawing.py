"""Draw a report as text, or as HTML that needs no script and no style sheet.

Jupyter strips both from a notebook that it doesn't trust. The HTML sets no colours, so it takes
those of the page or theme around it.
"""

from html import escape

from hangman_lab.checks.report import Line, Report
from hangman_lab.checks.steps import Step

WATCH = "Watch this call"
WRAPPED = "white-space:pre-wrap;overflow-wrap:anywhere"
CELL = "text-align:left;vertical-align:top;padding:2px 8px"
CODE_WIDTH = 44


def as_text(report: Report, with_trace: bool = False) -> str:
    lines = [report.message]
    if report.line:
        lines += _look_at(report.line)
    if report.hint:
        lines.append(f"Hint: {report.hint}")
    if with_trace and report.trace:
        lines += trace_as_text(report.trace).splitlines()
    return "\n  ".join(lines)


def as_html(report: Report) -> str:
    message = f'<pre style="{WRAPPED}">{escape(as_text(report))}</pre>'
    return f'<div class="hangman-report">{message}{trace_as_html(report.trace)}</div>'


def _look_at(line: Line) -> list[str]:
    where = f"{line.number} {line.place}".strip()
    return [f"Look at line {where}: {line.advice}", f"    {line.code}"]


def trace_as_text(steps: list[Step]) -> str:
    rows = [f"▸ {WATCH}", f"    line  {'code':{CODE_WIDTH}}  what happened"]
    for step in steps:
        happened = [f"{name} = {value}" for name, value in step.changed.items()] + step.notes
        code = "│ " * step.depth + _code(step)
        rows.append(f"    {_number(step):4}  {code:{CODE_WIDTH}}  {'; '.join(happened)}".rstrip())
    return "\n".join(rows)


def trace_as_html(steps: list[Step], unfolded: bool = False) -> str:
    if not steps:
        return ""
    headings = "".join(
        f'<th scope="col" style="{CELL}">{text}</th>' for text in ("Line", "Code", "What happened")
    )
    return (
        f'<details class="hangman-trace"{" open" if unfolded else ""}>'
        f'<summary style="cursor:pointer">{WATCH}</summary>'
        '<table style="margin-left:0;table-layout:auto;border-collapse:collapse">'
        f"<thead><tr>{headings}</tr></thead><tbody>{''.join(map(_row, steps))}</tbody>"
        "</table></details>"
    )


def _row(step: Step) -> str:
    happened = [code_html(f"{name} = {value}") for name, value in step.changed.items()]
    happened += [f"<b>{escape(note)}</b>" for note in step.notes]
    code = code_html(_code(step))
    if step.kind in ("gap", "back"):
        code = f"<i>{code}</i>"
    cells = [_number(step), "│&nbsp;" * step.depth + code, "<br>".join(happened)]
    return "<tr>" + "".join(f'<td style="{CELL};{WRAPPED}">{cell}</td>' for cell in cells) + "</tr>"


def code_html(text: str) -> str:
    return f'<code style="{WRAPPED};background:transparent;padding:0">{escape(text)}</code>'


def _code(step: Step) -> str:
    indent = step.code.removesuffix(step.code.lstrip())
    return f"{indent}↩ back in this line" if step.kind == "back" else step.code


def _number(step: Step) -> str:
    return "…" if step.kind == "gap" else str(step.line)
