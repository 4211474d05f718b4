"""What tells of a device's room besides the radio."""
