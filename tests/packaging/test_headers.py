"""The public C headers stand alone, and libpka exports what pka.h declares and nothing else."""

import collections
import re
import unittest

import c_header
import harness

API = c_header.parse(harness.ROOT / "include/pka/pka.h")
FUNCTIONS = {declaration.name: declaration for declaration in API if declaration.kind == "function"}
LIBRARY = harness.BUILD / "lib/libpka.so.1"


class Headers(harness.TestCase):
    def compile_alone(self, compiler, language, standard):
        for header in ("pka.h", "plugin.h", "compile.h"):
            source = self.work.write("alone", f"#include <pka/{header}>\n#include <pka/{header}>\n")
            flags = [f"-std={standard}", *harness.STRICT, "-Wconversion", "-Wshadow", "-Wundef", "-fsyntax-only"]
            self.work.run(self.require(compiler), *flags, "-I", harness.ROOT / "include", "-x", language, source)

    def test_gcc(self):
        for language, standard in [("c", "c99"), ("c", "c17"), ("c++", "c++11"), ("c++", "c++20")]:
            self.compile_alone("gcc", language, standard)

    def test_clang(self):
        for language, standard in [("c", "c99"), ("c", "c23"), ("c++", "c++11"), ("c++", "c++23")]:
            self.compile_alone("clang-22", language, standard)

    def test_no_names_differ_by_case_alone(self):
        names = [name for declaration in API for name in [declaration.name, *declaration.constants] if name]
        counts = collections.Counter(name.lower() for name in names)
        self.assertEqual([name for name, count in counts.items() if count > 1], [])

    def test_no_struct_travels_by_value(self):
        structs = {declaration.name for declaration in API if declaration.kind == "struct"}
        for function in FUNCTIONS.values():
            types = {function.type, *(parameter.type for parameter in function.variables)}
            self.assertFalse(types & structs, function.name)


class Library(harness.TestCase):
    def test_exports_are_the_header_s_functions(self):
        self.assert_exports(LIBRARY, FUNCTIONS)
        declared = c_header.parse(harness.ROOT / "include/pka/compile.h")
        functions = [declaration.name for declaration in declared if declaration.kind == "function"]
        self.assert_exports(LIBRARY.with_name("libpka_compile.so.1"), functions)

    def assert_exports(self, library, functions):
        rows = [line.split() for line in self.work.run("nm", "--dynamic", "--defined-only", library).splitlines()]
        symbols = [symbol for _, kind, symbol in rows if kind != "A"]  # A is the version's own name
        self.assertEqual({symbol.split("@")[0] for symbol in symbols}, set(functions))
        self.assertEqual([symbol for symbol in symbols if "@@" not in symbol], [], "these have no version")

    def test_nothing_links_to_a_vendor_s_library_or_mpi(self):
        for library in [LIBRARY, *(harness.BUILD / "lib/pka").glob("libpka_*.so")]:
            needed = re.findall(r"NEEDED.*\[(.*)\]", self.work.run("readelf", "--dynamic", library, LC_ALL="C"))
            self.assertIn("libc.so.6", needed)
            self.assertEqual([name for name in needed if re.search("cuda|hip|ze_|OpenCL|mpi", name)], [], library)


if __name__ == "__main__":
    unittest.main()
