"""Installs pka into a fresh prefix, moves it, and builds and runs programs against it in each way that users do."""

import json
import os
import shutil
import unittest
from pathlib import Path

import harness

CONSUMERS = harness.ROOT / "tests/packaging/consumers"
SAMPLE = harness.ROOT / "samples/vector_add"
ALL_RIGHT = r"^(\d+) of \1 sums are right"


class Moved(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = harness.Workspace()
        cls.addClassCleanup(cls.home.close)
        for component in ("runtime", "development"):
            cls.home.run("cmake", "--install", harness.BUILD, "--prefix", "first", "--component", component)
        cls.prefix = cls.home.path / "moved" / "deeper"
        cls.prefix.parent.mkdir()
        (cls.home.path / "first").rename(cls.prefix)
        cls.home.use(cls.prefix)
        cls.bundle = cls.home.path / "vector_add.pka"
        cls.home.run("pka", "build", SAMPLE / "vector_add.cu", "-o", cls.bundle)

    def setUp(self):
        super().setUp()
        self.work.use(self.prefix)

    def build(self, compiler, *arguments):
        self.work.run(self.require(compiler), *arguments, "-o", "program")

    def assert_adds(self, program="./program", **variables):
        output = self.work.run(program, self.bundle, **variables)
        self.assertRegex(output, ALL_RIGHT)
        return output

    def test_no_file_names_the_source_the_build_or_the_first_prefix(self):
        files = [path for path in self.prefix.rglob("*") if path.is_file()]
        self.assertGreater(len(files), 10)
        for path in files:
            content = path.read_bytes()
            if content.startswith(b"\x7fELF"):
                content = self.work.run("readelf", "--dynamic", path).encode()
            elif content.startswith(b"!<arch>"):
                continue
            for folder in (harness.ROOT, harness.BUILD, self.home.path / "first"):
                self.assertFalse(bytes(folder) + b"/" in content, f"{path} names {folder}")

    def test_the_command_finds_its_library_and_plugins(self):
        plugins = json.loads(self.work.run("pka", "info", "--json", LD_LIBRARY_PATH=""))["plugins"]
        host = next(plugin for plugin in plugins if plugin["backend"] == "host")
        self.assertTrue(host["loaded"])
        self.assertTrue((self.prefix / "lib/pka/libpka_host.so").samefile(host["path"]))

    def test_only_pka_s_own_libraries_are_installed(self):
        libraries = list(self.prefix.rglob("*.so*"))
        self.assertIn("libpka.so.1", [path.name for path in libraries])
        # The others are linker scripts with which -lcudart finds pka's runtime, in a folder that no loader searches.
        for path in libraries:
            if not path.name.startswith("libpka"):
                self.assertEqual(path.parent, self.prefix / "lib/pka/compiler/lib64")
                self.assertEqual(path.read_bytes(), b"INPUT(../../../libpka_cudart.so)\n")

    def test_pkg_config_c(self):
        self.build(
            "cc",
            "-std=c99",
            *harness.STRICT,
            SAMPLE / "vector_add.c",
            *self.work.pkg_config("--cflags", "--libs", "pka"),
        )
        self.assert_adds()
        self.assertEqual(f"pka {self.work.run('pkg-config', '--modversion', 'pka')}", self.work.run("pka", "--version"))

    def test_pkg_config_c_with_bare_spirv_on_pocl(self):
        self.require("clang-22")
        if not Path(os.environ.get("OCL_ICD_VENDORS", ""), "pocl.icd").exists():
            self.skipTest("PoCL with SPIR-V is not installed")
        self.build("cc", SAMPLE / "vector_add.c", *self.work.pkg_config("--cflags", "--libs", "pka"))
        self.work.run("pka", "unpack", self.bundle, "-o", "images")
        [image] = (self.work.path / "images").glob("*.spv")
        self.assertRegex(self.work.run("./program", image, PKA_DEVICE="opencl"), ALL_RIGHT)

    def test_pkg_config_cpp(self):
        self.build("c++", "-std=c++20", CONSUMERS / "consumer.cpp", *self.work.pkg_config("--cflags", "--libs", "pka"))
        self.assert_adds()

    def test_pkg_config_fortran(self):
        self.build("gfortran", CONSUMERS / "consumer.f90", *self.work.pkg_config("--cflags", "--libs", "pka-fortran"))
        self.assert_adds()

    def test_pkg_config_fortran_from_source(self):
        source = self.work.pkg_config("--variable=source", "pka-fortran")
        self.build("flang-22", *source, CONSUMERS / "consumer.f90", *self.work.pkg_config("--libs", "pka"))
        self.assert_adds()

    def test_dlopen_c_and_cpp(self):
        for compiler, language in [("cc", "c"), ("c++", "c++")]:
            self.build(
                compiler, "-x", language, SAMPLE / "vector_add_dlopen.c", *self.work.pkg_config("--cflags", "pka")
            )
            self.assertNotIn("libpka", self.work.run("readelf", "--dynamic", "program"))
            self.assertIn("with pka", self.assert_adds())
            # An unusable libpka.so.1 first on the path stands for none, even where the system has one.
            self.work.write("absent/libpka.so.1", "")
            self.assertIn("without pka", self.assert_adds(LD_LIBRARY_PATH="absent"))

    def test_dlopen_fortran(self):
        self.build("gfortran", CONSUMERS / "dlopen.f90", *self.work.pkg_config("--cflags", "pka-fortran"))
        self.assertEqual(self.work.run("./program"), "host\n")

    def find_package(self, *options, **variables):
        shutil.copytree(CONSUMERS, self.work.path / "source")
        shutil.copytree(SAMPLE, self.work.path / "source", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.txt"))
        self.work.environment["LD_LIBRARY_PATH"] = ""
        self.work.run("cmake", "-G", "Ninja", "-S", "source", "-B", "build", *options, **variables)

    def test_find_package_c_and_cpp(self):
        self.find_package()
        self.assertIn("pka 1.", self.work.run("cmake", "--build", "build", "--target", "all", "version"))
        for program in ("build/from_c", "build/from_cpp"):
            self.assertRegex(self.work.run(program, "build/vector_add.pka"), ALL_RIGHT)
        self.assertEqual(self.work.run("build/compiling"), "k(i32)\n")

    def test_find_package_fortran(self):
        self.find_package("-DWITH_FORTRAN=ON", FC=self.require("gfortran"))
        self.work.run("cmake", "--build", "build", "--target", "from_fortran")
        self.assert_adds("build/from_fortran")

    def test_find_package_refuses_what_it_cannot_give(self):
        for request, words in [("2.0", "compatible"), ("COMPONENTS fortran", "enable_language(Fortran)")]:
            project = f"cmake_minimum_required(VERSION 3.25)\nproject(p C)\nfind_package(pka {request} REQUIRED)\n"
            self.work.write("CMakeLists.txt", project)
            result = self.work.attempt("cmake", "-G", "Ninja", "-S", ".", "-B", "build")
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(words, result.stderr)


class Packages(harness.TestCase):
    def pack(self, generator, pattern):
        self.work.run("cpack", "--config", harness.BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.work.path)
        [package] = self.work.path.glob(pattern)
        return package

    def assert_works(self, prefix):
        self.work.use(prefix)
        self.work.run("pka", "build", SAMPLE / "vector_add.cu", "--target", "host", "-o", "vector_add.pka")
        self.work.run("cc", SAMPLE / "vector_add.c", *self.work.pkg_config("--cflags", "--libs", "pka"))
        self.assertRegex(self.work.run("./a.out"), ALL_RIGHT)
        self.assertTrue((prefix / "share/doc/pka/LICENSE").is_file())

    def test_tarball(self):
        package = self.pack("TGZ", "pka-*.tar.gz")
        self.work.run("tar", "xf", package)
        self.assert_works(self.work.path / package.name.removesuffix(".tar.gz"))

    def test_deb(self):
        self.require("dpkg-shlibdeps")
        package = self.pack("DEB", "pka_*.deb")
        depends = self.work.run("dpkg-deb", "--field", package, "Depends")
        self.assertIn("libc6", depends)
        self.assertNotRegex(depends, "cuda|hip|libze|opencl|mpi")
        self.work.run("dpkg-deb", "--extract", package, "root")
        self.assert_works(self.work.path / "root/usr")


if __name__ == "__main__":
    unittest.main()
