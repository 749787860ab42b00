"""Inline PTX that is malformed, or that only an NVIDIA GPU can run."""

import unittest

from build_case import BuildCase

# Each is the text of an asm statement with a 32-bit %0 and a pointer %1, and what the error must say.
REFUSED = [
    ("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;", "the instruction movmatrix is not supported"),
    ("ld.param.u32 %0, [%1];", '"ld.param.u32 %0, [%1];", the modifier .param is not supported'),
    ("add.u32 %0, %0, 1; vadd.u32.u32.u32.sat %0, %0, %0;", '"vadd.u32.u32.u32.sat %0, %0, %0;", the modifier .sat'),
    ("bar.sync 1, 64;", "a barrier for a given number of threads"),
    ("mov.u32 %0, %%envreg3;", "%envreg3 is neither a declared nor a supported register"),
    ("{ .reg .u32 t; } mov.u32 %0, t;", "t is neither"),
    (".shared .u32 s;", "the directive .shared"),
    ("mul.u32 %0, %0, %0;", "mul needs one of these modifiers: lo hi wide"),
    ("popc.b16 %0, %0;", "popc is supported for these types: b32 b64"),
    ("add.u32 %0, %0;", "too few operands"),
    ("not.b32 %0, %0, %0;", "too many operands"),
    ("add.u64 %0, %1, 1;", "%0 has 32 bits, where 64 are needed"),
    ("ld.v2.u32 {%0}, [%1];", "operand 1 has 1 parts, not 2"),
    ("add.u32 %0, %0 1;", "expected ';' at \"1\""),
    ("mov.u32 %0, 1 / 0;", "divided by zero"),
    ("mov.u32 %0, " + "(" * 50000 + ";", "nested more than 64 deep"),
    ("bra ELSEWHERE;", "the label is not in this asm statement"),
    ("}", "this brace closes nothing"),
]


def kernel_with(text):
    return f'__global__ void k(int* x) {{\n  asm volatile("{text}" : "+r"(*x) : "l"(x));\n}}\n'


class InlinePtx(BuildCase):
    def test_an_error_has_the_line_the_reason_and_the_way_out(self):
        for text, words in REFUSED:
            with self.subTest(text[:60]):
                output = self.build(kernel_with(text), "-t", "host", status=1)
                for part in ("k.cu:2:", words, "#if PKA_TARGET_NVIDIA"):
                    self.assertIn(part, output)
                self.assertLess(len(output), 1000)

    def test_nvidia_takes_what_the_others_refuse(self):
        self.assertIn("bar.sync 1, 64;", self.ptx_of(kernel_with("bar.sync 1, 64;"), "sm_70"))

    def test_a_carry_cannot_cross_a_recursive_call(self):
        source = """__device__ int sum(int n) {
                      asm volatile("addc.cc.u32 %0, %0, 0;" : "+r"(n));
                      return n > 0 ? sum(n - 2) * 3 : 0;
                    }
                    __global__ void k(int* x) { *x = sum(*x); }"""
        self.assertRegex(self.build(source, "-t", "host", status=1), "k.cu:2:.*carry .* recursive")


if __name__ == "__main__":
    unittest.main()
