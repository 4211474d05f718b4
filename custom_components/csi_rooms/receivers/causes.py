"""Names the likeliest reason why a device is not heard. The panel has a text for each cause, with its cure."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .associations import Association
from .protocol import PingState
from .report import Radio, RadioState

MAX_LOW_BAND_CHANNEL = 14
"""Higher channel numbers are on 5 GHz."""
DUAL_BAND_INTEGRATIONS = frozenset(
    {
        *("androidtv", "androidtv_remote", "apple_tv", "braviatv", "cast", "heos", "kodi", "mobile_app"),
        *("philips_js", "roku", "samsungtv", "vizio", "webostv", "xbox"),
    }
)
"""Televisions, streamers, speakers and phones prefer 5 GHz. Bulbs, plugs and relays nearly all have 2.4 GHz alone."""
_PING_CAUSES = {
    PingState.NO_ADDRESS: "no_ip",
    PingState.NOT_PRIVATE: "not_private",
    PingState.NOT_ON_SUBNET: "not_on_subnet",
    PingState.CANNOT_PING: "cannot_ping",
    PingState.ADDRESS_TAKEN: "address_taken",
    PingState.UNANSWERED: "no_answer",
}


class Cause(NamedTuple):
    """The key of a text, and the values of its placeholders."""

    key: str
    placeholders: Mapping[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Silence:
    """What is known of a device that has a MAC address and is not heard."""

    ip: str | None = None
    ping: PingState = PingState.OFF
    on_battery: bool = False
    """That is why it is not pinged."""
    too_soon: bool = False
    association: Association = field(default_factory=Association)
    integrations: Collection[str] = ()


def explain(silence: Silence, radios: Sequence[Radio]) -> Cause:
    """Return the first cause that applies. What a router or a ping shows comes before what is only likely."""
    listening = [radio for radio in radios if radio.state in (RadioState.LISTENING, RadioState.FINISHED)]
    channels = sorted({radio.channel for radio in listening if radio.channel})
    deaf_to_high_band = bool(channels) and channels[-1] <= MAX_LOW_BAND_CHANNEL
    association = silence.association
    if not listening:
        return Cause("no_receiver", {})
    if association.wired:
        return Cause("wired", {})
    if association.high_band and deaf_to_high_band:
        return Cause("band_5ghz", {})
    if silence.too_soon:
        return Cause("listening", {})
    if silence.ping is PingState.OFF:
        return Cause("battery" if silence.on_battery else "not_pinged", {})
    if key := _PING_CAUSES.get(silence.ping):
        return Cause(key, {"ip": silence.ip or ""})
    # It answers pings, so it transmits, and no receiver is on its channel or within its range.
    if association.high_band is None and deaf_to_high_band and DUAL_BAND_INTEGRATIONS & set(silence.integrations):
        return Cause("band_5ghz", {})
    if association.access_point:
        return Cause("other_access_point", {"access_point": association.access_point})
    if channels:
        return Cause("other_channel", {"channels": ", ".join(map(str, channels))})
    return Cause("out_of_reach", {})
