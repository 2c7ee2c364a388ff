"""A small course, for tests to which the real one would add nothing but time.

Its assignment, `sums`, is worth 16 points:

    1_double      the task double (4 points), and the question why (4, with a rubric)
    2_quadruple   the task quadruple (6), which calls double, and the question opinion (2)
"""

import nbformat

from autograder.course.files import write_whole

NAME = "sums"
RUBRIC = ["Names the input.", "Says what is added.", "Gives an example.", "Mentions zero."]
CONFIG = """c = get_config()
c.CourseDirectory.course_id = "hangman"
c.CourseDirectory.release_directory = "assignments"
c.CourseDirectory.solution_directory = "solutions"
"""


def _cell(make, source, name, **roles):
    unset = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    nbgrader = unset | {"grade_id": name, "schema_version": 3} | roles
    return make(source, id=name, metadata={"nbgrader": nbgrader})


def _notebook(number, task, solution, factor, points, question, model, question_points):
    code, text = nbformat.v4.new_code_cell, nbformat.v4.new_markdown_cell
    setup = "from hangman_lab import check, load_earlier"
    setup += f'\n\nload_earlier(before="{number}_{task}")' if number > 1 else ""
    answer = f'''def {task}(number: int) -> int:
    """Return {factor} times the number."""
    ### BEGIN SOLUTION
    {solution}
    ### END SOLUTION'''
    test = f"""with check("{task}", "multiplies by {factor}") as case:
    case(1, gives={factor})
    case(5, gives={5 * factor})
    ### BEGIN HIDDEN TESTS
    case(-731, gives={-731 * factor})
    ### END HIDDEN TESTS"""
    cells = [
        text(f"# Part {number}: {task}\n\n## Task {number}.1: `{task}`", id="title"),
        _cell(code, setup, f"setup_{number}", locked=True),
        _cell(code, answer, task, solution=True),
        _cell(code, test, f"test_{task}", grade=True, locked=True, points=points),
        text(f"## Question {number}.2\n\nExplain how `{task}` works.", id="ask"),
        _cell(text, model, question, grade=True, solution=True, points=question_points),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def write_small_course(root):
    why = "It adds the number to itself.\n\n**Rubric**, one point each:\n\n"
    why += "\n".join(f"- {item}" for item in RUBRIC)
    first = _notebook(1, "double", "return number + number", 2, 4, "why", why, 4)
    twice = "return double(double(number))"
    second = _notebook(2, "quadruple", twice, 4, 6, "opinion", "It doubles two times over.", 2)
    write_whole(root / "nbgrader_config.py", CONFIG)
    write_whole(root / "source" / NAME / "1_double.ipynb", first)
    write_whole(root / "source" / NAME / "2_quadruple.ipynb", second)
