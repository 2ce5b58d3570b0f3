"""Search for the best strategy, and prove bounds. `docs/search.md` explains the method."""
