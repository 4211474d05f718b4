"""Turns frames into windows. It needs only numpy, and the wheel exposes it as `csi_rooms_measure`."""
