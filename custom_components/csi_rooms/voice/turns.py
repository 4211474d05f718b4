"""Who is speaking, and what is said back."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Self

from homeassistant.components.conversation import ConversationInput
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from .language import Language, language_for
from .understanding import Heard

type SpeakerKey = tuple[str | None, str | None]


@dataclass(frozen=True, slots=True)
class Speaker:
    """Where some words came from: a satellite, a phone, or a browser, which has no device."""

    context: Context
    language: Language
    device_id: str | None = None
    satellite_id: str | None = None

    @classmethod
    def of(cls, hass: HomeAssistant, said: ConversationInput) -> Self:
        """Returns whoever said this."""
        satellite = er.async_get(hass).async_get(said.satellite_id) if said.satellite_id else None
        device_id = satellite.device_id if satellite else said.device_id
        return cls(said.context, language_for(said.language), device_id, said.satellite_id)

    @property
    def key(self) -> SpeakerKey:
        """What stays the same from one of this speaker's sentences to the next."""
        return self.device_id or self.satellite_id, self.context.user_id

    def area_id(self, hass: HomeAssistant) -> str | None:
        """Returns the area that Home Assistant takes a command from here to mean."""
        if self.satellite_id and (entity := er.async_get(hass).async_get(self.satellite_id)):
            return er.async_get_effective_area_id(hass, entity)
        device = dr.async_get(hass).async_get(self.device_id) if self.device_id else None
        return dr.async_get_effective_area_id(hass, device) if device else None


@dataclass(frozen=True, slots=True)
class Question:
    """Something to ask, and what to do with the words that come back."""

    text: str
    """Is empty where nothing is asked but an answer is allowed, such as "no" after a room has been named."""
    answer: Callable[[Speaker, Heard], Awaitable[Reply]]
    accepts: Callable[[Heard], bool] = lambda heard: heard.is_clear
    """Tells an answer from a command that is meant for Home Assistant."""


@dataclass(frozen=True, slots=True)
class Reply:
    """A statement, and perhaps a question after it."""

    text: str
    question: Question | None = None

    @property
    def asks(self) -> str:
        """The question's words, if there are any."""
        return self.question.text if self.question else ""

    def __str__(self) -> str:
        return f"{self.text} {self.asks}".strip()


def area_names(hass: HomeAssistant, area_ids: Iterable[str]) -> list[str]:
    """Returns the names of those of these areas that still exist."""
    areas = ar.async_get(hass).areas
    return [areas[area_id].name for area_id in area_ids if area_id in areas]
