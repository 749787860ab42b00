"""pka_add_kernels in a project of its own."""

import shutil
import time
import unittest

from build_case import PKA, TESTS, BuildCase

PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(user C)
include("{TESTS.parents[1]}/cmake/PkaKernels.cmake")
add_executable(dump dump.c)
pka_add_kernels(my-kernels SOURCES k.cu TARGETS host DEFINES "SUFFIX=_one" INCLUDE_DIRS headers EMBED dump)
"""
DUMP = """
#include <stdio.h>
#include "my-kernels.pka.h"
int main(void) { return fwrite(my_kernels_pka, my_kernels_pka_size, 1, fopen("dumped.pka", "wb")) != 1; }
"""
FIND_CLANG = f"""
include("{TESTS.parents[1]}/cmake/PkaKernels.cmake")
message(STATUS "${{PKA_KERNEL_CLANG}}")
"""


class AddKernels(BuildCase):
    def test_an_embedded_bundle_follows_its_headers(self):
        self.write("CMakeLists.txt", PROJECT)
        self.write("dump.c", DUMP)
        self.write("k.cu", "#include <name.h>\n__global__ void CALL(SUFFIX)() {}")
        self.call("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DPKA_KERNEL_TOOL={PKA}")
        for name in ("first", "second"):
            time.sleep(0.05)  # file times advance in ticks
            self.write("headers/name.h", f"#define PASTE(a) {name}##a\n#define CALL(a) PASTE(a)\n")
            self.call("cmake", "--build", "build")
            self.call("build/dump")
            self.assertEqual(self.kernel_names("dumped.pka"), [[f"{name}_one"]])
            self.assertIn("no work to do", self.call("cmake", "--build", "build"))

    def test_the_clang_that_the_scripts_installed_need_not_be_in_the_path(self):
        clang = self.folder / "llvm/bin/clang-22"
        clang.parent.mkdir(parents=True)
        clang.touch(0o755)
        self.write("find.cmake", FIND_CLANG)
        bare = {"PATH": self.path_with(), "PKA_DEPS": str(self.folder)}
        self.assertEqual(self.call(shutil.which("cmake"), "-P", "find.cmake", **bare), f"-- {clang}\n")


if __name__ == "__main__":
    unittest.main()
