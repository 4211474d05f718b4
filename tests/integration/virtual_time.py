"""Lets the event loop skip every wait, so that a quarter of an hour passes in seconds and always alike."""

from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def virtual_time(loop):
    """The loop's clock stands still while anything runs, in a thread too, and otherwise jumps to the next timer."""
    now, threads = loop.time(), set()
    select, run_in_executor = loop._selector.select, loop.run_in_executor

    def skip(timeout):
        nonlocal now
        if threads:
            return select(min(timeout, 0.01) if timeout is not None else 0.01)
        if not (events := select(0)) and timeout:
            now += timeout
        return events

    def track(*arguments):
        threads.add(future := run_in_executor(*arguments))
        future.add_done_callback(threads.discard)
        return future

    with (
        patch.object(loop, "time", lambda: now),
        patch.object(loop._selector, "select", skip),
        patch.object(loop, "run_in_executor", track),
    ):
        yield
