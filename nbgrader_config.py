"""The course's settings, for `hangman` and for nbgrader alike."""

c = get_config()  # noqa: F821

# The picture in the games: "gallows" or "snowman". Run `hangman build` after a change.
c.Hangman.picture = "gallows"
# The misses that the first assignment's games start with, from 1 to 12. None gives 8 in the fair
# games, and 10 against the clever host. Run `hangman build` after a change.
c.Hangman.misses = None

# Dates with no offset are in this time zone, such as "America/New_York".
c.Hangman.timezone = "UTC"
# For example {"clever_hangman": "2027-03-01 23:59"}. Without one, Formgrader's date counts.
c.Hangman.due = {}
# The percentage taken off the score for each day late, or part of a day, such as 10. Leave it at 0
# if your LMS takes its own penalty.
c.Hangman.late_percent_per_day = 0
# A student's own due date, as in {"clever_hangman": {"id or name": "2027-03-04 23:59"}}.
c.Hangman.extensions = {}
# Students who needed attention, and whose score should stand: {"clever_hangman": ["id or name"]}.
c.Hangman.settled = {}
# Tests that everyone who handed in earns, as in {"clever_hangman": ["test_start_knowledge"]}.
c.Hangman.free = {}
# Of a student's several attempts, which counts: "latest", or "best" after any late penalty.
c.Hangman.attempts = "latest"
# The first notebooks of an assignment, with a name, a due date and marks of their own, as in
# {"week_1": {"of": "clever_hangman", "through": "02_change_knowledge"}}.
c.Hangman.checkpoints = {}

# When students see their marks on Gradescope: "visible", "after_due_date" or "after_published".
c.Hangman.gradescope_visibility = "visible"

# The files and folders of data/ that each assignment hands out.
c.Hangman.data = {
    "clever_hangman": ["words.txt", "small", "licences/scowl.txt"],
    "hangman_player": [
        "lexicon.txt",
        "practice.txt",
        "licences/scowl.txt",
        "licences/wordnet.txt",
        "player/LICENCE-sphinx.txt",
    ],
}

c.CourseDirectory.course_id = "hangman"
c.CourseDirectory.release_directory = "assignments"
c.CourseDirectory.solution_directory = "solutions"

# `hangman grade` writes the feedback. If nbgrader is asked to, it must not show hidden tests.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
c.ClearMarkScheme.enforce_metadata = False
