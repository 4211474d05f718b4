"""Times what voice and learning from use add to Home Assistant's event loop, in CPU time."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

from hassil import Intents, recognize_all
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from custom_components.csi_rooms.engine.types.records import Visit
from custom_components.csi_rooms.evidence.use import spans
from custom_components.csi_rooms.evidence.use.signs import Signs
from custom_components.csi_rooms.voice.language import Language, language_for
from custom_components.csi_rooms.voice.understanding import standing_sentences, understand_command

CHANGES = 20_000


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """Returns the least CPU time that a job takes in several runs."""

    def once() -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


async def state_changes() -> None:
    """Times what watching for use adds to each change of state."""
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


async def sentences(areas: int) -> None:
    """Times our reading of a command, and Home Assistant's matching of it against our standing sentences."""
    with TemporaryDirectory() as folder:
        hass = HomeAssistant(folder)
        await ar.async_load(hass, load_empty=True)
        for number in range(areas):
            ar.async_get(hass).async_create(f"Guest's room {number}")

        def rebuild() -> Intents:
            data = [{"sentences": standing_sentences(hass)}]
            intents = Intents.from_dict({"language": "en", "intents": {"Any": {"data": data}}})
            list(recognize_all("hello", intents))
            return intents

        def hear(intents: Intents, text: str, language: Language | None) -> None:
            understand_command(hass, text, language)
            list(recognize_all(text, intents))

        texts = ("set a timer for ten minutes", "lights off behind me", "this is the kitchen")
        for source, language in (("a satellite", language_for("en")), ("an app", None)):
            worst = max(seconds(partial(hear, rebuild(), text, language)) for text in texts)
            print(f"A command from {source}, with {areas} areas: {worst * 1e3:.1f} ms")
        print(f"The command after one of ours, with {areas} areas: {seconds(rebuild) * 1e3:.1f} ms more")
        await hass.async_stop(force=True)


def visits(sensors: int) -> None:
    """Times the making of visits from sensors whose records are full."""
    full = [(start, start + 60) for start in range(0, 1000 * spans.MAX_SPANS, 1000)]
    spent = seconds(lambda: [Visit(start, end, "hall") for _ in range(sensors) for start, end in spans.trusted(full)])
    print(f"Visits from {sensors} full sensors: {spent * 1e3:.1f} ms")


if __name__ == "__main__":
    asyncio.run(state_changes())
    for size in (10, 100):
        asyncio.run(sentences(size))
        visits(size)
