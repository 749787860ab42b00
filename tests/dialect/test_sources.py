"""How `pka build` reads and links several sources."""

import struct
import unittest

from build_case import BUILD, PKA, BuildCase


class Linking(BuildCase):
    def link(self, *sources, flags=("-t", "host"), **options):
        names = [self.write(f"{letter}.cu", source).name for letter, source in zip("abc", sources, strict=False)]
        return self.call(PKA, "build", *names, "-o", "k.pka", *flags, **options)

    def result(self, kernel):
        self.call(PKA, "run", "-d", "host", "k.pka", kernel, "out:i32:1:out.bin")
        return struct.unpack("i", (self.folder / "out.bin").read_bytes())[0]

    def test_a_source_uses_the_functions_and_variables_of_another(self):
        self.link(
            "__device__ int base = 40; __device__ int more(int x) { return x + 2; }",
            "extern __device__ int base; __device__ int more(int); __global__ void k(int* x) { *x = more(base); }",
        )
        self.assertEqual(self.result("k"), 42)

    def test_each_source_keeps_its_own_names_and_macros(self):
        source = """
            #ifndef VALUE
            #define VALUE {0}
            #endif
            __constant__ int table[1] = {{VALUE}};
            __device__ int helper() {{ return 10 * VALUE; }}
            __device__ inline int small() {{ return 100 * VALUE; }}
            __global__ void k{0}(int* x) {{ *x = table[0] + helper() + small(); }}
        """
        self.link(source.format(1), source.format(2), flags=("-t", "host,sm_70,spirv64,gfx942"))
        self.assertEqual([self.result("k1"), self.result("k2")], [111, 222])

    def test_an_instance_is_one_kernel_and_static_kernels_are_two(self):
        source = """
            template <int N> __global__ void shared(int* x) {{ *x = N; }}
            static __global__ void own(int* x) {{ *x = {0}; }}
            void launch{0}() {{ shared<7><<<1, 1>>>(nullptr); }}
        """
        self.link(source.format(1), source.format(2), flags=("-t", "host,sm_70"))
        self.assertEqual([len(names) for names in self.kernel_names()], [3, 3])
        self.assertEqual(self.result("shared"), 7)
        self.assertIn("ambiguous", self.call(PKA, "run", "-d", "host", "k.pka", "own", "zeros:i32:1", status=1))
        symbols = [kernel["symbol"] for kernel in self.images()[0]["kernels"] if "own" in kernel["symbol"]]
        self.assertEqual(sorted(map(self.result, symbols)), [1, 2])

    def test_what_is_defined_twice_and_cannot_be_told_apart_is_refused(self):
        kernel, helper = "__global__ void k() {}", "__device__ int f() { return 1; }"
        self.assertIn("the kernel k is defined in both a.cu and b.cu", self.link(kernel, kernel, status=1))
        user = "__device__ int f();\n__global__ void k(int* x) { *x = f(); }"
        self.assertRegex(self.link(helper, helper, user, status=1), r"c.cu:2:.* f is defined in both a.cu and b.cu")

    def test_only_what_kernels_call_comes_from_the_math_library(self):
        self.require_math_library("sm_70")
        self.link("__global__ void k(float* x) { *x = expf(*x); }", flags=("-t", "sm_70"))
        self.assertNotIn(".func", self.unpack("k.pka", "ptx").read_text())


class HostCode(BuildCase):
    KERNEL = "template <int N> __global__ void k() {}\n"

    def test_a_launch_instantiates_its_kernel_wherever_the_templates_are(self):
        source = f"""
            int early() {{ return 0; }}
            namespace outer {{
            int alsoEarly() {{ return 0; }}
            template <int N> void run();
            int start() {{ run<1>(); return 0; }}
            {self.KERNEL}
            template <int N> void run() {{ k<N><<<1, 1>>>(); }}
            struct Runner {{ void go() {{ k<2><<<1, 1>>>(); }} }};
            }}
        """
        self.build(source, "-t", "sm_70")
        self.assertEqual(self.kernel_names(), [["outer::k<1>", "outer::k<2>"]])

    def test_launch_brackets_may_be_spaced(self):
        source = f"""{self.KERNEL}
            template <typename T> int operator<<(T*, dim3);
            template <> int operator<< <int>(int*, dim3);
            static_assert("<< <"[2] == ' ', "");
            int main() {{ k<1> << <1, 64 >> 1 >> >(); k<2><<<1, 1>> >(); k<3><< < 1, 1 >>>(); }}
        """
        self.build(source, "-t", "sm_70")
        self.assertEqual(self.kernel_names(), [["k<1>", "k<2>", "k<3>"]])

    def test_a_host_function_that_never_ends_hides_no_kernel(self):
        source = "__global__ void first() {}\nvoid host() {\n__global__ void second() {}"
        self.assertRegex(self.build(source, "-t", "sm_70", status=1), r"(?s)expected '}'.*k.cu:2:")

    def test_a_forgiven_error_hides_no_other(self):
        source = "__global__ void a() { oops; }\n__global__ void b(int* x) {\n#pragma unroll\n*x = 1; }"
        self.assertIn("oops", self.build(source, "-t", "sm_70", status=1))

    def test_older_standards_leave_newer_names_free(self):
        source = """
            #include <cooperative_groups.h>
            #include <cuda_bf16.h>
            #include <cuda_fp16.h>
            using namespace std;
            typedef unsigned char byte;
            __global__ void k(byte* x) { *x = __shfl_sync(~0u, min(*x, 1), 0); }
        """
        for standard in ("c++11", "c++14"):
            self.build(source, "-t", "sm_70", "--std", standard)

    def test_the_runtime_headers_are_plain_c_and_cpp(self):
        headers = ("cuda.h", "cuda_profiler_api.h", "cuda_runtime.h", "omp.h")
        self.write("a.c", "".join(f"#include <{header}>\n" for header in headers))
        flags = ("-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-I", BUILD / "lib/pka/compiler/include")
        self.call("cc", "-std=c99", *flags, "a.c")
        self.call("cc", "-std=c++11", "-xc++", *flags, "a.c")


class Strictness(BuildCase):
    def test_a_pointer_is_ordered_against_zero_but_no_other_number(self):
        source = "__global__ void k(int* x) { *x = x < 5; }"
        self.assertIn("between pointer and integer", self.build(source, "-t", "sm_70", status=1))
        source = "__global__ void k(int* x) { *x = x > 0;\noops; }"
        self.assertRegex(self.build(source, "-t", "sm_70", status=1), r"k.cu:2:.*oops")

    def test_a_float_that_is_known_only_at_run_time_is_no_constant(self):
        source = "__global__ void k(float* x) { const float n = *x; constexpr float twice = 2 * n; }"
        self.assertIn("constant expression", self.build(source, "-t", "sm_70", status=1))


class Cccl(BuildCase):
    def test_the_toolkit_is_searched_and_a_missing_library_is_named(self):
        (self.folder / "toolkit/include/cccl/cuda").mkdir(parents=True)
        self.write("toolkit/include/cccl/cuda/std/version", "__global__ void found() {}")
        toolkit = {"CUDA_HOME": str(self.folder / "toolkit"), "PATH": self.path_with()}
        self.build("#include <cuda/std/version>", "-t", "sm_70", **toolkit)
        self.assertEqual(self.kernel_names(), [["found"]])
        output = self.build("\n#include <thrust/sort.h>\n", "-t", "sm_70", status=1, **toolkit)
        self.assertRegex(output, r"k.cu:2:.*<thrust/sort.h>.*install conda-forge's cccl")
        self.assertNotIn("install", self.build("#include <cuda/misspelt>", "-t", "sm_70", status=1, **toolkit))

    def test_a_release_that_calls_the_driver_is_refused(self):
        (self.folder / "new/cuda").mkdir(parents=True)
        self.write("new/cuda/__driver/driver_api.h", "")
        output = self.build("#include <cuda/__driver/driver_api.h>", "-t", "sm_70", "-I", "new", status=1)
        self.assertIn("calls NVIDIA's driver itself", output)


class Families(BuildCase):
    def test_each_family_sees_its_own_macro_however_the_source_asks(self):
        targets = {"HOST": "host", "NVIDIA": "sm_70", "SPIRV": "spirv64", "AMD": "gfx942"}
        for number, test in enumerate(("#if PKA_TARGET_{}", "#ifdef PKA_TARGET_{}", "#if defined(PKA_TARGET_{})")):
            for family in list(targets)[number::3]:
                source = f"__global__ void always() {{}}\n{test.format(family)}\n__global__ void only() {{}}\n#endif"
                self.build(source, "-t", ",".join(targets.values()))
                self.assertEqual(
                    ["only" in names for names in self.kernel_names()], [each == family for each in targets]
                )

    def test_each_nvidia_target_sees_its_own_architecture(self):
        source = "template <int> __global__ void k() {}\ntemplate __global__ void k<__CUDA_ARCH__>();"
        self.build(source, "-t", "gfx942,sm_90,sm_70")
        self.assertEqual(self.kernel_names(), [["k<700>"], ["k<900>"], ["k<700>"]])

    def test_types_and_names_are_known_without_a_host_image(self):
        source = """
            template <typename T> struct Traits { using Real = double; };
            template <typename T> __global__ void aliased(typename Traits<T>::Real* reals) {}
            template __global__ void aliased<int>(double*);
            extern "C" __global__ void plain(const float* values, short count) {}
        """
        self.build(source, "-t", "sm_70,spirv64,gfx942")
        for image in self.images():
            params = {param["name"]: param["type"] for kernel in image["kernels"] for param in kernel["signature"]}
            self.assertEqual(params, {"reals": "double*", "values": "float const*", "count": "short"})

    def test_the_host_takes_flags_and_calls_the_c_library(self):
        source = """
            #include <unistd.h>
            __global__ void k(int* x) {
            #if PKA_TARGET_HOST
              *x = (getpid() > 0) + MORE;
            #endif
            }
        """
        self.build(source, "-t", "sm_70,host", "--host-flag=-DMORE=4", "--host-flag=-march=native")
        self.call(PKA, "run", "-d", "host", "k.pka", "k", "out:i32:1:out.bin")
        self.assertEqual((self.folder / "out.bin").read_bytes(), struct.pack("i", 5))


if __name__ == "__main__":
    unittest.main()
