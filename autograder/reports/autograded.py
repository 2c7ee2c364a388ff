"""The notebooks that Formgrader shows: the master, with the student's answers and results."""

import json
from html import escape
from typing import Any

from autograder.course.master import Master
from autograder.model.results import Result, Verdict
from autograder.reports.wording import explanation


def autograded_files(master: Master, result: Result) -> dict[str, bytes]:
    files = {}
    rubrics = {question.id: question.source for question in master.questions}
    for notebook in master.notebooks:
        cells: list[dict[str, Any]] = []
        for read, cell in zip(notebook.cells, notebook.document["cells"], strict=True):
            name = read.grade_id
            if name in result.verdicts:
                cells.append({**cell, "outputs": [_output(result.verdicts[name])]})
            elif cell.get("metadata", {}).get("nbgrader", {}).get("solution"):
                cells.append(
                    _answer(cell, result.answers.get(name, ""), result.pictures.get(name, []))
                )
                cells += [_rubric(rubrics[name], len(cells))] if name in rubrics else []
            else:
                cells.append({**cell, "outputs": []} if read.is_code else cell)
        document = {**notebook.document, "cells": cells, "nbformat_minor": 5}
        files[f"{notebook.name}.ipynb"] = json.dumps(document).encode()
    return files


def _answer(cell: dict[str, Any], answer: str, pictures: list[str]) -> dict[str, Any]:
    if cell["cell_type"] == "code":
        return {**cell, "source": answer or "# No answer was found.", "outputs": []}
    # Formgrader would run any HTML in a student's Markdown, so show it as plain text.
    text = escape(answer or "No answer was found.", quote=False).replace("$", "&#36;")
    parts = [f'<pre style="white-space:pre-wrap;font:inherit;word-break:normal">{text}</pre>']
    parts += [
        f'<p><img src="{escape(uri)}" alt="Picture {number}" style="max-width:100%"></p>'
        for number, uri in enumerate(pictures, 1)
    ]
    return {**cell, "source": "\n\n".join(parts)}


def _rubric(rubric: str, place: int) -> dict[str, Any]:
    text = f"<!-- BEGIN MARK SCHEME -->\n\n**For the marker.** {rubric}\n\n<!-- END MARK SCHEME -->"
    return {"cell_type": "markdown", "id": f"rubric-{place}", "metadata": {}, "source": text}


def _output(verdict: Verdict) -> dict[str, Any]:
    text = explanation(verdict, reveal=True)
    if verdict.passed:
        return {"output_type": "stream", "name": "stdout", "text": f"✓ Passed. {text}"}
    return {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": [text]}
