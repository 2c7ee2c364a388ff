"""`hangman status` beside `hangman grade` with nothing to run, on the same class.

python -m benchmarks.status [STUDENTS]
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.grading import GRADE, class_of, run

MOST_SECONDS = 5


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "built")
        run(built.parent, "hangman", "init", str(built))
        run(built, "hangman", "build")
        course = class_of(students, built)
        run(course, *GRADE)
        again = median(run(course, *GRADE)[0] for _ in range(3))
        status = median(run(course, "hangman", "status")[0] for _ in range(5))
    print(f"{students} students: status {status:.1f} s, grading again {again:.1f} s")
    print(f"  status takes {status / again:.0%} as long")
    sys.exit(0 if status < MOST_SECONDS else "The target was missed.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
