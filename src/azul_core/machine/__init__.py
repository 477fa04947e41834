"""What depends on the computer and not on the game: compiler built-ins, vector paths, random numbers, files."""
