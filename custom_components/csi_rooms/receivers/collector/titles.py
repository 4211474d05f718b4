"""Gives each collector a title that no other has. Repairs and the panel know a collector by nothing else."""

from collections.abc import Collection, Mapping
from itertools import chain, count
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import CONF_HOST, CONF_PORT
from homeassistant.core import HomeAssistant, callback


def address_of(settings: Mapping[str, Any]) -> str:
    """Return the host and the port, as people write them."""
    host = settings[CONF_HOST]
    return f"[{host}]:{settings[CONF_PORT]}" if ":" in host else f"{host}:{settings[CONF_PORT]}"


def free_title(wanted: str, settings: Mapping[str, Any], taken: Collection[str]) -> str:
    """Return the wanted title or, if that is taken, the collector's address, numbered if need be."""
    address = address_of(settings)
    candidates = chain([wanted, address], (f"{address} ({number})" for number in count(2)))
    return next(title for title in candidates if title not in taken)


@callback
def async_part_titles(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Rename the stored collectors that have the title of an earlier one."""
    taken, seen = {subentry.title for subentry in entry.subentries.values()}, set()
    for subentry in entry.subentries.values():
        if subentry.title in seen:
            taken.add(title := free_title(subentry.title, subentry.data, taken))
            hass.config_entries.async_update_subentry(entry, subentry, title=title)
        seen.add(subentry.title)
