"""The scripts that fit the engine's networks and measure the product."""
