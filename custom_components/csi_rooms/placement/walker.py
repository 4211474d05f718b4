"""Who is going round the home. Two people at once would each spoil the other's rooms."""

from collections.abc import Callable
from dataclasses import dataclass

from ..changes import Changes
from ..errors import refusal


@dataclass(frozen=True, slots=True)
class Person:
    """Whoever makes a request. An automation is neither a user nor a browser."""

    user_id: str | None = None
    name: str | None = None
    browser_id: str | None = None
    """Tells apart two people who share an account."""

    def differs_from(self, other: Person) -> bool:
        """Whether the two are known to be different people."""
        pairs = (self.user_id, other.user_id), (self.browser_id, other.browser_id)
        return any(own and others and own != others for own, others in pairs)


class Walker:
    """The one person who may walk, or check lights, for as long as they do either."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._activities: dict[object, Callable[[], None]] = {}
        self.person: Person | None = None

    def require(self, person: Person) -> None:
        """Refuses anyone else."""
        if self.person and person.differs_from(self.person):
            raise refusal("walk_taken", name=self.person.name or "?")

    def claim(
        self, activity: object, drop_room: Callable[[], None], person: Person, *, take_over: bool = False
    ) -> None:
        """Gives a person the turn until `release`. Someone else's is only taken openly, and their room is dropped."""
        if not take_over:
            self.require(person)
        elif self.person and person.differs_from(self.person):
            for drop in list(self._activities.values()):
                drop()
        if take_over or self.person in (None, Person()):
            self.person = person
        self._activities[activity] = drop_room
        self._changes.async_notify()

    def release(self, activity: object) -> None:
        """Ends the turn, unless another activity goes on."""
        self._activities.pop(activity, None)
        if not self._activities:
            self.person = None
        self._changes.async_notify()
