"""A game that a person plays, at the terminal or on the page: its state, hints and review."""
