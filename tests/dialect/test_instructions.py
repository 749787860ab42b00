"""Built-ins become the instruction that the GPU has for them, with the scope that the source asks for."""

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
        self.build(f"__global__ void k(float4* v, float* f, unsigned* u) {{ {'; '.join(NVIDIA)}; }}", "-t", "sm_80")
        ptx = self.unpack("k.pka", "ptx").read_text()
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
                self.build(f"{types} __global__ void k({parameters}) {{ {body}; }}", "-t", "sm_80")
                ptx = self.unpack("k.pka", "ptx").read_text()
                self.assertNotRegex(ptx, r"(ld|st)\.\S*[bu]8\b")
                for instruction in instructions:
                    self.assertIn(instruction, ptx)

    def test_only_what_meets_other_threads_cancels_restrict(self):
        for statement, keeps in [
            ("to[0] = rsqrtf(__expf(from[0])) + min(__popc(i), __dp4a(i, i, 1))", True),
            ("to[0] = __hfma(__half(i), __hadd(__half(from[0]), __half(i)), __half(i))", True),
            ("to[0] = from[0]; __syncwarp()", False),
            ("to[0] = __shfl_sync(~0U, from[0], 1)", False),
            ("atomicAdd((__half*)to, __half(from[0]))", False),
        ]:
            with self.subTest(statement):
                parameters = "float* __restrict__ to, float* __restrict__ from, int i"
                self.build(f"__global__ void k({parameters}) {{ {statement}; }}", "-t", "sm_80")
                self.assertEqual("ld.global.nc" in self.unpack("k.pka", "ptx").read_text(), keeps)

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
