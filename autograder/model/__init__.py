"""Hand-ins, results, marks and standings, as plain data and pure functions."""
