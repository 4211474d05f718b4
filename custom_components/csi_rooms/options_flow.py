"""The home's options."""

from typing import Any

import probatio
from homeassistant.config_entries import ConfigFlowResult, OptionsFlow
from homeassistant.helpers.selector import (
    NumberSelector,
    NumberSelectorConfig,
    NumberSelectorMode,
    SelectSelector,
    SelectSelectorConfig,
    SelectSelectorMode,
)

from .const import (
    CONF_ASK_ALOUD,
    CONF_AUTOMATIC,
    CONF_COUNT_PEOPLE,
    CONF_FOLLOW_MOVEMENT,
    CONF_METHOD,
    CONF_PING,
    CONF_ROOMS,
    DEFAULT_OPTIONS,
    METHODS,
    PING_ALL,
    PING_MAINS,
    PING_NONE,
)


def _choice(key: str, options: list[str]) -> SelectSelector:
    return SelectSelector(SelectSelectorConfig(options=options, translation_key=key, mode=SelectSelectorMode.DROPDOWN))


SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_AUTOMATIC): bool,
        probatio.Required(CONF_PING): _choice(CONF_PING, [PING_MAINS, PING_ALL, PING_NONE]),
        probatio.Required(CONF_ASK_ALOUD): bool,
        probatio.Required(CONF_FOLLOW_MOVEMENT): bool,
        probatio.Required(CONF_COUNT_PEOPLE): _choice(CONF_COUNT_PEOPLE, ["off", "auto", "sensepresence"]),
        probatio.Required(CONF_METHOD): _choice(CONF_METHOD, list(METHODS)),
        probatio.Optional(CONF_ROOMS): probatio.All(
            NumberSelector(NumberSelectorConfig(min=1, max=100, step=1, mode=NumberSelectorMode.BOX)),
            probatio.Coerce(int),
        ),
    }
)


class CsiRoomsOptionsFlow(OptionsFlow):
    """One form."""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Shows the options, or stores them."""
        if user_input is not None:
            return self.async_create_entry(data=user_input)
        current = {**DEFAULT_OPTIONS, **self.config_entry.options}
        return self.async_show_form(step_id="init", data_schema=self.add_suggested_values_to_schema(SCHEMA, current))
