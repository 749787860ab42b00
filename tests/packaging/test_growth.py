"""What was built against the headers of release 1.0 runs on today's libpka, and on one whose structs have all grown."""

import os
import re
import shutil
import unittest
from pathlib import Path

import c_header
import harness

OLD = harness.ROOT / "tests/packaging/release_1_0"
SIZED_STRUCT = re.compile(r"(\{\n  uint32_t structSize;.*?\n)(\} \w+;)", re.DOTALL)
QUICK_CONFIGS = """
#include <cstdio>
#include "core/launch/shape.h"
int main() {
  pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 1);
  std::printf("%d", pka::isQuickConfig(config));
  config.later[3] = 1;
  std::printf("%d", pka::isQuickConfig(config));
  config.structSize = 64;
  std::printf("%d", pka::isQuickConfig(config));
}
"""


class Today(harness.TestCase):
    prefix = harness.BUILD

    def setUp(self):
        super().setUp()
        self.work.use(self.prefix)
        self.program = self.work.path / "program"
        self.compile(OLD / "program.c", "-L", self.prefix / "lib", "-lpka", "-ldl", "-o", self.program)

    def compile(self, *arguments):
        self.work.run("cc", "-std=gnu99", "-I", OLD, *arguments)

    def run_on(self, device, **variables):
        self.work.write("k.cu", "__global__ void scale(float* x, float factor) { x[threadIdx.x] *= factor; }")
        build = [harness.BUILD / "bin/pka", "build", "k.cu", "-t", "host,sm_75", "-o", "k.pka"]
        self.work.run(*build, LD_LIBRARY_PATH="")
        return self.work.run(self.program, "run", "k.pka", PKA_DEVICE=device, **variables)

    def test_an_old_program(self):
        self.assertEqual(self.run_on("host"), "2000 200 20 2\n")

    def test_an_old_plugin(self):
        source = harness.ROOT / "tests/plugins/third_party/dry_run.c"
        self.compile("-shared", "-fPIC", "-pthread", source, "-o", "libpka_dry_run.so")
        self.assertEqual(self.run_on("dry_run", PKA_PLUGIN_PATH=str(self.work.path)), "2 2 2 2\n")

    def test_plugins_fill_no_more_than_an_old_libpka_has_room_for(self):
        has_pocl = Path(os.environ.get("OCL_ICD_VENDORS", "/nonexistent"), "pocl.icd").exists()
        for backend in ("host", "opencl"):
            with self.subTest(backend):
                if backend == "opencl" and not has_pocl:
                    self.skipTest("PoCL is not installed")
                name = self.work.run(self.program, "ask", self.prefix / f"lib/pka/libpka_{backend}.so")
                self.assertNotEqual(name.strip(), "")

    def test_the_first_symbol_version_holds_the_first_release_s_functions_and_no_others(self):
        symbols = self.work.run("nm", "--dynamic", "--defined-only", self.prefix / "lib/libpka.so.1")
        released = {each.name for each in c_header.parse(OLD / "pka/pka.h") if each.kind == "function"}
        self.assertEqual(set(re.findall(r"(\w+)@@PKA_1\.0$", symbols, re.MULTILINE)) - {"PKA_1"}, released)


class Grown(Today):
    @classmethod
    def setUpClass(cls):
        home = harness.Workspace()
        cls.addClassCleanup(home.close)
        cls.source, cls.prefix = home.path / "source", home.path / "build"
        left_out = shutil.ignore_patterns(".*", "build*", "docs", "tests", "samples")
        shutil.copytree(
            harness.ROOT, cls.source, ignore=lambda at, names: left_out(at, names) if at == str(harness.ROOT) else []
        )
        for header in (cls.source / "include/pka/pka.h", cls.source / "include/pka/plugin.h"):
            text, count = SIZED_STRUCT.subn(r"\1  uint64_t later[4];\n\2", header.read_text())
            assert count == text.count("uint32_t structSize;") > 0, header
            header.write_text(text)
        home.run(
            "cmake", "-S", cls.source, "-B", cls.prefix, "-GNinja", "-DCMAKE_BUILD_TYPE=None", "-DPKA_BUILD_TESTS=OFF"
        )
        home.run(
            "cmake", "--build", cls.prefix, "--parallel", os.cpu_count(), "--target", "pka", "pka_host", "pka_opencl"
        )

    def test_today_s_conformance_suite_and_plugin(self):
        # One case sets the first field past today's config, and expects that libpka does not know it.
        suite = [harness.BUILD / "tests/pka_conformance", "--test-case-exclude=a config may be older and shorter*"]
        self.assertIn(str(self.prefix), self.work.run("ldd", suite[0]))
        self.assertIn("Status: SUCCESS", self.work.run(*suite, PKA_PLUGIN_PATH=str(harness.BUILD / "lib/pka")))

    def test_an_old_config_takes_the_fast_path_and_a_new_one_unless_it_asks_for_more(self):
        folders = ["-I", self.source / "include", "-I", self.source / "src"]
        self.work.run("c++", "-std=c++20", "-O1", *folders, self.work.write("quick.cpp", QUICK_CONFIGS), "-o", "quick")
        self.assertEqual(self.work.run("./quick"), "101")


if __name__ == "__main__":
    unittest.main()
