"""Checks: call a student's function within a deadline, and compare what it did with a case."""
