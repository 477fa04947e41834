"""Other programs' records. Each reader gives the fields of a game's JSON, checked against our rules."""
