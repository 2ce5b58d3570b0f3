"""Fire until the boards that are left are twins."""
