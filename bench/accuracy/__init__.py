"""How true the values of the engine are."""
