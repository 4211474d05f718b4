"""Builds the parts in the order of their layers, starts them, and stops them."""

from collections.abc import Sequence

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util

from .assignment.assigner import Assigner
from .assignment.commands import Commands
from .assignment.knowledge import Knowledge
from .assignment.ledger import Ledger
from .assignment.preferences import Preferences
from .assignment.standing import Standings
from .assignment.view import Devices
from .changes import Changes, async_get_changes
from .const import DEFAULT_OPTIONS
from .devices.flashing import Flasher
from .devices.inventory import Inventory
from .engine import Result, Visit
from .evidence.naming import NameEvidence
from .evidence.use.learning import Learning
from .history.archive import History, folder_of
from .light_check.check import LightCheck
from .placement.grouping import Grouping
from .placement.latest import Latest
from .placement.movement import Movement
from .placement.walk import Walk
from .placement.walked_rooms import as_visits
from .placement.walker import Walker
from .receivers.hub import Receivers, history_sources
from .runtime import Runtime
from .store import HomeStore


async def async_build(hass: HomeAssistant, entry: ConfigEntry) -> Runtime:
    """Loads what is stored. It needs no receiver, so that one that is down holds nothing up."""
    options = {**DEFAULT_OPTIONS, **entry.options}
    changes = async_get_changes(hass)
    opened_at = dt_util.utcnow().timestamp()

    store = HomeStore(hass, changes)
    # The history's folder is made just after the state is first saved.
    await store.async_open(expected=await hass.async_add_executor_job(folder_of(hass).exists))

    def spans_to_keep() -> Sequence[Visit]:
        """While the record of the walks is unreadable, any part of the history may hold one."""
        return as_visits(store.state.walked) if store.trusted else [Visit(0, opened_at, "")]

    history = History(hass, history_sources(entry), spans_to_keep, changes.async_notify)
    await history.async_open()
    receivers = Receivers(hass, entry, history, store, changes)

    inventory = Inventory(hass, entry, options, store, changes)
    inventory.async_follow_registries()
    flasher = Flasher(hass, entry, store)
    latest = Latest()
    movement = Movement(hass, entry, store, receivers, latest)
    names = NameEvidence(hass, entry, inventory, changes)

    ledger = Ledger(hass, store, changes)
    ledger.async_follow_registries(entry)
    standings = Standings(hass, store, inventory, ledger, latest, changes)
    learning = Learning(hass, entry, inventory, ledger, standings.in_doubt, changes)
    await learning.async_start()
    knowledge = Knowledge(hass, store, inventory, standings, learning, changes)
    devices = Devices(
        hass,
        options=options,
        inventory=inventory,
        standings=standings,
        knowledge=knowledge,
        receivers=receivers,
        latest=latest,
        names=names,
        learning=learning,
        changes=changes,
    )
    assigner = Assigner(hass, entry, store, ledger, devices)
    commands = Commands(hass, store, ledger, devices, latest)

    async def act_on(result: Result) -> None:
        await names.async_refresh()
        await assigner.async_assign()
        await movement.async_refresh()
        await learning.async_locate(result.movement)

    grouping = Grouping(
        hass,
        entry,
        options=options,
        store=store,
        history=history,
        receivers=receivers,
        knowledge=knowledge,
        latest=latest,
        on_result=act_on,
        changes=changes,
    )
    walker, progress = Walker(changes), Changes(hass)
    return Runtime(
        hass=hass,
        entry=entry,
        options=options,
        changes=changes,
        progress=progress,
        store=store,
        history=history,
        receivers=receivers,
        inventory=inventory,
        flasher=flasher,
        latest=latest,
        grouping=grouping,
        walker=walker,
        walk=Walk(
            hass,
            entry,
            options=options,
            store=store,
            receivers=receivers,
            grouping=grouping,
            walker=walker,
            flush_history=history.async_flush,
            changes=changes,
            progress=progress,
        ),
        movement=movement,
        names=names,
        learning=learning,
        ledger=ledger,
        knowledge=knowledge,
        devices=devices,
        assigner=assigner,
        commands=commands,
        preferences=Preferences(hass, store, inventory, commands, grouping),
        light_check=LightCheck(
            hass,
            entry,
            store=store,
            devices=devices,
            commands=commands,
            flasher=flasher,
            walker=walker,
            progress=progress,
        ),
    )


async def async_start(runtime: Runtime) -> None:
    """Starts listening and assigning. Call it once Home Assistant has started, and the other integrations with it."""

    @callback
    def follow() -> None:
        runtime.receivers.async_watch(runtime.inventory.targets())
        runtime.names.async_refresh_soon()
        if not runtime.grouping.running:  # A run ends by assigning, and reports a failure to whoever asked for it.
            runtime.assigner.async_check()

    runtime.flasher.async_recover()
    await runtime.inventory.async_follow_network()
    runtime.entry.async_on_unload(runtime.changes.async_add_listener(follow))
    runtime.changes.async_notify()
    runtime.grouping.async_start()
    await runtime.receivers.async_start(runtime.inventory.targets())


async def async_end_flashes(runtime: Runtime) -> None:
    """Ends the light check, and puts its lights back."""
    runtime.light_check.async_stop()
    await runtime.flasher.async_close()


async def async_stop(runtime: Runtime) -> None:
    """Stops, and leaves everything on disk."""
    runtime.grouping.async_stop()
    runtime.movement.async_close()
    await async_end_flashes(runtime)
    await runtime.walk.async_close()
    await runtime.receivers.async_close()
    await runtime.history.async_close()
    await runtime.ledger.async_close()
