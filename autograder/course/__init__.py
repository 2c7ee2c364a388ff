"""A course folder: its settings and its master notebooks."""
