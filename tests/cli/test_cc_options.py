"""`pka cc` reads nvcc's command lines, and gives each flag its meaning."""

import os
import unittest

from cc_case import PRINTER, CcCase

KERNEL = "__global__ void k(int* out) {\n#ifdef __CUDA_ARCH__\n*out = __CUDA_ARCH__;\n#endif\n}"


class Refusals(CcCase):
    def setUp(self):
        super().setUp()
        self.write("a.cu", "int main() {}")

    def test_bad_command_lines_name_their_cause(self):
        for words, arguments in [
            ("unknown option --no-such-flag", ["--no-such-flag", "a.cu"]),
            ("-o needs a value", ["a.cu", "-o"]),
            ("-c takes no value", ["-c=1", "a.cu"]),
            ("-rdc: the value must be one of true, false, and not 'yes'", ["-rdc=yes", "a.cu"]),
            ("-std: the value must be one of", ["-std=c++2x", "a.cu"]),
            ("-dlcm=cg", ["-Xptxas", "-v,-dlcm=cg", "a.cu"]),
            ("unknown architecture 'sm_'", ["-arch=sm_", "a.cu"]),
            ("unknown target 'gpu'", ["--pka-target=gpu", "a.cu"]),
            ("a quote is never closed", ["-Xcompiler", "'-O2", "a.cu"]),
            ("-fatbin: pka cc does not write", ["-fatbin", "a.cu"]),
            ("-x takes cu, c++ or c", ["-x", "fortran", "a.cu"]),
            ("several sources", ["-c", "a.cu", "a.cu", "-o", "a.o"]),
            ("there is no file to build", []),
        ]:
            with self.subTest(words):
                self.refuses(words, *arguments)
        self.refuses("there is no file b.cu", "b.cu", status=1)

    def test_an_options_file_that_names_itself(self):
        self.write("flags", "@flags")
        self.refuses("seems to name itself", "@flags")

    def test_a_source_is_never_overwritten(self):
        self.write("b.cu", "// valuable")
        self.refuses("a.cu", "a.cu", "-o", "./a.cu")
        self.refuses("b.cu", "-o", "b.cu", "a.cu")
        self.assertEqual((self.folder / "b.cu").read_text(), "// valuable")

    def test_a_failed_build_keeps_the_old_output_and_shows_the_line(self):
        self.write("a.cu", "int main() {\n  return missing;\n}")
        self.write("program", "old")
        self.assertIn("a.cu:2:10: error", self.cc("a.cu", "-o", "program", status=1).stderr)
        self.assertEqual((self.folder / "program").read_text(), "old")


class Meanings(CcCase):
    def value(self, expression, *flags, x="0"):
        self.write("print.cu", f"#define VALUE {expression}\n{PRINTER}")
        self.cc("print.cu", *flags)
        return self.execute("./a.out", x)

    def test_macros_headers_and_lists_as_nvcc_splits_them(self):
        (self.folder / "my headers").mkdir()
        self.write("my headers/first.h", "#define FIRST 1")
        self.write("flags", '\ufeff-I "my headers"\r\n-include first.h\r\n'.encode())
        flags = ["--options-file", "flags", "-DA=20,B=300", '-DTEXT="x,y"', "-DSUM(a,b)=a+b", "-DGONE", "-UGONE"]
        flags += ["-Xcompiler", "-DC=50000 -Wall,-funsigned-char"]
        self.assertEqual(self.value("FIRST + SUM(A, B) + 1000 * sizeof(TEXT) + C + ('\\xff' < 0)", *flags), "54321")

    def test_subnormals_are_kept_unless_flushed(self):
        self.assertEqual(self.value("x * 0.5f != 0", x="2e-38"), "1")
        self.assertEqual(self.value("x * 0.5f != 0", "--ftz=true", x="2e-38"), "0")

    def test_fmad_false_rounds_each_product(self):
        self.assertEqual(self.value("x * x - 1.00048828125f", "-fmad", "false", x="1.000244140625"), "0")

    def test_flags_come_from_nvccs_variables_too(self):
        self.write("print.cu", PRINTER)
        variables = os.environ | {"NVCC_PREPEND_FLAGS": "-DVALUE=7", "NVCC_APPEND_FLAGS": "--pka-target=host"}
        self.assertEqual(self.pka("cc", "-run", "print.cu", env=variables).stdout, "7")

    def test_flags_for_nvidia_reach_the_ptx(self):
        self.write("k.cu", KERNEL + "__global__ void d(float* x) { x[0] = x[0] / x[1] * x[2] + x[3]; }")
        self.cc(
            "-ptx", "k.cu", "-arch=sm_80", "--maxrregcount", "40", "--prec-div=false", "--fmad=false", targets="nvidia"
        )
        ptx = (self.folder / "k.ptx").read_text()
        for expected in [".target sm_80", "800", ".maxnreg 40"]:
            self.assertIn(expected, ptx)
        self.assertNotRegex(ptx, r"div\.rn|fma")

    def test_arch_chooses_nvidias_images_and_keeps_the_others(self):
        self.write("k.cu", KERNEL)
        gencode = ["-gencode", "arch=compute_61,code=sm_61", "--generate-code=arch=compute_80,code=[compute_80,sm_86]"]
        self.pka("cc", "-c", "k.cu", *gencode)
        targets = {image["target"] for image in self.images("k.o")}
        self.assertEqual({target for target in targets if target.startswith("sm_")}, {"sm_61", "sm_80"})
        self.assertLessEqual({"gfx942", "gfx1100", "spirv64"}, targets)

    def test_a_make_rule_lists_both_sides_headers(self):
        self.write("on host.h", "")
        self.write("device.h", "")
        self.write("a.cu", '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include "on host.h"\n#endif')
        self.cc("-c", "a.cu", "-MMD", "-MP")
        words = (self.folder / "a.d").read_text().replace("\\\n", "").replace("\\ ", "_").replace("./", "").split()
        self.assertEqual(words[0], "a.o:")
        self.assertCountEqual(words[1:], ["a.cu", "device.h", "on_host.h", "device.h:", "on_host.h:"])


if __name__ == "__main__":
    unittest.main()
