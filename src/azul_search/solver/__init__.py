"""Last rounds, searched to the end of the game with no evaluation."""
