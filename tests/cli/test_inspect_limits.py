"""Files at and past the limits, read under a cap on memory and on processor time."""

import os
import resource
import struct
import unittest
import zlib

from cli_case import DATA, PTX_HEADER, CliCase

GIB = 1 << 30
CORPUS = DATA.parent / "fuzz/corpus"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (400 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def patched(name, offset, layout, value):
    content = bytearray((DATA / name).read_bytes())
    struct.pack_into(layout, content, offset, value)
    return content


def compressed_bundle(method, claimed, body):
    return b"CCOB" + struct.pack("<HHQQQ", 3, method, 32 + len(body), claimed, 0) + body


def zstd_zeros(size):
    """A true frame of run-length blocks: 4 bytes for each 128 KiB."""
    run = (128 << 10) << 3 | 2
    blocks = struct.pack("<I", run) * (size // (128 << 10) - 1) + struct.pack("<I", run | 1)
    return b"\x28\xb5\x2f\xfd\x00\x58" + blocks


def pka_bundle(index):
    body = struct.pack("<QQ", 32 + len(index), len(index)) + index
    return b"\x89PKA\r\n\x1a\n" + struct.pack("<II", 1, zlib.crc32(body)) + body


class Limits(CliCase):
    def refused(self, content, words):
        self.fails(words, "inspect", self.write("image", content), preexec_fn=cap)

    def accepted(self, content):
        return self.pka("inspect", self.write("image", content), preexec_fn=cap).stdout

    def test_a_claimed_size_allocates_nothing(self):
        unpacked_size_at = 16 + 56
        for name in ("shapes_lz4.fatbin", "shapes_zstd.fatbin"):
            self.refused(patched(name, unpacked_size_at, "<Q", 2 * GIB - 1), "does not hold")
            self.refused(patched(name, unpacked_size_at, "<Q", 4 * GIB + 1), "the limit is 4294967296")
        self.refused(compressed_bundle(0, 4 * GIB, zlib.compress(b"small")), "does not hold")
        self.refused(compressed_bundle(1, 4 * GIB, zstd_zeros(1 << 20)), "does not hold")

    def test_damage_does_not_pass_for_a_lack_of_room(self):
        self.refused((CORPUS / "offload_bundle/overlong_block").read_bytes(), "does not decompress")
        # One literal, and then a match from before the start.
        lz4 = b"\x10x\xff\xff".ljust(8 << 20, b"\0")
        member = struct.pack("<HHIQIIHHIIIQQQ", 1, 0x101, 64, len(lz4), len(lz4), 0, 0, 8, 80, 0, 0, 0x2000, 0, GIB)
        self.refused(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, 64 + len(lz4)) + member + lz4, "bad LZ4 data")

    def test_a_true_bomb_ends_in_an_error(self):
        self.refused(compressed_bundle(1, 5 * GIB, zstd_zeros(5 * GIB)), "the limit is 4294967296")
        self.refused(compressed_bundle(1, 1000, zstd_zeros(5 * GIB)), "does not hold")
        self.refused(compressed_bundle(1, 3 * GIB, zstd_zeros(3 * GIB)), f"unpacks to {3 * GIB} bytes")

    def test_a_claimed_count_allocates_nothing(self):
        self.refused(patched("shapes.hipfb", 24, "<Q", 1 << 60), "too many images")
        self.refused(patched("shapes_v4.hsaco", 60, "<H", 0xFF00), "truncated or damaged")
        self.refused(pka_bundle(b"\x81\xa6images\xdd\xff\xff\xff\xff" + b"\x80" * 2000), "too many images")
        self.assertIn("2 kernels", self.accepted(patched("saxpy.spv", 12, "<I", 0xFFFFFFFF)))

    def test_a_huge_file_is_not_read(self):
        for start, size, words in (
            (PTX_HEADER, 5 * GIB, "the limit is 4294967296"),
            (pka_bundle(b""), 17 * GIB, "File too large"),
            (pka_bundle(b""), 5 * GIB, "image': the host has no memory"),
        ):
            os.truncate(path := self.write("image", start), size)
            self.fails(words, "inspect", path, preexec_fn=cap)
        metadata = self.write("k.json", "{" + " " * (16 << 20) + "}")
        self.fails("too many bytes", "pack", "-o", "k.pka", DATA / "shapes.ptx", metadata, preexec_fn=cap)

    def test_symbols(self):
        self.assertIn("1 kernel", self.accepted(f"{PTX_HEADER}.entry {'k' * (4 << 20)}() {{}}"))
        self.refused(f"{PTX_HEADER}.entry {'k' * ((4 << 20) + 1)}() {{}}", "the limit is 4194304")

    def test_counts(self):
        self.refused(f"{PTX_HEADER}.entry k({'.param .u8 p,' * 40_000}", "too many parameters")
        self.refused(f"{PTX_HEADER}.global .u8 {'v,' * 1_100_000}", "too many kernels or variables")
        longest = ",".join([".param.u8 p"] * 32_768)
        self.refused(PTX_HEADER + "".join(f".entry k{i}({longest}){{}}" for i in range(129)), "parameters in an image")
        aliases = [f"--name=name{i}=saxpy" for i in range(257)]
        self.fails("too many aliases", "pack", "-o", "k.pka", DATA / "saxpy.spv", *aliases, preexec_fn=cap)
        kernels = "".join(f".entry _Z1kILi{i}EEvv() {{}}\n" for i in range(10_000))
        self.assertIn("k<9999>()", self.accepted(PTX_HEADER + kernels))

    def test_nesting_costs_no_stack(self):
        depth = 1_000_000
        self.assertIn("k()", self.accepted(f"{PTX_HEADER}.entry k() {'{' * depth}{'}' * depth}"))
        self.assertIn("k()", self.accepted(f"{PTX_HEADER}.entry _Z1k{'P' * depth}i() {{}}"))
        self.refused(pka_bundle(b"\x81\xa1x" + b"\x91" * depth + b"\0"), "holds no image")
        metadata = self.write("k.json", '{"a":' + "[" * depth)
        self.fails("levels of nesting", "pack", "-o", "k.pka", DATA / "shapes.ptx", metadata, preexec_fn=cap)

    def test_sections_cannot_multiply_one_long_name(self):
        count, names = 20_000, b"n" * (1 << 20) + b"\0"
        header = patched("shapes_v4.hsaco", 40, "<Q", 64)[:64]
        struct.pack_into("<HHHH", header, 56, 0, 64, count, 0)
        section = struct.pack("<IIQQQQ24x", 0, 3, 0, 0, 64 + 64 * count, len(names))
        self.refused(header + section * count + names, "many times its size")


if __name__ == "__main__":
    unittest.main()
