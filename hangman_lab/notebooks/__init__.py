"""The rules for finding a student's answers, which the notebooks and the grader share.

`saved` reads notebook files, `statements` splits their cells, `names` finds what each statement
touches, and `program` picks and runs the statements that the answers need.
"""
