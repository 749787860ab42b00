"""The command line of `pka build`, and its errors."""

import os
import shutil
import signal
import struct
import unittest

from build_case import PKA, BuildCase, needs

FILL = "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\n"


class Targets(BuildCase):
    @needs("clang-22")
    def test_the_default_is_every_kind_of_device_and_the_bytes_are_reproducible(self):
        self.assertEqual(self.build(FILL), "")
        self.assertEqual([image["format"] for image in self.images()], ["host", "ptx", "spirv"] + 3 * ["hsaco"])
        self.call(PKA, "build", "k.cu", "-o", "again.pka")
        self.assertEqual((self.folder / "k.pka").read_bytes(), (self.folder / "again.pka").read_bytes())

    def test_a_machine_with_only_gcc_builds_for_the_host_and_says_what_it_left_out(self):
        bare = {"PATH": self.path_with("g++", "as", "ld"), "PKA_DEPS": str(self.folder)}
        output = self.build(FILL, **bare)
        self.assertRegex(output, r"left out sm_70, spirv64, gfx90a, gfx942, gfx1100: .*install clang-22\n$")
        self.assertEqual([image["format"] for image in self.images()], ["host"])
        self.assertIn("target spirv64: there is no clang", self.build(FILL, "-t", "spirv64", status=1, **bare))
        self.assertIn("no compiler", self.build(FILL, "-t", "gfx942", "--skip-missing", status=1, **bare))

    @needs("clang-22")
    def test_the_clang_that_the_scripts_installed_need_not_be_in_the_path(self):
        clang = self.folder / "llvm/bin/clang-22"
        clang.parent.mkdir(parents=True)
        clang.symlink_to(shutil.which("clang-22"))
        self.build(FILL, "-t", "sm_70,gfx942", PATH=self.path_with(), PKA_DEPS=str(self.folder))
        self.assertEqual([image["format"] for image in self.images()], ["ptx", "hsaco"])

    @needs("clang-22")
    def test_a_missing_math_library_matters_only_to_a_source_that_calls_it(self):
        self.write("ocml/ocml.bc", "")
        flags = ("-t", "gfx942", "--ocml", "ocml")
        self.build("__global__ void k(float* x) { *x = sqrtf(*x); }", *flags)
        output = self.build("__global__ void k(float* x) { *x = sinf(*x); }", *flags, status=1)
        self.assertIn("sin needs AMD's ocml for gfx942", output)

    @needs("clang-22")
    def test_hipcc_is_used_on_request(self):
        # A stand-in: the real hipcc is likewise a script around a clang that knows where its libraries are.
        lld = os.path.dirname(os.path.realpath(shutil.which("clang-22")))
        self.write("hipcc", f'#!/bin/sh\ntouch used\nexec clang-22 -nogpulib -B{lld} "$@"\n').chmod(0o755)
        self.build(FILL, "-t", "gfx90a:xnack-", "--compiler", "./hipcc")
        self.assertTrue((self.folder / "used").exists())
        self.assertEqual(self.images()[0]["target"], "gfx90a:xnack-")

    @needs("nvcc")
    def test_nvcc_and_gcc_agree_on_kernels_that_they_mangle_differently(self):
        source = f"static {FILL} namespace {{ __global__ void hidden(float) {{}} }}"
        self.build(source, "-t", "host,sm_80,sm_90-real", "--compiler", "nvcc", "--host-compiler", "g++")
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

    @needs("clang-22")
    def test_a_kernel_may_be_for_one_target_alone(self):
        self.build(f"#if PKA_TARGET_NVIDIA\n{FILL}#endif", "-t", "host,sm_70")
        self.assertEqual(self.kernel_names(), [[], ["fill"]])


class Sources(BuildCase):
    def test_a_source_as_windows_saves_it(self):
        (self.folder / "noyau é.cu").write_bytes(b"\xef\xbb\xbf// caf\xe9\r\n__global__ void \\\r\n k() {}\r\n")
        self.call(PKA, "build", "noyau é.cu", "-o", "k.pka", "-t", "host")
        self.assertEqual(self.kernel_names(), [["k"]])

    def test_only_loading_runs_a_host_object(self):
        marks = (
            'extern "C" int creat(const char*, unsigned); __attribute__((constructor)) void f() { creat("ran", 0600); }'
        )
        self.build(f"{marks}\n__global__ void k() {{}}", "-t", "host")
        self.call(PKA, "pack", "-o", "again.pka", self.unpack("k.pka", "so"))
        self.assertEqual(self.kernel_names("again.pka"), [["k"]])
        self.assertFalse((self.folder / "ran").exists())
        self.call(PKA, "run", "again.pka", "k", "--items", "1", PKA_DEVICE="host")
        self.assertTrue((self.folder / "ran").exists())

    def test_macros_folders_and_several_sources(self):
        self.write("some headers/value.h", "constexpr int kValue = BASE + 2;")
        self.write("first.cu", '#include "value.h"\n__device__ int value() { return kValue; }')
        self.write("k.cu", "__global__ void store(int* out) { *out = value(); }")
        flags = ("-t", "host", "-DBASE=40", "-I", "some headers", "--depfile", "k.d")
        self.call(PKA, "build", "first.cu", "k.cu", "-o", "k.pka", *flags)
        self.call(PKA, "run", "-d", "host", "k.pka", "store", "out:i32:1:out.bin")
        self.assertEqual(struct.unpack("i", (self.folder / "out.bin").read_bytes()), (42,))
        self.assertIn(r"some\ headers/value.h", (self.folder / "k.d").read_text())

    @needs("clang-22")
    def test_every_form_of_declaration_on_the_host_matches_a_gpu_compiler(self):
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
            return {kernel["symbol"]: [param["size"] for param in kernel["params"]] for kernel in image["kernels"]}

        for compiler in ("g++", "clang-22"):
            self.assertEqual(self.build(source, "-t", "host,sm_70", "--host-compiler", compiler), "")
            host, ptx = self.images()
            self.assertEqual(signatures(host), signatures(ptx))
            self.assertEqual(len(host["kernels"]), 7)

    def test_the_vectorised_index_hint_never_changes_an_answer(self):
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
            (("--compiler", "icx"), "--compiler takes"),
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
        self.assertIn("needs an instantiation", self.build(f"template <int> {FILL}", "-t", "host", status=1))
        self.assertIn("middle of a kernel", self.build("__global__ void k() {", "-t", "host", status=1))

    def test_what_is_not_kernel_source_is_named(self):
        for content, words in (
            (FILL.encode("utf-16"), "save it as UTF-8"),
            (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"),
            (b"// Generated\n.version 8.0\n.target sm_80\n", "pka pack"),
            (FILL.encode() + b"int main() { fill<<<1, 1>>>(nullptr); }", "device code only"),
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

    def test_an_interrupted_build_leaves_the_old_bundle_and_no_litter(self):
        self.write("k.cu", FILL)
        self.write("k.pka", "old")
        (self.folder / "tmp").mkdir()
        script = '#!/bin/sh\n[ "$1" = --version ] || kill -s $SIGNAL $PPID\nexec g++ "$@"\n'
        compiler = self.write("interrupting/g++", script)
        compiler.chmod(0o755)
        command = (PKA, "build", "k.cu", "-o", "k.pka", "-t", "host", "--host-compiler", compiler)
        for name in ("HUP", "INT", "TERM"):
            status = -getattr(signal, "SIG" + name)
            self.call("env", "--default-signal", *command, status=status, SIGNAL=name, TMPDIR=str(self.folder / "tmp"))
            self.assertEqual((self.folder / "k.pka").read_text(), "old")
            self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        self.call("env", "--ignore-signal=HUP", *command, SIGNAL="HUP")
        self.assertEqual(self.kernel_names(), [["fill"]])

    @needs("clang-22")
    def test_what_a_target_cannot_do(self):
        recursive = "__device__ int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2) + 1; }"
        undefined = "__device__ int f(int);"
        for target, before, body, words in (
            ("spirv64", recursive, "*x = f(*x);", "f is recursive"),
            ("spirv64", "", 'printf("%d", *x);', "printf works only for"),
            ("gfx942", "", 'printf("%d", *x);', "printf works only for"),
            ("spirv64", "#include <cassert>\n", "assert(*x);", "define NDEBUG"),
            ("spirv64", "", "*x = _BitInt(24)(*x) / _BitInt(24)(x[1]);", "integer of 24 bits"),
            ("spirv64", "", 'asm volatile("exit;");', "inline assembly"),
            ("spirv64", undefined, "*x = f(1);", "uses f, which neither"),
            ("sm_70", undefined, "*x = f(1);", "uses f, which neither"),
            ("gfx942", undefined, "*x = f(1);", "uses f(int), which neither"),
            ("host", undefined, "*x = f(1);", "f(int)"),
            ("host", "", "volatile __shared__ char s[300000]; s[*x] = 1;", "300000 bytes of static shared memory"),
            ("host", "", "volatile char s[300000]; s[*x] = 1;", "frame"),
        ):
            with self.subTest(target=target, body=body):
                output = self.build(f"{before} __global__ void k(int* x) {{ {body} }}", "-t", target, status=1)
                self.assertIn(f"target {target}: ", output)
                self.assertIn(words, output)


if __name__ == "__main__":
    unittest.main()
