"""Runs commands as a user of pka would: in an empty folder, against a build tree or an installation."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PKA_BUILD", ROOT / "build" / "release")).resolve()
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


class Workspace:
    """A temporary folder, and an environment in which the pka under `prefix` is found."""

    def __init__(self, prefix=BUILD):
        self._folder = tempfile.TemporaryDirectory(prefix="pka-")
        self.path = Path(self._folder.name)
        self.environment = os.environ | {"PKA_COMPILE_CACHE": self._folder.name}
        self.use(prefix)

    def use(self, prefix):
        self.environment |= {
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
            "LD_LIBRARY_PATH": f"{prefix}/lib",
            "CMAKE_PREFIX_PATH": str(prefix),
        }

    def close(self):
        self._folder.cleanup()

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return name

    def attempt(self, *command, **variables):
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.path,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=500,
        )

    def run(self, *command, **variables):
        """Returns the standard output of a command that must succeed."""
        result = self.attempt(*command, **variables)
        if result.returncode != 0:
            output = (result.stdout + result.stderr)[-6000:]
            raise AssertionError(f"{shlex.join(result.args)} exited with {result.returncode}:\n{output}")
        return result.stdout

    def pkg_config(self, *arguments):
        return shlex.split(self.run("pkg-config", *arguments))


class TestCase(unittest.TestCase):
    def setUp(self):
        self.work = Workspace()
        self.addCleanup(self.work.close)

    def require(self, program):
        if shutil.which(program) is None:
            self.skipTest(f"{program} is not installed")
        return program
