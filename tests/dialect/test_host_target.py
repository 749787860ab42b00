"""Host objects: their instructions, --host-flag, and gdb."""

import platform
import re
import unittest

from build_case import PKA, TESTS, BuildCase, needs

TRIAD = """extern "C" __global__ void triad(float* a, const float* b, const float* c, unsigned n) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = b[i] * 3 + c[i];
}"""


class HostCase(BuildCase):
    def engines(self):
        return [kernel["engine"] for kernel in self.images()[0]["kernels"]]

    def code(self):
        """Maps each function to its instructions."""
        listing = self.call("objdump", "-d", "--no-show-raw-insn", self.unpack("k.pka", "so"))
        return dict(re.findall(r"<(\S+)>:\n(.*?)(?:\n\n|\Z)", listing, re.DOTALL))


@needs("objdump")
@unittest.skipUnless(platform.machine() == "x86_64", "it looks for x86 instructions")
class Instructions(HostCase):
    def test_one_object_has_code_for_each_instruction_set(self):
        self.build(TRIAD, "-t", "host")
        code = self.code()
        self.assertNotRegex(code["triad.scalar"], "[yz]mm|vfmadd")
        self.assertRegex(code["triad.avx2"], "vfmadd.*ymm")
        self.assertNotRegex(code["triad.avx2"], "zmm|gather")
        self.assertRegex(code["triad.avx512"], "vfmadd.*zmm")
        self.assertNotRegex(code["triad.avx512"], "gather|scatter")
        self.assertIn("engine: vector (avx512, avx2)", self.call(PKA, "inspect", "k.pka"))

    def test_everyday_kernels_need_no_gathers_and_no_calls(self):
        self.call(PKA, "build", TESTS.parent / "benchmarks/kernels/everyday.cu", "-o", "k.pka", "-t", "host")
        self.assertTrue(all(engine.startswith("vector") for engine in self.engines()), self.engines())
        code = self.code()
        for name in ("quadruples", "stencil2d", "stencil3d", "treeReduction", "warpReduction", "scan", "nBody"):
            self.assertNotRegex(code[f"{name}.avx512"], "gather|scatter|call", name)
        # These run in rows of whole warps, whatever their blocks are.
        for name in ("stencil2d", "mandelbrot"):
            self.assertNotIn(f"{name}.avx512.rows16", code)
        self.assertIn("prefetch", code["gridStride.avx512"])
        # Each row of a warp multiplies by one element of the tile. The only gather is for an index that has wrapped.
        self.assertGreaterEqual(len(re.findall("vfmadd.*1to16", code["tiledProduct.avx512.rows16"])), 16)
        self.assertNotRegex(code["transcendental.avx512"], "<(exp|log)f")
        self.assertNotIn("lock", code["histogram.avx512"])

    def test_a_clamped_or_wrapped_index_needs_a_gather_only_at_an_edge(self):
        for index in ("y * n + min(x + 1, n - 1)", "y * n + (x + n - 1) % n", "y * n + (x == 0 ? n - 1 : x - 1)"):
            source = f"""extern "C" __global__ void k(float* out, const float* in, int n) {{
                const int x = blockIdx.x * 16 + threadIdx.x, y = threadIdx.y;
                out[y * n + x] = in[{index}];
            }}"""
            self.build(source, "-t", "host")
            self.assertRegex(self.code()["k.avx512.rows16"], r"vmovups +\S*\(%r(?!sp|ip)\S*,%zmm", index)

    def test_flags_choose_the_processor_and_the_arithmetic(self):
        self.build(TRIAD, "-t", "host", "--host-flag=-march=haswell")
        self.assertIn("vfmadd", self.code()["triad.scalar"])
        self.build(TRIAD, "-t", "host", "--host-flag=-ffp-contract=off", "--host-flag=-mno-avx512f")
        self.assertEqual(self.engines(), ["vector (avx2)"])
        self.assertNotIn("vfmadd", self.code()["triad.avx2"])


class Flags(HostCase):
    def test_another_architecture(self):
        self.build(TRIAD, "-t", "host", "--host-flag=--target=aarch64-linux-gnu")
        self.assertEqual(self.images()[0]["target"], "aarch64")

    def test_each_architecture_is_a_target(self):
        self.build(TRIAD, "-t", "aarch64,x86_64,host")
        engines = {image["target"]: image["kernels"][0]["engine"] for image in self.images()}
        self.assertEqual(engines, {"aarch64": "vector (neon)", "x86_64": "vector (avx512, avx2)"})
        self.assertEqual(len(self.images()), 2)

    @needs("readelf")
    def test_an_object_for_the_other_architecture_names_its_math_library(self):
        other = "aarch64" if platform.machine() == "x86_64" else "x86_64"
        self.build("__global__ void k(double* x) { *x = cbrt(*x); }", "-t", other)
        self.assertRegex(self.call("readelf", "-d", self.unpack("k.pka", "so")), r"NEEDED.*libm\.so\.6")

    def test_an_included_file_may_be_cuda(self):
        self.write("first.h", "__device__ inline int seven() { return 7; }")
        self.build("__global__ void k(int* x) { *x = seven(); }", "-t", "host", "--host-flag=-includefirst.h")

    def test_what_cannot_be_honoured_is_refused(self):
        for flag, words in (
            ("-march=abacus", "abacus"),
            ("-fsanitize=address", "needs a runtime library"),
            ("--target=riscv64-linux-gnu", "only on x86-64 and AArch64"),
        ):
            self.assertIn(words, self.build(TRIAD, "-t", "host", f"--host-flag={flag}", status=1))

    def test_a_c_function_that_passes_a_struct_is_refused_at_its_line(self):
        source = "#include <inttypes.h>\n__global__ void k(long* x) {\n  *x = imaxdiv(x[0], x[1]).rem;\n}"
        self.assertRegex(self.build(source, "-t", "host", status=1), r"k\.cu:3:.*imaxdiv")


@needs("gdb")
class Debugger(HostCase):
    def test_gdb_steps_through_a_kernel_and_over_its_barrier(self):
        self.call(PKA, "build", TESTS / "kernels/host_only.cu", "-o", "k.pka", "-t", "host", "-g")
        self.assertEqual(set(self.engines()), {"scalar, because it was built for debugging"})
        script = ("set breakpoint pending on", "break stepped if threadIdx.x == 3", "run", "delete", "print factor")
        script += ("next", "print before", "tbreak 9 if threadIdx.x == 5", "continue", "print before + addend")
        script += ("print blockDim", "print gridDim.y + blockIdx.x")
        launch = (PKA, "run", "-d", "host", "-g", "1", "-b", "8", "k.pka", "stepped", "zeros:i32:8", "7")
        output = self.call("gdb", "-nx", "-batch", *(f"-ex={line}" for line in script), "--args", *launch)
        self.assertRegex(output, r"(?s)first line.*\$1 = 7.*addend = 1.*\$2 = 21.*after the barrier.*\$3 = 36")
        self.assertIn("$4 = {x = 8, y = 1, z = 1}\n$5 = 1", output)


if __name__ == "__main__":
    unittest.main()
