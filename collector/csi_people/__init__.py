"""Counts people from phones' microphones and accelerometers. Importing the package alone loads nothing heavy."""

RATE = 16000
"""Samples a second, of all audio."""

METHODS = ("auto", "sensepresence")
MOST_PHONES = 16
