"""What every assignment's widgets are built from.

No widget does a task's work itself: it calls the student's function.
"""
