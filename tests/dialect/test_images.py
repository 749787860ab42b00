"""The built images, as their vendors' tools and gdb see them."""

import re
import unittest

from build_case import BUILD, PKA, TESTS, BuildCase, needs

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

    @needs("ptxas")
    def test_nvidia_assembles_the_ptx_of_every_case(self):
        bundles = sorted((BUILD / "tests/dialect/cases").glob("*/*.pka"))
        self.assertGreater(len(bundles), 8)
        for number, bundle in enumerate(bundles):
            self.call(PKA, "unpack", bundle, "-o", str(number))
            for ptx in (self.folder / str(number)).glob("*.ptx"):
                with self.subTest(bundle):
                    self.call("ptxas", "-O0", "-arch=sm_90", ptx, "-o", "k.cubin")

    @needs("ptxas")
    def test_cccl_builds_with_its_code_for_newer_gpus(self):
        self.call(
            PKA, "build", TESTS / "cases/cccl/libcudacxx.cu", "-I", TESTS / "cases", "-tsm_90-real", "-o", "k.pka"
        )

    @needs("ptxas")
    def test_the_ptx_is_as_new_as_its_inline_code(self):
        for version, instruction in {
            "8.0": "bmsk.clamp.b32 r, 1, 2",
            "8.1": "red.global.add.v2.f32 [a], {r, r}",
            "8.2": "ld.mmio.relaxed.sys.global.u32 r, [a]",
            "8.3": ".reg .b128 w; ld.global.b128 w, [a]",
            "8.4": ".reg .b128 w; ld.relaxed.sys.global.b128 w, [a]",
            "8.6": "mbarrier.arrive.relaxed.cta.shared.b64 a, [r]",
        }.items():
            self.build(f'__global__ void k() {{ asm("{{ .reg .b32 r; .reg .b64 a; {instruction}; }}"); }}', "-tsm_90")
            ptx = self.unpack("k.pka", "ptx").rename(self.folder / "k.ptx")
            self.assertIn(f".version {version}", ptx.read_text())
            self.call("ptxas", "-arch=sm_90", ptx, "-o", "k.cubin")

    @needs("ptxas")
    def test_the_ptx_is_new_enough_for_large_parameters(self):
        for version, count in {"7.8": 1022, "8.1": 8000}.items():
            table = f"struct Table {{ int values[{count}]; }};"
            self.build(table + "__global__ void k(int* out, Table t) { *out = t.values[*out]; }", "-tsm_90")
            ptx = self.unpack("k.pka", "ptx").rename(self.folder / "k.ptx")
            self.assertIn(f".version {version}", ptx.read_text())
            self.call("ptxas", "-arch=sm_90", ptx, "-o", "k.cubin")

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
