"""The layers that the networks are made of, and their fitted weights."""
