import re
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from csi_rooms_demo.instance import QUIET_CHROMIUM, Device, Instance
from tests.browser.conftest import PATIENCE_MS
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


async def test_from_a_guests_microphone_to_the_sensor(tmp_path, socket_enabled, python):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on PATH")
    sound = write_wav(tmp_path / "talk.wav", talk("slt", "rms"))
    microphone = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={sound}",
    ]
    expect.set_options(timeout=PATIENCE_MS)
    areas = [Device(f"Lamp {i}", "light", area=area) for i, area in enumerate(["Den", "Kitchen", "<b>Attic</b>"])]
    with Collector(tmp_path, "--models", model_folder()) as collector:
        async with Instance(tmp_path / "home", areas, python=python) as home, async_playwright() as playwright:
            entry = await home.add_integration(host=collector.host, port=collector.port, token=collector.token)
            flow = await home.rest("POST", flows := "/api/config/config_entries/options/flow", {"handler": entry})
            shown = {
                field["name"]: field["description"]["suggested_value"]
                for field in flow["data_schema"]
                if "description" in field
            }
            await home.rest("POST", f"{flows}/{flow['flow_id']}", shown | {"count_people": "auto"})

            browser = await playwright.chromium.launch(executable_path=chromium, args=[*QUIET_CHROMIUM, *microphone])
            page = await browser.new_page(viewport={"width": 390, "height": 780}, service_workers="block")
            page.set_default_timeout(PATIENCE_MS)
            faults = []
            page.on("pageerror", lambda error: faults.append(error.stack or ""))
            await page.add_init_script(KEEP_STREAMS)
            await page.goto(home.link("csi-rooms-count", "Guest"), wait_until="commit")
            start = page.get_by_role("button", name="Start listening")
            await expect(start).to_be_disabled()
            await expect(page.get_by_role("button", name="<b>Attic</b>")).to_be_visible()
            await page.get_by_role("button", name="Den").click()
            await page.get_by_text("Use the Sensor Logger app").click()
            await expect(page.locator("code")).to_contain_text("?area=den")
            assert await page.evaluate(MICROPHONES) == []

            await start.click()
            await expect(page.get_by_text("Listening in Den")).to_be_visible()
            await page.get_by_role("button", name="Cancel").click()
            assert await page.evaluate(MICROPHONES) == ["ended"]

            await start.click()
            await page.evaluate(WALK)
            await expect(page.get_by_text("Sharing the microphone and the accelerometer")).to_be_visible()
            assert (await home.rest("GET", SENSOR))["attributes"]["listening"]
            await expect(page.get_by_role("timer")).to_have_text(re.compile(r"1:[0-3]\d"))
            await page.get_by_role("button", name="Stop and count").click()
            await expect(page.get_by_text("2 voices and 1 carried phone")).to_be_visible()
            assert await page.evaluate(MICROPHONES) == ["ended", "ended"]
            state = await home.rest("GET", SENSOR)
            assert (state["attributes"]["speakers"], state["attributes"]["listening"]) == (2, False)
            await expect(page.locator("p.figure")).to_have_text(state["state"])
            assert state["state"] in ("2", "3")  # The phone's carrier is a third, unless one voice stands out.

            await page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
            await page.get_by_role("button", name="Count again").click()
            await expect(page.get_by_text("This page needs HTTPS")).to_be_visible()
            await expect(start).to_be_disabled()
            await browser.close()
            assert not home.complaints()
            assert not [fault for fault in faults if "csi_rooms" in fault]
