"""A kernel may read read-only memory through any pointer, and its writes there are an error."""

import mmap

import numpy as np
import pka

import support
from support import WROTE


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


class NumpyArrays(support.TestCase):
    def setUp(self):
        super().setUp()
        self.add = support.load("python.pka")["addTo"]

    def test_a_write_is_an_error_and_a_read_is_not(self):
        mapped = mmap.mmap(-1, 4, prot=mmap.PROT_READ)
        for array in np.frombuffer(bytes(4), "u4"), np.frombuffer(mapped, "u4"), read_only(np.zeros(1, "u4")):
            for value in array, pka.Untyped(array):
                out = np.ones(1, np.uint32)
                self.add(1, 1, out, value)
                self.assertRaisesRegex(pka.InvalidValueError, WROTE, self.add, 1, 1, value, out)
                self.assert_holds(array, [0])

    def test_the_end_of_a_large_array_counts(self):
        large = read_only(np.zeros((16 << 20) // 4 + 1, np.uint32))
        self.assertRaisesRegex(
            ValueError, "read-only", support.load("python.pka")["storeAt"], 1, 1, large, large.size - 1
        )

    def test_other_results_still_arrive(self):
        integers, reals = np.zeros(8, np.int64), read_only(np.zeros(2))
        self.assertRaisesRegex(
            ValueError, "argument 1 is read-only", self.basic["storeScalars"], 1, 1, integers, reals, *[1] * 10
        )
        self.assert_holds(integers, [1] * 8)

    def test_memory_that_is_also_passed_as_writable_may_change(self):
        array = np.array([1, 2, 3], np.uint32)
        self.add(1, 3, array, read_only(array))
        self.add(1, 1, array[1:2], read_only(array))
        self.add(1, 1, read_only(array), array[:1])
        self.assert_holds(array, [4, 6, 6])
        self.assertRaisesRegex(ValueError, WROTE, self.add, 1, 1, read_only(array), array[1:])
        self.assertRaisesRegex(ValueError, WROTE, self.add, 1, 1, read_only(array), read_only(array))

    def test_an_array_in_a_buffer_s_memory_does_not_undo_the_result(self):
        buffer = pka.Buffer.from_numpy(self.device, np.array([1, 2], np.uint32), memory="pinned")
        buffer.synchronize()
        self.add(1, 2, buffer, buffer.host())
        self.add(1, 2, buffer, read_only(buffer.host()))
        self.assert_holds(buffer, [4, 8])
