"""Work on every board at once: the outcome table and the walks over it. Loads Numba."""
