"""A live Home Assistant in a process of its own, driven through its public APIs."""

import asyncio
import json
import os
import re
import shutil
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, Self

import aiohttp

HERE = Path(__file__).parent
INTEGRATION = HERE.parents[1] / "custom_components" / "csi_rooms"
TIMEOUT_SECONDS = 180
"""Seconds to wait for anything, on a slow and busy machine."""
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
"""Arguments that keep a browser, too, on loopback."""

type Kind = Literal["light", "satellite", "switch", "motion", "box"]
"""A box is a hub, or a relay whose channels are devices of their own. It has no entity."""
type User = Literal["Admin", "Guest"]


@dataclass(frozen=True)
class Device:
    """A simulated device. Its entity is named after it, as in `light.desk_lamp`."""

    name: str
    kind: Kind
    mac: str | None = None
    area: str | None = None
    """The name of the area that a person has put it in."""
    model: str | None = None
    network: str = ""
    """Devices on one network share a config entry, as those behind one hub do."""
    via: str | None = None
    """The name of the hub, or of the box that it is a channel of."""
    channel: int | None = None
    relay: bool = False
    """A light that is only on or off. Any other has colours."""
    latency: float = 0.0
    """The seconds that it takes to obey."""


class RefusedError(Exception):
    """Home Assistant answered a command with an error, whose code and message are the arguments."""


def free_port() -> int:
    """A loopback port that nothing listens on."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


async def until[T](probe: Callable[[], Awaitable[T | None]], what: str, seconds: float = TIMEOUT_SECONDS) -> T:
    """Polls until `probe` gives something true, and returns that."""
    try:
        async with asyncio.timeout(seconds):
            while not (found := await probe()):  # noqa: ASYNC110  (another process has no event to wait on)
                await asyncio.sleep(0.25)
    except TimeoutError:
        raise TimeoutError(f"waited {seconds:g} s for {what}") from None
    return found


class Instance:
    """Home Assistant with a copy of the integration and some simulated devices. It can be started again and again."""

    def __init__(
        self,
        folder: Path,
        devices: Sequence[Device] = (),
        *,
        python: Path | str = sys.executable,
        config: Mapping[str, Any] | None = None,
        port: int | None = None,
    ) -> None:
        """`python` picks the Home Assistant to run, and `config` is added to its configuration.yaml."""
        self.folder = folder
        self.devices = list(devices)
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._python = python
        self._config = config or {}
        self._credentials: dict[User, dict[str, str]] = {}
        self._process: asyncio.subprocess.Process | None = None

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def start(self) -> None:
        """Returns once Home Assistant has started."""
        self._write_folder()
        with (self.folder / "stderr.log").open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(self._python, "-I", "-Wdefault::DeprecationWarning", HERE / "boot.py", self.folder),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                env=os.environ | {"SETUP_PORT": str(self.port), "CSI_ROOMS_NO_PINGS": "1"},
                start_new_session=True,
            )
        assert self._process.stdout
        try:
            if not (line := await asyncio.wait_for(self._process.stdout.readline(), TIMEOUT_SECONDS)):
                raise RuntimeError(f"Home Assistant did not start:\n{self.log()}")
        except BaseException:
            await self.stop(kill=True)
            raise
        self._credentials = json.loads(line)

    async def stop(self, *, kill: bool = False) -> None:
        """Shuts Home Assistant down in good order or, with `kill`, as a power cut would."""
        process, self._process = self._process, None
        if process:
            if kill and process.returncode is None:
                process.kill()
            await process.communicate(b"")

    @property
    def pid(self) -> int:
        """The id of the running process."""
        assert self._process
        return self._process.pid

    def log(self) -> str:
        """Everything logged so far, over all starts."""
        return (self.folder / "stderr.log").read_text()

    def complaints(self) -> list[str]:
        """The warnings and errors that name the integration, but for the one that every custom integration gets."""
        entries = re.split(r"^(?=\d{4}-\d\d-\d\d )", self.log(), flags=re.MULTILINE)
        return [
            entry
            for entry in entries
            if re.match(r"\S+ \S+ (WARNING|ERROR|CRITICAL) ", entry)
            and "csi_rooms" in entry
            and "has not been tested by Home Assistant" not in entry
        ]

    def link(self, path: str = "", user: User = "Admin") -> str:
        """A link that signs a browser in and opens `path`, given without its first slash."""
        return f"{self.url}{self._credentials[user]['link']}#{path}"

    async def rest(self, method: str, path: str, body: Any = None, *, user: User = "Admin") -> Any:
        """Calls the REST API."""
        headers = {"Authorization": f"Bearer {self._credentials[user]['token']}"}
        async with aiohttp.request(method, self.url + path, json=body, headers=headers) as response:
            if not response.ok:
                raise RefusedError(response.status, await response.text())
            return await response.json()

    async def command(self, name: str, /, *, user: User = "Admin", **fields: Any) -> Any:
        """Sends one websocket command, and returns its result."""
        async with self._exchange(user, {"type": name, **fields}) as (result, _):
            return result

    async def subscribe(self, name: str, **fields: Any) -> AsyncIterator[Any]:
        """The events of a websocket subscription, until Home Assistant stops."""
        async with self._exchange("Admin", {"type": name, **fields}) as (_, ws):
            async for message in ws:
                yield message.json()["event"]

    @asynccontextmanager
    async def _exchange(
        self, user: User, message: dict[str, Any]
    ) -> AsyncIterator[tuple[Any, aiohttp.ClientWebSocketResponse]]:
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{self.url}/api/websocket") as ws:
            await ws.receive_json()
            await ws.send_json({"type": "auth", "access_token": self._credentials[user]["token"]})
            await ws.receive_json()
            await ws.send_json({"id": 1, **message})
            while (answer := await ws.receive_json())["type"] != "result":
                pass
            if not answer["success"]:
                raise RefusedError(answer["error"]["code"], answer["error"]["message"])
            yield answer["result"], ws

    async def act(self, action: str, /, *, user: User = "Admin", response: bool = False, **data: Any) -> Any:
        """Performs an action such as `light.turn_on`, and returns its response if one is asked for."""
        domain, service = action.split(".")
        result = await self.command(
            "call_service", user=user, domain=domain, service=service, service_data=data, return_response=response
        )
        return result.get("response")

    async def _complete_flow(self, path: str, handler: object, answers: Mapping[str, Any]) -> Any:
        """Goes through a flow of one form, and returns its last step."""
        flow = await self.rest("POST", path, {"handler": handler})
        flow = await self.rest("POST", f"{path}/{flow['flow_id']}", answers)
        if flow["type"] != "create_entry":
            raise RefusedError(flow["type"], flow.get("errors") or flow.get("reason"))
        return flow

    async def add_integration(self, domain: str = "csi_rooms", /, **answers: Any) -> str:
        """Goes through the config flow with these answers, and returns the entry's id."""
        flow = await self._complete_flow("/api/config/config_entries/flow", domain, answers)
        return str(flow["result"]["entry_id"])

    async def add_collector(self, entry_id: str, **answers: Any) -> None:
        """Adds a collector to the integration."""
        await self._complete_flow("/api/config/config_entries/subentries/flow", [entry_id, "collector"], answers)

    async def area_names(self) -> dict[str | None, str]:
        """By area id."""
        return {area["area_id"]: area["name"] for area in await self.command("config/area_registry/list")}

    async def areas(self) -> dict[str, str | None]:
        """The name of each device's area, by the device's name."""
        names = await self.area_names()
        devices = await self.command("config/device_registry/list")
        return {device["name"]: names.get(device["area_id"]) for device in devices}

    async def regroup_until_placed(self, *devices: str, seconds: float = TIMEOUT_SECONDS) -> None:
        """Waits for the devices of these names to get an area, without waiting for the integration's schedule."""

        async def placed() -> bool:
            await self.act("csi_rooms.regroup")
            areas = await self.areas()
            return all(areas[name] for name in devices)

        await until(placed, "the devices to be placed", seconds)

    async def lights_off(self) -> set[str]:
        """The names of the lights that are off."""
        return {
            state["attributes"]["friendly_name"]
            for state in await self.command("get_states")
            if state["entity_id"].startswith("light.") and state["state"] == "off"
        }

    async def say(self, satellite: str, text: str) -> str:
        """Says something to the satellite of that name, and returns its spoken answer."""
        return str((await self.act("simulated.say", response=True, satellite=satellite, text=text))["answer"])

    def _write_folder(self) -> None:
        components = self.folder / "custom_components"
        shutil.copytree(INTEGRATION, components / "csi_rooms", dirs_exist_ok=True)
        shutil.copytree(HERE / "simulated", components / "simulated", dirs_exist_ok=True)
        (self.folder / ".storage").mkdir(exist_ok=True)
        files = {
            "configuration.yaml": {
                "homeassistant": {
                    "name": "Simulated home",
                    "country": "GB",
                    "time_zone": "UTC",
                    "internal_url": self.url,
                },
                "simulated": {"devices": [asdict(device) for device in self.devices]},
                **self._config,
            },
            # Kept out of the repository, where hassfest would take it for a second integration.
            "custom_components/simulated/manifest.json": {
                "domain": "simulated",
                "name": "Simulated home",
                "version": "1",
                "dependencies": ["assist_satellite", "conversation"],
            },
            "custom_components/simulated/services.yaml": {"say": None, "operate": None},
            ".storage/onboarding": {
                "version": 4,
                "data": {"done": ["user", "core_config", "analytics", "integration"]},
            },
        }
        for name, content in files.items():
            (self.folder / name).write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
