"""`pka cc` builds projects of several files, by hand, with make and with CMake."""

import unittest

from cc_case import CcCase

# Each source has a static kernel and a static variable with the same names as the other's.
COMMON = """
static __device__ int own;
static __global__ void setOwn(int value) { own = value; }
static int ownAfterSetting(int value) {
  setOwn<<<1, 1>>>(value);
  cudaMemcpyFromSymbol(&value, own, sizeof value);
  return value;
}
"""
LIBRARY = (
    COMMON
    + """
__device__ int offset = 40;
int fromLibrary() { return ownAfterSetting(1); }
"""
)
DEVICE_ONLY = "extern __device__ int offset; __device__ int addOffset(int x) { return x + offset; }"
MAIN = (
    COMMON
    + """
#include <cstdio>
extern __device__ int offset;
__device__ int addOffset(int x);
int fromLibrary();
__managed__ int result = 2;
__global__ void compute() { result = addOffset(result + own); }
int main() {
  const int mine = ownAfterSetting(100), theirs = fromLibrary(), newOffset = 30;
  cudaMemcpyToSymbol(offset, &newOffset, sizeof newOffset);
  compute<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("%d %d %d", mine, theirs, result);
}
"""
)
RESULT = "100 1 132"

SQUARE = """
__global__ void square(int* x) { *x *= *x; }
extern "C" void squareOnDevice(int* x) { square<<<1, 1>>>(x); }
"""
C_MAIN = """
#include <cuda_runtime.h>
#include <stdio.h>
void squareOnDevice(int* x);
int main(void) {
  int* x;
  int class = 7;
  cudaMalloc((void**)&x, sizeof class);
  cudaMemcpy(x, &class, sizeof class, cudaMemcpyHostToDevice);
  squareOnDevice(x);
  cudaMemcpy(&class, x, sizeof class, cudaMemcpyDeviceToHost);
  printf("%d", class);
}
"""


class Projects(CcCase):
    def setUp(self):
        super().setUp()
        sources = {"library.cu": LIBRARY, "device_only.cu": DEVICE_ONLY, "main.cu": MAIN}
        for name, text in (sources | {"square.cu": SQUARE, "c_main.c": C_MAIN}).items():
            self.write(name, text)

    def test_relocatable_code_links_from_objects_and_libraries(self):
        self.cc("-dc", "library.cu", "device_only.cu", "main.cu")
        self.cc("-lib", "library.o", "device_only.o", "-o", "libparts.a")
        self.cc("-lparts", "-L.", "main.o", "-o", "program")
        self.assertEqual(self.execute("./program"), RESULT)

        self.cc("-dlink", "main.o", "libparts.a", "-o", "linked.o")
        self.cc("main.o", "linked.o", "libparts.a", "-o", "linked_before")
        self.assertEqual(self.execute("./linked_before"), RESULT)

        self.assertIn("needs_device_link", self.cc("-nodlink", "main.o", "libparts.a", status=1).stderr)
        self.assertIn("addOffset", self.cc("main.o", "library.o", status=1).stderr)
        self.cc("-dc", "device_only.cu", targets="host,spirv64")
        self.assertIn("same -arch", self.cc("main.o", "library.o", "device_only.o", status=1).stderr)

    def test_thrust_compiles_as_relocatable_code(self):
        source = "#include <thrust/fill.h>\nvoid clear(int* x) { thrust::fill_n(thrust::device, x, 8, 0); }"
        self.write("clear.cu", "#include <thrust/execution_policy.h>\n" + source)
        self.cc("-dc", "clear.cu")

    def test_a_shared_library_serves_c_and_cpp(self):
        self.cc("-shared", "square.cu", "-o", "libsquare.so")
        self.cc("c_main.c", "-L.", "-lsquare", "-Xlinker", "-rpath,$ORIGIN")
        self.assertEqual(self.execute("./a.out"), "49")

        self.write(
            "launch.cpp",
            """#include <cuda_runtime.h>
            __global__ void square(int* x);
            int main() {
              int* x;
              cudaMallocManaged(&x, sizeof *x);
              *x = 3;
              void* arguments[] = {&x};
              cudaLaunchKernel(reinterpret_cast<void*>(square), 1, 1, arguments, 0, nullptr);
              cudaDeviceSynchronize();
              return *x != 9;
            }""",
        )
        self.cc("launch.cpp", "./libsquare.so")
        self.execute("./a.out")

    def test_both_compilers_share_one_openmp(self):
        self.write("count.cpp", "#include <omp.h>\nint threadNumber() { return omp_get_thread_num(); }")
        self.write(
            "parallel.cu",
            """#include <omp.h>
            int threadNumber();
            int main() {
              int sum = 0;
              #pragma omp parallel num_threads(3) reduction(+ : sum)
              sum += threadNumber() + 10 * omp_get_thread_num();
              printf("%d", sum);
            }""",
        )
        self.cc("-Xcompiler", "-fopenmp", "parallel.cu", "count.cpp", "-lgomp")
        self.assertEqual(self.execute("./a.out"), "33")

    def test_a_makefile_written_for_the_toolkit(self):
        self.write(
            "Makefile",
            "program: square.o c_main.o\n"
            '\tg++ $^ -o $@ "-L$(CUDA_HOME)/lib64" -lcudart\n'
            "square.o: square.cu\n"
            '\t"$(CUDA_HOME)/bin/nvcc" -O3 -arch=sm_80 -c $<\n'
            "c_main.o: c_main.c\n"
            '\tgcc "-I$(CUDA_HOME)/include" -c $<\n',
        )
        libraries = f"{self.home()}/../.."
        self.execute("make", CUDA_HOME=self.home(), NVCC_APPEND_FLAGS="--pka-target=host", LD_RUN_PATH=libraries)
        self.assertEqual(self.execute("./program"), "49")

    def test_a_cmake_project(self):
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.20)
            project(example LANGUAGES C CUDA)
            find_package(CUDAToolkit REQUIRED)
            set(CMAKE_CUDA_ARCHITECTURES 75 80)
            add_library(parts STATIC library.cu device_only.cu)
            add_executable(separable main.cu)
            set_target_properties(parts separable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
            target_link_libraries(separable PRIVATE parts)
            add_executable(mixed c_main.c square.cu)
            target_link_libraries(mixed PRIVATE CUDA::cudart)""",
        )
        only_host = {"NVCC_APPEND_FLAGS": "--pka-target=host"}
        self.execute("cmake", "-GNinja", "-B", "build", "--toolchain", f"{self.home()}/toolchain.cmake", **only_host)
        self.execute("cmake", "--build", "build", **only_host)
        self.assertEqual(self.execute("build/separable"), RESULT)
        self.assertEqual(self.execute("build/mixed"), "49")
        self.assertIn("no work to do", self.execute("cmake", "--build", "build", **only_host))


if __name__ == "__main__":
    unittest.main()
