"""pip builds the committed tree from its git URL, and the installed wheel works far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import venv
import zipfile
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parents[3]

KERNEL = 'extern "C" __global__ void scale(float a, float* x) { x[threadIdx.x] *= a; }'
PROGRAM = """
import numpy, pka
x = numpy.arange(3, dtype=numpy.float32)
pka.Module(pka.Device("host"), "scale.pka")["scale"](1, 3, 2, x)
print(x.tolist())
"""


class Wheel(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()
        cls.environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]

        # With the release preset's folder and flags, ccache has most of the objects already.
        building = {"TMPDIR": str(cls.folder), "CCACHE_BASEDIR": str(cls.folder), "CCACHE_NOHASHDIR": "1"}
        building |= {"SKBUILD_BUILD_DIR": "build/release", "CMAKE_ARGS": "-DPKA_WERROR=ON"}
        if shutil.which("ccache"):
            building |= {"CMAKE_C_COMPILER_LAUNCHER": "ccache", "CMAKE_CXX_COMPILER_LAUNCHER": "ccache"}
        cls.execute(*pip, "wheel", "--no-build-isolation", "--no-deps", f"git+{ROOT.as_uri()}", **building)
        (cls.wheel,) = cls.folder.glob("libpka-*.whl")

        cls.prefix = cls.folder / "a venv"
        venv.create(cls.prefix)
        cls.execute(*pip, "--python", cls.prefix / "bin/python", "install", "--no-index", "--no-deps", cls.wheel)
        (packages,) = cls.prefix.glob("lib/python*/site-packages")
        (packages / "numpy.pth").write_text(str(Path(numpy.__file__).parents[1]))

    @classmethod
    def execute(cls, *command, **variables):
        done = subprocess.run(
            command, cwd=cls.folder, env=cls.environment | variables, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done.stdout

    def test_it_holds_one_library_and_the_whole_package(self):
        with zipfile.ZipFile(self.wheel) as wheel:
            names = wheel.namelist()
        self.assertEqual([name for name in names if "libpka.so" in name], ["pka/lib/libpka.so.1"])
        sources = self.execute("git", "-C", ROOT / "bindings/python", "ls-tree", "-r", "--name-only", "HEAD", "pka")
        self.assertLessEqual({"pka/py.typed", "pka/_core.pyi", *sources.split()}, set(names))

    def test_the_command_finds_the_plugins_of_the_wheel(self):
        info = json.loads(self.execute(self.prefix / "bin/pka", "info", "--json"))
        paths = {plugin["backend"]: plugin["path"] for plugin in info["plugins"] if plugin["path"]}
        self.assertLessEqual({"host", "opencl"}, set(paths))
        self.assertEqual([path for path in paths.values() if not Path(path).is_relative_to(self.prefix)], [])

    def test_a_kernel_is_built_and_run(self):
        (self.folder / "scale.cu").write_text(KERNEL)
        self.execute(self.prefix / "bin/pka", "build", "scale.cu", "--target", "host", "-o", "scale.pka")
        self.assertEqual(self.execute(self.prefix / "bin/python", "-c", PROGRAM), "[0.0, 2.0, 4.0]\n")

    def test_a_kernel_is_compiled_at_run_time(self):
        program = PROGRAM.replace('pka.Module(pka.Device("host"), "scale.pka")', f'pka.compile({KERNEL!r}, "host")')
        alone = {"HOME": str(self.folder), "XDG_CACHE_HOME": "", "PATH": "", "LD_LIBRARY_PATH": ""}
        self.assertEqual(self.execute(self.prefix / "bin/python", "-c", program, **alone), "[0.0, 2.0, 4.0]\n")
        (entry,) = (self.folder / ".cache/pka/compiled").glob("[0-9a-f]*")
        self.assertIn(bytes(self.prefix), entry.read_bytes())
        self.assertIn(b"/after_precompiled.h", entry.read_bytes())  # the wheel's prelude fits where it is installed


if __name__ == "__main__":
    unittest.main()
