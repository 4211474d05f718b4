"""Places the devices that stay put."""
