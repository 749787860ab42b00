"""The Fortran binding has each constant, layout and function of pka.h, and its tests call all of it."""

import re
import unittest

import c_header
import harness
import layout

API = c_header.parse(harness.ROOT / "include/pka/pka.h")
FUNCTIONS = [declaration for declaration in API if declaration.kind == "function"]
FOR_USERS = [function for function in FUNCTIONS if function.name != "pkaReportError"]
SOURCE = harness.BUILD / "include/pka/pka.f90"
MODULE = SOURCE.read_text().partition("\nmodule pka\n")[2]


def fortran_name(name):
    """Options are optional arguments in Fortran."""
    return re.sub(r"(?=[A-Z])", "_", name.removesuffix("WithOptions")).lower()


class Drift(harness.TestCase):
    def test_constants_and_layouts(self):
        variables, statements = [], []
        for declaration in API:
            statements += [f"print '(a, 1x, i0)', \"{name}\", {name}" for name in declaration.constants]
            if declaration.kind == "struct":
                struct, value = declaration.name, f"v{len(variables)}"
                variables.append(f"type({struct}), target :: {value}")
                statements.append(f"print '(a, 1x, i0)', \"{struct}\", c_sizeof({value})")
                for field in (variable.name for variable in declaration.variables):
                    offset = f"transfer(c_loc({value}%{field}), 0_c_size_t) - transfer(c_loc({value}), 0_c_size_t)"
                    statements.append(
                        f"print '(a, 2(1x, i0))', \"{struct}.{field}\", &\n{offset}, &\nc_sizeof({value}%{field})"
                    )
        lines = ["use iso_c_binding", "use pka", "implicit none", *variables, *statements, "end"]
        source = self.work.write("layout.f90", "\n".join(lines) + "\n")
        self.work.run(self.require("gfortran"), source, *self.work.pkg_config("--cflags", "--libs", "pka-fortran"))
        self.assertEqual(layout.parse(self.work.run("./a.out")), layout.measure(self.work, "pka.h"))

    def test_interfaces_pass_what_c_expects(self):
        """gfortran says how it will call each function, which is compared with the header by machine type."""
        source = harness.ROOT / "bindings/fortran/pka_c.f90"
        prototypes = self.work.run(self.require("gfortran"), "-fsyntax-only", "-fc-prototypes", source)
        called = {
            name: (result, params) for result, name, params in re.findall(r"^(.*?)(pka\w+) \((.*)\);", prototypes, re.M)
        }

        def machine_type(text):
            if "*" in text or re.search(r"\bpka(?!Result_t)\w+_t\b", text):
                return "address"
            return "32 bits" if re.search(r"\b(int|u?int32_t|pkaResult_t)\b", text) else "64 bits"

        self.assertEqual(set(called), {function.name for function in FUNCTIONS})
        for function in FUNCTIONS:
            result, params = called[function.name]
            fortran = [machine_type(text) for text in [result, *params.split(",")] if text]
            c = [machine_type(text) for text in [function.type, *(p.type for p in function.variables)]]
            self.assertEqual(fortran, c, function.name)

    def test_each_function_has_a_procedure(self):
        procedures = set(re.findall(r"(?:subroutine|function|interface) (pka_\w+)", MODULE))
        self.assertEqual([f.name for f in FOR_USERS if fortran_name(f.name) not in procedures], [])
        self.assertEqual([name for name in c_header.functions_to_bind(API) if f"{name}(" not in MODULE], [])

    def test_only_names_of_pka_are_public(self):
        """The module is public by default, so that it passes on pka_c."""
        procedures = re.findall(r"^  (?!end |!)(?:\S+ )*?(?:subroutine|function) (\w+)", MODULE, re.M)
        private = re.findall(r"\w+", " ".join(re.findall(r"^  private :: (.*)", MODULE, re.M)))
        self.assertEqual([name for name in procedures if not name.startswith("pka_") and name not in private], [])
        self.assertLessEqual({"check", "scalar", "write_real_real32"}, set(procedures))

    def test_each_argument_type_can_be_made(self):
        types = [name for declaration in API for name in declaration.constants if name.startswith("PKA_ARG_")]
        # Fortran has no unsigned integers, and a launch does not check signedness.
        self.assertEqual([name for name in types if f"({name}," not in MODULE and "_U" not in name], [])

    def test_each_procedure_is_tested(self):
        tests = "".join(path.read_text() for path in (harness.ROOT / "tests/bindings/fortran").glob("*.f90"))
        self.assertEqual([f.name for f in FOR_USERS if f"{fortran_name(f.name)}(" not in tests], [])


if __name__ == "__main__":
    unittest.main()
