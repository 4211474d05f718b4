import os
import shutil
import sys

import pytest
from playwright.async_api import async_playwright, expect

from csi_rooms_demo.instance import QUIET_CHROMIUM

PATIENCE_MS = 60_000


@pytest.fixture
async def open_page(socket_enabled):
    """Opens a URL in a fresh Chromium profile, with Playwright's context options. Our scripts must not throw."""
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    faults = []

    def note(error):
        if "csi_rooms" in (error.stack or ""):
            faults.append(error.stack)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)

        async def open_page(url, **options):
            page = await browser.new_page(**{"service_workers": "block", "locale": "en-GB", **options})
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", note)
            await page.goto(url, wait_until="commit")
            return page

        yield open_page
        await browser.close()
    assert not faults


@pytest.fixture
def python():
    """The Python whose Home Assistant is to run. scripts/smoke names another."""
    return os.environ.get("HOME_ASSISTANT_PYTHON", sys.executable)
