"""Reading and writing positions, moves and games: JSON, the one-line text, game text, spellings and errors' words."""
