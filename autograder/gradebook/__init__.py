"""nbgrader's gradebook, which is the record of all marks."""
