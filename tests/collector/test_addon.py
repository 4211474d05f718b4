"""The add-on, without Docker: its files against the Supervisor's rules, and its start against a stand-in."""

import argparse
import asyncio
import json
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import voluptuous as vol
import yaml
from aiohttp import web

from csi_collector import __version__, addon, command
from csi_collector.api import server
from csi_collector.settings import Settings
from csi_collector.sources.options import make_sources
from custom_components.csi_rooms.receivers.collector.client import Client
from tests.collector.process import Collector, pages, replayed
from tests.collector.traffic import assert_same, capture, macs, named, offline, table

ROOT = Path(__file__).parents[2]
CONFIG = yaml.safe_load((ROOT / "config.yaml").read_text())
DOCKERFILE = (ROOT / "Dockerfile").read_text()
COPIES = re.findall(r"^COPY (\S+) (\S+)", DOCKERFILE, re.M)

# The Supervisor's rules (supervisor/apps/validate.py and options.py) for the keys that we use. It drops unknown keys
# in silence, so here they are errors.
OPTION_TYPE = vol.Match(r"^(bool|port|str|int\(\d+,\d+\)|device\(subsystem=[a-z]+\))\??$")
RULES = vol.Schema(
    {
        vol.Required("name"): str,
        vol.Required("version"): str,
        vol.Required("slug"): vol.Match(r"^[-_.A-Za-z0-9]+$"),
        vol.Required("description"): str,
        vol.Required("arch"): [vol.In(["aarch64", "amd64"])],
        "startup": vol.In(["initialize", "system", "services", "application", "once"]),
        "timeout": vol.All(int, vol.Range(10, 300)),
        "discovery": [str],
        "watchdog": vol.Match(r"^(https?|tcp)://\[HOST\]:\[PORT:\d+\]"),
        "backup_exclude": [str],
        "host_network": bool,
        "host_dbus": bool,
        "uart": bool,
        "privileged": [vol.In(["NET_ADMIN", "NET_RAW"])],
        "map": [{vol.Required("type"): vol.In(["share", "ssl", "media"]), "read_only": bool}],
        "options": dict,
        "schema": {str: vol.Any(OPTION_TYPE, [OPTION_TYPE])},
    }
)


def docker(instruction):
    return json.loads(re.search(f"^{instruction} (.*)", DOCKERFILE, re.M)[1])


def parsed(words):
    command.add_arguments(parser := argparse.ArgumentParser())
    return parser.parse_args(words)


def test_the_files_follow_the_supervisors_rules():
    RULES(CONFIG)
    assert CONFIG["version"] == __version__
    assert CONFIG["watchdog"] == f"http://[HOST]:[PORT:{command.DEFAULT_PORT}]{server.OPEN_PATH}"
    required = {name for name, kind in CONFIG["schema"].items() if not str(kind).endswith("?")}
    assert CONFIG["options"].keys() == required
    assert CONFIG["slug"] == "csi_rooms", "the Supervisor finds an installed add-on, and its data, by this"
    assert isinstance(yaml.safe_load((ROOT / "repository.yaml").read_text())["name"], str)
    assert re.search(r"^FROM python:3\.14-slim", DOCKERFILE, re.M)


@pytest.mark.parametrize("language", ["en", "de", "nl", "fr", "es", "it"])
def test_every_option_is_translated(language):
    translations = yaml.safe_load((ROOT / f"translations/{language}.yaml").read_text())["configuration"]
    assert translations.keys() == CONFIG["schema"].keys()
    assert all(texts.keys() == {"name", "description"} for texts in translations.values())


def test_the_build_context_holds_what_the_dockerfile_copies():
    kept = [line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")]
    assert all(any(Path(source).is_relative_to(path) for path in kept) for source, _ in COPIES)


def test_nothing_else_in_the_repository_looks_like_an_add_on():
    found = []
    for folder, below, names in ROOT.walk():
        below[:] = [name for name in below if not name.startswith(".") and name != "node_modules"]
        found += [folder / name for name in names if re.fullmatch(r"config\.(.*\.)?(ya?ml|json)", name)]
    assert found == [ROOT / "config.yaml"]


def test_every_option_reaches_the_command_line():
    assert parsed(addon.arguments(CONFIG["options"])) == parsed([])
    options = {
        "serial_ports": ["/dev/ttyUSB0"],
        "baud_rate": 115200,
        "adapters": ["wlan1@6", " "],
        "streams": ["192.0.2.1:2000"],
        "nexmon": "255.255.255.255:5500",
        "ping_rate": 0,
        "spool_mb": 5,
        "models": "/share/models",
    }
    assert options.keys() == CONFIG["schema"].keys()
    args = parsed(addon.arguments(options))
    assert (args.ping_rate, args.spool_mb, args.models) == (0, 5, Path("/share/models"))
    made = [(source.kind, source.details) for source in make_sources(args, Settings())]
    assert made == [("monitor", {}), ("serial", {"baud": 115200}), ("tcp", {}), ("nexmon", {})]


def test_the_compose_example_is_a_valid_command_line():
    (service,) = yaml.safe_load((ROOT / "collector/compose.yaml").read_text())["services"].values()
    assert [source.kind for source in make_sources(parsed(service["command"]), Settings())] == ["serial"]
    assert (ROOT / "collector" / service["build"] / "Dockerfile").is_file()


@asynccontextmanager
async def supervisor(socket_path):
    """As supervisor/api/discovery.py and its security middleware behave. Gives the environment and the discoveries."""
    discoveries, asked = asyncio.Queue(), []

    @web.middleware
    async def security(request, handler):
        asked.append(request.path)
        if len(asked) == 1:
            return web.json_response({"result": "error", "message": "System is not ready"}, status=400)
        if not socket_path and request.headers.get("Authorization") != "Bearer from-the-supervisor":
            raise web.HTTPUnauthorized
        return web.json_response({"result": "ok", "data": await handler(request)})

    async def info(_):
        return {"ip_address": "127.0.0.1", "hostname": "local-csi-rooms"}

    async def discover(request):
        body = vol.Schema({vol.Required("service"): str, vol.Required("config"): dict})(await request.json())
        if body["service"] not in CONFIG["discovery"]:
            raise web.HTTPForbidden
        discoveries.put_nowait(body["config"])
        return {"uuid": "0" * 32}

    app = web.Application(middlewares=[security])
    app.add_routes([web.get("/addons/self/info", info), web.post("/discovery", discover)])
    await (runner := web.AppRunner(app)).setup()
    try:
        if socket_path:
            await web.UnixSite(runner, socket_path).start()
            yield {"SUPERVISOR_SOCKET": socket_path}, discoveries
        else:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            address = f"http://127.0.0.1:{runner.addresses[0][1]}"
            yield {"SUPERVISOR_TOKEN": "from-the-supervisor", "SUPERVISOR_API": address}, discoveries
    finally:
        await runner.cleanup()


@pytest.mark.parametrize("over_socket", [True, False], ids=["over a socket", "over TCP"])
async def test_discovery_hands_over_all_that_the_integration_needs(tmp_path_factory, session, over_socket):
    folder = tmp_path_factory.mktemp("s")
    async with supervisor(str(folder / "sock") if over_socket else None) as (env, discoveries):
        collector = Collector(folder, *docker("CMD"), env=env | {"CSI_ROOMS_TOKEN": ""}, module=["-m", "csi_collector"])
        (collector.data / "options.json").write_text(json.dumps(CONFIG["options"] | {"ping_rate": 0}))
        await asyncio.to_thread(collector.start)
        try:
            found = await discoveries.get()
            assert (await Client(session, found["host"], found["port"], found["token"]).info()).id == found["id"]
            with socket.socket() as beside:
                beside.bind(("127.0.0.2", found["port"]))  # which a listener on all addresses would prevent
        finally:
            assert collector.stop() == 0


async def test_the_image_installs_and_runs_as_its_dockerfile_says(tmp_path, session):
    app, python = tmp_path / "app", tmp_path / "venv/bin/python"
    app.mkdir()
    for source, target in COPIES:
        (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, app / target)
    uv = Path(sys.executable).with_name("uv")
    installs = map(shlex.split, re.findall(r"^RUN pip install --no-cache-dir (.*)", DOCKERFILE, re.M))
    for words in (
        ["venv", "-q", "--python", sys.executable, tmp_path / "venv"],
        *(["pip", "install", "-q", "--system-certs", "--python", python, *install] for install in installs),
    ):
        subprocess.run([uv, *words], check=True, cwd=app)  # noqa: ASYNC221

    path = capture(tmp_path / "home.pcap", macs(2), 60)
    collector = Collector(tmp_path, "--replay", path, "--speed", "max", "--tls", *docker("CMD"))
    collector.command = [
        "env",
        "-C",
        app,
        "-i",
        f"CSI_ROOMS_TOKEN={collector.token}",
        python,
        *docker("ENTRYPOINT")[1:],
    ]
    with collector:
        client = collector.client(session, fingerprint=re.search(r"fingerprint is (\w+)", collector.log)[1])
        await client.watch(named(macs(2)))
        shift = (await replayed(client)).sources[0].details["shift"]
        assert_same(table(await pages(client), shift), offline(path))
    modules = [".".join(path.relative_to(app).with_suffix("").parts) for path in app.rglob("[a-z]*.py")]
    subprocess.run([python, "-c", f"import {', '.join(modules)}"], check=True, cwd=app, env={})  # noqa: ASYNC221


async def test_the_collector_runs_in_its_folder_without_the_people_extra(tmp_path, session):
    folder, python, uv = ROOT / "collector", tmp_path / "venv/bin/python", Path(sys.executable).with_name("uv")
    for words in (
        ["venv", "-q", "--python", sys.executable, tmp_path / "venv"],
        ["pip", "install", "-q", "--system-certs", "--python", python, "-r", "requirements.txt"],
    ):
        subprocess.run([uv, *words], check=True, cwd=folder)  # noqa: ASYNC221
    assert not list(tmp_path.glob("venv/lib/*/site-packages/onnxruntime"))
    collector = Collector(tmp_path, "--replay", capture(tmp_path / "home.pcap", macs(2), 60), "--speed", "max")
    collector.command = ["env", "-C", folder, python, "-m", "csi_collector"]
    with collector:
        client = collector.client(session)
        await client.watch(named(macs(2)))
        await replayed(client)
        assert table(await pages(client))


async def test_damaged_options_are_named(tmp_path_factory, socket_enabled):
    folder = tmp_path_factory.mktemp("s")
    (folder / "options.json").write_text('{"adapters": [')
    async with supervisor(str(folder / "sock")) as (env, _):
        words = [sys.executable, "-m", "csi_collector", "--data", folder, *docker("CMD")]
        done = await asyncio.to_thread(subprocess.run, words, env=env, capture_output=True, text=True)
    assert done.returncode
    assert done.stderr.endswith("options.json is damaged. Save the add-on's configuration again, and restart it.\n")
