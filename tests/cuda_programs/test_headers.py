"""The runtime's headers against the library, and in a project's plain C and C++ files: test_headers.py [TOOLKIT]."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

import harness

INCLUDE = Path(__file__).resolve().parents[2] / "src/compiler/include"
TOOLKIT = sys.argv.pop(1) if len(sys.argv) > 1 else None
LANGUAGES = [["gcc", "-xc", "-std=c99"], ["g++", "-xc++", "-std=c++11"]]
HEADERS = ["cuda_runtime.h", "cuda.h", "cuda_profiler_api.h", "cuComplex.h", "cuda_bf16.h", "math_constants.h"]


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def including(*headers):
    return "".join(f"#include <{header}>\n" for header in headers)


class Headers(unittest.TestCase):
    def compiles(self, text, *flags):
        for compiler in LANGUAGES:
            result = run(*compiler, "-Wall", "-Werror", "-fsyntax-only", *flags, f"-I{INCLUDE}", "-", text=text)
            self.assertEqual(result.returncode, 0, result.stderr[:3000])

    def test_they_are_c_and_cpp(self):
        self.compiles(including(*HEADERS))
        self.compiles(including(*HEADERS), "-DCUDA_API_PER_THREAD_DEFAULT_STREAM")

    def test_a_library_finds_them_in_place_of_the_toolkits(self):
        if TOOLKIT is None:
            self.skipTest("the CUDA toolkit has no cuBLAS")
        for header in ["cublas_v2.h", "cublasLt.h"]:
            self.compiles(including(header, *HEADERS), f"-isystem{INCLUDE}/libraries", f"-idirafter{TOOLKIT}")

    def test_each_function_is_exported_or_marked_as_lacking(self):
        symbols = run("nm", "--dynamic", "--defined-only", harness.BUILD / "lib/libpka_cudart.so").stdout
        exported = set(re.findall(r" T (\w+)@@PKA_CUDART_", symbols))
        self.assertEqual(len(exported), symbols.count(" T "))
        self.assertEqual([name for name in exported if re.match("cu[A-Z]", name)], [], "libcuda has these names")
        code = run("g++", "-xc++", "-E", "-P", "-DPKA_CC", f"-I{INCLUDE}", "-", text=including(*HEADERS)).stdout
        declared = {
            name if name.startswith(("cuda", "__cuda")) else f"pka_{name}": "error(" in marks
            for marks, name in re.findall(r'extern "C" ([^;{]*?)\b(_*cu\w+)\(', code)
        }
        self.assertGreater(len(declared), 100)
        self.assertEqual([name for name, is_lacking in declared.items() if is_lacking == (name in exported)], [])

    def test_a_call_of_a_lacking_function_fails_by_name(self):
        text = including("cuda.h") + "void f(CUcontext c) { cuCtxSetCurrent(c); }"
        result = run("gcc", "-xc", "-S", "-o-", "-DPKA_CC", f"-I{INCLUDE}", "-", text=text)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr, "cuCtxSetCurrent.*pka's CUDA runtime lacks")


if __name__ == "__main__":
    unittest.main()
