"""A page of ours as a person uses it: by the words on it, in their language."""

import asyncio
import json
import re
from pathlib import Path

from playwright.async_api import expect

FRONTEND = Path(__file__).parents[2] / "frontend"
AXE = FRONTEND / "node_modules" / "axe-core" / "axe.min.js"
TIMEOUT_MS = 90_000
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
SMALL_PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
MARKUP = "<img src=x onerror=alert(1)>"
DOUBLE_TAP_SECONDS = 0.4
"""A second tap on the same spot within this time is taken for a slip."""
MAX_TABS = 150

VIOLATIONS = """async (element) => (await axe.run(element, { resultTypes: ["violations"] })).violations.flatMap(
  ({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
STICKING_OUT = """(element) => [...element.shadowRoot.querySelectorAll("*")]
  .filter((one) => one.checkVisibility() && one.getBoundingClientRect().right > innerWidth + 1)
  .map((one) => one.outerHTML.slice(0, 200))"""


class Screen:
    """Controls are named by the keys of the language files, so the same steps run in any language."""

    def __init__(self, page, language="en", element="csi-rooms-panel", *, keyboard=False):
        self.page, self.keyboard = page, keyboard
        self.root = page.locator(element)
        self.sheet = self.root.locator("dialog")
        self._texts = json.loads((FRONTEND / "translations" / f"{language}.json").read_text())

    def say(self, key, **values):
        """The text of a key. Anything that is no key, such as a device's name, stands for itself."""
        text = self._texts.get(key, key)
        if isinstance(text, dict):
            text = text["one" if values["count"] == 1 else "other"]
        return re.sub(r"\{(\w+)\}", lambda match: str(values[match[1]]), text)

    def find(self, role, key, within=None, **values):
        return (within or self.root).get_by_role(role, name=self.say(key, **values), exact=True)

    def button(self, key, within=None, **values):
        return self.find("button", key, within, **values)

    def region(self, key, **values):
        return self.find("region", key, **values)

    def row_button(self, key, device):
        return self.button(f"{self.say(key)}: {device}")

    async def shows(self, key, within=None, **values):
        await expect(within or self.root).to_contain_text(self.say(key, **values))

    async def reach(self, control):
        """Presses Tab until the control has the focus."""
        await expect(control).to_be_enabled()
        for _ in range(MAX_TABS):
            if await control.evaluate("(control) => control.matches(':focus')"):
                return
            await self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    async def press(self, control, within=None, **values):
        """Taps a control, or the button of that key, or does the same by keyboard."""
        control = self.button(control, within, **values) if isinstance(control, str) else control
        if self.keyboard:
            await self.reach(control)
            await self.page.keyboard.press("Space" if await control.get_attribute("type") == "checkbox" else "Enter")
        else:
            await asyncio.sleep(DOUBLE_TAP_SECONDS)
            await control.click()

    async def undo_from_toast(self):
        toast = self.page.locator("notification-manager")
        await self.button("choice.undo", toast).click()

    async def passes_checks(self):
        """Nothing sticks out of the screen, and axe has no complaint."""
        if not await self.page.evaluate("'axe' in window"):
            await self.page.add_script_tag(path=AXE)
        faults = await self.root.evaluate(STICKING_OUT) + await self.root.evaluate(VIOLATIONS)
        assert not faults, faults
