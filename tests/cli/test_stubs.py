"""pka stubs: the stubs launch their kernels, refuse wrong arguments at compile time, and survive any kernel name."""

import itertools
import re
import struct
import unittest
import zlib

import harness

KERNELS = """
struct hip_bfloat16 { unsigned short bits; };
struct Pair { int a, b; };
template <typename T> __global__ void scale(T factor, T* x) { x[threadIdx.x] *= factor; }
template __global__ void scale<float>(float, float*);
template __global__ void scale<double>(double, double*);
__global__ void add(signed char a, short b, int c, long long d, Pair e, float* x) { x[0] += a + b + c + d + e.b; }
__global__ void nothing() {}
__global__ void narrow(bool twice, __half h, hip_bfloat16 b, float* x) {
  *x = (twice ? 2 : 1) * float(h) + __uint_as_float(unsigned(b.bits) << 16);
}
"""

C_PROGRAM = """
#include <stdio.h>
#include "stubs.h"
int main(void) {
  pkaDevice_t device; pkaQueue_t queue; pkaModule_t module; pkaBuffer_t x;
  const pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 1);
  const int pair[2] = {0, 5};
  float value = 2;
  if (pkaDeviceSelect(&device, NULL) || pkaQueueCreate(&queue, device, 0) || pkaBufferCreate(&x, device, 4, 0) ||
      pkaModuleLoad(&module, device, BUNDLE) || pkaBufferWrite(x, 0, &value, 4, queue) || CALLS ||
      pkaBufferRead(&value, x, 0, 4, queue)) return puts(pkaGetLastErrorMessage()), 1;
  return printf("%g\\n", value + 0.0f * (float)pair[0]), 0;
}
"""

FORTRAN_PROGRAM = """
use iso_c_binding
use pka
use kernels_stubs
implicit none
type(pka_device) :: device
type(pka_queue) :: queue
type(pka_module) :: module
type(pka_buffer) :: x
type(pka_launch_config) :: config
integer, target :: pair(2) = [0, 5]
real :: value = 2
call pka_device_select(device)
call pka_queue_create(queue, device)
call pka_buffer_create(x, device, 4)
call pka_module_load(module, device, BUNDLE)
call pka_buffer_write(x, value, queue)
CALLS
call pka_buffer_read(value, x, queue)
print '(i0)', nint(value)
end
"""

LONG_SYMBOL = "_Z4hugeIJ" + "4Item" * 800 + "EEvv"
ODD_NAMES = [
    *['quote" back\\slash', "*/ int x; /*", "trigraph??/", "line\nbreak\r", "a & ! ' b", "trailing ", "%s%n$(x)"],
    *["größe", "名前", "\x01\x7f", "!!!", "???", "9lives", "int", "end", "_"],
    *["Twin", "twin", "twin_2", "tw-in", "tw.in"],
    *["x" * 5000 + "a", "x" * 5000 + "b", '"' * 64, "stubs", LONG_SYMBOL],
]

# Kernels whose names differ in little. There is no way to tell some of them apart by letters and digits.
NEAR_NAMES = [
    ["_Z5shiftILi1EEvPi", "_Z5shiftILin1EEvPi", "shift_1", "shift_minus_1"],
    ["_Z3addPf", "_Z3addPd", "_Z3addIdEvv", "_Z3addd"],
    ["twin", "Twin", "twin_2", "_twin"],
    ["_ZN1a1bEv", "_Z3a_bv", "_Z1bv", "_ZN1c1a1bEv"],
    ["x" * 70 + "a", "x" * 70 + "b", "x" * 56, "x" * 57],
]


def spirv_with_kernels(names):
    """The least SPIR-V module that has empty kernels of these names. Unlike PTX, it takes any name."""

    def op(code, *words, text=None):
        tail = b"" if text is None else text.encode() + b"\0" * (4 - len(text.encode()) % 4)
        return struct.pack(f"<{len(words) + 1}I", (len(words) + 1 + len(tail) // 4) << 16 | code, *words) + tail

    ids = range(3, 3 + 2 * len(names), 2)
    parts = [struct.pack("<5I", 0x07230203, 0x10000, 0, ids.stop, 0), op(17, 4), op(17, 6), op(14, 2, 2)]
    parts += [op(15, 6, id, text=name) for id, name in zip(ids, names, strict=True)]
    parts += [op(19, 1), op(33, 2, 1)]
    parts += [op(54, 1, id, 0, 2) + op(248, id + 1) + op(253) + op(56) for id in ids]
    return b"".join(parts)


class Stubs(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        home = harness.Workspace()
        cls.addClassCleanup(home.close)
        cls.bundle = home.path / "kernels.pka"
        home.run("pka", "build", home.write("kernels.cu", KERNELS), "--target", "host", "-o", cls.bundle)

    def compile_c(self, calls, *options, compiler=("cc", "-std=c99")):
        self.work.run("pka", "stubs", self.bundle, "--lang", "c", "-o", "stubs.h", *options)
        source = self.work.write("main.c", C_PROGRAM.replace("CALLS", calls).replace("BUNDLE", f'"{self.bundle}"'))
        return self.work.attempt(*compiler, *harness.STRICT, source, *self.work.pkg_config("--cflags", "--libs", "pka"))

    def compile_fortran(self, calls):
        self.work.run("pka", "stubs", self.bundle, "--lang", "fortran", "-o", "stubs.f90")
        text = FORTRAN_PROGRAM.replace("CALLS", calls).replace("BUNDLE", f'"{self.bundle}"')
        flags = self.work.pkg_config("--cflags", "--libs", "pka-fortran")
        return self.work.attempt(
            self.require("gfortran"), "-std=f2018", "stubs.f90", self.work.write("main.f90", text), *flags
        )

    def assert_prints(self, compilation, expected):
        self.assertEqual(compilation.returncode, 0, compilation.stderr)
        self.assertEqual(self.work.run("./a.out"), expected)

    def test_c_and_cpp_launch(self):
        calls = """launch_scale_float(module, &config, 3, x, queue) || launch_nothing(module, &config, queue) ||
                   launch_add(module, &config, -1, 2, 3, 4, pkaArgBytes(pair, sizeof pair), x, queue)"""
        for compiler in [("cc", "-std=c99"), ("c++", "-std=c++11")]:
            self.assert_prints(self.compile_c(calls, compiler=compiler), "19\n")

    def test_fortran_launches(self):
        calls = """call launch_scale_float(module, config, 3.0, x, queue)
                   call launch_nothing(module, config, queue)
                   call launch_add(module, config, -1_1, 2_2, 3, 4_8, pka_arg(c_loc(pair), 8_c_size_t), x, queue)"""
        self.assert_prints(self.compile_fortran(calls), "19\n")

    def test_bools_and_16_bit_floats(self):
        """As halves, 0x4200 is 3 and 0x4080 is 2.25; as bfloat16, they are 32 and 4."""
        self.assert_prints(self.compile_c("launch_narrow(module, &config, 256, 0x4200, 0x4080, x, queue)"), "10\n")
        call = """call launch_narrow(module, config, arg_twice=.true., arg_h=int(z'4200', 2), &
                                     arg_b=int(z'4080', 2), arg_x=x, queue=queue)"""
        self.assert_prints(self.compile_fortran(call), "10\n")

    def test_wrong_c_arguments_do_not_compile(self):
        for arguments in ["x, 3.0f", "3.0f", "3.0f, &value", "3.0f, queue", "3.0f, x, x"]:
            result = self.compile_c(f"launch_scale_float(module, &config, {arguments}, queue)")
            self.assertRegex(result.stderr, "error: .*launch_scale_float", arguments)

    def test_wrong_fortran_arguments_do_not_compile(self):
        for arguments in ["3.0d0, x", "3, x", "3.0, value"]:
            result = self.compile_fortran(f"call launch_scale_float(module, config, {arguments}, queue)")
            self.assertIn("Type mismatch in argument", result.stderr, arguments)

    def test_prefix_and_raw_pointers(self):
        calls = "pkaBufferGetPointer((void**)&device, x) || run_scale_float(module, &config, 4, (void*)device, queue)"
        self.assert_prints(self.compile_c(calls, "--prefix", "run", "--raw-pointers"), "8\n")

    def stubs_of(self, symbols):
        """Each stub's name, and the name by which it looks its kernel up."""
        (self.work.path / "k.spv").write_bytes(spirv_with_kernels(symbols))
        header = self.work.run("pka", "stubs", "k.spv", "--lang", "c")
        stubs = dict(re.findall(r'inline pkaResult_t (\w+)\(.*?module, "(.*?)"\);', header, re.DOTALL))
        self.assertEqual(sorted(stubs.values()), sorted(symbols))
        return stubs

    def test_a_name_never_passes_to_another_kernel(self):
        for family in NEAR_NAMES:
            sets = [kernels for count in range(1, 5) for kernels in itertools.combinations(family, count)]
            files = [{name.lower(): symbol for name, symbol in self.stubs_of(kernels).items()} for kernels in sets]
            for old, new in itertools.permutations(files, 2):
                kept = {name: symbol for name, symbol in old.items() if name in new and symbol in new.values()}
                self.assertEqual({name: new[name] for name in kept}, kept)
            self.assertEqual(self.stubs_of(family), self.stubs_of(family[::-1]))

    def test_names(self):
        names = {
            "launch_shift_1": "_Z5shiftILi1EEvPi",
            "launch_shift_minus_1": "_Z5shiftILin1EEvPi",
            "launch_sum_int": "_Z3sumIiEvv",
            "launch_sum_int_ptr": "_Z3sumIPiEvv",
            "launch_add_float": "_Z3addPf",
            "launch_add_double": "_Z3addPd",
            "launch_ns_step": "_ZN2ns4stepEv",
            "launch_hidden": "_ZN12_GLOBAL__N_16hiddenEv",
            "launch_attention": "_attention",
            f"launch_Twin_{zlib.crc32(b'Twin'):08x}": "Twin",
            f"launch_twin_{zlib.crc32(b'twin'):08x}": "twin",
        }
        self.assertEqual(self.stubs_of(list(names.values())), names)

    def test_an_old_stub_does_not_launch_its_kernel_s_namesake(self):
        namesake = self.work.write("new.cu", "namespace other { __global__ void nothing() {} }")
        self.work.run("pka", "build", namesake, "--target", "host", "-o", "new.pka")
        calls = 'pkaModuleLoad(&module, device, "new.pka") || launch_nothing(module, &config, queue)'
        self.assertEqual(self.compile_c(calls).returncode, 0)
        self.assertIn("no kernel is named", self.work.attempt("./a.out").stdout)

    def test_very_many_kernels_with_one_long_name(self):
        """In quadratic time, this takes several minutes."""
        count = 60000
        entries = "".join(f".entry _Z70{'k' * 70}ILi{i}EEvv() {{ ret; }}\n" for i in range(count))
        self.work.write("k.ptx", f".version 7.0\n.target sm_70\n.address_size 64\n{entries}")
        header = self.work.run("sh", "-c", "ulimit -t 30; exec pka stubs k.ptx --lang c")
        self.assertEqual(len(set(re.findall(r"inline pkaResult_t (\w+)", header))), count)

    def odd_stubs(self, language):
        (self.work.path / "launch.spv").write_bytes(spirv_with_kernels(ODD_NAMES))
        return self.work.run("pka", "stubs", "launch.spv", "--lang", language)

    def test_any_name_gives_valid_source_that_asks_for_that_kernel(self):
        header, module = self.odd_stubs("c"), self.odd_stubs("fortran")
        stubs = re.findall(r"^static inline pkaResult_t (\w+)\(", header, re.MULTILINE)
        self.assertEqual(len({stub.lower() for stub in stubs}), len(ODD_NAMES))
        self.assertTrue(header.isascii() and module.isascii())

        # In place of the library's look-up stands one that prints the name that it is asked for.
        spy = """#include <pka/pka.h>
                 #include <stdio.h>
                 pkaResult_t pkaModuleGetKernel(pkaKernel_t* kernel, pkaModule_t module, const char* name) {
                   while (*name) printf("%02x", (unsigned char)*name++);
                   return puts(""), PKA_ERROR_NOT_FOUND;
                 }"""
        self.work.run("cc", "-c", self.work.write("spy.c", spy), *self.work.pkg_config("--cflags", "pka"))
        main = header + "int main(void) {\n" + "".join(f"{stub}(NULL, NULL, NULL);\n" for stub in stubs) + "}\n"
        flags = self.work.pkg_config("--cflags", "--libs", "pka")
        self.work.run("cc", "-std=c99", *harness.STRICT, self.work.write("main.c", main), "spy.o", *flags)
        asked = self.work.run("./a.out")
        self.assertEqual(sorted(asked.split()), sorted(name.encode().hex() for name in ODD_NAMES))

        calls = "".join(f"call {stub}( &\npka_module(), config, pka_queue(), stat)\n" for stub in stubs)
        main = f"use pka\nuse launch_stubs\ntype(pka_launch_config) :: config\ninteger :: stat\n{calls}end\n"
        source = self.work.write("main.f90", module + main)
        flags = self.work.pkg_config("--cflags", "--libs", "pka-fortran")
        self.work.run(self.require("gfortran"), "-std=f2018", "-Wall", "-Werror", source, "spy.o", *flags)
        self.assertEqual(self.work.run("./a.out"), asked)

    def test_a_long_parameter_list(self):
        params = ", ".join(f".param .f32 p{i}" for i in range(600))
        self.work.write(
            "k.ptx", f".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry k({params}) {{ ret; }}\n"
        )
        self.work.run("pka", "stubs", "k.ptx", "--lang", "fortran", "-o", "k.f90")
        flags = self.work.pkg_config("--cflags", "pka-fortran")
        self.work.run(self.require("gfortran"), "-std=f2018", "-Werror", "-fsyntax-only", "k.f90", *flags)

    def test_bad_input(self):
        self.work.write("text.pka", "hello")
        for arguments, status, words in [
            ([self.bundle, "--lang", "rust"], 2, "c or fortran"),
            ([self.bundle], 2, "--lang"),
            ([self.bundle, "--lang", "c", "--prefix", "a b"], 2, "letters and digits"),
            ([self.bundle, "--lang", "c", "--prefix", "PKA"], 2, "clash"),
            ([self.bundle, "--lang", "fortran", "--module", "1st"], 2, "start with a letter"),
            (["absent.pka", "--lang", "c"], 1, "absent.pka"),
            (["text.pka", "--lang", "c"], 1, "text.pka: this is not a kernel image"),
        ]:
            result = self.work.attempt("pka", "stubs", *arguments, "-o", "out")
            self.assertEqual(result.returncode, status, arguments)
            self.assertIn(words, result.stderr)
            self.assertFalse((self.work.path / "out").exists())

    def test_the_bundle_is_not_overwritten(self):
        result = self.work.attempt("pka", "stubs", self.bundle, "--lang", "c", "-o", self.bundle)
        self.assertEqual(result.returncode, 2)
        self.assertIn("is also an input", result.stderr)


if __name__ == "__main__":
    unittest.main()
