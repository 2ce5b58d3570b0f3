"""The box: its grid, its rules and its rays, with the standard library only."""
