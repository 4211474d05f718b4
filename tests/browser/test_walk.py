"""A newcomer's first ten minutes, on a phone. The two rooms take 45 s each, in real time."""

import re

import pytest
from playwright.async_api import expect

from csi_rooms_demo.house import FURNISHING, House
from csi_rooms_demo.instance import Instance
from csi_rooms_demo.radio import collector, following_walks

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"viewport": {"width": 390, "height": 844}, "reduced_motion": "reduce"}
STILL_MS = 8000
"""As the check asks: responses are measured against the quietest moments of the walk."""
ROOM_MS = 120_000


@pytest.mark.timeout(600)
async def test_from_the_config_flow_through_a_walk_to_turning_off_the_light(tmp_path, open_page, python):
    house = House(FURNISHING[:2], seed=13)
    async with (
        Instance(tmp_path / "config", house.devices(), python=python) as home,
        collector(tmp_path / "collector", house) as answers,
    ):
        assert not await home.area_names()
        await home.say("Worktop speaker", "turn off the light")
        assert not await home.lights_off()

        page = await open_page(home.link("config/integrations/dashboard/add?domain=csi_rooms"), **PHONE)

        def button(name):
            return page.get_by_role("button", name=name)

        await button("OK").click()
        for field, role in (("host", "textbox"), ("port", "spinbutton"), ("token", "textbox")):
            await page.get_by_role(role, name=field).fill(str(answers[field]))
        await button("Submit").click()
        await button("finish").wait_for()
        await page.goto(f"{home.url}/csi-rooms")

        async with following_walks(home, house):
            await button("Start guided walk").click()
            heard = page.get_by_role("progressbar", name="Devices heard")
            await expect(heard).to_have_attribute("aria-valuetext", "8 of 8 heard")
            await page.wait_for_timeout(STILL_MS)
            await button("Continue").click()
            await button("Create Kitchen").click()
            responding = page.get_by_role("region", name="Responding to you")
            await expect(responding).to_contain_text(re.compile("|".join(FURNISHING[1])))

            # A phone's browser may drop the page altogether while the screen is locked.
            await page.reload()
            await expect(page.get_by_role("heading", name="Walk around Kitchen")).to_be_focused()
            await page.get_by_role("heading", name="Kitchen is done").wait_for(timeout=ROOM_MS)

            await page.get_by_role("textbox", name="Name of another room").fill(MARKUP)
            await page.keyboard.press("Enter")
            await page.get_by_role("heading", name=f"Walk around {MARKUP}").wait_for()
            await button("Finish with 2 rooms").click(timeout=ROOM_MS)

            await expect(page.get_by_role("region", name="Kitchen")).to_contain_text("Hob light")
            await expect(page.get_by_role("region", name=MARKUP)).to_contain_text("Floor lamp")
            await expect(page.locator("csi-rooms-panel img")).to_have_count(0)
            await button("Done").click()
            await page.get_by_role("heading", name="Your home").wait_for()

        for satellite, room in (("Worktop speaker", "Kitchen"), ("Sofa speaker", "Living room")):
            await home.act("light.turn_on", entity_id="all")
            await home.say(satellite, "turn off the light")
            assert await home.lights_off() == house.lights(room)
    assert not home.complaints()
