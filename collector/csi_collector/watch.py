"""What Home Assistant asks the collector to keep."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import IPv4Address, ip_address
from typing import Any, NamedTuple, Self

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.features import Spec

MAX_DEVICES = 2000
"""Ten times a very large home. It bounds the size of /v1/health."""
MAC = re.compile(r"[0-9a-f]{2}(:[0-9a-f]{2}){5}")


class Device(NamedTuple):
    """How to make a device speak."""

    ip: IPv4Address | None
    ping: bool


@dataclass(frozen=True, slots=True)
class Watch:
    """The named devices, by address, and the papers' record if it is wanted."""

    devices: Mapping[str, Device] = field(default_factory=dict)
    papers: Spec | None = None

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Read {"devices": [{"mac", "ip", "ping"}], "papers"}, or raise InputError."""
        if not isinstance(data, dict) or not isinstance(data.get("devices"), list):
            raise InputError('expected an object with a list of "devices"')
        if len(data["devices"]) > MAX_DEVICES:
            raise InputError(f"a collector watches at most {MAX_DEVICES} devices", "too_many_devices")
        papers = data.get("papers")
        return cls(dict(map(_device, data["devices"])), None if papers is None else Spec.from_json(papers))

    def to_json(self) -> dict[str, Any]:
        """Return what `from_json` reads."""
        devices = [{"mac": mac, "ip": ip and str(ip), "ping": ping} for mac, (ip, ping) in sorted(self.devices.items())]
        return {"devices": devices, "papers": self.papers and self.papers.to_json()}


def _device(data: Any) -> tuple[str, Device]:
    if not isinstance(data, dict) or not MAC.fullmatch(mac := str(data.get("mac")).lower()):
        raise InputError(f'each device needs a "mac" such as 02:00:00:ab:cd:ef, unlike {data!r:.80}')
    try:
        ip = ip_address(str(data["ip"])) if data.get("ip") else None
    except ValueError:
        raise InputError(f"{data['ip']!r:.80}, given for {mac}, is not an IP address") from None
    return mac, Device(ip if isinstance(ip, IPv4Address) else None, data.get("ping") is True)
