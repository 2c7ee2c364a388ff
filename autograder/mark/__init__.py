"""Marking written answers by hand: on a local page, or through spreadsheets."""
