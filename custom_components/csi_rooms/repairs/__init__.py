"""What is reported in Repairs, and the dialogs that answer it."""

from .flows import async_create_fix_flow

__all__ = ["async_create_fix_flow"]
