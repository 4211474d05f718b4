"""Finds the nodes that cannot be placed, because no radio but their own hears them."""

from collections.abc import Iterable, Mapping

from ..types.records import Link, ReceiverSite


def unplaceable_nodes(links: Iterable[Link], sites: Mapping[str, ReceiverSite]) -> set[str]:
    """The nodes that hear other devices, and that no other receiver hears.

    A node's own link runs to its access point. All that the node hears responds to the node's room, so what sets this
    link apart is the access point's room, and the node would be placed there with confidence. Nodes that hear nothing
    else are not affected: their links have the access point's end in common, and differ by the nodes' own rooms.
    """
    own = {(receiver, site.device) for receiver, site in sites.items()}
    others = {(link.receiver, link.device) for link in links} - own
    listening, heard = {receiver for receiver, _ in others}, {device for _, device in others}
    return {device for receiver, device in own if device and receiver in listening and device not in heard}
