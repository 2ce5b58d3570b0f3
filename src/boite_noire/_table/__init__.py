"""Work on every board at once: the outcome table and the walks over it. Loads Numba.

Numba's cache misses an edit to a helper in another file, so each kernel file stands alone,
and the rules reach it as arrays.
"""
