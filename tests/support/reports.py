"""The exercise's example, as a student's program might report it."""

LUCKY_REPORT = """\
Real grid: 5,3 8,1 8,6 8,7
Guessed grid: 5,3 8,1 8,6 8,7
Number of rays: 4
Shot history
2 23
5 H
31 29
6 4
"""
SLIPPED_REPORT = LUCKY_REPORT.replace("31 29", "31 4").replace("6 4", "6 28")
"""Its shots are those of the classic rules."""
