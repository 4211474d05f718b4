"""Makes quiet devices speak: every answer to a ping is a frame to measure."""
