"""The rooms that have been walked, as they are remembered."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ..engine import Visit
from ..errors import refusal
from ..store import HomeStore, WalkedRoom

ROOM_SECONDS = 45
"""Long enough to pass every device in a room."""
KEPT_PER_AREA = 3
"""The full walks of an area that are remembered, and as many short ones."""


def newest(rooms: Iterable[WalkedRoom]) -> tuple[WalkedRoom, ...]:
    """Each area's latest walks, oldest first. A short walk, to place one device, never displaces a full one."""
    counts: Counter[tuple[str, bool]] = Counter()
    kept = []
    for room in reversed(list(rooms)):
        kind = room.area_id, room.end - room.start < ROOM_SECONDS / 2
        counts[kind] += 1
        if counts[kind] <= KEPT_PER_AREA:
            kept.append(room)
    return tuple(reversed(kept))


def as_visits(rooms: Iterable[WalkedRoom]) -> tuple[Visit, ...]:
    """What the engine is told of them."""
    return tuple(Visit(room.start, room.end, room.area_id, guided=True) for room in newest(rooms))


async def async_edit_room(store: HomeStore, room_id: str, area_id: str | None) -> WalkedRoom:
    """Gives a remembered room another area or, with None, forgets it. Returns the room as it was."""
    if (found := next((room for room in store.state.walked if room.id == room_id), None)) is None:
        raise refusal("unknown_walked_room")
    renamed = (replace(found, area_id=area_id),) if area_id else ()
    await store.async_commit(
        lambda state: replace(
            state,
            walked=tuple(new for old in state.walked for new in (renamed if old.id == room_id else (old,))),
            walked_every_room=state.walked_every_room if area_id else False,
        )
    )
    return found
