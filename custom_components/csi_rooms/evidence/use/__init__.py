"""Learns from everyday use: visits from sensors and switches that have an area, and areas for those that have none."""
