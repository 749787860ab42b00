"""Math that should be fast uses the GPU's own instructions, and math in float needs no double."""

import struct
import unittest

from build_case import BUILD, PKA, BuildCase, needs

FAST_FORMS = """
#include <cuda_bf16.h>
__global__ void fast(float* x) { x[0] = __fdividef(__sinf(x[1]), __expf(x[2])) + __log2f(x[3]); }
__global__ void pairs(half2* h) { h[0] = __hfma2(h[1], h[2], h[3]), h[4] = __hadd2_rn(h[5], h[6]); }
__global__ void brain(nv_bfloat162* b) { b[0] = __hmax2(__hfma2(b[1], b[2], b[3]), b[4]); }
"""


class Instructions(BuildCase):
    def test_nvidia(self):
        code = self.ptx_of(FAST_FORMS)
        for name in ["sin.approx", "ex2.approx", "lg2.approx", "div.approx"]:
            self.assertIn(f"{name}.f32", code)
        for name in ["fma.rn.f16x2", "add.rn.f16x2", "fma.rn.bf16x2", "max.bf16x2"]:
            self.assertIn(name, code)
        self.assertNotRegex(code, r"\b(bra|call|cvt)\b")

    @needs("llvm-objdump-22")
    def test_amd(self):
        self.build(FAST_FORMS, "-t", "gfx942")
        code = self.call("llvm-objdump-22", "-d", self.unpack("k.pka", "hsaco"))
        for name in ["v_sin_f32", "v_exp_f32", "v_log_f32", "v_rcp_f32", "v_pk_fma_f16", "v_pk_add_f16"]:
            self.assertIn(name, code)
        self.assertNotIn("v_div_", code)

    @needs("ptxas")
    def test_nvidias_assembler_accepts_every_function(self):
        self.call(PKA, "unpack", BUILD / "tests/dialect/math_float.pka", "-o", "images")
        for target, gpu in [("sm_70", "sm_75"), ("sm_90", "sm_90")]:
            self.call("ptxas", "-O0", f"-arch={gpu}", next(self.folder.glob(f"images/*{target}.ptx")))

    def test_only_functions_of_double_need_it_in_spirv(self):
        declares_float64 = struct.pack("<HHI", 17, 2, 10)
        for kind in ["float", "double"]:
            self.call(PKA, "unpack", BUILD / f"tests/dialect/math_{kind}.pka", "-o", kind)
            capabilities = next(self.folder.glob(f"{kind}/*.spv")).read_bytes()[:200]
            self.assertEqual(declares_float64 in capabilities, kind == "double")


if __name__ == "__main__":
    unittest.main()
