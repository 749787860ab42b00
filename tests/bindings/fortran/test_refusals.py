"""A call that cannot be right, and has no stat to say so, fails to compile or stops the program."""

import unittest

import harness

PROGRAM = """
use iso_c_binding
use pka
implicit none
type(pka_launch_config) :: config
type(pka_device) :: device
type(pka_queue) :: queue
type(pka_buffer) :: buffer
real :: table(4, 2)
integer :: stat
call run(table)
contains
subroutine run(x)
real :: x(4, *)
STATEMENT
end subroutine
end
"""


class Refusals(harness.TestCase):
    def compile(self, statement):
        source = self.work.write("main.f90", PROGRAM.replace("STATEMENT", statement))
        flags = self.work.pkg_config("--cflags", "--libs", "pka-fortran")
        return self.work.attempt(self.require("gfortran"), source, *flags)

    def test_no_shape_falls_back_to_the_structure_constructor(self):
        for arguments in ["grid=2", "block=8", "2", "grid=16 / 8.0, block=8", "2, 8.0", "2, 8, cluster=2.0", ""]:
            result = self.compile(f"config = pka_launch_config({arguments})")
            self.assertIn("needs_a_grid_and_a_block_of_integers", result.stderr, arguments)
            self.assertNotEqual(result.returncode, 0, arguments)

    def test_stat_is_not_taken_for_an_offset(self):
        self.assertIn("no specific subroutine", self.compile("call pka_buffer_read(table, buffer, queue, stat)").stderr)

    def test_the_program_stops(self):
        for statement, words in [
            ("config = pka_launch_config([1, 2, 3, 4], 1)", "a list of at most 3"),
            ("config = pka_launch_config(1, reshape([1], [1, 1]))", "a list of at most 3"),
            ("config = pka_launch_config(1, 1, shared_bytes=4.0)", "shared_bytes must be an integer"),
            ("print *, pka_sizeof(x)", "size is assumed"),
            ("call pka_buffer_create(buffer, device, -4)", "PKA_ERROR_OUT_OF_RANGE: bytes is -4"),
        ]:
            compilation = self.compile(statement)
            self.assertEqual(compilation.returncode, 0, compilation.stderr)
            result = self.work.attempt("./a.out")
            self.assertEqual(result.returncode, 1, statement)
            self.assertIn(words, result.stderr)


if __name__ == "__main__":
    unittest.main()
