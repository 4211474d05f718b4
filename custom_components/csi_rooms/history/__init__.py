"""The windows that the receivers have measured, kept on disk."""
