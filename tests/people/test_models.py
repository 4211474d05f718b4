import hashlib
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from csi_people import RATE, models
from csi_rooms_cli.main import main
from csi_rooms_measure.errors import InputError
from tests.people.sounds import write_wav


@pytest.fixture
def hub(tmp_path, socket_enabled, monkeypatch):
    """A folder served on loopback, from which the only model is to come."""
    (served := tmp_path / "hub").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        (thread := threading.Thread(target=server.serve_forever, args=[0.01])).start()
        url = f"http://127.0.0.1:{server.server_port}/weights"
        model = models.Model("m", hashlib.sha256(b"weights").hexdigest(), url, "makers_package/data/weights")
        monkeypatch.setattr(models, "MODELS", [model])
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        server.shutdown()
        thread.join()


@pytest.fixture
def wav(tmp_path):
    return str(write_wav(tmp_path / "quiet.wav", np.zeros(5 * RATE)))


def test_every_model_is_pinned_to_a_commit():
    assert all(re.search("/[0-9a-f]{40}/", model.url) for model in models.MODELS)


def test_a_model_that_cannot_be_had_is_named_and_nothing_stands_in(hub, wav, tmp_path, capsys):
    assert main(["count", wav, "--models", str(tmp_path / "models"), "--json"]) == 2
    out, error = capsys.readouterr()
    assert not out
    assert "The model m is missing" in error
    assert f"save that file as {tmp_path / 'models' / 'm'}" in error


def test_only_the_pinned_bytes_are_kept_or_used(hub, tmp_path):
    (model,), folder, said = models.MODELS, tmp_path / "models", []
    (hub / "weights").write_bytes(b"other weights")
    with pytest.raises(InputError, match="not the pinned file"):
        models.fetch(folder, said.append)
    assert not list(folder.iterdir())
    with pytest.raises(InputError, match="is missing"):
        models.read(model, folder)
    (hub / "weights").write_bytes(b"weights")
    for _ in range(2):
        models.fetch(folder, said.append)
    assert (models.read(model, folder), len(said)) == (b"weights", 2)
    (folder / "m").write_bytes(b"weigh")
    with pytest.raises(InputError, match="damaged"):
        models.read(model, folder)


def test_the_makers_package_serves_without_being_run_if_it_holds_the_pinned_file(hub, tmp_path, monkeypatch):
    (model,), folder, package = models.MODELS, tmp_path / "models", tmp_path / "site" / "makers_package"
    (package / "data").mkdir(parents=True)
    (package / "__init__.py").write_text("raise ImportError('No module named torch')")
    monkeypatch.syspath_prepend(package.parent)
    (package / "data" / "weights").write_bytes(b"newer weights")
    assert models.find(model, folder) is None
    (package / "data" / "weights").write_bytes(b"weights")
    models.fetch(folder, pytest.fail)
    assert models.read(model, folder) == b"weights"


def test_without_the_extra_the_command_says_how_to_get_it_and_the_baseline_still_counts(wav):
    def count(*arguments):
        hidden = "import sys; sys.modules.update(onnxruntime=None, pooch=None)"
        program = f"{hidden}; from csi_rooms_cli.main import main; sys.exit(main())"
        return subprocess.run([sys.executable, "-c", program, "count", wav, *arguments], capture_output=True, text=True)

    refused = count()
    assert refused.returncode == 2
    assert 'pip install ".[people]"' in refused.stderr
    assert count("--method", "sensepresence").stdout.split()[:2] == ["People", "0"]
