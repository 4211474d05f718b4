"""The one policy: from all the evidence about a device to what is done about its area, and why.

It is pure, and needs nothing of Home Assistant. Two things hold whatever the evidence: a person's choice stands, and
no area is written below its threshold.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from ..engine import Placement, Status

NAME_ODDS = 4
"""A clear name multiplies the odds of its room by this. Such names are right about 19 times in 20, but a wrong one
tends to name the room next door, as a wrong radio does, so they get a fraction of that credit."""
SUGGEST_CONFIDENCE = 0.85
"""A room this likely is suggested. People accept suggestions in bulk, so below this they are asked instead."""
MIN_CROWD = 4
"""Few rooms have this many circuits, so as many relays in one room may be a fuse box."""


class Owner(StrEnum):
    """Whose decision a device's area is."""

    NOBODY = "nobody"
    PERSON = "person"
    US = "us"
    CLEARED = "cleared"
    """A person removed its area, or undid ours. We only suggest another."""


class Action(StrEnum):
    """What is done about a device's area."""

    WRITE = "write"
    """With no area, ours is withdrawn."""
    SUGGEST = "suggest"
    ASK = "ask"
    LEAVE = "leave"


class Why(StrEnum):
    """The reason for a decision."""

    IGNORED = "ignored"
    PORTABLE = "portable"
    CHOSEN = "chosen"
    CLEARED = "cleared"
    HOLDS = "holds"
    """Nothing speaks against the area that we gave it."""
    GROUP_NAMED = "group_named"
    NO_EVIDENCE = "no_evidence"
    UNSURE = "unsure"
    RADIO = "radio"
    RADIO_AND_NAME = "radio_and_name"
    NAME = "name"
    USE_MOVEMENT = "use_movement"
    USE_VOICE = "use_voice"
    TWIN = "twin"
    """A person chose the area of another registry device that is the same thing."""
    REFUTED = "refuted"
    RELOCATED = "relocated"
    ADDRESS_CHANGED = "address_changed"
    """Our area rested on an address that has turned out not to be the device's."""
    SERVES_ELSEWHERE = "serves_elsewhere"
    MAY_SERVE_ELSEWHERE = "may_serve_elsewhere"
    BETWEEN_ROOMS = "between_rooms"
    TWO_NAMES = "two_names"
    NAME_DISAGREES = "name_disagrees"
    NAME_ELSEWHERE = "name_elsewhere"
    DISPUTED = "disputed"


@dataclass(frozen=True, slots=True)
class Hint:
    """Evidence that may never write an area by itself: a name, or use."""

    why: Why
    area_ids: tuple[str, ...]
    """One area, or the two of a choice."""
    strong: bool = False
    confidence: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """All that is known about one physical device. Every area in it exists."""

    owner: Owner = Owner.NOBODY
    area_id: str | None = None
    inherited: bool = False
    """It is a channel, and has that area only because its box has."""
    open_areas: frozenset[str | None] = frozenset({None})
    """The areas that its registry entries have now, of those entries that no person has decided about."""
    written_at: float = 0.0
    """When we last wrote its area, in epoch seconds."""
    chosen_area: str | None = None
    """The area that people chose, if its registry entries agree."""
    insisted_at: float | None = None
    name_checked: bool = False
    group_named: bool = False
    """Our area comes from the name that a person gave its group."""
    address_changed: bool = False
    part_areas: frozenset[str] = frozenset()
    ignored: bool = False
    portable: bool = False
    serves_elsewhere: bool = False
    """Where its radio is says nothing of the room that it serves."""
    crowded: bool = False
    """It is one of a crowd of relays."""
    placement: Placement | None = None
    placement_current: bool = True
    """The placement rests on what people have said up to now."""
    name: Hint | None = None
    use: Hint | None = None
    may_write: bool = True
    """Areas are assigned automatically, and all the evidence has been read."""

    @property
    def mobile(self) -> bool:
        """Whether it is carried about, going by its kind or by its radio."""
        return self.portable or (self.placement is not None and self.placement.status is Status.MOBILE)


@dataclass(frozen=True, slots=True)
class Decision:
    """What is done about one device's area."""

    action: Action
    why: Why
    area_id: str | None = None
    """The area to write or to suggest, or a question's likeliest answer."""
    confidence: float | None = None
    options: tuple[str, ...] = ()
    """A question's answers."""


def decide(evidence: Evidence) -> Decision:
    """Weighs the evidence."""
    if evidence.ignored:
        return Decision(Action.LEAVE, Why.IGNORED)
    write = _write(evidence) if evidence.may_write else None
    if write and evidence.open_areas - {write.area_id}:
        return write
    if evidence.mobile:
        return Decision(Action.LEAVE, Why.PORTABLE)
    if evidence.owner is Owner.PERSON:
        return _question_choice(evidence) or Decision(Action.LEAVE, Why.CHOSEN)
    if evidence.owner is Owner.US:
        return _question_ours(evidence) or Decision(
            Action.LEAVE, Why.GROUP_NAMED if evidence.group_named else Why.HOLDS
        )
    return _propose(evidence)


def in_crowds(relays: Mapping[str, Placement]) -> set[str]:
    """Those relays whose radios seem to be in one room, named or not, with so many that they may share a fuse box."""
    rooms = Counter(relay.room for relay in relays.values() if relay.room)
    groups = Counter[int | None](relay.group for relay in relays.values() if relay.group is not None)
    return {key for key, relay in relays.items() if max(rooms[relay.room or ""], groups[relay.group]) >= MIN_CROWD}


def is_disputed(evidence: Evidence) -> bool:
    """Whether the engine finds a person's device elsewhere, and the person has not insisted since it last moved."""
    placement = evidence.placement
    if placement is None or placement.status is not Status.DISPUTED or evidence.serves_elsewhere:
        return False
    return evidence.insisted_at is None or (placement.moved_at or 0) > evidence.insisted_at


def _named_area(evidence: Evidence) -> str | None:
    """The area that its name clearly gives."""
    return evidence.name.area_ids[0] if evidence.name and evidence.name.strong else None


def _radio_room(evidence: Evidence) -> tuple[str, Placement] | tuple[None, None]:
    """The room that its radio seems to be in, if that may be the room that it serves."""
    placement = evidence.placement
    if placement is None or placement.room is None or evidence.serves_elsewhere or evidence.crowded:
        return None, None
    if evidence.part_areas and placement.room not in evidence.part_areas:
        return None, None
    return placement.room, placement


def _odds(probability: float) -> float:
    return probability / (1 - probability) if probability < 1 else float("inf")


def _earned(evidence: Evidence) -> Decision | None:
    """The area that the radio is sure enough of, alone or with the name."""
    room, placement = _radio_room(evidence)
    if placement is None or placement.status not in (Status.PLACED, Status.BETWEEN_ROOMS, Status.UNSURE):
        return None
    if _named_area(evidence) not in (None, room) or placement.threshold >= 1:
        return None
    if placement.assign and placement.confidence >= placement.threshold:
        return Decision(Action.WRITE, Why.RADIO, room, placement.confidence)
    if _named_area(evidence) and _odds(placement.confidence) * NAME_ODDS >= _odds(placement.threshold):
        return Decision(Action.WRITE, Why.RADIO_AND_NAME, room, placement.confidence)
    return None


def _write(evidence: Evidence) -> Decision | None:
    """What the entries that no person has decided about should have, unless they are to stay as they are."""
    placement, mobile = evidence.placement, evidence.mobile
    if evidence.owner is Owner.PERSON:
        copies = evidence.chosen_area and not mobile
        return Decision(Action.WRITE, Why.TWIN, evidence.chosen_area, 1.0) if copies else None
    earned = _earned(evidence) if evidence.placement_current and not mobile else None
    if evidence.owner is Owner.CLEARED:
        # Its other registry entries keep our area only while the radio is sure of it.
        stays = not evidence.placement_current or (earned and earned.area_id in evidence.open_areas)
        return None if stays else Decision(Action.WRITE, Why.CLEARED)
    if earned:
        return earned
    for applies, why in (
        (evidence.address_changed, Why.ADDRESS_CHANGED),
        (evidence.serves_elsewhere, Why.SERVES_ELSEWHERE),
        (evidence.portable, Why.PORTABLE),
    ):
        if applies:
            return Decision(Action.WRITE, why)
    # Taking a right area away breaks someone's voice command, so it needs evidence, and not just the lack of it.
    if placement and evidence.placement_current and (placement.refuted or placement.status is Status.DISPUTED):
        relocated = (placement.moved_at or 0) > evidence.written_at
        return Decision(Action.WRITE, Why.PORTABLE if mobile else Why.RELOCATED if relocated else Why.REFUTED)
    return None


def _ask(why: Why, likely: str | None, *options: str | None, confidence: float | None = None) -> Decision:
    return Decision(Action.ASK, why, likely, confidence, tuple(dict.fromkeys(filter(None, options))))


def _question_choice(evidence: Evidence) -> Decision | None:
    """A doubt about the area that a person chose."""
    if (placement := evidence.placement) and is_disputed(evidence):
        why = Why.RELOCATED if placement.moved_at else Why.DISPUTED
        return _ask(why, placement.room, evidence.area_id, placement.room, confidence=placement.confidence)
    named = _named_area(evidence)
    if named not in (None, evidence.area_id) and not evidence.name_checked:
        return _ask(Why.NAME_ELSEWHERE, named, evidence.area_id, named)
    return None


def _question_ours(evidence: Evidence) -> Decision | None:
    """A doubt about our area that is not enough to take it away, which would break someone's voice command."""
    if (named := _named_area(evidence)) not in (None, evidence.area_id):
        return _ask(Why.NAME_DISAGREES, None, evidence.area_id, named)
    if evidence.crowded:
        return _ask(Why.MAY_SERVE_ELSEWHERE, None, evidence.area_id)
    if (earned := _earned(evidence)) and earned.area_id != evidence.area_id:
        return Decision(Action.SUGGEST, earned.why, earned.area_id, earned.confidence)
    return None


def _propose(evidence: Evidence) -> Decision:
    """What to offer for a device that has no area, and is not to be given one."""
    room, placement = _radio_room(evidence)
    if placement and placement.confidence >= SUGGEST_CONFIDENCE and placement.status is not Status.KNOWN:
        if (named := _named_area(evidence)) not in (None, room):
            return _ask(Why.NAME_DISAGREES, None, room, named, confidence=placement.confidence)
        return Decision(Action.SUGGEST, Why.RADIO, room, placement.confidence)
    parts = evidence.part_areas
    hints = [hint for hint in (evidence.name, evidence.use) if hint and (not parts or parts & {*hint.area_ids})]
    for hint in sorted(hints, key=lambda hint: (len(hint.area_ids), not hint.strong, hint.why is Why.NAME)):
        if len(hint.area_ids) == 1:
            return Decision(Action.SUGGEST, hint.why, hint.area_ids[0], hint.confidence)
        return _ask(Why.TWO_NAMES, None, *hint.area_ids)
    if placement and placement.status in (Status.BETWEEN_ROOMS, Status.UNSURE):
        return _ask(Why.BETWEEN_ROOMS, room, room, *placement.candidates[:2], confidence=placement.confidence)
    if evidence.owner is Owner.CLEARED:
        return Decision(Action.LEAVE, Why.CLEARED)
    if evidence.serves_elsewhere or evidence.crowded:
        return Decision(Action.LEAVE, Why.SERVES_ELSEWHERE)
    return Decision(Action.LEAVE, Why.UNSURE if evidence.placement else Why.NO_EVIDENCE)
