"""Who set each area, and the one policy that decides which areas are written."""
