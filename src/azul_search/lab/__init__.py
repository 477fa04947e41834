"""Tools for making the engine stronger: matches, self-play and training."""
