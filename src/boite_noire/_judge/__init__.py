"""Other people's work: their reports, their solvers and their tracers."""
