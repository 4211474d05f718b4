"""A German household with no receiver, on the smallest phone, in the dark theme, and by keyboard alone."""

import asyncio
from contextlib import aclosing

import pytest
from playwright.async_api import expect

from csi_rooms_demo.instance import Device, Instance
from tests.browser.person import Person
from tests.browser.screen import SMALL_PHONE, Screen

LAUNDRY, BEDROOM, KITCHEN = "Hauswirtschaftsraum", "Elternschlafzimmer", "Küche"
SHOWING = {"Lampe 1": LAUNDRY, "Lampe 2": BEDROOM, "Lautsprecher": LAUNDRY}
DEVICES = [
    Device("Lampe 1", "light"),
    Device("Lampe 2", "light"),
    Device("Nachtlicht", "light"),
    Device("Lautsprecher", "satellite"),
    Device("Steckdose Küche", "switch"),
    Device("Lüfter Hauswirtschaftsraum", "switch"),
    Device("Stecker A", "switch"),
    Device("Stecker B", "switch"),
    Device("Waschmaschine", "switch", area=LAUNDRY),
    Device("Heizdecke", "switch", area=BEDROOM),
    Device("Radio Elternschlafzimmer", "switch", area=KITCHEN),
]


class Household:
    def __init__(self, home, screen):
        self.home, self.screen = home, screen

    async def have(self, housed, areas):
        """Waits for the headline to count so many, and checks these devices' areas."""
        await self.screen.shows("summary.some", count=housed, total=len(DEVICES))
        assert areas.items() <= (await self.home.areas()).items()

    async def accept_what_names_suggest(self):
        screen = self.screen
        await self.have(3, {"Steckdose Küche": None})
        await screen.passes_checks()
        await screen.press("choice.accept_all", count=2)
        await self.have(5, {"Steckdose Küche": KITCHEN, "Lüfter Hauswirtschaftsraum": LAUNDRY})
        await screen.press("choice.take_back")
        await self.have(3, {"Steckdose Küche": None, "Lüfter Hauswirtschaftsraum": None})
        await screen.press("choice.accept_all", count=2)

    async def answer_about_an_area_that_looks_wrong(self):
        question = self.screen.find("group", "ask.title", name="Radio Elternschlafzimmer")
        await self.screen.shows("ask.name_elsewhere.text", question, here=KITCHEN, second=BEDROOM)
        await self.screen.press(BEDROOM, question)
        await expect(question).to_be_hidden()
        await self.have(5, {"Radio Elternschlafzimmer": BEDROOM})

    async def place_several(self):
        screen = self.screen
        await screen.press("select.start", screen.region("list.title"))
        await screen.press("select.all", screen.region("list.manual"), count=2)
        await screen.passes_checks()
        await screen.press("group.pick")
        await screen.press(KITCHEN, screen.sheet)
        await self.have(7, {"Stecker A": KITCHEN, "Stecker B": KITCHEN})

    async def walk(self, person):
        screen = self.screen
        await screen.press("walk.start")
        await expect(screen.find("heading", "walk.prepare")).to_be_focused()
        await screen.press("lights.leave_out")
        await screen.press(screen.find("checkbox", "Nachtlicht"))
        await screen.passes_checks()
        await screen.page.keyboard.press("Escape")
        await screen.shows("lights.left_out", count=1)
        await screen.press("common.continue")
        await screen.press(LAUNDRY)
        await person.checks(LAUNDRY)
        await expect(screen.find("heading", "walk.room_done", room=LAUNDRY)).to_be_focused()
        await screen.passes_checks()

        await screen.press(KITCHEN)  # A slip: they are in the bedroom.
        await person.checks(BEDROOM, KITCHEN)
        await screen.press("mend.title", room=KITCHEN)
        await screen.passes_checks()
        await screen.press("mend.drop")
        await expect(screen.button("walk.finish", count=1)).to_be_visible()
        assert (await self.home.areas())["Lampe 2"] is None
        await screen.press(BEDROOM)
        await screen.root.locator(".lights").wait_for()
        await screen.passes_checks()
        await person.checks(BEDROOM)
        await screen.press("walk.finish", count=2)
        await screen.shows("ready.works", screen.region(LAUNDRY), count=1)
        await screen.shows("ready.no_satellite", screen.region(BEDROOM))
        await screen.press("common.done")
        await self.have(10, SHOWING | {"Nachtlicht": None})
        assert not await self.home.lights_off()

    async def take_over_from_someone_else(self):
        screen = self.screen
        await self.home.act("csi_rooms.check_lights", area_id="kuche", include_placed=True, walker="another phone")
        await screen.shows("taken.title", name="Admin")
        await expect(screen.button("walk.start")).to_be_disabled()
        await screen.press("taken.take_over")
        await screen.shows("common.which_room")
        await screen.press("walk.cancel")

    async def place_one_light(self):
        screen = self.screen
        flashes = self.home.subscribe("subscribe_events", event_type="simulated_shown")
        await screen.press(screen.root.get_by_role("button", name="Nachtlicht Wähle"))
        await screen.reach(screen.button("choice.place"))
        async with asyncio.timeout(60), aclosing(flashes), asyncio.TaskGroup() as tasks:
            tasks.create_task(screen.press("choice.place"))
            async for event in flashes:
                if event["data"]["name"] == "Nachtlicht":
                    break
        await screen.press(BEDROOM, screen.sheet)
        await screen.shows("summary.all")

    async def learn_what_a_room_lacks(self):
        screen = self.screen
        hidden = {"assistants": ["conversation"], "entity_ids": ["light.lampe_1"], "should_expose": False}
        await self.home.command("homeassistant/expose_entity", **hidden)
        await screen.shows("ready.unexposed", screen.region(LAUNDRY), count=1)
        await screen.press(screen.region(LAUNDRY).get_by_role("heading").get_by_role("button"))
        await screen.shows("room.unexposed", screen.sheet, names="Lampe 1")
        await screen.passes_checks()
        await screen.page.keyboard.press("Escape")
        await screen.press(screen.find("link", "receivers.title"))
        await screen.shows("receivers.none")
        await screen.passes_checks()


@pytest.mark.timeout(900)
@pytest.mark.usefixtures("axe")
async def test_names_and_the_light_check_place_a_home(tmp_path, open_page, python):
    async with Instance(tmp_path / "config", DEVICES, python=python) as home:
        await home.add_integration()
        page = await open_page(home.link("csi-rooms"), locale="de-DE", color_scheme="dark", **SMALL_PHONE)
        screen = Screen(page, "de", keyboard=True)
        household, person = Household(home, screen), Person(screen, SHOWING)
        await household.accept_what_names_suggest()
        await household.answer_about_an_area_that_looks_wrong()
        await household.place_several()
        async with person.watching(home):
            await household.walk(person)
        await household.take_over_from_someone_else()
        await household.place_one_light()
        await household.learn_what_a_room_lacks()
        assert not home.complaints()
