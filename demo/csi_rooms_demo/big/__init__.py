"""A two-storey house with every kind of light, and a scripted person who places them all."""
