"""Says what arrives, per source and per device."""

import math
from collections import Counter
from typing import Any

from ..diagnosis import diagnose
from ..service import Service


def report(service: Service) -> dict[str, Any]:
    """Return the answer of /v1/health."""
    now, offset = service.clock.steady(), service.clock.offset

    def when(steady: float) -> float | None:
        return round(steady + offset, 1) if math.isfinite(steady) else None

    def device(mac: str) -> dict[str, Any]:
        hearers = [(source, heard) for source in service.sources if (heard := source.activity.devices.get(mac))]
        dropped = Counter[str]()
        for source in service.sources:
            if reasons := source.decoder.tally.by_device.get(mac):
                dropped.update(dict(reasons))
        rates = [heard.rate.per_second(now, source.activity.began) for source, heard in hearers]
        return {
            "frames_per_second": round(max(rates, default=0.0), 2),
            "last_heard": when(max((heard.rate.last for _, heard in hearers), default=-math.inf)),
            "kinds": sorted({kind for _, heard in hearers for kind in heard.kinds}),
            "sources": sorted({source.name for source, _ in hearers}),
            "dropped": dropped,
            "ping": service.pinger.state(mac),
            "can_ping": service.pinger.can_ping(mac),
        }

    sources = [
        {
            "name": source.name,
            "kind": source.kind,
            "state": source.state,
            "frames_per_second": round(source.activity.used.per_second(now, source.activity.began), 2),
            "last_heard": when(source.activity.used.last),
            "dropped": dict(source.decoder.tally.skipped),
            "details": source.details,
        }
        for source in service.sources
    ]
    return {
        "sources": sources,
        "devices": {mac: device(mac) for mac in service.settings.watch.devices},
        "problems": [problem._asdict() for problem in diagnose(service.sources, now) + service.problems.current()],
        "walk_seconds_left": round(service.settings.walk_seconds_left, 1),
        "spool_bytes": service.archive.spool.size,
    }
