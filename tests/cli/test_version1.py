"""A bundle that pka 1.0.0 built still runs, on the device that PKA_DEVICE names."""

import struct
import unittest

from cli_case import DATA, CliCase


class Version1(CliCase):
    def test_old_code_gives_the_old_answer(self):
        values = self.write("values", struct.pack("64f", *range(64)))
        shape = ("--grid", "1", "--block", "64", "--shared", "256")
        self.pka("run", DATA / "version1_built.pka", "reverse", "inout:values", "2", *shape)
        self.assertEqual(list(struct.unpack("64f", values.read_bytes())), [2 * (63 - i) + 0.5 for i in range(64)])

    def test_the_default_shape_comes_from_whichever_image_tells_the_indices(self):
        arguments = ("reverse", "out:f32:64:values", "2", "--shared", "256")
        self.assertIn("grid 1x1x1, block 64x1x1", self.pka("run", DATA / "version1_built.pka", *arguments).stdout)


if __name__ == "__main__":
    unittest.main()
