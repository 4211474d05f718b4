"""Names that the integration's parts share."""

import logging
from typing import Final

DOMAIN: Final = "csi_rooms"
PACKAGE: Final = __package__
LOGGER: Final = logging.getLogger(PACKAGE)

SUBENTRY_COLLECTOR: Final = "collector"

CONF_ASK_ALOUD: Final = "ask_aloud"
CONF_AUTOMATIC: Final = "automatic"
CONF_COUNT_PEOPLE: Final = "count_people"
CONF_FINGERPRINT: Final = "fingerprint"
CONF_FOLLOW_MOVEMENT: Final = "follow_movement"
CONF_METHOD: Final = "method"
CONF_PING: Final = "ping"
CONF_ROOMS: Final = "rooms"

METHOD_AUTO: Final = "auto"
METHODS: Final = (METHOD_AUTO, "ica", "pca", "random")
PING_MAINS: Final = "mains"
PING_ALL: Final = "all"
PING_NONE: Final = "none"

DEFAULT_OPTIONS: Final = {
    CONF_AUTOMATIC: True,
    CONF_PING: PING_MAINS,
    CONF_ASK_ALOUD: True,
    CONF_FOLLOW_MOVEMENT: False,
    CONF_COUNT_PEOPLE: "off",
    CONF_METHOD: METHOD_AUTO,
}

EVENT_ASSIGNED: Final = "csi_rooms_assigned"
EVENT_WALK: Final = "csi_rooms_walk"
