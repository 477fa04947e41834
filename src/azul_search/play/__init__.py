"""Playing against the engine: its levels, its game clock, and games in progress."""
