"""The compiled search. Importing a module here compiles it, or loads it from Numba's cache.

A group is an array of class numbers; a class is a board with its twins. The parts of a group are
written just after it, so the arrays form a stack. Ports count from 0 here.
"""
