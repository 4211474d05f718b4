"""The dashboard card's part of the visit in test_panel.py, which has the house running."""

from playwright.async_api import expect

from csi_rooms_demo.instance import until
from tests.browser.screen import SMALL_PHONE, Screen

DASHBOARD = "my-home"
CARD = "csi-rooms-card"
FLOORS = {"Erdgeschoss": ["kitchen", "living_room"], "Dachgeschoss": ["bedroom"]}


async def edits_the_card(home, page):
    """No resource is added by hand: the card has registered itself."""
    for level, (floor, areas) in enumerate(FLOORS.items()):
        created = await home.command("config/floor_registry/create", name=floor, level=level)
        for area in areas:
            await home.command("config/area_registry/update", area_id=area, floor_id=created["floor_id"])
    await home.command("lovelace/dashboards/create", url_path=DASHBOARD, title="Home")
    view = {"cards": [{"type": f"custom:{CARD}", "areas": ["kitchen"], "floors": ["dachgeschoss"]}]}
    await home.command("lovelace/config/save", url_path=DASHBOARD, config={"views": [view]})

    await page.goto(f"{home.url}/{DASHBOARD}/0?edit=1")
    await expect(page.locator(f"{CARD} strong")).to_have_text(["Kitchen", "Bedroom"])
    assert CARD in await page.evaluate("customCards.map((card) => card.type)")
    await page.get_by_role("button", name="Edit", exact=True).click()
    await page.get_by_role("textbox", name="Title").fill("Bewegung")
    await expect(page.locator(f"hui-dialog-edit-card {CARD}")).to_contain_text("Bewegung")
    await page.get_by_role("button", name="Save").click()

    async def saved():
        config = await home.command("lovelace/config", url_path=DASHBOARD)
        return config["views"][0]["cards"] == [view["cards"][0] | {"title": "Bewegung"}]

    await until(saved, "the card to be saved")
    await home.command(
        "lovelace/config/save", url_path=DASHBOARD, config={"views": [{"cards": [{"type": f"custom:{CARD}"}]}]}
    )


async def sees_the_card_as_a_guest(home, open_page, devices):
    page = await open_page(home.link(DASHBOARD, "Guest"), locale="de-DE", **SMALL_PHONE)
    card = Screen(page, "de", CARD)
    await expect(card.root.get_by_role("heading")).to_contain_text(list(FLOORS))
    await expect(card.root.locator('[data-state="on"]').first).to_contain_text(card.say("movement.on"))
    await card.passes_checks()
    markup = await card.root.evaluate("(card) => card.shadowRoot.innerHTML")
    assert not [secret for secret in [*devices, "02:00:"] if secret in markup]
    await card.root.get_by_role("button", name="Bedroom").click()
    await expect(page.locator("ha-more-info-dialog")).to_contain_text("Bedroom")
    await page.close()
