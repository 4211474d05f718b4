"""Who is speaking, and what is said back."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Self

from homeassistant.components.conversation import ConversationInput
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er


@dataclass(frozen=True, slots=True)
class Speaker:
    """Where some words came from: a satellite, a phone, or a browser, which has no device."""

    context: Context
    device_id: str | None = None
    satellite_id: str | None = None

    @classmethod
    def of(cls, said: ConversationInput) -> Self:
        """Whoever said this."""
        return cls(said.context, said.device_id, said.satellite_id)

    @classmethod
    def at(cls, hass: HomeAssistant, satellite_id: str) -> Self:
        """Whoever is at this satellite."""
        entity = er.async_get(hass).async_get(satellite_id)
        return cls(Context(), entity.device_id if entity else None, satellite_id)

    @property
    def key(self) -> tuple[str | None, str | None]:
        """The same from one sentence to the next."""
        return self.device_id, self.context.user_id

    def area_id(self, hass: HomeAssistant) -> str | None:
        """The area that Home Assistant takes a command from here to mean."""
        if self.satellite_id and (entity := er.async_get(hass).async_get(self.satellite_id)):
            return er.async_get_effective_area_id(hass, entity)
        device = dr.async_get(hass).async_get(self.device_id) if self.device_id else None
        return dr.async_get_effective_area_id(hass, device) if device else None


@dataclass(frozen=True, slots=True)
class Question:
    """Something to ask, and what to do with the words that come back."""

    text: str
    answer: Callable[[Speaker, str], Awaitable[Reply]]


@dataclass(frozen=True, slots=True)
class Reply:
    """A statement, and perhaps a question after it."""

    text: str
    question: Question | None = None

    def __str__(self) -> str:
        return f"{self.text} {self.question.text}" if self.question else self.text


def either(hass: HomeAssistant, area_ids: Iterable[str]) -> str:
    """The areas' names, joined with "or"."""
    areas = ar.async_get(hass).areas
    return " or ".join(areas[area_id].name for area_id in area_ids if area_id in areas)
