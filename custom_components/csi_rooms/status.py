"""What the integration is doing, or waiting for, in one word."""

from enum import StrEnum

from .assignment.view import Hearing
from .engine import Status
from .placement.walk_state import Phase
from .receivers.protocol import Trouble
from .runtime import Runtime


class HomeStatus(StrEnum):
    """The states of the status sensor."""

    STARTING = "starting"
    NO_RECEIVER = "no_collector"
    TOKEN_REFUSED = "token_refused"
    RECEIVER_DOWN = "collector_down"
    CANNOT_SAVE = "cannot_save"
    ENGINE_ERROR = "engine_error"
    WALKING = "walking"
    GROUPING = "grouping"
    NO_DEVICES = "no_devices"
    WAITING_FOR_FRAMES = "waiting_for_frames"
    WAITING_FOR_MOVEMENT = "waiting_for_movement"
    WAITING_FOR_NAMES = "waiting_for_names"
    LISTENING = "listening"


def home_status(runtime: Runtime) -> HomeStatus:
    """The first thing that applies."""
    troubles = {receiver.trouble for receiver in runtime.receivers}
    hearings = {device.hearing for device in runtime.devices}
    result, walk = runtime.latest.result, runtime.walk
    statuses = {device.placement.status for device in runtime.devices if device.placement and not device.area_id}
    for applies, status in (
        (runtime.grouping.error, HomeStatus.ENGINE_ERROR),
        (not troubles, HomeStatus.NO_RECEIVER),
        (Trouble.TOKEN_REFUSED in troubles, HomeStatus.TOKEN_REFUSED),
        (any(troubles), HomeStatus.RECEIVER_DOWN),
        (runtime.history.write_error or not runtime.store.trusted, HomeStatus.CANNOT_SAVE),
        (walk.active, HomeStatus.WALKING),
        (runtime.grouping.running or walk.phase is Phase.FINISHING, HomeStatus.GROUPING),
        (Hearing.NO_RECEIVER in hearings, HomeStatus.STARTING),
        (hearings <= {Hearing.NO_ADDRESS, Hearing.IGNORED}, HomeStatus.NO_DEVICES),
        (hearings.isdisjoint({Hearing.HEARD, Hearing.QUIET}), HomeStatus.WAITING_FOR_FRAMES),
        (result and result.askable and Status.UNNAMED in statuses, HomeStatus.WAITING_FOR_NAMES),
        (not result or statuses & {Status.TOO_LITTLE_MOVEMENT, Status.UNNAMED}, HomeStatus.WAITING_FOR_MOVEMENT),
    ):
        if applies:
            return status
    return HomeStatus.LISTENING
