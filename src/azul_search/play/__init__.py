"""Playing against the engine: its levels, and a game in progress."""
