"""A count's notes and failures, as keys of the translations' `exceptions`, so that each reader gets their language."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.translation import async_get_cached_translations

from ..const import DOMAIN


@dataclass(frozen=True)
class Message:
    """One translatable sentence or two."""

    key: str
    placeholders: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, error: HomeAssistantError) -> Message:
        """Return the message of one of our own errors."""
        return cls(str(error.translation_key), error.translation_placeholders or {})

    def for_page(self) -> dict[str, Any]:
        """Return it in the form in which Home Assistant sends errors, for the page to translate."""
        return {"translation_key": self.key, "translation_placeholders": dict(self.placeholders)}

    def translated(self, hass: HomeAssistant) -> str:
        """Return it in the home's language."""
        texts = async_get_cached_translations(hass, hass.config.language, "exceptions", DOMAIN)
        return texts.get(f"component.{DOMAIN}.exceptions.{self.key}.message", self.key).format_map(self.placeholders)
