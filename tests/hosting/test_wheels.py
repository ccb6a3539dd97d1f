"""The README's install needs no compiler on the computers and Pythons that it names."""

import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT, pins


def computer(system, machine, kernel):
    """What Python reports there, in the names of environment markers."""
    return {
        "os_name": "nt" if system == "Windows" else "posix",
        "sys_platform": "win32" if system == "Windows" else system.lower(),
        "platform_system": system,
        "platform_machine": machine,
        "platform_version": kernel,
    }


# uv's name for the platform, the version of macOS, the markers, and whether MiniLM works there.
TARGETS = {
    "Windows": ("x86_64-pc-windows-msvc", "", computer("Windows", "AMD64", "10.0.22631"), True),
    "Linux on Arm": ("aarch64-manylinux_2_28", "", computer("Linux", "aarch64", "#1 SMP Debian"), True),
    **{
        f"macOS {version} on {chip}": (
            f"{architecture}-apple-darwin",
            f"{version}.0",
            computer("Darwin", machine, f"Darwin Kernel Version {version + 9}.6.0"),
            machine == "arm64" and version >= 14,
        )
        for chip, architecture, machine in (
            ("Intel", "x86_64", "x86_64"),
            ("Apple silicon", "aarch64", "arm64"),
        )
        for version in (13, 14)
    },
}


PYTHONS = (ROOT / ".python-version").read_text().strip(), "3.15"


def resolve(requirements, python, platform, macos):
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--no-python-downloads"]  # resolving needs no second Python
    command += ["--no-header", "--no-annotate", "--python-version", python, "--python-platform", platform]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos}
    return subprocess.run(command, input="\n".join(requirements), env=env, capture_output=True, text=True)


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("target", TARGETS)
def test_the_pins_the_test_tools_and_all_they_need_have_wheels(target, python):
    platform, macos, markers, runs_minilm = TARGETS[target]
    # uv evaluates the other markers for the target, but leaves platform_version empty.
    there = markers | {"python_version": python, "python_full_version": f"{python}.0"}
    wanted = [f"{pin.name}{pin.specifier}" for pin in pins() if not pin.marker or pin.marker.evaluate(there)]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    resolved = resolve(wanted + project["optional-dependencies"]["test"], python, platform, macos)
    assert resolved.returncode == 0, resolved.stderr
    has_runtime = "onnxruntime" in {Requirement(line).name for line in resolved.stdout.split()}
    assert has_runtime == (runs_minilm and python == PYTHONS[0])


@pytest.mark.parametrize("target", [name for name, (*_, runs_minilm) in TARGETS.items() if not runs_minilm])
def test_onnx_runtime_is_left_out_only_where_it_has_no_wheel(target):
    (runtime,) = [f"{pin.name}{pin.specifier}" for pin in pins() if pin.name == "onnxruntime"]
    refused = resolve([runtime], PYTHONS[0], *TARGETS[target][:2])
    assert refused.returncode == 1 and "no wheels with a matching platform tag" in refused.stderr
