"""Blocking work that must not be left running behind its caller's back."""

import asyncio
from collections.abc import Callable
from contextlib import suppress


async def run_to_completion[**P, T](function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function in a thread, and return only once it has ended, even if the caller is cancelled meanwhile.

    Cancelling `asyncio.to_thread` leaves its thread running, while the caller releases its lock and cleans up.
    """
    work = asyncio.ensure_future(asyncio.to_thread(function, *args, **kwargs))
    try:
        await asyncio.wait([work])
    except asyncio.CancelledError:
        while not work.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([work])
        work.exception()  # marks it as seen: the cancellation is what the caller must learn of
        raise
    return work.result()
