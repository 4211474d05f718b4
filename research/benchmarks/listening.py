"""Times what voice and learning from use add to Home Assistant's event loop, in CPU time."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

from hassil import Intents, recognize_all
from hassil.intents import WildcardSlotList
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from custom_components.csi_rooms.engine.types.records import Visit
from custom_components.csi_rooms.evidence.use import spans
from custom_components.csi_rooms.evidence.use.signs import Signs
from custom_components.csi_rooms.voice import phrases

CHANGES = 20_000


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    def once() -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


async def state_changes() -> None:
    with TemporaryDirectory() as folder:
        hass = HomeAssistant(folder)
        dr.async_setup(hass)
        await dr.async_load(hass, load_empty=True)
        await er.async_load(hass, load_empty=True)

        def change(domain: str, states: tuple[str, str]) -> None:
            for number in range(CHANGES):
                hass.states.async_set(f"{domain}.thing", states[number % 2])

        jobs = {"sensor": partial(change, "sensor", ("1", "2")), "switch": partial(change, "switch", ("on", "off"))}
        before = {domain: seconds(job) for domain, job in jobs.items()}
        signs = Signs(hass, lambda *_: None)
        for domain, job in jobs.items():
            added = (seconds(job) - before[domain]) / CHANGES
            print(
                f"A {domain}'s change of state: {added * 1e6:.1f} µs added to {before[domain] / CHANGES * 1e6:.1f} µs"
            )
        signs.async_stop()
        await hass.async_stop(force=True)


def sentences(areas: int) -> None:
    names = [*(f"Guest's room {number}" for number in range(areas)), *phrases.USUAL_ROOMS]
    templates = [*phrases.with_rooms(phrases.NAMING, names), *phrases.CALLING, *phrases.BEHIND, *phrases.PLAIN_OFF]

    def build() -> Intents:
        intents = Intents.from_dict({"language": "en", "intents": {"Any": {"data": [{"sentences": templates}]}}})
        intents.slot_lists["room"] = WildcardSlotList("room")
        list(recognize_all("hello", intents))
        return intents

    def match(intents: Intents, text: str) -> None:
        list(recognize_all(text, intents))

    worst = max(seconds(partial(match, build(), text)) for text in ("set a timer", "lights off", "this is the kitchen"))
    print(f"A sentence, with {areas} areas: {worst * 1e3:.1f} ms, or {seconds(build) * 1e3:.1f} ms after a change")


def visits(sensors: int) -> None:
    full = [(start, start + 60) for start in range(0, 1000 * spans.MOST_SPANS, 1000)]
    spent = seconds(lambda: [Visit(start, end, "hall") for _ in range(sensors) for start, end in spans.trusted(full)])
    print(f"Visits from {sensors} full sensors: {spent * 1e3:.1f} ms")


if __name__ == "__main__":
    asyncio.run(state_changes())
    for size in (10, 100):
        sentences(size)
        visits(size)
