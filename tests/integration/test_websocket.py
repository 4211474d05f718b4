from homeassistant.components import frontend

from custom_components.csi_rooms.engine.types.results import Placement, Status


async def subscribe(client):
    await client.send_json_auto_id({"type": "csi_rooms/subscribe"})
    assert (await client.receive_json())["success"]
    return (await client.receive_json())["event"]


async def next_event(client, wanted):
    while not wanted(event := (await client.receive_json(timeout=60))["event"]):
        pass
    return event


async def ask(client, command, **fields):
    await client.send_json_auto_id({"type": f"csi_rooms/{command}", **fields})
    return await client.receive_json()


async def test_no_command_serves_a_non_admin(rig, hass_ws_client, hass_read_only_access_token):
    samples = {"device_id": rig.add("Lamp")}
    await rig.start()
    client = await hass_ws_client(rig.hass, hass_read_only_access_token)
    fields = {"subscribe": [], "device": ["device_id"]} | {"movement/subscribe": []}

    for command, names in fields.items():
        answer = await ask(client, command, **{name: samples[name] for name in names})
        assert answer["error"]["code"] == "unauthorized", command


async def test_sends_everything_once_and_then_only_changes(rig, hass_ws_client):
    for name in ("Lamp", "Plug", "Spot"):
        rig.add(name)
    await rig.start()
    client = await hass_ws_client(rig.hass)

    first = await subscribe(client)
    assert first["reset"]
    assert [device["name"] for device in first["devices"]] == ["Lamp", "Plug", "Spot"]

    rig.put("Plug", "Den")
    change = await next_event(client, lambda event: event["devices"])
    assert [(one["name"], one["area"], one["owner"]) for one in change["devices"]] == [("Plug", "den", "person")]
    assert "walk" not in change["home"]

    rig.devices.async_remove_device(rig.ids["Spot"])
    assert (await next_event(client, lambda event: event["removed"]))["removed"] == [rig.ids["Spot"]]


async def test_the_panel_outlives_a_reload_but_not_removal(rig, hass_ws_client):
    rig.add("Lamp")
    await rig.start()
    client = await hass_ws_client(rig.hass)
    await subscribe(client)

    await rig.unload()
    assert (await next_event(client, lambda event: event["reset"]))["home"] == {"loaded": False}
    assert (await ask(client, "device", device_id="any"))["error"]["translation_key"] == "not_loaded"
    await rig.load()
    assert len((await next_event(client, lambda event: event["reset"]))["devices"]) == 1

    assert frontend.async_panel_exists(rig.hass, "csi-rooms")
    await rig.hass.config_entries.async_remove(rig.entry.entry_id)
    assert not frontend.async_panel_exists(rig.hass, "csi-rooms")


async def test_plots_a_device_its_mates_and_the_other_rooms(rig, engine, hass_ws_client):
    for name in ("Lamp", "Plug", "Far", "Farther"):
        rig.add(name)
    await rig.start()
    macs = rig.macs
    await engine.answers(
        {
            "Lamp": Placement(Status.UNNAMED, 1, mates=(macs["Plug"], macs["Far"])),
            "Plug": Placement(Status.UNNAMED, 1),
            "Far": Placement(Status.UNNAMED, 2),
            "Farther": Placement(Status.UNNAMED, 3),
        },
        activity=dict(zip(macs.values(), ([1, 0, 0], [0.9, 0, 0], [0, 1, None], [0.2, None, None]), strict=True)),
    )

    answer = await ask(await hass_ws_client(rig.hass), "device", device_id=rig.ids["Lamp"])

    assert answer["result"]["series"] == [
        {"name": "Lamp", "activity": [1, 0, 0]},
        {"name": "Plug", "activity": [0.9, 0, 0]},
        {"name": None, "activity": [0.1, 1, None]},
    ]
