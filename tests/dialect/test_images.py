"""The built images, as their vendors' tools and gdb see them."""

import platform
import re
import unittest

from build_case import BUILD, PKA, TESTS, BuildCase, needs

BUNDLE = BUILD / "tests/dialect/kernels.pka"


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


class Host(BuildCase):
    @needs("gdb")
    def test_gdb_steps_through_a_kernel_and_over_its_barrier(self):
        for compiler in ((), ("--host-compiler", "g++")):
            self.call(PKA, "build", TESTS / "kernels/host_only.cu", "-o", "k.pka", "-t", "host", "-g", *compiler)
            script = ("set breakpoint pending on", "break stepped if threadIdx.x == 3", "run", "delete", "print factor")
            script += ("next", "print before", "tbreak 9 if threadIdx.x == 5", "continue", "print before + addend")
            launch = (PKA, "run", "-d", "host", "-g", "1", "-b", "8", "k.pka", "stepped", "zeros:i32:8", "7")
            output = self.call("gdb", "-nx", "-batch", *(f"-ex={line}" for line in script), "--args", *launch)
            self.assertRegex(output, r"(?s)first line.*\$1 = 7.*addend = 1.*\$2 = 21.*after the barrier.*\$3 = 36")

    @needs("objdump")
    @unittest.skipUnless(platform.machine() == "x86_64", "it looks for x86 instructions")
    def test_an_element_wise_kernel_is_vectorised(self):
        source = """__global__ void triad(double* a, const double* b, const double* c, double s, size_t n) {
            const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
            if (i < n) a[i] = b[i] + s * c[i];
        }"""
        for compiler in ((), ("--host-compiler", "g++")):
            self.build(source, "-t", "host", *compiler)
            self.assertIn("mulpd", self.call("objdump", "-d", self.unpack("k.pka", "so")))


if __name__ == "__main__":
    unittest.main()
