"""The analysis board: a page in static/, and the private routes that it calls."""
