"""Times the panel in Chromium against a live Home Assistant: `python research/benchmarks/panel.py [DEVICES...]`.

Figures are the CPU time of the page's main thread (script, style, layout and paint), and of Home Assistant.
Fifteen devices are the demo's, with a history and live frames. The rest are silent, and half of them have an area.
"""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import psutil  # type: ignore[import-untyped]
from playwright.async_api import Page, async_playwright

from csi_rooms_demo.house import HOURS, KNOWN, House
from csi_rooms_demo.instance import QUIET_CHROMIUM, Device, Instance
from csi_rooms_demo.radio import collector
from csi_rooms_simulator.home import mac_address

REPEATS = 7
SETTLED = "new Promise((done) => setTimeout(() => requestAnimationFrame(() => setTimeout(done)), 200))"
REMOUNT = """(panel) => panel.replaceWith(Object.assign(document.createElement(panel.localName), {hass: panel.hass}))"""


def report(name: str, seconds: float) -> None:
    print(f"  {name:40}{seconds * 1000:5.0f} ms")


async def time_views(page: Page) -> None:
    """Controls are pressed from inside the page, since Playwright's own search for them would count too."""
    session = await page.context.new_cdp_session(page)
    await session.send("Performance.enable", {"timeDomain": "threadTicks"})
    handle = await page.locator("csi-rooms-panel").evaluate_handle("(panel) => panel.parentNode")

    async def busy() -> float:
        metrics = (await session.send("Performance.getMetrics"))["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))

    async def run(script: str) -> float:
        before = await busy()
        await handle.evaluate(f"(parent) => {{ const panel = parent.querySelector('csi-rooms-panel'); {script}; }}")
        await page.evaluate(SETTLED)
        return await busy() - before

    lamp = "panel.model.devices.find((device) => device.name === 'Floor lamp').id"
    lists = "['chosen', 'all chosen', 'all flashable', 'all suggested'].forEach((name) => panel.toggle(name))"
    for name, script, back in (
        ("open the panel", f"({REMOUNT})(panel)", ""),
        ("redraw for a live update", "panel.requestUpdate()", ""),
        ("search", "panel.change({search: 'light 1'})", "panel.change({search: ''})"),
        ("open a device", f"panel.sheets.open({{kind: 'device', id: {lamp}}})", "panel.sheets.close()"),
        ("list every device", lists, lists),
    ):
        times = []
        for _ in range(REPEATS):
            times.append(await run(script))
            await run(back)
        report(name, median(times))
    await run(lists)
    report("redraw with every device listed", median([await run("panel.requestUpdate()") for _ in range(REPEATS)]))


async def time_server(home: Instance) -> None:
    process = psutil.Process(home.pid)
    before = sum(process.cpu_times()[:2])
    for _ in range(50):
        await home.command("csi_rooms/subscribe")
    report("Home Assistant: connect and send all", (sum(process.cpu_times()[:2]) - before) / 50)


async def measure(folder: Path, count: int) -> None:
    house = House()
    devices = house.devices(KNOWN)
    devices += [
        Device(f"Light {number}", "light", mac_address(1000 + number), f"Room {number // 20}" if number % 2 else None)
        for number in range(count - len(devices))
    ]
    async with (
        Instance(folder / "config", devices) as home,
        collector(folder / "collector", house, HOURS) as answers,
        async_playwright() as playwright,
    ):
        await home.add_integration(**answers)
        await home.regroup_until_placed("Floor lamp", "Bedside lamp", "Bedside speaker", "Hob light")
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
        page = await browser.new_page(service_workers="block", reduced_motion="reduce")
        await page.goto(home.link("csi-rooms"), wait_until="commit")
        await page.get_by_role("heading", name="Your home").wait_for(timeout=120_000)
        print(f"{count} devices")
        await time_views(page)
        await browser.close()
        await time_server(home)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["50", "500"]):
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(measure(Path(scratch), size))
