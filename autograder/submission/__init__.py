"""From the archives and notebooks that one student handed in, to their work."""
