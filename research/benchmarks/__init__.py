"""The scripts behind the manual's figures."""
