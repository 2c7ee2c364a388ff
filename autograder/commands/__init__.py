"""One module for each of the instructor's commands."""

import gc

# At the usual 700, Python spends a fifth of our start on looking for garbage.
gc.set_threshold(20_000)
