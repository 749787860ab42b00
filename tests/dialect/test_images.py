"""The built images, as their vendors' tools and gdb see them."""

import re
import unittest

from build_case import BUILD, BuildCase, needs

BUNDLE = BUILD / "tests/dialect/kernels.pka"


class DefaultBundle(BuildCase):
    def test_it_covers_cdna_1_to_4_and_rdna_2_to_4(self):
        cdna = {"gfx908", "gfx90a", "gfx942", "gfx950"}
        rdna = {"gfx10-3-generic", "gfx11-generic", "gfx12-generic"}
        self.assertLessEqual(cdna | rdna, {image["target"] for image in self.images(BUILD / "lib/pka/self_test.pka")})


class VendorTools(BuildCase):
    @needs("spirv-val")
    def test_the_spirv_is_valid(self):
        self.call("spirv-val", self.unpack(BUNDLE, "spv"))

    @needs("ocloc")
    def test_intel_compiles_the_spirv_for_a_gpu(self):
        spirv = self.unpack(BUNDLE, "spv").rename(self.folder / "k.spv")
        self.call("ocloc", "compile", "-file", spirv.name, "-spirv_input", "-device", "pvc", "-out_dir", "intel")
        native = next((self.folder / "intel").glob("*.bin")).read_bytes()
        for kernel in self.images(spirv)[0]["kernels"]:
            self.assertIn(kernel["symbol"].encode(), native)

    @needs("ptxas")
    def test_nvidia_assembles_the_ptx(self):
        self.call("ptxas", "-arch=sm_90", self.unpack(BUNDLE, "ptx"), "-o", "k.cubin")
        self.assertEqual(self.kernel_names("k.cubin")[0], self.kernel_names(BUNDLE)[0])

    @needs("llvm-readelf-22")
    def test_hsaco_signatures_match_llvm_readelf(self):
        self.require_math_library("gfx942")
        hsaco = self.unpack(BUNDLE, "hsaco")
        notes = self.call("llvm-readelf-22", "--notes", hsaco)
        expected = {}
        for kernel in re.split(r"^  - ", notes, flags=re.MULTILINE)[1:]:
            if name := re.search(r"^    \.name: +(\S+)", kernel, re.MULTILINE):
                arguments = re.findall(r"\.size: +(\d+)\s+\.value_kind: +(by_value|global_buffer)", kernel)
                expected[name[1]] = [(int(size), kind == "global_buffer") for size, kind in arguments]
        self.assertGreater(len(expected), 20)
        actual = {
            kernel["symbol"]: [(param["size"], param["kind"] == "pointer") for param in kernel["params"]]
            for kernel in self.images(hsaco)[0]["kernels"]
        }
        self.assertEqual(actual, expected)


if __name__ == "__main__":
    unittest.main()
