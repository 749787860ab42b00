"""Numba's arrays, which name no stream when they are on the default one."""

import unittest

import builds
import numpy as np
import pka

(cuda,) = builds.require("numba.cuda")


@cuda.jit
def append_slowly(number, digit):
    for _ in range(20):
        cuda.nanosleep(1_000_000)
    number[0] = number[0] * 10 + digit


class Numba(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.device = pka.Device("cuda")
        module = pka.Module(cls.device, builds.nvcc_image("ptx"))
        cls.saxpy, cls.append, cls.add = module["saxpy"], module["appendSlowly"], module["addFloats"]

    def test_a_launch_is_ordered_both_ways(self):
        for stream in (0, cuda.stream()):
            for queue in (None, pka.Queue(self.device)):
                with self.subTest(stream=stream, queue=queue):
                    number = cuda.to_device(np.zeros(1, np.int32), stream)
                    for digit in (1, 2):
                        append_slowly[1, 1, stream](number, digit)
                    self.append(1, 1, number, 3, queue=queue)
                    append_slowly[1, 1, stream](number, 4)
                    cuda.synchronize()
                    self.assertEqual(number.copy_to_host().tolist(), [1234])

    def test_an_array_becomes_a_buffer(self):
        number = cuda.to_device(np.zeros(1, np.int32))
        append_slowly[1, 1](number, 1)
        self.assertEqual(pka.Buffer.wrap(number).numpy().tolist(), [1])

    def test_an_array_states_its_type(self):
        floats, records = cuda.to_device(np.ones(2, np.float32)), cuda.to_device(np.ones(1, "f4,f4"))
        self.assertRaisesRegex(TypeError, "Untyped", self.add, 1, 1, floats, cuda.to_device(np.ones(1)))
        self.add(1, 2, floats, records)
        self.assertEqual(floats.copy_to_host().tolist(), [2, 2])
        self.assertEqual(pka.Buffer.wrap(records).dtype, np.dtype("f4,f4"))


if __name__ == "__main__":
    unittest.main()
