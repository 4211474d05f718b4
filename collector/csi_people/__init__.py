"""Counts people from phones' microphones and accelerometers. Importing the package alone loads nothing heavy."""

RATE = 16000
"""Samples a second, of all audio."""

METHODS = ("auto", "sensepresence")
MAX_PHONES = 16
"""In one count. Every pair of recordings is compared, so the work grows with the square."""
