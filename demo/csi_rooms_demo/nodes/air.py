"""Frames as the stand-in radio reads them. `AirFrame` in components/csi_rooms/radio_host.cpp is the other side."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from csi_rooms_simulator.encode import Records
from custom_components.csi_rooms.receivers.esphome.stream import FLAG_CLASSIC, FRAME

AIR_FRAME = np.dtype([("epoch_us", "<i8"), ("header", FRAME), ("destination", "u1", (6,)), ("bins", "<u2")])


def access_point(channel: int) -> str:
    """Return the address of the access point that the stand-in radio joins on this channel."""
    return f"02:c5:1a:00:00:{channel:02x}"


def air_frames(
    device: str,
    times: NDArray[np.float64],
    levels: ArrayLike,
    samples: NDArray[np.int8],
    *,
    channel: int = 6,
    destination: str | None = None,
) -> Records:
    """Return one transmitter's frames, which the simulator's `interleave` joins with others' for `HostNode.play`.

    `times` are in epoch seconds and `levels` in dBm. `samples` is (frames, 2 * bins), as in an ESP32's log. The frames
    go to the channel's access point unless `destination` names another address.
    """
    frames = np.zeros(len(times), AIR_FRAME)
    frames["epoch_us"], frames["bins"] = np.rint(times * 1e6), samples.shape[1] // 2
    frames["destination"] = _octets(destination or access_point(channel))
    header = frames["header"]
    header["device"], header["level"], header["channel"], header["flags"] = (
        _octets(device),
        levels,
        channel,
        FLAG_CLASSIC,
    )
    return Records(times, [frame.tobytes() + row.tobytes() for frame, row in zip(frames, samples, strict=True)])


def _octets(mac: str) -> list[int]:
    return list(bytes.fromhex(mac.replace(":", "")))
