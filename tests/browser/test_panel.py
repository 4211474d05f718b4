"""One visit to the panel of a lived-in house. It is one test, since starting everything takes most of its time."""

import re
import zipfile

import psutil
from playwright.async_api import expect

from csi_rooms_demo.house import HOURS, KNOWN, House
from csi_rooms_demo.instance import Device, Instance, until
from csi_rooms_demo.radio import collector

MARKUP = "<img src=x onerror=alert(1)>"
TEMPLATE = "{{ 1 + 1 }}"
OTHERS = [Device("Garage relay", "switch", "02:00:00:00:09:01"), Device("Cast stick", "switch")]


class Visit:
    def __init__(self, home, page):
        self.home, self.page = home, page
        self.sheet = page.locator("csi-rooms-panel dialog")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    async def area_becomes(self, device, area):
        async def there():
            return (await self.home.areas())[device] == area

        await until(there, f"{device} to be in {area}", 60)

    async def rename(self, device, name):
        devices = await self.home.command("config/device_registry/list")
        device_id = next(one["id"] for one in devices if one["name"] == device)
        await self.home.command("config/device_registry/update", device_id=device_id, name_by_user=name)

    async def names_a_group(self):
        await expect(self.region("Needs your answer")).to_contain_text("Desk lamp")
        await self.button("Pick a room").click()
        await self.sheet.get_by_role("textbox").fill(TEMPLATE)
        await self.page.keyboard.press("Enter")
        await self.area_becomes("Desk lamp", TEMPLATE)
        await expect(self.sheet).to_be_hidden()
        await expect(self.region(TEMPLATE)).to_contain_text("Desk speaker")

    async def sees_movement(self):
        await self.page.locator("csi-rooms-panel").get_by_text("Movement", exact=True).first.wait_for()

    async def accepts_and_undoes_by_keyboard(self):
        await self.button("Accept: Bedside lamp").press("Enter")
        await expect(self.region("Placed for you")).not_to_contain_text("Bedside lamp")
        await expect(self.region("Placed for you").locator(":focus")).to_contain_text("Bedside speaker")
        await self.button("Undo: Floor lamp").press("Enter")
        await self.area_becomes("Floor lamp", None)
        await expect(self.region("Suggestions")).to_contain_text("Floor lamp")
        await self.button("Accept: Floor lamp").press("Enter")
        await self.area_becomes("Floor lamp", "Living room")

    async def corrects_while_things_change(self):
        await self.region("Kitchen").get_by_role("button", name="Hob light").click()
        await expect(self.sheet).to_contain_text(re.compile(r"Kitchen · \d\d% sure"))
        await expect(self.sheet.get_by_role("figure")).to_contain_text("Other rooms")
        field = self.sheet.get_by_role("textbox")
        await field.fill("Pan")

        await self.rename("Hob light", MARKUP)
        await expect(self.sheet.get_by_role("heading", name=MARKUP)).to_be_visible()
        await expect(self.page.locator("csi-rooms-panel img")).to_have_count(0)
        await expect(field).to_be_focused()
        await self.page.keyboard.type("try\n")
        await self.area_becomes("Hob light", "Pantry")
        await expect(self.sheet).to_contain_text("You chose its room")
        await self.page.keyboard.press("Escape")
        await expect(self.sheet).to_be_hidden()

    async def ignores_what_cannot_be_heard(self):
        await expect(self.region("Cannot be heard")).to_contain_text("Garage relay")
        await self.button("Ignore: Garage relay").click()
        await self.region("Ignored").get_by_role("button").click()
        await self.button("Stop ignoring: Garage relay").click()
        await expect(self.region("Ignored")).to_be_hidden()

    async def links_an_address(self):
        await self.page.get_by_role("searchbox").fill("cast")
        await self.page.get_by_role("button", name="No Wi-Fi address is known").click()
        field = self.sheet.get_by_role("textbox", name="MAC")
        await field.fill(MARKUP)
        await field.press("Enter")
        await expect(self.sheet.get_by_role("alert")).to_contain_text(MARKUP)
        await field.fill("02-00-00-00-09-0A")
        await field.press("Enter")
        await expect(self.sheet).to_contain_text("02:00:00:00:09:0a · linked by you")
        await self.button("Close").click()
        await expect(self.sheet).to_be_hidden()  # the page behind an open sheet takes no keys
        await self.page.get_by_role("searchbox").clear()

    async def exports_a_recording(self):
        await self.button("Export a recording").click()
        async with self.page.expect_download() as started:
            await self.button("Download").click()
        with zipfile.ZipFile(await (await started.value).path()) as archive:
            assert "0.npy" in archive.namelist()


async def test_a_visit(tmp_path, open_page, python):
    house = House()
    config = {"recorder": {}, "logbook": {}}
    async with Instance(tmp_path / "config", house.devices(KNOWN) + OTHERS, python=python, config=config) as home:
        async with collector(tmp_path / "collector", house, HOURS) as answers:
            await home.add_integration(**answers)
            await home.regroup_until_placed("Floor lamp", "Bedside lamp", "Bedside speaker", "Hob light")
            visit = Visit(home, await open_page(home.link("csi-rooms"), reduced_motion="reduce"))
            await visit.names_a_group()
            await visit.sees_movement()
            await visit.accepts_and_undoes_by_keyboard()
            await visit.corrects_while_things_change()
            await visit.links_an_address()
            await visit.exports_a_recording()
            await visit.ignores_what_cannot_be_heard()

            process = psutil.Process(home.pid)
            assert {one.laddr.ip for one in process.net_connections()} == {"127.0.0.1"}
            assert not home.complaints()

        # The open page finds its way back by itself, to a home whose collector is gone.
        await home.stop()
        await home.start()
        await expect(visit.page.get_by_role("alert").filter(has_text="does not answer")).to_be_visible()
        await expect(visit.button("Start guided walk")).to_be_disabled()
        await expect(visit.region("Pantry")).to_contain_text(MARKUP)

        assert "csi-rooms" not in await home.command("get_panels", user="Guest")
