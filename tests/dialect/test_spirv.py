"""What the cases cannot check of SPIR-V: output, failures, limits and growth. CTest sets PKA_DEVICE."""

import struct
import unittest

from build_case import PKA, BuildCase

REPORTING = r"""
#include <assert.h>
__global__ void prints(int one) {
  char local[4] = {'a', char('a' + one), 'c', 'd'};
  const char* names[] = {"zero", "one"};
  printf("%d %u %hhd %hx %lld %zu %#o %c|\n", -one, -one, 255 * one, -one, -(1LL << 40) * one, sizeof one, 8, 'x');
  printf("%f %.2e %g %+08.3f %a|\n", 0.5F * one, 1234.5 * one, 1e-7, -2.0, 1.0);
  printf("%s %-5s|%.3s %.*s %*d %*d|%% %p\n", names[one], "ab", local, 2 * one, local, 4, 7, -3, 7, (void*)16);
  const int count = printf(one ? "chosen %d %d\n" : "other\n", 1, 2);
  printf("%d %d\n", count);
}
__global__ void floods() { printf("%u %s\n", blockIdx.x * blockDim.x + threadIdx.x, "filler"); }
__global__ void asserts(unsigned bad) {
  if (threadIdx.y == bad && threadIdx.x == 0 && blockIdx.x == 1) printf("about to fail\n");
  assert(threadIdx.y != bad || threadIdx.x != 0 || blockIdx.x != 1);
  __syncthreads();
}
__global__ void traps() {
  if (threadIdx.x == 5) __trap();
  __syncwarp();
}
"""


class SpirvCase(BuildCase):
    def build_spirv(self, source, **options):
        return self.build(source, "-t", "spirv64", **options)

    def launch(self, *arguments, grid="1", block="1", **options):
        return self.call(PKA, "run", "k.pka", *arguments, "-g", grid, "-b", block, **options)


class Reports(SpirvCase):
    def test_kernels_print_and_fail(self):
        self.build_spirv(REPORTING)
        with self.subTest("printf"):
            self.assertIn(
                "-1 4294967295 -1 ffff -1099511627776 4 010 x|\n"
                "0.500000 1.23e+03 1e-07 -002.000 0x1p+0|\n"
                "one ab   |abc ab    7 7  |% 0x10\n"
                "chosen 1 2\n"
                "2 %d\n",
                self.launch("prints", "1"),
            )
        with self.subTest("more than fits"):
            output = self.launch("floods", grid="600", block="256")
            printed = {line for line in output.splitlines() if line.endswith(" filler")}
            self.assertGreater(len(printed), 100_000)
            self.assertIn(f"{600 * 256 - len(printed)} calls of printf", output)
        with self.subTest("assert"):
            self.assertNotIn("fail", self.launch("asserts", "9", grid="2", block="4x4"))
            self.assertRegex(
                self.launch("asserts", "2", grid="2", block="4x4", status=1),
                r"(?s)about to fail.*asserts: thread \(0, 2, 0\) of block \(1, 0, 0\) failed the assertion "
                r"`threadIdx.y != bad .*` at .*k.cu:15",
            )
        with self.subTest("__trap"):
            self.assertIn(
                "thread (5, 0, 0) of block (0, 0, 0) called __trap", self.launch("traps", block="40", status=1)
            )


class LocalVariables(SpirvCase):
    def test_local_variables_limit_the_block(self):
        self.build_spirv("""__global__ void k(int* out) {
            volatile int table[30000];
            table[threadIdx.x] = 3;
            __syncthreads();
            out[threadIdx.x] = table[threadIdx.x];
        }""")
        self.launch("k", "out:i32:400:out.bin", block="400")
        self.assertEqual((self.folder / "out.bin").read_bytes(), struct.pack("i", 3) * 400)
        self.assertIn("419", self.launch("k", "zeros:i32:512", block="512", status=1))


class Building(BuildCase):
    def test_what_spirv_cannot_do_is_refused_at_its_line(self):
        for words, source in {
            "run time": "__global__ void k(int* x) {\n"
            "volatile int* a = (int*)__builtin_alloca(*x); a[x[1]] = 1; *x = a[0]; }",
            "malloc": "__global__ void k(void** x) {\n*x = malloc(4); }",
        }.items():
            with self.subTest(words):
                self.assertRegex(self.build(source, "-t", "spirv64", status=1), rf"k.cu:2:.*{words}")

    def test_doubles_are_required_only_if_used(self):
        float64 = struct.pack("II", 2 << 16 | 17, 10)
        for factor, expected in (("0.1F", False), ("0.1", True)):
            self.build(f'__global__ void k(float* x) {{ *x *= {factor}; printf("%f", *x); }}', "-t", "spirv64")
            self.assertEqual(float64 in self.unpack("k.pka", "spv").read_bytes()[:100], expected)
            self.unpack("k.pka", "spv").unlink()

    def test_code_does_not_grow_with_waits_times_values(self):
        def size(count):
            loads = "".join(f"const int v{i} = x[{i} * threadIdx.x];" for i in range(count))
            sums = "".join(f"sum += __shfl_xor_sync(~0u, v{i}, 1);" for i in range(count))
            self.build(f"__global__ void k(int* x) {{ int sum = 0; {loads} {sums} *x = sum; }}", "-t", "spirv64")
            return len(self.unpack("k.pka", "spv").read_bytes())

        self.assertLess(size(160), 4 * size(40))

    def test_a_flag_and_its_value_are_one_access(self):
        source = """__global__ void k(long* from, long* to) {
            long flag, value;
            asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(flag), "=l"(value) : "l"(from));
            asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" : : "l"(to), "l"(flag), "l"(value + 1));
        }"""
        self.build(source, "-t", "spirv64")
        code = self.call("spirv-dis", self.unpack("k.pka", "spv"))
        self.assertRegex(code, r"OpLoad %v2ulong %\w+ Volatile")
        self.assertRegex(code, r"(?s)(%\w+) = OpVectorInsertDynamic %v2ulong .*OpStore %\w+ \1 Volatile")

    def test_thousands_of_variables(self):
        variables = "".join(f"__device__ int v{i} = {i};\n" for i in range(5000))
        self.build(variables + "__global__ void k(int* x) { *x = v1; }", "-t", "spirv64")
        self.assertEqual(len(self.images()[0]["variables"]), 5000)


if __name__ == "__main__":
    unittest.main()
