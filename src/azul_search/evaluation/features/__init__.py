"""The network's inputs. blocks.h lists them, and the other files find those of a position."""
