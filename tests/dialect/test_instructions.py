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
