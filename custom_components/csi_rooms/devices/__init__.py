"""The home's physical devices, as the registries and the network describe them."""
