"""Built-ins become the instruction that the GPU has for them, with the scope that the source asks for."""

import re
import unittest

from build_case import BuildCase

NVIDIA = {
    "__stcs(v, __ldg(v + 1))": ["ld.global.nc.v4", "st.global.cs.v4"],
    "f[0] = __ldg(f + 1)": ["ld.global.nc.b32"],
    "f[2] = __shfl_down_sync(~0U, __ldcg(f + 3), 4)": ["ld.global.cg", "shfl.sync.down"],
    "u[0] = __shfl_up_sync(~0U, u[1], 1) + __shfl_xor_sync(~0U, u[2], 1)": ["shfl.sync.up", "shfl.sync.bfly"],
    "u[3] = __dp4a(__byte_perm(u[4], u[5], u[6]), u[7], u[8])": ["dp4a.u32.u32", "prmt.b32"],
    "u[9] = __reduce_add_sync(~0U, __match_any_sync(~0U, u[10]))": ["redux.sync.add", "match.any.sync"],
    "atomicAdd(f, 1), atomicInc(u, 9)": ["atom.global.add.f32", "atom.global.inc.u32"],
    "atomicMax_system(u, 1), atomicCAS_block(u, 1, 2)": ["atom.sys.max.u32", "atom.relaxed.cta.global.cas"],
    "__nv_atomic_fetch_or(u, 1, __NV_ATOMIC_RELEASE)": ["atom.release.sys.or.b32"],
}


class Instructions(BuildCase):
    def test_nvidia(self):
        ptx = self.ptx_of(f"__global__ void k(float4* v, float* f, unsigned* u) {{ {'; '.join(NVIDIA)}; }}")
        for statement, instructions in NVIDIA.items():
            for instruction in instructions:
                with self.subTest(statement):
                    self.assertIn(instruction, ptx)

    def test_nvidia_copies_and_clears_whole_words(self):
        types = "struct Three { int a, b, c; }; struct Large { double v[40]; };"
        for parameters, body, instructions in [
            ("float4* to, const float4* from", "*to = *from", ["ld.global.v4", "st.global.v4"]),
            ("Three* __restrict__ to, const Three* __restrict__ from", "*to = *from", ["ld.global.nc.b32"]),
            ("Large* to, const Large* from", "*to = *from", ["ld.global.b64", "st.global.b64"]),
            ("double* to, int i", "double a[200] = {}; a[i] = 1; *to = a[threadIdx.x]", ["st.local.v"]),
            ("double* to, int i, Large a", "a.v[i] = 1; *to = a.v[threadIdx.x]", ["st.local"]),
        ]:
            with self.subTest(parameters):
                ptx = self.ptx_of(f"{types} __global__ void k({parameters}) {{ {body}; }}")
                self.assertNotRegex(ptx, r"(ld|st)\.\S*[bu]8\b")
                for instruction in instructions:
                    self.assertIn(instruction, ptx)

    def test_nvidia_unrolls_a_long_loop_to_keep_its_array_in_registers(self):
        steps = "x = __sinf(x) * x + __cosf(x * x);" * 12
        for pragma, is_in_memory in [("", False), ('_Pragma("unroll 1")', True)]:
            with self.subTest(pragma):
                loop = f"{pragma} for (int i = 0; i < 16; ++i) {{ {steps} a[i] = x; }}"
                body = f"float a[16], x = *f; {loop} for (int i = 0; i < 16; ++i) f[i] = a[15 - i];"
                ptx = self.ptx_of(f"__global__ void k(float* f) {{ {body} }}")
                self.assertEqual(".local" in ptx, is_in_memory)

    def test_nvidia_loops_jump_back_on_true(self):
        adds, triples = (f"do {step}; while ((i += blockDim.x) <= n);" for step in ("f[i] += 1", "f[i] *= 3"))
        body = f"int i = threadIdx.x; if (n & 1) {adds} else {triples}"
        ptx = self.ptx_of(f"__global__ void k(float* f, int n) {{ {body} }}")
        jumps_back = re.findall(r"(?s)(\$\w+):(?=.*@%p\d+ bra\s+\1;)", ptx)
        self.assertEqual(len(jumps_back), 2)

    def test_nvidia_computes_only_the_powers_that_it_must(self):
        self.require_math_library("sm_80")
        for value, calls in [
            ("pow(x, 2) + pow(x, -1) + pow(x, 0.5)", 0),
            ("x * pow(2.5, 1.5)", 0),
            ("pow(x, 0.7) / (1 + pow(x, 0.7))", 1),
            ("pow(8, x)", 1),  # exp2(3 * x) is less exact
        ]:
            with self.subTest(value):
                ptx = self.ptx_of(f"__global__ void k(double* to, double x) {{ *to = {value}; }}")
                self.assertEqual(ptx.count("call.uni"), calls)

    def test_nvidia_divides_a_loop_counter_in_32_bits(self):
        for term in ["i % 3", "table[i % 7]", "table[i + i / 3]"]:
            with self.subTest(term):
                body = f"long sum = 0; for (int i = 0; i < n; ++i) sum += {term}; *to = sum;"
                ptx = self.ptx_of(f"__global__ void k(long* to, const int* table, int n) {{ {body} }}")
                self.assertNotRegex(ptx, r"(mul\.hi|div|rem)\.[su]64")

    def test_nvidia_still_caches_an_array_whose_alignment_is_tested(self):
        for statement, is_read_only in [
            ("if ((size_t)from % 16 == 0) to[1] = 1", True),
            ("if (((size_t)from | (size_t)to) & 7) to[1] = 1", True),
            ("if ((size_t)from % 16 == 0) from[i] = 1", False),
            ("*(float*)((size_t)from & ~15UL) = 1", False),
            ("*saved = (size_t)from", False),
        ]:
            with self.subTest(statement):
                parameters = "float* to, float* __restrict__ from, size_t* saved, int i"
                ptx = self.ptx_of(f"__global__ void k({parameters}) {{ {statement}; *to = *from; }}")
                self.assertEqual("ld.global.nc" in ptx, is_read_only)

    def test_only_what_meets_other_threads_cancels_restrict(self):
        for statement, keeps in [
            ("to[0] = rsqrtf(__expf(from[0])) + min(__popc(i), __dp4a(i, i, 1))", True),
            ("to[0] = __hfma(__half(i), __hadd(__half(from[0]), __half(i)), __half(i))", True),
            ("to[0] = from[0] + __ldg(table)", True),
            ("to[0] = from[0] + __ldcg(table)", False),
            ("to[0] = from[0]; __syncwarp()", False),
            ("to[0] = __shfl_sync(~0U, from[0], 1)", False),
            ("atomicAdd((__half*)to, __half(from[0]))", False),
        ]:
            with self.subTest(statement):
                parameters = "float* __restrict__ to, float* __restrict__ from, int i, const short* table"
                ptx = self.ptx_of(f"__global__ void k({parameters}) {{ {statement}; }}")
                self.assertEqual("ld.global.nc.b32" in ptx, keeps)

    def test_atomics_and_fences_keep_their_scopes_on_amd(self):
        body = "atomicAdd(u, 1); __syncthreads(); atomicXor_block(u, 1); __threadfence(); atomicOr_system(u, 1);"
        dump = self.folder / "ir"
        dump.mkdir()
        self.build(f"__global__ void k(unsigned* u) {{ {body} }}", "-t", "gfx942", PKA_DUMP_IR=str(dump))
        last = max(dump.rglob("*.ll")).read_text()
        self.assertRegex(last, r'atomicrmw add .* syncscope\("agent"\)')
        self.assertRegex(last, r'atomicrmw xor .* syncscope\("workgroup"\)')
        self.assertRegex(last, r"atomicrmw or .* i32 1 monotonic")
        self.assertIn('fence syncscope("workgroup") release', last)
        self.assertIn('fence syncscope("agent") seq_cst', last)


if __name__ == "__main__":
    unittest.main()
