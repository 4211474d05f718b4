"""The one way to hear that something has changed."""

import operator
from collections.abc import Callable

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.singleton import singleton
from homeassistant.util.hass_dict import HassKey

from .const import DOMAIN


class Changes:
    """Tells its listeners once of all that changes in one turn of the event loop."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._listeners: list[CALLBACK_TYPE] = []
        self._scheduled = False
        self.revision = 0
        """Rises with each change, before any listener is called."""

    @callback
    def async_add_listener(self, listener: CALLBACK_TYPE) -> CALLBACK_TYPE:
        """Calls back after each change. Returns the call that ends that."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @callback
    def async_invalidate(self) -> None:
        """Outdates what is cached, for a caller that will notify when a burst of changes is over."""
        self.revision += 1

    @callback
    def async_notify(self) -> None:
        """Says that something has changed."""
        self.async_invalidate()
        if not self._scheduled:
            self._scheduled = True
            self._hass.loop.call_soon(self._async_call_listeners)

    @callback
    def _async_call_listeners(self) -> None:
        self._scheduled = False
        for listener in self._listeners[:]:
            if listener in self._listeners:  # An earlier listener may have removed it.
                listener()

    def cached[T](
        self, compute: Callable[[], T], inputs: Callable[[], tuple[object, ...]] | None = None
    ) -> Callable[[], T]:
        """Wraps a function so that it runs again only after a change that has made its `inputs` other objects."""
        results: list[T] = []
        revision, last_inputs = -1, tuple[object, ...]()

        def read() -> T:
            nonlocal revision, last_inputs
            if revision != self.revision:
                now, own = self.revision, inputs() if inputs else (object(),)
                if not results or not all(map(operator.is_, own, last_inputs, strict=True)):
                    results[:] = [compute()]
                revision, last_inputs = now, own
            return results[0]

        return read


@callback
@singleton(HassKey[Changes](f"{DOMAIN}_changes"))
def async_get_changes(hass: HomeAssistant) -> Changes:
    """Every change but what happens each second: live movement, and the progress of a walk or a light check.

    It outlives the entry, so that an open panel hears of a reload.
    """
    return Changes(hass)
