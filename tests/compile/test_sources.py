"""What pka.compile makes of a source, its names and its options."""

import warnings
from pathlib import Path

import numpy as np
import pka
from compile_case import CompileCase, result_of, storing

TEMPLATES = """
#include <cstdint>
#include <cuda_fp16.h>
#include <limits>
typedef double real;
enum class Mode { kSmall = 1, kLarge = 1000 };
template <typename T, int Times = 1> __global__ void size(int* out) { *out = Times * sizeof(T); }
template <Mode M> static __global__ void mode(int* out) { *out = int(M); }
namespace { template <typename T> __global__ void digits(int* out) { *out = std::numeric_limits<T>::digits; } }
__global__ void both(int* out) { *out = 1; }
__global__ void both(int* out, int value) { *out = value; }
template <typename T> __device__ int width = sizeof(T);
__device__ int helper() { return 0; }
template <typename T> __global__ void undefined(T*);
"""


class OnAnyDevice(CompileCase):
    def test_each_name_finds_its_instance_after_a_miss_and_a_hit(self):
        long_name = f"size<char, {' + '.join(['1'] * 40)}>"
        expected = {"size<float>": 4, "size<real>": 8, "&size< double,1 >": 8, "size<half, 2 * 8>": 32, long_name: 40}
        expected |= {"mode<Mode::kLarge>": 1000, "digits<std::int16_t>": 15, "static_cast<void (*)(int*)>(both)": 1}
        for _ in range(2):
            module = pka.compile(TEMPLATES, names=[*expected, "size<float>", "&width<short>"])
            self.assertEqual({name: result_of(module[name]) for name in expected}, expected)
            self.assertEqual(module.variable("width<short>", np.int32).numpy()[0], 2)

    def test_an_error_has_the_users_line(self):
        with self.assertRaisesRegex(pka.CompileError, r"^<source>:3:38: error: .*'missing'\n.*out = missing"):
            pka.compile(storing("missing", "\n"))

    def test_fusing_can_be_turned_off(self):
        source = "__global__ void k(float* out, float a, float b) { *out = a * a - b; }"
        kernel = pka.compile(source, options=["--fmad=false"])["k"]
        # The square is 1 + 2**-11 + 2**-24, and only a fused operation keeps the last term.
        self.assertEqual(result_of(kernel, 1 + 2**-12, 1 + 2**-11, dtype=np.float32), 0)

    def test_subnormals_are_flushed_or_the_option_is_refused(self):
        source = "__global__ void k(float* out, float a) { *out = a * 0.5f; }"

        def halved(*options):
            return result_of(pka.compile(source, options=options)["k"], 2.0**-126, dtype=np.float32)

        self.assertEqual(halved("--use_fast_math", "--ftz=false"), 2.0**-127)
        if pka.Device().backend == "cuda":
            self.assertEqual(halved("--ftz=true"), 0)
        else:
            self.assertRaisesRegex(pka.NotSupportedError, "'--ftz=true': only NVIDIA", halved, "--ftz=true")

    def test_architecture(self):
        on_nvidia = pka.Device().backend == "cuda"
        self.assertEqual(self.value(storing("__CUDA_ARCH__"), options=["-arch=compute_75"]), 750 if on_nvidia else 700)


class Arguments(CompileCase):
    def test_each_spelling_of_an_option(self):
        for options in (["-DN=7"], ["-D", "N=7"], ["-D N=7"], ["--define-macro=N=7"], ["-DN=1", "-UN", "-DN=max(3,7)"]):
            self.assertEqual(self.value(storing("N"), options=options), 7, options)
        self.write("a, b/n.h", "#define N 8")
        for options in (["-Ia, b"], ["--include-path", "a, b"], ["-isystem", "a, b"]):
            self.assertEqual(self.value(storing("N", "#include <n.h>"), options=options), 8, options)
        self.assertEqual(self.value(storing("N"), options=["--pre-include=a, b/n.h"]), 8)
        self.assertEqual(self.value(storing("N", '#include "n.h"'), filename=Path("a, b/k.cu")), 8)

    def test_options_that_change_the_language(self):
        self.assertEqual(self.value(storing("__cplusplus"), options=["-std=c++17", "-O3", "--restrict"]), 201703)
        plain_function = storing("five()", "int five() { return 5; }")
        self.assertRaisesRegex(pka.CompileError, "five", pka.compile, plain_function)
        self.assertEqual(self.value(plain_function, options=["-default-device"]), 5)

    def test_an_option_is_never_ignored(self):
        for option, reason in [
            ("--dlink-time-opt", "no such option"),
            ("k.cu", "no such option"),
            ("-", "no such option"),
            ("--fmad=maybe", "true, false, and not 'maybe'"),
            ("-std=c++98", "c\\+\\+20, and not"),
            ("-Xptxas=--fmad=false", "and not '--fmad=false'"),
            ("-arch=gfx942", "sm_90a"),
            ("--use_fast_math=false", "takes no value"),
            ("-I", "needs a value"),
        ]:
            with self.subTest(option), self.assertRaisesRegex(pka.InvalidValueError, rf"^options\[1\] is .*{reason}"):
                pka.compile(storing(1), options=["-w", option])

    def test_warnings_come_from_the_cache_too(self):
        source = storing(1, "\n#warning mind this")
        for _ in range(2):
            with self.assertWarnsRegex(pka.CompileWarning, "^mine.cu:2:2: warning: mind this") as caught:
                pka.compile(source, filename="mine.cu")
            self.assertEqual(caught.filename, __file__)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            pka.compile(source, options=["-w"])
        for options in (["-Werror"], ["-Werror", "all-warnings"]):
            self.assertRaisesRegex(pka.CompileError, "error: mind this", pka.compile, source, options=options)

    def test_a_wrong_name_is_shown_with_its_index(self):
        for name, message in [
            ("size<flaot>", r"names\[1\]:1:6: error: .*'flaot'"),
            ("size", r"names\[1\]:1"),
            ("helper", r"names\[1\]: error: 'helper' is neither a __global__ function"),
            ("undefined<int>", r"names\[1\]: error: 'undefined<int>' is declared, but has no definition"),
            ("size<int>\n#error", r"names\[1\] has a line break"),
            (" ", r"names\[1\] is empty"),
        ]:
            with self.subTest(name), self.assertRaisesRegex(ValueError, message):
                pka.compile(TEMPLATES, names=["size<int>", name])

    def test_a_template_without_a_name_is_explained(self):
        with self.assertRaisesRegex(pka.CompileError, "no kernel; list the instances of a template in `names`"):
            pka.compile("template <typename T> __global__ void k(T*) {}")

    def test_an_error_that_is_found_after_parsing_has_its_line(self):
        with self.assertRaisesRegex(pka.CompileError, r"<source>:2:\d+: error: .*absent"):
            pka.compile(storing("absent()", "__device__ int absent();"))

    def test_text_as_editors_save_it(self):
        source = "\ufeff// é\r\ntemplate <int N> __global__ void k(int* out) { *out = N; }\r\n// the end \\"
        self.assertEqual(self.value(source, names=["k<3>"]), 3)

    def test_types_of_arguments(self):
        self.assertIs(pka.compile(storing(1), device="host").device, pka.Device("host"))
        self.assertRaisesRegex(TypeError, "must be a str, not .*Path", pka.compile, Path("k.cu"))
        self.assertRaisesRegex(TypeError, r"names=\['k<int>'\]", pka.compile, "", names="k<int>")
        self.assertRaisesRegex(TypeError, r"options\[0\] must be a str", pka.compile, "", options=[3])
        self.assertRaisesRegex(TypeError, "pka.Device or a selector", pka.compile, "", 0)
        self.assertRaisesRegex(pka.InvalidValueError, "NUL character at index 1", pka.compile, "a\0")
