"""Why cells are certain: a chain of small steps that a player can check by eye."""
