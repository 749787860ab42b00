"""pka build --check and PKA_CHECK, as a user meets them."""

import unittest

from build_case import PKA, BuildCase

SOURCE = """__global__ void append(float* cache, int row) {
  cache[row * 32 + threadIdx.x] = 1;
}
"""
FINDING = (
    "append at k.cu:2: thread (0, 0, 0) of block (0, 0, 0) writes 4 bytes at offset 512 of argument 0 (cache), "
    "which has 512 bytes; the access ends 4 bytes past the end"
)


class Usage(BuildCase):
    def append(self, row, *flags, **options):
        return self.call(PKA, "run", "k.pka", "append", "zeros:f32:128", str(row), "-g1", "-b32", *flags, **options)

    def test_a_checked_image_is_added_and_runs_only_when_asked_for(self):
        self.build(SOURCE, "-t", "host,sm_80")
        plain = self.unpack("k.pka", "ptx").read_bytes()
        self.build(SOURCE, "-t", "host,sm_80", "--check")
        self.assertEqual([image["target"].endswith("-checked") for image in self.images()], [False, False, True])
        (self.folder / "unpacked").rename(self.folder / "before")
        self.assertEqual(self.unpack("k.pka", "ptx").read_bytes(), plain)

        self.append(3, PKA_CHECK="1")
        self.assertIn(FINDING, self.append(4, status=1, PKA_CHECK="1"))
        self.assertIn("wrote past the end", self.append(4, "-d", "host", status=1, PKA_CHECK="0"))

    def test_the_host_stands_in_for_any_device(self):
        self.build(SOURCE, "-t", "sm_80", "--check")
        self.assertIn("host:0", self.append(3, "-d", "cuda:1", PKA_CHECK="1"))
        self.assertIn(FINDING, self.append(4, status=1, PKA_CHECK="1", PKA_DEVICE="gpu"))

    def test_nothing_passes_unchecked(self):
        self.build(SOURCE, "-t", "host")
        self.assertIn("built with --check", self.append(3, status=1, PKA_CHECK="1"))
        self.assertIn("must be 0, 1, memory, races or addresses", self.append(3, status=1, PKA_CHECK="yes"))

    def test_debug_and_unoptimised_builds_are_checked_too(self):
        for flag in ("-g", "--host-flag=-O0"):
            self.build(SOURCE, "-t", "host", "--check", flag)
            self.assertIn(FINDING, self.append(4, status=1, PKA_CHECK="1"))

    def test_a_failed_assertion_is_still_reported(self):
        self.build("#include <cassert>\n" + SOURCE.replace("{", "{ assert(row < 2);"), "-t", "host", "--check")
        self.assertIn("failed the assertion `row < 2`", self.append(3, status=1, PKA_CHECK="1"))


if __name__ == "__main__":
    unittest.main()
