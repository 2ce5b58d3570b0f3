"""The exercise's box, then those that Tatham's Puzzles and KBlackBox offer, as size and balls."""

PRESETS = [
    ("8x8", "4"),
    ("5x5", "3"),
    ("6x6", "2"),
    ("8x8", "5"),
    ("8x8", "3-6"),
    ("10x10", "5"),
    ("10x10", "6"),
    ("10x10", "4-10"),
    ("12x12", "8"),
    ("10x14", "11"),
    ("12x20", "15"),
]
