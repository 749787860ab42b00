"""pka_add_kernels in a project of its own."""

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

    def test_embedding_into_a_target_that_does_not_exist_yet_says_so(self):
        self.write("CMakeLists.txt", PROJECT.replace("add_executable(dump dump.c)", ""))
        output = self.call("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DPKA_KERNEL_TOOL={PKA}", status=1)
        self.assertIn("must come after the command that defines dump", " ".join(output.split()))


if __name__ == "__main__":
    unittest.main()
