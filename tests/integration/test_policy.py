"""The policy's invariants, over sequences of events."""

from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from custom_components.csi_rooms.assignment.policy import Action, Evidence, Hint, Owner, Why, decide, in_crowds
from custom_components.csi_rooms.engine import Placement, Status

AREAS = st.sampled_from(["hall", "den", "study"])
PLACEMENTS = st.builds(
    Placement,
    status=st.sampled_from([*Status, *[Status.PLACED] * 5]),
    room=st.none() | AREAS,
    confidence=st.floats(0, 1) | st.floats(0.8, 1),
    threshold=st.sampled_from([0.95, 0.975, 1.5]),
    refuted=st.booleans(),
    moved_at=st.none() | st.floats(0, 100),
)
NAMES = st.builds(Hint, st.just(Why.NAME), st.tuples(AREAS), st.booleans()) | st.just(Hint(Why.NAME, ("hall", "den")))
FLAGS = ["ignored", "portable", "serves_elsewhere", "crowded", "address_changed", "placement_current", "may_write"]


class OneDevice(RuleBasedStateMachine):
    """After each event, what the policy decides is carried out, as the assigner does."""

    def __init__(self):
        super().__init__()
        self.evidence = Evidence()

    def happen(self, **changes):
        self.evidence = before = replace(self.evidence, **changes)
        decision = decide(before)
        if decision.action is not Action.WRITE:
            return
        assert before.owner in (Owner.NOBODY, Owner.US), "a person's choice always stands"
        assert before.may_write
        assert not before.ignored
        placement = before.placement
        if area_id := decision.area_id:
            agrees = before.name is not None and before.name.strong and before.name.area_ids == (area_id,)
            lowest = {0.95: 0.826, 0.975: 0.906, 1.5: 1.5}[placement.threshold] if agrees else placement.threshold
            assert (placement.room, before.placement_current) == (area_id, True)
            assert placement.confidence >= lowest, "nothing is written below its threshold"
            assert agrees or before.name is None or not before.name.strong
            assert not any((before.portable, before.serves_elsewhere, before.crowded))
        else:
            refuted = placement and (placement.refuted or placement.status is Status.DISPUTED)
            assert refuted or before.portable or before.serves_elsewhere or before.address_changed
        owner = Owner.US if area_id else Owner.NOBODY
        self.evidence = replace(before, owner=owner, area_id=area_id, open_areas=frozenset({area_id}))
        assert decide(self.evidence).action is not Action.WRITE, "one write settles it"

    @rule(placement=st.none() | PLACEMENTS)
    def engine_answers(self, placement):
        self.happen(placement=placement)

    @rule(name=st.none() | NAMES)
    def is_renamed(self, name):
        self.happen(name=name)

    @rule(area_id=AREAS)
    def use_points_somewhere(self, area_id):
        self.happen(use=Hint(Why.USE_VOICE, (area_id,), confidence=1.0))

    @rule(area_id=st.none() | AREAS)
    def person_chooses_or_clears(self, area_id):
        owner = Owner.PERSON if area_id else Owner.CLEARED
        self.happen(owner=owner, area_id=area_id, chosen_area=area_id, open_areas=frozenset())

    @rule()
    def person_starts_afresh(self):
        self.evidence = Evidence(placement=self.evidence.placement, name=self.evidence.name)
        self.happen()

    @rule(flag=st.sampled_from(FLAGS), value=st.booleans())
    def circumstance_changes(self, flag, value):
        self.happen(**{flag: value})


TestInvariants = OneDevice.TestCase
TestInvariants.settings = settings(max_examples=150, stateful_step_count=30, deadline=None, derandomize=True)


def radio(confidence, room="hall", **others):
    status = Status.PLACED if confidence >= 0.95 else Status.BETWEEN_ROOMS
    return Placement(status, 1, room, confidence, (room, "den"), threshold=0.95, **others)


def named(*area_ids):
    return Hint(Why.NAME, area_ids, strong=len(area_ids) == 1)


OURS = {"owner": Owner.US, "area_id": "hall", "open_areas": frozenset({"hall"})}
CHOSEN = {"owner": Owner.PERSON, "area_id": "hall", "chosen_area": "hall", "open_areas": frozenset()}


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ({"placement": radio(0.96)}, ("write", "radio", "hall")),
        ({"placement": replace(radio(0.63), status=Status.PLACED)}, ("leave", "unsure", None)),
        ({"placement": radio(0.9)}, ("suggest", "radio", "hall")),
        ({"placement": radio(0.6)}, ("ask", "between_rooms", "hall")),
        ({"placement": radio(0.85), "name": named("hall")}, ("write", "radio_and_name", "hall")),
        ({"placement": radio(0.6), "name": named("hall")}, ("suggest", "name", "hall")),
        ({"placement": radio(0.99), "name": named("den")}, ("ask", "name_disagrees", None)),
        (
            {"placement": replace(radio(0.9), status=Status.UNSURE), "name": named("hall")},
            ("write", "radio_and_name", "hall"),
        ),
        ({"placement": replace(radio(0.99), status=Status.UNSURE)}, ("suggest", "radio", "hall")),
        ({"name": named("den"), "part_areas": frozenset({"hall"})}, ("leave", "no_evidence", None)),
        ({"name": named("den")}, ("suggest", "name", "den")),
        ({"name": named("den", "hall")}, ("ask", "two_names", None)),
        ({"name": named("den"), "portable": True}, ("leave", "portable", None)),
        ({"placement": radio(0.99), "serves_elsewhere": True}, ("leave", "serves_elsewhere", None)),
        ({"placement": radio(0.99), "crowded": True, "name": named("den")}, ("suggest", "name", "den")),
        (OURS | {"placement": radio(0.85, "den", refuted=True)}, ("write", "refuted", None)),
        (OURS | {"placement": Placement(Status.TOO_QUIET)}, ("leave", "holds", None)),
        (OURS | {"placement": radio(0.99), "crowded": True}, ("ask", "may_serve_elsewhere", None)),
        (OURS | {"placement": radio(0.99, "den"), "may_write": False}, ("suggest", "radio", "den")),
        (CHOSEN | {"name": named("den")}, ("ask", "name_elsewhere", "den")),
        (CHOSEN | {"name": named("den"), "name_checked": True}, ("leave", "chosen", None)),
    ],
)
def test_what_is_decided(evidence, expected):
    decision = decide(Evidence(**evidence))
    assert (decision.action, decision.why, decision.area_id) == expected


def test_four_relays_in_one_room_are_a_crowd_whether_or_not_it_has_a_name():
    hall = [replace(radio(0.5), group=group) for group in range(3)] + [Placement(Status.KNOWN, 3, "hall")]
    others = [replace(radio(0.99, "den"), group=8)] * 3 + [Placement(Status.TOO_QUIET)] * 5
    assert in_crowds(dict(enumerate([*hall, *[Placement(Status.UNNAMED, 7)] * 4, *others]))) == set(range(8))
