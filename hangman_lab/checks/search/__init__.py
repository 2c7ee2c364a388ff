"""Find the line to look at, by trying small edits on a copy of the student's own code.

It needs no solution: an edit is good if the task's visible checks pass with it. Only the line is
ever told, never the edit.
"""
