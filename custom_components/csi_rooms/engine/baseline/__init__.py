"""The method of Ishida et al., kept for comparison."""
