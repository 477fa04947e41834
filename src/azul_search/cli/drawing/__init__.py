"""What a person at a terminal sees. These modules import Rich, so import them only when one is reading."""
