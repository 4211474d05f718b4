"""A newcomer's first ten minutes, on a phone, with a receiver. Each room takes at least 45 s, in real time."""

import asyncio
import re
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from csi_rooms_demo.house import FURNISHING, House
from csi_rooms_demo.instance import Device, Instance, until
from csi_rooms_demo.radio import collector, following_walks
from tests.browser.person import Person
from tests.browser.screen import MARKUP, PHONE, Screen

ZIGBEE = {"Bulb 7": "Kitchen", "Bulb 12": "Living room"}
SLIPS = [("Kitchen", "Bulb 7"), ("Kitchen", "Bulb 12")]
"""In the kitchen, the person overlooks one bulb and taps for the other."""
STILL_SECONDS = 8
"""As the first step asks: responses are measured against the quietest moments of the walk."""
LISTED = (
    "(panel) => [...panel.shadowRoot.querySelectorAll('.chip, .row .lines > :first-child')].map((one) => one.innerText)"
)


async def sets_up(page, answers):
    await page.get_by_role("button", name="OK").click()
    for field, role in (("host", "textbox"), ("port", "spinbutton"), ("token", "textbox")):
        await page.get_by_role(role, name=field).fill(str(answers[field]))
    await page.get_by_role("button", name="Submit").click()
    await page.get_by_role("button", name="finish").wait_for()


async def walks_the_kitchen(screen, person):
    await screen.press("walk.start")
    await expect(screen.find("progressbar", "walk.heard")).to_have_attribute("aria-valuetext", "8 of 8 heard")
    await screen.shows("lights.warning")
    await screen.passes_checks()
    await asyncio.sleep(STILL_SECONDS)
    await screen.press("common.continue")
    await screen.button("picker.create", name="Kitchen").dblclick()
    responding = expect(screen.region("walk.responding")).to_contain_text(re.compile("|".join(FURNISHING[1])))
    await asyncio.gather(person.checks("Kitchen"), responding)
    await expect(screen.page.locator("notification-manager")).to_have_count(0)  # The first message would create it.

    # A phone's browser may drop the page altogether while the screen is locked.
    await screen.page.reload()
    await expect(screen.find("heading", "walk.room_done", room="Kitchen")).to_be_focused()


async def walks_the_living_room_under_a_wrong_name(screen, person):
    await screen.find("textbox", "picker.name").fill(MARKUP)
    await screen.page.keyboard.press("Enter")
    await person.checks("Living room", MARKUP)
    await screen.press("walk.finish", count=2)
    await screen.press("finish.yes")
    await screen.shows("result.title", devices="10 devices", count=2)
    await expect(screen.region(MARKUP)).to_contain_text("TV plug")
    await expect(screen.root.locator("img")).to_have_count(0)
    listed = await screen.root.evaluate(LISTED)
    assert len(listed) == len(set(listed)) == 10
    await screen.passes_checks()

    await screen.press("mend.title", room=MARKUP)
    await screen.press("picker.create", screen.sheet, name="Living room")
    await expect(screen.region("Living room")).to_contain_text("Bulb 12")
    await expect(screen.region(MARKUP)).to_be_hidden()
    await screen.press("common.done")
    await screen.shows("summary.goal", working=2, count=3)


async def loses_the_receiver_in_mid_room(screen, radio):
    await screen.press("walk.start")
    await screen.find("checkbox", "lights.use").uncheck()
    await screen.press("common.continue")
    await screen.press("Living room")
    await screen.press("walk.wrong_room")
    await screen.press("Kitchen", screen.sheet)
    await screen.shows("walk.around", room="Kitchen")
    await radio.aclose()
    await expect(screen.root.get_by_role("alert")).to_contain_text("has fallen silent")
    await screen.shows("walk.interrupted", rooms="Kitchen")
    await expect(screen.find("heading", "walk.room_done", room="Kitchen")).to_be_hidden()


@pytest.mark.timeout(900)
@pytest.mark.usefixtures("axe")
async def test_from_the_config_flow_through_a_walk_to_turning_off_the_light(tmp_path, open_page, python):
    house = House(FURNISHING[:2], seed=13)
    devices = house.devices() + [Device(name, "light", network="zigbee") for name in ZIGBEE]
    truth = house.rooms | ZIGBEE
    async with Instance(tmp_path / "config", devices, python=python) as home, AsyncExitStack() as radio:
        answers = await radio.enter_async_context(collector(tmp_path / "collector", house))
        await home.say("Worktop speaker", "turn off the light")
        assert not await home.lights_off()

        page = await open_page(home.link("config/integrations/dashboard/add?domain=csi_rooms"), **PHONE)
        await sets_up(page, answers)
        await page.goto(f"{home.url}/csi-rooms")
        screen = Screen(page)
        person = Person(screen, {name: room for name, room in truth.items() if "plug" not in name}, SLIPS)
        async with following_walks(home, house):
            async with person.watching(home):
                await walks_the_kitchen(screen, person)
                await walks_the_living_room_under_a_wrong_name(screen, person)
            assert not person.slips
            assert "Bulb 12" in person.pointed_out

            async def all_placed():
                return truth.items() <= (await home.areas()).items()

            await until(all_placed, "every device to be in its room")
            assert not await home.lights_off()
            for satellite, room in (("Worktop speaker", "Kitchen"), ("Sofa speaker", "Living room")):
                await home.say(satellite, "turn off the light")
                assert await home.lights_off() == house.lights(room) | {name for name in ZIGBEE if truth[name] == room}
                await home.act("light.turn_on", entity_id="all")
            assert not home.complaints()

            await loses_the_receiver_in_mid_room(screen, radio)
