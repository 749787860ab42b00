"""The binding works with other compilers and options, and stops with pka's message where there is no stat."""

import unittest

import harness

TESTS = ["testing", "device_tests", "memory_tests", "launch_tests", "array_tests", "integer_tests", "main"]
BUNDLE = harness.BUILD / "tests/fortran.pka"


def sources(*names):
    return [harness.ROOT / f"tests/bindings/fortran/{name}.f90" for name in names]


class Compilers(harness.TestCase):
    def assert_passes(self, compiler, *options, names, mode=""):
        """Compiles the binding's source along with some tests."""
        binding = self.work.pkg_config("--variable=source", "pka-fortran")
        libraries = self.work.pkg_config("--libs", "pka")
        self.work.run(self.require(compiler), "-std=f2018", *options, *binding, *sources(*names), *libraries)
        self.assert_checks_hold(mode)

    def assert_checks_hold(self, mode=""):
        self.assertRegex(self.work.run("./a.out", BUNDLE, mode), r"^[1-9]\d* checks hold, 0 do not\n$")

    def assert_stops_with_the_message(self, program):
        result = self.work.attempt(program, BUNDLE, "stop")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"PKA_ERROR_NOT_FOUND: .*saxpi.*saxpy")

    def test_the_build_s_compiler(self):
        self.assert_stops_with_the_message(harness.BUILD / "tests/pka_fortran_test")

    def test_flang(self):
        self.assert_passes("flang-22", names=TESTS)
        self.assert_stops_with_the_message("./a.out")

    def test_default_integers_of_8_bytes(self):
        options = ["-fdefault-integer-8", "-pedantic", "-fcheck=bounds"]
        self.assert_passes("gfortran", *options, names=TESTS, mode="any_kind")

    def test_an_optimised_program_sees_what_was_written_to_its_variables(self):
        flags = self.work.pkg_config("--cflags", "--libs", "pka-fortran")
        self.work.run(self.require("gfortran"), "-O3", *sources("testing", "optimised"), *flags)
        self.assert_checks_hold()


if __name__ == "__main__":
    unittest.main()
