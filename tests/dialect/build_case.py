"""What the tests of `pka build` share. CTest sets PKA_COMMAND."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PKA = os.environ["PKA_COMMAND"]
BUILD = Path(PKA).parents[1]
TESTS = Path(__file__).resolve().parent


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"{', '.join(missing)} is not installed")


class BuildCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="pka é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def call(self, *command, status=0, **environment):
        """Returns stdout and stderr together."""
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout[-3000:])
        return result.stdout

    def build(self, source, *flags, **options):
        self.write("k.cu", source)
        return self.call(PKA, "build", "k.cu", "-o", "k.pka", *flags, **options)

    def require_math_library(self, target):
        """Skips the test where the vendor's libdevice or ocml is not installed."""
        output = self.build("__global__ void k(float* x) { *x = sinf(*x); }", "-t", f"host,{target}", "--skip-missing")
        if f"left out {target}" in output:
            self.skipTest(output.strip())

    def images(self, file="k.pka"):
        return json.loads(self.call(PKA, "inspect", file, "--json"))["images"]

    def kernel_names(self, file="k.pka"):
        return [sorted(kernel["name"] for kernel in image["kernels"]) for image in self.images(file)]

    def unpack(self, bundle, extension):
        self.call(PKA, "unpack", bundle, "-o", "unpacked")
        return next((self.folder / "unpacked").glob(f"*.{extension}"))

    def ptx_of(self, source, target="sm_80"):
        self.build(source, "-t", target)
        return self.unpack("k.pka", "ptx").read_text()

    def path_with(self, *programs):
        """A PATH that holds only these programs."""
        folder = self.folder / "bin"
        folder.mkdir()
        for program in programs:
            (folder / program).symlink_to(shutil.which(program))
        return str(folder)
