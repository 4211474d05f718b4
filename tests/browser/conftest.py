import os
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright, expect

from csi_rooms_demo.instance import QUIET_CHROMIUM
from tests.browser.screen import AXE, FRONTEND, TIMEOUT_MS


@pytest.fixture
async def open_page(socket_enabled):
    """Opens a URL in a fresh Chromium profile, with Playwright's context options. Our scripts must not throw.

    The first call starts the browser, with its `flags`.
    """
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=TIMEOUT_MS)
    faults, browsers = [], []

    def note(error):
        if "csi_rooms" in (error.stack or ""):
            faults.append(error.stack)

    async with async_playwright() as playwright, AsyncExitStack() as stack:

        async def open_page(url, *, flags=(), script="", **options):
            if not browsers:
                browser = await playwright.chromium.launch(executable_path=path, args=[*QUIET_CHROMIUM, *flags])
                browsers.append(await stack.enter_async_context(browser))
            defaults = {"service_workers": "block", "locale": "en-GB", "reduced_motion": "reduce"}
            page = await browsers[0].new_page(**defaults | options)
            page.set_default_timeout(TIMEOUT_MS)
            page.on("pageerror", note)
            if script:
                await page.add_init_script(script)
            await page.goto(url, wait_until="commit")
            return page

        yield open_page
    assert not faults


@pytest.fixture(scope="session")
def axe():
    """Installs the frontend's packages, among them axe, unless scripts/lint has."""
    if not AXE.exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=FRONTEND, check=True)


@pytest.fixture
def python():
    """The Python whose Home Assistant is to run. scripts/smoke names another."""
    return os.environ.get("HOME_ASSISTANT_PYTHON", sys.executable)
