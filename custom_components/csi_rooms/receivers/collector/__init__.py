"""A collector as a receiver, reached over its HTTP API."""
