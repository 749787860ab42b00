"""The command line of `pka build`, and its errors."""

import os
import shutil
import signal
import struct
import subprocess
import unittest

from build_case import BUILD, PKA, BuildCase, needs

FILL = "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\n"


class Targets(BuildCase):
    def test_the_default_is_every_kind_of_device_and_the_bytes_are_reproducible(self):
        self.assertEqual(self.build(FILL), "")
        formats = [image["format"] for image in self.images()]
        self.assertEqual(formats, ["host", "ptx", "spirv", *(8 * ["hsaco"]), "host"])
        self.call(PKA, "build", "k.cu", "-o", "again.pka")
        self.assertEqual((self.folder / "k.pka").read_bytes(), (self.folder / "again.pka").read_bytes())

    def test_an_installation_without_the_compiler_says_what_to_install_and_what_it_lacks(self):
        shutil.copytree(
            BUILD / "lib", self.folder / "lib", ignore=shutil.ignore_patterns("pka-compiler", "*.pka", "*.a")
        )
        (self.folder / "bin").mkdir()
        bare = shutil.copy(PKA, self.folder / "bin")
        self.write("k.cu", FILL)
        self.assertIn("install LLVM 22", self.call(bare, "build", "k.cu", "-o", "k.pka", status=1))
        self.assertRegex(
            self.call(bare, "info", LD_LIBRARY_PATH=""), "(?s)self_test.pka is missing.*transfer.pka is missing"
        )
        self.build(FILL, "-t", "host")
        self.call(bare, "run", "-d", "host", "k.pka", "fill", "out:i32:4:out.bin", LD_LIBRARY_PATH="")

    def test_no_program_need_be_in_the_path(self):
        self.build(FILL, "-t", "host,sm_70,spirv64,gfx90a:xnack-", PATH=self.path_with())
        self.assertEqual([image["target"] for image in self.images()][1:], ["sm_70", "spirv64", "gfx90a:xnack-"])

    def test_a_missing_math_library_matters_only_to_a_source_that_calls_it(self):
        self.write("ocml/ocml.bc", "")
        flags = ("-t", "gfx942", "--ocml", "ocml")
        self.build("__global__ void k(float* x) { assert(*x > 0); *x = sqrtf(*x); }", *flags)
        output = self.build("__global__ void k(float* x) { *x = sinf(*x); }", *flags, status=1)
        self.assertIn("sin needs AMD's ocml for gfx942", output)

    @needs("nvcc")
    def test_nvcc_and_pka_agree_on_kernels_that_they_mangle_differently(self):
        source = f"static {FILL} namespace {{ __global__ void hidden(float) {{}} }}"
        self.build(source, "-t", "host,sm_80,sm_90-real", "--compiler", "nvcc")
        images = self.images()
        self.assertEqual([image["format"] for image in images], ["host", "ptx", "cubin"])
        self.assertEqual(self.kernel_names(), 3 * [self.kernel_names()[0]])
        self.assertEqual(len(images[1]["kernels"]), 2)

    @needs("nvcc")
    def test_nvcc_takes_commas_in_macros_and_paths(self):
        self.write("a, b/value.h", "constexpr int kValue = 1;")
        self.write("a, b/first.cu", "#include <value.h>")
        self.write("k.cu", "template <int, int> __global__ void k() {}\ntemplate __global__ void k<PAIR>();")
        flags = ("-t", "sm_80", "--compiler", "nvcc", "-DPAIR=kValue,2", "-I", "a, b")
        self.call(PKA, "build", "a, b/first.cu", "k.cu", "-o", "k.pka", *flags)
        self.assertEqual(self.kernel_names(), [["k<1, 2>"]])

    def test_a_kernel_may_be_for_one_target_alone(self):
        self.build(f"#if PKA_TARGET_NVIDIA\n{FILL}#endif", "-t", "host,sm_70")
        self.assertEqual(self.kernel_names(), [[], ["fill"]])


class Sources(BuildCase):
    def test_a_source_as_windows_saves_it(self):
        (self.folder / "noyau é.cu").write_bytes(b"\xef\xbb\xbf// caf\xe9\r\n__global__ void \\\r\n k() {}\r\n")
        self.call(PKA, "build", "noyau é.cu", "-o", "k.pka", "-t", "host")
        self.assertEqual(self.kernel_names(), [["k"]])

    def test_macros_folders_and_several_sources(self):
        self.write("some headers/value.h", "constexpr int kValue = BASE + 2;")
        self.write("first.cu", '#include "value.h"\n__device__ int value() { return kValue; }')
        self.write("k.cu", "__device__ int value();\n__global__ void store(int* out) { *out = value(); }")
        flags = ("-t", "host", "-DBASE=40", "-I", "some headers", "--depfile", "k.d")
        self.call(PKA, "build", "first.cu", "k.cu", "-o", "k.pka", *flags)
        self.call(PKA, "run", "-d", "host", "k.pka", "store", "out:i32:1:out.bin")
        self.assertEqual(struct.unpack("i", (self.folder / "out.bin").read_bytes()), (42,))
        self.assertIn(r"some\ headers/value.h", (self.folder / "k.d").read_text())

    @needs("make")
    def test_any_path_works_as_a_source_and_in_a_make_rule(self):
        self.write("k.cu", FILL)
        for name in ('3.5" disk', "run-12:30", "a|b", "100%", "$HOME #1", "back\\slash"):
            self.write(f"{name}/a.cu", "__global__ void a() {}")
            flags = ("-o", "k.pka", "-t", "host", "--depfile", "k.d")
            self.call(PKA, "build", f"{name}/a.cu", "k.cu", *flags, TMPDIR=str(self.folder / name))
            self.assertEqual(self.kernel_names(), [["a", "fill"]])
            self.call("make", "-f", "k.d")
        self.write("a;b/a.cu", FILL)
        self.assertIn("a make rule cannot name", self.call(PKA, "build", "a;b/a.cu", *flags, status=1))

    def test_every_form_of_declaration_gives_the_same_signature_on_each_target(self):
        self.require_math_library("sm_70")
        source = r"""
            #include <algorithm>
            #include <array>
            #include <cassert>
            #include <cmath>
            #include <cstdio>
            #include <cstring>
            #include <type_traits>
            const char* const text = R"x(__global__ void no() { ")x";
            __global__ void declared(int*, int = 3);
            void __global__ declared(int* out, int n) { char c = '}'; *out = std::max(n, 1'000) + c; }
            __launch_bounds__(64, 2) __global__ void bounded(void) { assert(threadIdx.x < 64); }
            namespace outer { extern "C" __global__ void plain(const unsigned long, std::array<int, 2> pair) {} }
            template <int N> __global__ std::enable_if_t<N < 4> small(float* x) { *x = std::exp(*x) + M_PI; }
            template __global__ void small<3>(float*);
            template <typename T> __global__ void special(T) {}
            template <> __global__ void special<char>(char) { printf("}"); }
            __global__ void overloaded(int) {}
            __global__ auto overloaded(float) -> void {}
        """

        def signatures(image):
            return {kernel["symbol"]: [param["size"] for param in kernel["signature"]] for kernel in image["kernels"]}

        self.assertEqual(self.build(source, "-t", "host,sm_70,spirv64,gfx942"), "")
        host, *others = map(signatures, self.images())
        self.assertEqual(others, 3 * [host])
        self.assertEqual(len(host), 7)

    def test_each_form_of_bounds_test_guards_the_right_threads(self):
        source = """
            #define INDEX blockIdx.x * blockDim.x + threadIdx.x
            __global__ void below(int* out, int n) { int i = INDEX; if (i < n) out[i] = i + 1; }
            __global__ void leave(int* out, int n) { auto i = INDEX; if (i >= n || i == 2) return; out[i] = i + 1; }
            __global__ void minus(int* out, int n) { size_t i = INDEX; if (i < n - 9) out[i] = i + 1; }
            __global__ void wrap(int* out, int n) { unsigned char i = INDEX; if (i < n) out[i] = i + 1; }
            __global__ void again(int* out, int n) { int i = INDEX; if (i < n) out[i] = i + 1; n = 0; }
        """
        self.build(source, "-t", "host")
        for kernel, bound, written in (
            ("below", 131, range(131)),
            ("below", -1, ()),
            ("leave", 128, set(range(128)) - {2}),
            ("minus", 130, range(121)),
            ("wrap", 400, range(256)),
            ("again", 129, range(129)),
        ):
            arguments = ("out:i32:320:out.bin", f"i32:{bound}")
            self.call(PKA, "run", "-d", "host", "-g", "5", "-b", "64", "k.pka", kernel, *arguments)
            out = struct.unpack("320i", (self.folder / "out.bin").read_bytes())
            self.assertEqual(list(out), [i + 1 if i in written else 0 for i in range(320)], kernel)


class Errors(BuildCase):
    def test_wrong_usage(self):
        for flags, words in (
            (("-t", "sm80"), "unknown target 'sm80'"),
            (("-t", "host,"), "unknown target ''"),
            (("--compiler", "hipcc"), "--compiler takes nvcc"),
            (("--std", "gnu++2z"), "--std takes"),
        ):
            self.assertIn(words, self.build(FILL, *flags, status=2))

    def test_no_output_replaces_a_source_or_the_other_output(self):
        self.assertIn("is also an input", self.build(FILL, "--depfile", "k.cu", status=2))
        self.assertIn("the same file", self.build(FILL, "--depfile", "./k.pka", status=2))
        self.assertIn("is also an input", self.call(PKA, "build", "k.cu", "-o", "./k.cu", status=2))
        self.assertIn("folder does not exist", self.call(PKA, "build", "k.cu", "-o", "absent/k.pka", status=1))
        self.assertIn("absent/k.d", self.build(FILL, "-t", "host", "--depfile", "absent/k.d", status=1))
        self.assertEqual(os.listdir(self.folder), ["k.cu"])

    def test_bad_files(self):
        self.assertIn("absent.cu", self.call(PKA, "build", "absent.cu", "-o", "k.pka", status=1))
        self.assertIn("pka pack", self.call(PKA, "build", PKA, "-o", "k.pka", status=1))
        self.assertIn("cannot find the compiler", self.build(FILL, "--compiler", "/absent/nvcc", status=1))
        self.assertIn(
            "needs a launch or an instantiation", self.build(f"template <int> {FILL}", "-t", "host", status=1)
        )
        self.assertIn("expected '}'", self.build("__global__ void k() {", "-t", "host", status=1))

    def test_what_is_not_kernel_source_is_named(self):
        for content, words in (
            (FILL.encode("utf-16"), "save it as UTF-8"),
            (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"),
            (b"// Generated\n.version 8.0\n.target sm_80\n", "pka pack"),
        ):
            (self.folder / "k.cu").write_bytes(content)
            self.assertIn(words, self.call(PKA, "build", "k.cu", "-o", "k.pka", "-t", "host", status=1))
        self.assertIn("is a pipe", self.call("sh", "-c", 'cat k.cu | "$0" build /dev/stdin -o k.pka', PKA, status=1))

    def test_a_failed_build_names_the_line_and_leaves_the_old_bundle_and_no_litter(self):
        self.write("k.pka", "old")
        (self.folder / "tmp").mkdir()
        source = "\n__global__ void k(int a,\n int b) {\n oops; }"
        self.assertIn("k.cu:4:", self.build(source, "-t", "host", status=1, TMPDIR=str(self.folder / "tmp")))
        self.assertEqual((self.folder / "k.pka").read_text(), "old")
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_signal_ends_the_compiler_and_leaves_the_old_bundle_and_no_litter(self):
        # The compiler cannot finish while nobody closes the other end of the header.
        os.mkfifo(self.folder / "endless.h")
        self.write("k.cu", f'#include "endless.h"\n{FILL}')
        self.write("k.pka", "old")
        (self.folder / "tmp").mkdir()

        def interrupt(handling, name):
            command = ("env", handling, f"TMPDIR={self.folder}/tmp", PKA, "build", "k.cu", "-o", "k.pka", "-t", "host")
            build = subprocess.Popen(command, cwd=self.folder)
            header = open(self.folder / "endless.h", "wb", buffering=0)  # noqa: SIM115
            self.addCleanup(header.close)
            build.send_signal(getattr(signal, "SIG" + name))
            return build, header

        for name in ("HUP", "INT", "TERM"):
            build, header = interrupt("--default-signal", name)
            self.assertEqual(build.wait(), -getattr(signal, "SIG" + name))
            self.assertRaises(BrokenPipeError, header.write, b" ")
            header.close()
            self.assertEqual((self.folder / "k.pka").read_text(), "old")
            self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        build, header = interrupt("--ignore-signal=HUP", "HUP")
        header.close()
        self.assertEqual(build.wait(), 0)
        self.assertEqual(self.kernel_names(), [["fill"]])

    def test_what_a_target_cannot_do(self):
        for target, before, body, words in (
            ("gfx9999", "", "", "does not know the processor gfx9999"),
            ("sm_70", "__constant__ int c[20000];", "*x = c[*x];", "80000 bytes of __constant__"),
            ("host", "", "volatile __shared__ char s[300000]; s[*x] = 1;", "300000 bytes of static shared memory"),
            ("host", "", "volatile char s[300000]; s[*x] = 1;", "frame"),
        ):
            with self.subTest(target=target, body=body):
                output = self.build(f"{before} __global__ void k(int* x) {{ {body} }}", "-t", target, status=1)
                self.assertIn(f"target {target}: ", output)
                self.assertIn(words, output)


if __name__ == "__main__":
    unittest.main()
