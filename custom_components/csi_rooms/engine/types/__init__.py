"""What the engine takes, and what it answers."""
