"""The `csi-rooms` command: the only code that uses both the collector and the engine."""
