"""The precompiled prelude is used wherever it can be, and never changes a result."""

import shutil
import unittest

from build_case import BUILD, PKA, BuildCase

SOURCE = """
#include <assert.h>
#include <cuda_runtime.h>
#include <cmath>
__host__ int clamped(int x) { return x < 0 ? 0 : x; }
__device__ int twice(int x);
int twice(int x) { return 2 * x; }
__global__ void k(float* x, int* n) {
  assert(n != nullptr);
  x[threadIdx.x] = std::fabs(x[0]) * x[1] + M_PI;
  atomicAdd(n, __reduce_add_sync(~0u, twice(__CUDA_ARCH__)) + warpSize);
}
"""
# It changes nothing, but the C library's headers mention it.
WITHOUT_PRELUDE = "-D_GNU_SOURCE=1"


class Prelude(BuildCase):
    def uses_prelude(self, *flags, command=PKA):
        self.write("k.cu", SOURCE)
        self.assertEqual(self.call(command, "build", "k.cu", "-o", "k.pka", "--depfile", "k.d", *flags), "")
        return ".pch" in (self.folder / "k.d").read_text()

    def test_the_code_is_the_same_without_it(self):
        self.write("mine/other.h", "")
        for flags in (
            ["-t", "host,spirv64,gfx942"],
            ["-t", "sm_90a", "--std", "c++17", "-DNDEBUG", "-DT=1", "-DM_PI=3", "-Imine"],
            ["-t", "sm_75", "--std", "c++11", "--use_fast_math"],
        ):
            with self.subTest(flags):
                self.assertTrue(self.uses_prelude(*flags))
                bundle = (self.folder / "k.pka").read_bytes()
                self.assertFalse(self.uses_prelude(*flags, WITHOUT_PRELUDE))
                self.assertEqual((self.folder / "k.pka").read_bytes(), bundle)

    def test_a_folder_that_hides_one_of_its_headers(self):
        self.write("mine/string.h", "#include_next <string.h>")
        self.assertFalse(self.uses_prelude("-t", "sm_70", "-Imine"))

    def test_it_moves_with_the_compiler_and_notices_a_changed_header(self):
        moved = self.folder / "moved"
        shutil.copytree(BUILD / "lib/pka/compiler", moved / "lib/pka/compiler", copy_function=shutil.copy)
        (moved / "lib/libpka.so.1").symlink_to(BUILD / "lib/libpka.so.1")
        (moved / "bin").mkdir()
        command = shutil.copy(PKA, moved / "bin")
        self.assertTrue(self.uses_prelude("-t", "sm_70", command=command))
        header = moved / "lib/pka/compiler/include/pka/dialect/warp.h"
        header.write_text(header.read_text().replace("// ", "//!"))
        self.assertFalse(self.uses_prelude("-t", "sm_70", command=command))


if __name__ == "__main__":
    unittest.main()
