"""`hangman export quiz` beside `hangman grade`, on the same class.

python -m benchmarks.quiz [STUDENTS]
"""

import sys
import tempfile
from pathlib import Path

from autograder.commands.demo import ASSIGNMENT
from benchmarks.grading import GRADE, class_of, run


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "built")
        run(built.parent, "hangman", "init", str(built))
        run(built, "hangman", "build")
        course = class_of(students, built)
        grading = run(course, *GRADE)[0]
        quizzes = run(course, "hangman", "export", "quiz", ASSIGNMENT, "--out", "quiz")[0]
    print(f"{students} students: grading {grading:.1f} s, quizzes {quizzes:.1f} s")
    print(f"  the quizzes take {quizzes / grading:.0%} of grading's time")
    sys.exit(0 if quizzes <= grading else "The target was missed.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
