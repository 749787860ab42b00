"""How the CUDA and HIP plugins start, on the vendors' own libraries and on stand-ins that misbehave."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ["PKA_BUILD_DIR"])
DRIVERS = BUILD / "tests/drivers"


def start(backend, folder, **variables):
    """Returns the plugin's entry in `pka info`, and its devices."""
    environment = {**os.environ, "LD_LIBRARY_PATH": str(folder), **variables}
    done = subprocess.run([BUILD / "bin/pka", "info", "--json"], env=environment, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    info = json.loads(done.stdout)
    [plugin] = [each for each in info["plugins"] if each["backend"] == backend]
    return plugin, [device for device in info["devices"] if device["backend"] == backend]


class Cuda(unittest.TestCase):
    def refusal(self, **variables):
        plugin, devices = start("cuda", DRIVERS / "cuda", **variables)
        self.assertFalse(plugin["loaded"])
        self.assertEqual(devices, [])
        return plugin["reason"]

    def test_lists_devices_without_a_context(self):
        _, devices = start("cuda", DRIVERS / "cuda", STAND_IN_FAIL="cuDevicePrimaryCtxRetain:1")
        self.assertEqual([device["selector"] for device in devices], ["cuda:0", "cuda:1"])
        self.assertIn("0000:e6:00.0", devices[0].values())

    def test_no_device_is_no_failure(self):
        plugin, devices = start("cuda", DRIVERS / "cuda", STAND_IN_FAIL="cuInit:1:100")
        self.assertTrue(plugin["loaded"], plugin["reason"])
        self.assertEqual(devices, [])

    def test_old_driver(self):
        self.assertRegex(self.refusal(STAND_IN_CUDA_VERSION="11080"), "11.8.*12.0")

    def test_driver_that_does_not_match_its_kernel_module(self):
        self.assertRegex(self.refusal(STAND_IN_FAIL="cuInit:1:803"), "803.*reboot")


class CudaToolkit(unittest.TestCase):
    def test_stub_library_is_named(self):
        plugin, _ = start("cuda", "", LD_PRELOAD=os.environ["PKA_CUDA_STUB"])
        self.assertIn("stub", plugin["reason"])

    def test_stub_library_has_every_symbol(self):
        wanted = set(re.findall(rb"\0(cu[A-Z]\w+)(?=\0)", (BUILD / "lib/pka/libpka_cuda.so").read_bytes()))
        exported = subprocess.check_output(["nm", "-D", "--defined-only", os.environ["PKA_CUDA_STUB"]]).split()
        self.assertIn(b"cuLaunchKernel", wanted)
        self.assertEqual(wanted - set(exported), set())


class Hip(unittest.TestCase):
    def test_each_release_tells_its_architecture(self):
        for release in (5, 6, 7):
            with self.subTest(release):
                _, devices = start("hip", DRIVERS / f"hip{release}")
                self.assertEqual(len(devices), 2)
                self.assertIn("gfx942:sramecc+:xnack-", devices[1].values())
                self.assertIn("5.4" if release == 5 else f"{release}.2", devices[1].values())

    def test_failure_keeps_the_call_and_its_code(self):
        plugin, _ = start("hip", DRIVERS / "hip7", STAND_IN_FAIL="hipGetDeviceCount:1:35")
        self.assertFalse(plugin["loaded"])
        self.assertRegex(plugin["reason"], "hipGetDeviceCount.*35")


class RealHip(unittest.TestCase):
    def test_every_symbol_resolves_and_no_device_is_clean(self):
        library = os.environ["PKA_REAL_HIP"]
        # The plugin takes a copy that is loaded already, and binds every symbol before it counts devices.
        plugin, devices = start("hip", Path(library).parent, LD_PRELOAD=library, HIP_VISIBLE_DEVICES="-1")
        self.assertTrue(plugin["loaded"], plugin["reason"])
        self.assertEqual(devices, [])


class RealHipBesidePocl(unittest.TestCase):
    """Each contains clang, and the two share one libLLVM."""

    def test_either_can_be_loaded_first(self):
        folder = Path(os.environ["PKA_REAL_HIP"]).parent
        vendors = Path(os.environ["OCL_ICD_VENDORS"])
        pocl = (vendors / "pocl.icd").read_text().strip()
        for first in ("", pocl):
            for backend in ("hip", "opencl"):
                with self.subTest(first=first, backend=backend):
                    plugin, devices = start(backend, folder, LD_PRELOAD=first, HIP_VISIBLE_DEVICES="-1")
                    self.assertTrue(plugin["loaded"], plugin["reason"])
                    self.assertEqual(bool(devices), backend == "opencl")


if __name__ == "__main__":
    unittest.main()
