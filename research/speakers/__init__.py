"""Makes conversations out of recorded voices, and fits the speaker count on them."""
