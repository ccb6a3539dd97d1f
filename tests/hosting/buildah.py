"""Build and run images with Buildah, which needs no engine."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

CERTIFICATES = "etc/ssl/certs/ca-certificates.crt"


class Buildah:
    """Keeps its images in `folder`, apart from any others on the machine."""

    def __init__(self, folder):
        self.folder = folder
        storage = ["--root", folder / "storage", "--runroot", folder / "run"]
        self.command = ["buildah", "--storage-driver", "vfs", *storage]

    def __call__(self, *arguments):
        return subprocess.check_output([*self.command, *arguments], text=True).strip()

    def make_base(self, name):
        """Debian with conda-forge's Python, under the name of the base image, so that nothing is pulled."""
        container = self("from", "scratch")
        root = Path(self("mount", container))
        python, debian = re.fullmatch(r"python:([\d.]+)-slim-(\w+)", name).groups()
        packages = "--include=ca-certificates"
        subprocess.run(["debootstrap", "--variant=minbase", packages, debian, root], check=True)
        place = ["--prefix", root / "opt" / "python", "--relocate-prefix", "/opt/python", "--always-copy"]
        subprocess.run(
            ["micromamba", "create", "-qy", *place, "-c", "conda-forge", f"python={python}"], check=True
        )
        # Behind an institution's proxy, pip must trust what this machine trusts.
        shutil.copyfile(Path("/", CERTIFICATES), root / CERTIFICATES)
        (root / "etc" / "pip.conf").write_text(f"[global]\ncert = /{CERTIFICATES}\n")
        self("config", "--env", "PATH=/opt/python/bin:/usr/sbin:/usr/bin:/sbin:/bin", container)
        self("commit", "--quiet", "--rm", "--format", "docker", container, name)

    def build(self, context, *options):
        """A container of the image. Only Docker's format keeps a health check."""
        image = self.folder / "image"
        how = ["--isolation", "chroot", "--format", "docker", "--pull-never", "--iidfile", image]
        subprocess.run([*self.command, "build", *how, *options, context], check=True)
        return Container(self, self("from", image.read_text().removeprefix("sha256:")))


class Container:
    def __init__(self, buildah, name):
        self.buildah, self.name = buildah, name
        self.root = Path(buildah("mount", name))
        self.config = json.loads(buildah("inspect", name))["Docker"]["config"]

    def command(self, arguments, env):
        """The command line that runs `arguments` inside, as the image's user, on this machine's network."""
        settings = [f"--env={name}={value}" for name, value in env.items()]
        return [*self.buildah.command, "run", "--isolation", "chroot", *settings, self.name, "--", *arguments]

    @contextmanager
    def started(self, env):
        """Runs the image's own command, and gives Buildah's process."""
        runner = psutil.Popen(self.command(self.config["Cmd"], env), stdin=subprocess.DEVNULL)
        try:
            yield runner
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in reversed(runner.children(recursive=True)):
                    process.kill()
            runner.wait(30)
