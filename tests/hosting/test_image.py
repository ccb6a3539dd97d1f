"""The image, built and run by Buildah; and compose.yaml, as Docker Compose reads it."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks._visitors import OwnStudy, crowd
from core.importers.files.sources import DATA_ENDINGS
from tests.hosting.buildah import Buildah
from tests.support import ROOT, copy_source, files_in, require

MODELS_FOLDER = "/var/lib/dscorelab"
IMAGE_USER = 10001


def tool(name):
    found = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
    require(found, f"{name} on the PATH")
    return found


def service(**settings):
    command = [tool("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=settings))["services"]["dscorelab"]


def test_hadolint_finds_nothing():
    subprocess.run([tool("hadolint"), "--failure-threshold", "style", ROOT / "Dockerfile"], check=True)


def test_compose_is_confined_by_default():
    found = service()
    assert [(port["host_ip"], port["published"]) for port in found["ports"]] == [("127.0.0.1", "8501")]
    assert found["read_only"] and found["cap_drop"] == ["ALL"] and "user" not in found
    assert int(found["mem_limit"]) == int(found["memswap_limit"]) == 4 * 2**30
    assert [(volume["type"], volume["target"]) for volume in found["volumes"]] == [("volume", MODELS_FOLDER)]


def test_compose_passes_on_each_setting():
    found = service(
        DSCORELAB_BIND="192.0.2.1",
        DSCORELAB_HEAVY_JOBS="5",
        DSCORELAB_MAX_UPLOAD_MB="7",
        DSCORELAB_MEMORY="1g",
    )
    assert (found["ports"][0]["host_ip"], int(found["mem_limit"])) == ("192.0.2.1", 2**30)
    assert found["environment"]["DSCORELAB_HEAVY_JOBS"] == "5"
    assert found["environment"]["STREAMLIT_SERVER_MAX_UPLOAD_SIZE"] == "7"


@pytest.fixture
def buildah(tmp_path):
    tool("buildah")
    require(os.geteuid() == 0, "root, to build the image")
    yield Buildah(tmp_path / "buildah")
    shutil.rmtree(tmp_path / "buildah", ignore_errors=True)  # gigabytes, which pytest would keep


def test_the_whole_source_enters_the_build_but_no_data_or_caches(buildah, tmp_path):
    checkout = copy_source(tmp_path / "checkout")
    (checkout / "pages" / "deep" / "er").mkdir(parents=True)
    for name in ("py.typed", "core/py.typed", "core/__init__.pyi", "pages/deep/er/__init__.py"):
        (checkout / name).touch()
    wanted = files_in(checkout)
    litter = [
        *(f"{folder}/trials.{ending}" for folder in (".", "core", "pages/deep") for ending in DATA_ENDINGS),
        *("data/notes.py", "assets/trials.csv", ".env", ".streamlit/secrets.toml", ".venv/bin/python"),
        *("core/words/__pycache__/model.pyc", "pages/.mypy_cache/index", "core/.DS_Store"),
        *("core/.env", "pages/secrets.toml", "assets/site.key", "assets/site.pem", "core/exports.zip"),
    ]
    for name in litter:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).touch()
    shutil.copy(ROOT / ".dockerignore", checkout)
    (checkout / "Dockerfile").write_text("FROM scratch\nCOPY . /\n")
    assert files_in(buildah.build(checkout).root) == wanted


@pytest.fixture
def container(buildah):
    tool("debootstrap")
    tool("micromamba")
    tool("docker-compose")  # better missed now than after the build
    buildah.make_base(re.match(r"FROM (\S+)", (ROOT / "Dockerfile").read_text())[1])
    return buildah.build(ROOT)


def test_the_image_starts_unprivileged_turns_healthy_and_writes_no_data(container):
    assert list(container.root.glob("usr/share/fonts/**/wqy*"))
    assert container.config["User"] == f"{IMAGE_USER}:{IMAGE_USER}"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = service(DSCORELAB_PATH="lab")["environment"]
    env |= {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_ADDRESS": "127.0.0.1"}
    built = files_in(container.root)

    def healthy():
        check = container.command(container.config["Healthcheck"]["Test"][1:], env)
        return subprocess.run(check, stdin=subprocess.DEVNULL).returncode == 0

    assert not healthy()
    with container.started(env) as runner:
        deadline = time.monotonic() + 90
        while not healthy():
            assert runner.poll() is None and time.monotonic() < deadline
            time.sleep(0.5)
        (app,) = [process for process in runner.children(recursive=True) if process.name() == "dscorelab"]
        assert app.uids().effective == IMAGE_USER
        crowd(f"http://127.0.0.1:{port}/lab", [OwnStudy.make(1, 300)])
        app.terminate()
        runner.wait(30)
    assert not healthy()
    written = files_in(container.root) - built
    assert not [name for name in written if b"owner1x" in (container.root / name).read_bytes()]
    assert (container.root / MODELS_FOLDER.lstrip("/")).stat().st_uid == IMAGE_USER
