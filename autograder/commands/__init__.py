"""The instructor's commands. Each imports its work only when it runs, so `--help` is quick."""

import gc

# At the usual 700, Python spends a fifth of our start on looking for garbage.
gc.set_threshold(20_000)
