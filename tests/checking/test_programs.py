"""The checks in whole programs: those from pka cc, and the samples."""

import unittest

from build_case import BUILD, PKA, TESTS, BuildCase

STORE = "__device__ void store(int* values, int i) { values[i] = 1; }\n"
MAIN = """__device__ void store(int* values, int i);
__global__ void fill(int* values) { store(values, threadIdx.x); }
int main(int, char** arguments) {
  int* values;
  cudaMalloc(&values, 32 * sizeof(int));
  fill<<<1, atoi(arguments[1])>>>(values);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 3;
}
"""
WHOLE_GRID = """#include <cooperative_groups.h>
__global__ void swap(int* values, bool waitsAgain) {
  const auto grid = cooperative_groups::this_grid();
  values[grid.thread_rank()] = grid.thread_rank();
  grid.sync();
  const int taken = values[grid.size() - 1 - grid.thread_rank()];
  if (waitsAgain) grid.sync();
  values[grid.thread_rank()] = taken;
}
int main(int count, char**) {
  int *values, blocks;
  cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
  cudaMalloc(&values, blocks * 64 * sizeof(int));
  bool waitsAgain = count == 1;
  void* arguments[] = {&values, &waitsAgain};
  cudaLaunchCooperativeKernel(swap, blocks, 64, arguments);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 3;
}
"""


class Programs(BuildCase):
    def assert_checked(self, place):
        self.assertEqual(self.call("./a.out", "32", PKA_CHECK="1"), "")
        finding = self.call("./a.out", "33", status=3, PKA_CHECK="1")
        self.assertRegex(finding, f"fill at {place}: thread .32, 0, 0. .* of argument 0 .values., which has 128 bytes")

    def test_one_source(self):
        self.write("main.cu", MAIN + STORE)
        self.call(PKA, "cc", "--check", "--pka-target", "sm_80", "main.cu")
        self.assert_checked("main.cu:9")

    def test_sources_that_are_linked_later(self):
        self.write("main.cu", MAIN)
        self.write("store.cu", STORE)
        self.call(PKA, "cc", "--check", "--pka-target", "host", "-dc", "main.cu", "store.cu")
        self.call(PKA, "cc", "main.o", "store.o")
        self.assert_checked("store.cu:1")

    def test_a_grid_s_barrier_orders_only_what_comes_before_it(self):
        self.write("main.cu", WHOLE_GRID)
        self.call(PKA, "cc", "--check", "--pka-target", "host", "main.cu")
        for isa in ({}, {"PKA_HOST_ISA": "baseline"}):
            self.assertEqual(self.call("./a.out", PKA_CHECK="1", **isa), "")
            finding = self.call("./a.out", "bug", status=3, PKA_CHECK="1", **isa)
            self.assertRegex(finding, "swap at main.cu:[68]: .* in a race with .* at main.cu:[68]")

    def test_nothing_is_found_in_the_samples(self):
        for name, arguments in {"mandelbrot": [], "solver": ["21"], "vector_add": []}.items():
            source = TESTS.parents[1] / f"samples/{name}/{name}.cu"
            self.call(PKA, "build", source, "--check", "-t", "sm_70", "-o", "k.pka")
            self.call(BUILD / "samples" / name, "k.pka", *arguments, PKA_CHECK="1")


if __name__ == "__main__":
    unittest.main()
