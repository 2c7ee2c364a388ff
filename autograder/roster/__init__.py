"""Who is in the class: rosters, ids and groups."""
