"""An integration that lets the nodes benchmark look inside Home Assistant. It runs in the configuration folder."""

import asyncio
import os
import time
from pathlib import Path

from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse
from homeassistant.helpers.typing import ConfigType


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Time every callback of the event loop, offer a jump of the clock, and allow pings if only loopback exists."""
    interfaces = (await hass.async_add_executor_job(Path("/proc/self/net/route").read_text)).splitlines()[1:]
    if {route.split()[0] for route in interfaces} == {"lo"}:
        os.environ.pop("CSI_ROOMS_NO_PINGS")
    run, clock = asyncio.Handle._run, time.time
    longest, culprit = 0.0, ""

    def timed(handle: asyncio.Handle) -> None:
        nonlocal longest, culprit
        began = time.thread_time()
        run(handle)
        if (spent := time.thread_time() - began) > longest:
            longest, culprit = spent, repr(getattr(getattr(handle, "_callback", None), "__self__", handle))

    async def read(call: ServiceCall) -> ServiceResponse:
        nonlocal longest
        hold, longest = longest, 0.0
        return {"cpu_seconds": time.process_time(), "hold_seconds": hold, "culprit": culprit}

    async def jump(call: ServiceCall) -> None:
        time.time = lambda: clock() + float(call.data["seconds"])

    asyncio.Handle._run = timed  # type: ignore[assignment, method-assign]
    hass.services.async_register("probe", "read", read, supports_response=SupportsResponse.ONLY)
    hass.services.async_register("probe", "jump", jump)
    return True
