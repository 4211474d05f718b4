"""One visit to the panel and the card of a lived-in house. It is one test, since starting takes most of its time."""

import re
import zipfile

import psutil
import pytest
from playwright.async_api import expect

from csi_rooms_demo.house import HOURS, KNOWN, House
from csi_rooms_demo.instance import Device, Instance, until
from csi_rooms_demo.radio import collector
from tests.browser.card import edits_the_card, sees_the_card_as_a_guest
from tests.browser.screen import MARKUP, Screen

TEMPLATE = "{{ 1 + 1 }}"
OTHERS = [Device("Pond pump", "switch", "02:00:00:00:09:01"), Device("Cast stick", "switch")]


class Visit:
    def __init__(self, home, page):
        self.home, self.page = home, page
        self.screen = Screen(page)
        self.sheet = self.screen.sheet

    async def area_becomes(self, device, area):
        async def there():
            return (await self.home.areas())[device] == area

        await until(there, f"{device} to be in {area}", 60)

    async def rename(self, device, name):
        devices = await self.home.command("config/device_registry/list")
        device_id = next(one["id"] for one in devices if one["name"] == device)
        await self.home.command("config/device_registry/update", device_id=device_id, name_by_user=name)

    async def open_room(self, room):
        await self.screen.press(self.screen.region(room).get_by_role("heading").get_by_role("button"))

    async def names_a_group_and_takes_that_back(self):
        screen = self.screen
        await expect(screen.region("questions.title")).to_contain_text("Desk lamp")
        await screen.passes_checks()
        await screen.press("group.pick")
        await screen.press("Kitchen", self.sheet)
        await self.area_becomes("Desk lamp", "Kitchen")
        await screen.press("Desk lamp", screen.region("Kitchen"))
        await screen.press("choice.unname")
        await self.area_becomes("Desk speaker", None)
        await screen.press("common.close")

        await screen.press("group.pick")
        await screen.find("textbox", "picker.name").fill(TEMPLATE)
        await self.page.keyboard.press("Enter")
        await self.area_becomes("Desk lamp", TEMPLATE)
        await expect(self.sheet).to_be_hidden()
        await expect(screen.region(TEMPLATE)).to_contain_text("Desk speaker")

    async def accepts_and_undoes_by_keyboard(self):
        screen, placed = self.screen, self.screen.region("list.placed")
        await screen.row_button("choice.accept", "Bedside lamp").press("Enter")
        await expect(placed).not_to_contain_text("Bedside lamp")
        await expect(placed.locator(":focus")).to_contain_text("Bedside speaker")
        await screen.row_button("choice.undo", "Bedside speaker").press("Enter")
        await self.area_becomes("Bedside speaker", None)
        await screen.shows("ready.no_satellite", screen.region("Bedroom"))
        await screen.row_button("choice.accept", "Bedside speaker").press("Enter")
        await self.area_becomes("Bedside speaker", "Bedroom")

    async def undoes_a_whole_room_and_regrets_it(self):
        await self.open_room("Living room")
        await self.screen.press("choice.undo_all", self.sheet)
        await self.screen.undo_from_toast()
        await self.screen.shows("done.taken_back", self.page.locator("notification-manager"))
        await self.area_becomes("Floor lamp", "Living room")

    async def corrects_while_things_change(self):
        screen = self.screen
        await screen.press("Hob light", screen.region("Kitchen"))
        await expect(self.sheet).to_contain_text(re.compile(r"Kitchen · \d\d% sure"))
        await screen.shows("plot.other_rooms", self.sheet.get_by_role("figure"))
        await screen.passes_checks()
        await self.page.go_back()
        await expect(self.sheet).to_be_hidden()
        assert self.page.url.endswith("/csi-rooms")

        await screen.press("Hob light", screen.region("Kitchen"))
        field = screen.find("textbox", "picker.name")
        await field.fill("Pan")
        await self.rename("Hob light", MARKUP)
        await expect(screen.find("heading", MARKUP)).to_be_visible()
        await expect(screen.root.locator("img")).to_have_count(0)
        await expect(field).to_be_focused()
        await self.page.keyboard.type("try\n")
        await self.area_becomes("Hob light", "Pantry")
        await expect(self.sheet).to_be_hidden()

    async def tunes_a_movement_sensor(self):
        screen = self.screen
        await self.open_room("Bedroom")
        await expect(screen.find("img", "movement.trace").locator(".line").first).to_be_attached()
        threshold = self.sheet.locator(".threshold")
        before = await threshold.get_attribute("d")
        await screen.find("slider", "movement.sensitivity").fill("80")
        await expect(threshold).not_to_have_attribute("d", before)
        await self.sheet.get_by_role("combobox").select_option("2 minutes")
        await screen.passes_checks()

        async def stored():
            state = await anext(self.home.subscribe("csi_rooms/subscribe"))
            return state["home"]["movement_settings"] == {"bedroom": {"hold_seconds": 120, "sensitivity": 80}}

        await until(stored, "the settings to be stored")
        await self.page.keyboard.press("Escape")

    async def starts_to_place_a_plug_that_was_moved(self):
        screen = self.screen
        await screen.press("TV plug", screen.region("Living room"))
        await screen.press("choice.moved")
        await self.area_becomes("TV plug", None)
        await screen.press("common.continue")
        await screen.shows("place.first_room", name="TV plug")
        await screen.press("Bedroom")
        await screen.shows("place.next_room", name="TV plug")
        await screen.press("walk.cancel")
        await screen.press("walk.end.forget")
        await screen.shows("picture.title")

    async def links_an_address(self):
        screen = self.screen
        await self.page.get_by_role("searchbox").fill("cast")
        await screen.press(screen.root.get_by_role("button", name=screen.say("device.manual")))
        await screen.press(self.sheet.get_by_text(screen.say("address.title")))
        field = screen.find("textbox", "address.field")
        await field.fill(MARKUP)
        await field.press("Enter")
        await expect(self.sheet.get_by_role("alert")).to_contain_text(MARKUP)
        await field.fill("02-00-00-00-09-0A")
        await field.press("Enter")
        await expect(self.sheet).to_contain_text("02:00:00:00:09:0a · linked by you")
        await screen.press("common.close")
        await expect(self.sheet).to_be_hidden()  # The page behind an open sheet takes no keys.
        await self.page.get_by_role("searchbox").clear()

    async def exports_a_recording(self):
        await self.screen.press("recording.title")
        async with self.page.expect_download() as started:
            await self.screen.press("recording.download")
        with zipfile.ZipFile(await (await started.value).path()) as archive:
            assert "0.npy" in archive.namelist()

    async def asks_why_a_device_is_not_heard(self):
        screen = self.screen
        await expect(screen.region("list.unheard")).to_contain_text("Pond pump")
        await screen.press(screen.find("link", "receivers.title"))
        receiver = screen.root.locator(".receiver[data-listening]")
        await expect(receiver.locator(".trace .line").first).to_be_attached()
        await screen.press(receiver.locator("summary"))
        await expect(receiver.get_by_role("listitem").filter(has_text="Floor lamp")).to_be_visible()
        await screen.passes_checks()
        await screen.press("Pond pump", screen.region("cause.no_ip"))
        await screen.shows("cause.no_ip.text", self.sheet)
        await screen.press("choice.ignore")
        await screen.press("common.close")
        await screen.press(screen.find("link", "picker.rooms"))
        await screen.press(screen.region("list.ignored").get_by_role("button"))
        await screen.press(screen.row_button("choice.unignore", "Pond pump"))
        await expect(screen.region("list.ignored")).to_be_hidden()


@pytest.mark.timeout(900)
@pytest.mark.usefixtures("axe")
async def test_a_visit(tmp_path, open_page, python):
    house = House()
    config = {"recorder": {}, "logbook": {}}
    async with Instance(tmp_path / "config", house.devices(KNOWN) + OTHERS, python=python, config=config) as home:
        async with collector(tmp_path / "collector", house, HOURS) as answers:
            await home.add_integration(**answers)
            await home.regroup_until_placed("Floor lamp", "Bedside lamp", "Bedside speaker", "Hob light")
            page = await open_page(home.link("csi-rooms"))
            visit = Visit(home, page)
            await visit.names_a_group_and_takes_that_back()
            await visit.screen.root.get_by_text("Movement", exact=True).first.wait_for()
            await visit.accepts_and_undoes_by_keyboard()
            await visit.undoes_a_whole_room_and_regrets_it()
            await visit.tunes_a_movement_sensor()
            await visit.corrects_while_things_change()
            await visit.links_an_address()
            await visit.exports_a_recording()
            await visit.asks_why_a_device_is_not_heard()
            await visit.starts_to_place_a_plug_that_was_moved()
            await edits_the_card(home, page)
            await sees_the_card_as_a_guest(home, open_page, devices=list(house.rooms))

            process = psutil.Process(home.pid)
            assert {one.laddr.ip for one in process.net_connections()} == {"127.0.0.1"}
            assert not home.complaints()
            await page.goto(f"{home.url}/csi-rooms")
            await visit.screen.shows("picture.title")

        # The open page finds its way back by itself, to a home whose collector is gone.
        await home.stop()
        await home.start()
        await expect(page.get_by_role("alert").filter(has_text="is not working")).to_be_visible()
        await expect(visit.screen.region("Pantry")).to_contain_text(MARKUP)

        assert "csi-rooms" not in await home.command("get_panels", user="Guest")
