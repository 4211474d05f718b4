"""A guest counts the people in a room, in German, with a recording of two voices as the microphone."""

import re

import pytest
from playwright.async_api import expect

from csi_rooms_demo.instance import Device, Instance
from tests.browser.screen import SMALL_PHONE, Screen
from tests.collector.process import Collector
from tests.people.sounds import model_folder, talk, write_wav

SENSOR = "/api/states/sensor.csi_rooms_den_people"
KEEP_STREAMS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.streams = [];
navigator.mediaDevices.getUserMedia = async (wanted) => streams[streams.push(await open(wanted)) - 1];
"""
WALK = """() => setInterval(() => {
  const swing = 3 * Math.sin(performance.now() / 90);
  dispatchEvent(new DeviceMotionEvent("devicemotion", { accelerationIncludingGravity: { x: swing, y: 1, z: 9.8 } }));
}, 20)"""
MICROPHONES = "streams.flatMap((stream) => stream.getTracks().map((track) => track.readyState))"
STOP_THEN_CANCEL = """async (page) => {
  page.shadowRoot.querySelector(".actions .filled").click();
  await page.updateComplete;
  page.shadowRoot.querySelector("main button").click();
}"""
"""Both at once, so that Cancel is pressed on the Counting screen however quick the count is."""
ATTIC = "<b>Attic</b>"


async def turn_counting_on(home, entry):
    flow = await home.rest("POST", flows := "/api/config/config_entries/options/flow", {"handler": entry})
    shown = {one["name"]: one["description"]["suggested_value"] for one in flow["data_schema"] if "description" in one}
    await home.rest("POST", f"{flows}/{flow['flow_id']}", shown | {"count_people": "auto"})


async def counts(home, screen):
    page = screen.page
    await expect(screen.button("count.start")).to_be_disabled()
    await screen.press("Den")
    await screen.press(page.get_by_text(screen.say("count.logger")))
    await expect(page.locator("code")).to_contain_text("?area=den")
    await screen.passes_checks()
    assert await page.evaluate(MICROPHONES) == []

    await screen.press("count.start")
    await page.evaluate(WALK)
    await screen.shows("count.sharing_both")
    assert (await home.rest("GET", SENSOR))["attributes"]["listening"]
    await screen.passes_checks()
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"1:[0-3]\d"))
    await screen.press("count.stop")
    await screen.shows("Gezählt: 2 Stimmen und 1 getragenes Handy.")
    await screen.shows("count.silent_people")
    await screen.passes_checks()
    state = await home.rest("GET", SENSOR)
    assert (state["attributes"]["speakers"], state["attributes"]["listening"]) == (2, False)
    await expect(page.locator("p.figure")).to_have_text(state["state"])
    assert state["state"] in ("2", "3")  # The phone's carrier is a third, unless one voice stands out.
    await screen.press("count.again")


async def cancels_while_it_counts(home, screen):
    before = await home.rest("GET", SENSOR)
    await screen.press("count.start")
    await expect(screen.page.get_by_role("timer")).to_have_text(re.compile(r"1:([0-4]\d|5[0-4])"))
    await screen.root.evaluate(STOP_THEN_CANCEL)
    await screen.shows("count.kept", count=before["state"])
    after = await home.rest("GET", SENSOR)
    assert (after["state"], after["attributes"]) == (before["state"], before["attributes"])


async def loses_the_area(home, screen):
    await screen.press(ATTIC)
    await screen.press("count.start")
    await screen.shows("count.listening", room=ATTIC)
    area_id = next(key for key, name in (await home.area_names()).items() if name == ATTIC)
    await home.command("config/area_registry/delete", area_id=area_id)
    await expect(screen.root.get_by_role("alert")).to_contain_text(ATTIC)
    await expect(screen.button("count.start")).to_be_disabled()


@pytest.mark.timeout(600)
@pytest.mark.usefixtures("axe")
async def test_from_a_guests_microphone_to_the_sensor(tmp_path, open_page, python):
    sound = write_wav(tmp_path / "talk.wav", talk("slt", "rms"))
    microphone = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={sound}",
    ]
    lamps = [Device(f"Lamp {number}", "light", area=area) for number, area in enumerate(["Den", "Kitchen", ATTIC])]
    async with Instance(tmp_path / "home", lamps, python=python) as home:
        with Collector(tmp_path, "--models", model_folder()) as collector:
            entry = await home.add_integration(host=collector.host, port=collector.port, token=collector.token)
            await turn_counting_on(home, entry)
            link = home.link("csi-rooms-count", "Guest")
            page = await open_page(link, flags=microphone, script=KEEP_STREAMS, locale="de-DE", **SMALL_PHONE)
            screen = Screen(page, "de", "csi-rooms-count")
            await counts(home, screen)
            await cancels_while_it_counts(home, screen)
            await loses_the_area(home, screen)
            assert await page.evaluate(MICROPHONES) == ["ended"] * 3
            assert not home.complaints()

        await page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
        await page.reload()
        await screen.shows("count.unavailable", screen.root.get_by_role("alert"))
        await screen.shows("count.https")
