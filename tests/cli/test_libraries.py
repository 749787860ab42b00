"""The subcommands, on programs and libraries that the system's linker made."""

import json
import re
import struct
import subprocess
import unittest

from cli_case import DATA, PTX_HEADER, CliCase


def fatbin(declarations):
    ptx = (PTX_HEADER + declarations).encode()
    ptx += b"\0" * (8 - len(ptx) % 8)
    member = struct.pack("<HHIQIIHHI32x", 1, 0x101, 64, len(ptx), 0, 0, 0, 8, 80) + ptx
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(member)) + member


class Libraries(CliCase):
    def source(self, name, section, content):
        values = ",".join(map(str, content))
        attributes = f'__attribute__((used, aligned(8), section("{section}")))'
        return self.write(f"{name}.c", f"{attributes} static const unsigned char code[] = {{{values}}};\n")

    def link(self, *arguments):
        main = self.write("main.c", "int main(void) { return 0; }\n")
        subprocess.run(["cc", main, *arguments, "-o", "linked"], cwd=self.folder, check=True)
        return "linked"

    def two_units(self, section=".nv_fatbin"):
        return [self.source(k, section, fatbin(f".visible .entry {k}() {{}} .entry _Z5quietv() {{}}")) for k in "ab"]

    def names(self, path):
        return [(image["unit"], kernel["name"]) for image in self.images(path) for kernel in image["kernels"]]

    def test_every_unit_of_every_kind_of_binary_is_listed(self):
        expected = [(0, "a"), (0, "quiet@0"), (1, "b"), (1, "quiet@1")]
        for flags in ("-shared -fPIC -s", "-pie -fPIE", "-no-pie", "-r"):
            self.assertEqual(self.names(self.link(*self.two_units(), *flags.split())), expected, flags)
        self.assertIn("== unit 1 ==\nptx 8.0 for sm_80: 2 kernels", self.pka("inspect", "linked").stdout)
        self.assertEqual(self.names(self.link(*self.two_units(".rodata.arrays"))), expected)

    def test_pack_and_stubs_keep_every_unit(self):
        library = self.link(*self.two_units(), "-shared", "-fPIC")
        self.assertEqual(self.pka("pack", library, "-o", "k.pka", "--name", "mine=quiet@1").stderr, "")
        self.assertEqual(self.names("k.pka"), [(0, "a"), (0, "quiet@0"), (1, "b"), (1, "mine")])
        self.fails("two kernels", "pack", library, "-o", "k.pka", "--name", "mine=quiet")
        stubs = self.pka("stubs", "--lang", "c", "k.pka")
        self.assertEqual(re.findall(r"launch_(\w+)\(", stubs.stdout), ["a", "b", "mine"])
        self.assertRegex(stubs.stderr, "skipped the kernel '_Z5quietv@0'.* alias")

    def test_what_is_skipped_is_said(self):
        relocatable = self.source("c", "__nv_relfatbin", fatbin(".visible .entry a() {}"))
        program = self.link(*self.two_units(), relocatable)
        (skipped,) = json.loads(self.pka("inspect", program, "--json").stdout)["skipped"]
        self.assertIn("__nv_relfatbin", skipped)
        self.assertIn(f"skipped {skipped}", self.pka("inspect", program).stdout)
        self.assertIn(f"skipped {skipped}", self.pka("pack", program, "-o", "k.pka").stderr)
        self.assertEqual(self.names(self.link(relocatable)), [(0, "a")])

    def test_a_32_bit_member_does_not_hide_the_rest_of_an_archive(self):
        members = [
            self.write("old.o", b"\x7fELF\x01\x01\x01" + bytes(57)),
            self.write("k.fatbin", fatbin(".entry k() {}")),
        ]
        subprocess.run(["ar", "rcS", "mixed.a", *members], cwd=self.folder, check=True)
        self.assertEqual(self.names("mixed.a"), [(0, "k")])
        self.assertIn("old.o, which is a 32-bit ELF file", self.pka("inspect", "mixed.a").stdout)

    def test_an_archive_names_its_members(self):
        text = self.pka("inspect", DATA / "shapes.archive").stdout
        self.assertIn("== unit 2, from saxpy.spv ==", text)


if __name__ == "__main__":
    unittest.main()
