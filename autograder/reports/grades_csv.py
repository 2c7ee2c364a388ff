"""grades.csv: a row for each student."""

import csv
import io

from autograder.mark.sheet_format import as_text
from autograder.reports.class_results import ClassResults
from autograder.reports.pages import number


def grades_csv(results: ClassResults) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    tasks = list(results.master.points)
    table.writerow(["student", "status", "score", "max_score", *tasks])
    for student, standing in results.standings.items():
        score = None if standing.status == "missing" else standing.score
        figures = [score, results.master.max_score, *map(standing.points.get, tasks)]
        table.writerow([as_text(student), standing.status, *map(number, figures)])
    return text.getvalue()
