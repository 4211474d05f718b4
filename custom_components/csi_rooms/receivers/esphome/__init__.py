"""ESPHome nodes as receivers."""
