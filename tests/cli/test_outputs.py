"""No subcommand replaces a file that is not an earlier output of its kind."""

import os
import subprocess
import unittest

from cli_case import DATA, CliCase

RUN = ("run", "-d", "host", os.environ["PKA_RUN_KERNELS"], "storeShape", "-n", "1")
SOURCE = '#include "my value.h"\n__global__ void k(int* x) { *x = VALUE; }\n'
BUILD = ("build", "-t", "host", "k.cu")
COMMANDS = {
    "pack": lambda output: ("pack", DATA / "shapes.ptx", "-o", output),
    "stubs": lambda output: ("stubs", "--lang", "c", DATA / "shapes.ptx", "-o", output),
    "run": lambda output: (*RUN, f"out:u32:6:{output}"),
    "build": lambda output: (*BUILD, "-o", output),
    "depfile": lambda output: (*BUILD, "-o", "k.pka", "--depfile", output),
}


class Outputs(CliCase):
    def setUp(self):
        super().setUp()
        self.write("k.cu", SOURCE)
        self.write("my value.h", "#define VALUE 1\n")

    def test_another_kind_of_file_is_kept(self):
        files = {
            "other.cu": b"__global__ void other() {}\n",
            "Makefile": b"k.pka: k.cu\n\tpka build k.cu -o k.pka\n",
            "main.d": b"import std.stdio : writeln;\nvoid main() {}\n",
            "notes": "déjà vu: 1, 2\r\n".encode("utf-16"),
            "image": (DATA / "shapes_sm90a.cubin").read_bytes(),
        }
        for name, content in files.items():
            path = self.write(name, content)
            (self.folder / f"link to {name}").symlink_to(path)
            for title, command in COMMANDS.items():
                for output in (name, f"link to {name}"):
                    with self.subTest(command=title, output=output):
                        self.fails("exists and is not", *command(output), status=2)
                        self.assertEqual(path.read_bytes(), content)

    def test_an_empty_file_and_an_earlier_output_are_replaced(self):
        for name, command in COMMANDS.items():
            with self.subTest(name):
                path = self.write(name, "")
                self.pka(*command(name))
                first = path.stat()
                self.pka(*command(name))
                self.assertGreater(first.st_size, 0)
                self.assertNotEqual(path.stat().st_ino, first.st_ino)

    def test_a_link_to_a_missing_file_is_followed(self):
        (self.folder / "sub").mkdir()
        for name, command in COMMANDS.items():
            with self.subTest(name):
                (self.folder / name).symlink_to(f"sub/{name}")
                (self.folder / "sub" / name).symlink_to(f"new {name}")
                self.pka(*command(name))
                self.assertTrue((self.folder / name).is_symlink() and (self.folder / "sub" / name).is_symlink())
                self.assertGreater((self.folder / "sub" / f"new {name}").stat().st_size, 0)
        for name, target, words in ("loop", "loop", "symbolic links"), ("lost", "absent/k", "folder does not exist"):
            (self.folder / name).symlink_to(target)
            self.fails(words, *COMMANDS["pack"](name))
            self.assertTrue((self.folder / name).is_symlink())

    def test_standard_output_is_appended_to(self):
        for name in ("pack", "stubs", "run"):
            with self.subTest(name):
                self.pka(*COMMANDS[name]("/dev/null"))
                self.pka(*COMMANDS[name](name))
                log = self.write("log", "kept\n")
                command = [os.environ["PKA_COMMAND"], *COMMANDS[name]("/dev/stdout")]
                with log.open("ab") as stream:
                    subprocess.run(command, stdout=stream, stderr=subprocess.DEVNULL, check=True)
                self.assertEqual(log.read_bytes(), b"kept\n" + (self.folder / name).read_bytes())

    def test_a_header_that_the_build_read_is_kept_whatever_its_name(self):
        self.write("k.cu", SOURCE.replace("my value.h", "my value.d"))
        text = "// k.pka: its value\n#define VALUE 1\n"
        header = self.write("my value.d", text)
        self.fails("is also an input", *COMMANDS["depfile"]("my value.d"), status=2)
        self.assertEqual(header.read_text(), text)

    def test_unpack_checks_every_name_before_it_writes(self):
        notes = self.write("1-sm_90.ptx", "my notes\n")
        self.fails("exists and is not", "unpack", DATA / "shapes_zstd.fatbin", status=2)
        self.assertEqual(notes.read_text(), "my notes\n")
        self.assertFalse((self.folder / "0-sm_90a.cubin").exists())
        notes.unlink()
        for _ in range(2):
            self.assertEqual(len(self.pka("unpack", DATA / "shapes_zstd.fatbin").stdout.split()), 3)


if __name__ == "__main__":
    unittest.main()
