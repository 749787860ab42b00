"""CuPy's arrays and streams."""

import types
import unittest
from unittest import mock

import builds
import numpy as np
import pka

(cupy,) = builds.require("cupy")


class Cupy(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.device = pka.Device("cuda")
        cls.append = pka.Module(cls.device, builds.nvcc_image("ptx"))["appendSlowly"]
        cls.cupy_append = cupy.RawModule(path=str(builds.nvcc_image("cubin"))).get_function("appendSlowly")

    def append_in_cupy(self, array, digit):
        self.cupy_append((1,), (1,), (array, np.int32(digit)))

    def streams(self):
        return cupy.cuda.Stream.null, cupy.cuda.Stream(non_blocking=True)

    def test_a_launch_is_ordered_both_ways(self):
        for stream in self.streams():
            for queue in (None, pka.Queue(self.device), pka.Queue.from_native(self.device, stream)):
                with self.subTest(stream=stream.ptr, queue=queue), stream:
                    number = cupy.zeros(1, np.int32)
                    for digit in (1, 2):
                        self.append_in_cupy(number, digit)
                    self.append(1, 1, number, 3, queue=queue)
                    self.assertEqual(number.get().tolist(), [123])

    def test_arrays_on_a_known_stream_need_no_python_code(self):
        for stream in self.streams():
            with stream:
                number = cupy.zeros(1, np.int32)
                self.append(1, 1, number, 1)
                with mock.patch.object(pka.Kernel, "_launch", side_effect=AssertionError):
                    self.append(1, 1, number, 2)
                self.assertEqual(number.get().tolist(), [12])

    def test_a_stream_that_cupy_only_wraps_is_not_kept(self):
        with pka.Queue(self.device) as owner, cupy.cuda.Stream.from_external(owner):
            number = cupy.zeros(1, np.int32)
            self.append(1, 1, number, 1)
            self.assertEqual(number.get().tolist(), [1])
            self.assertNotIn(owner.native, [queue._stream for queue in self.device._streams])

    def test_a_launch_inside_a_capture(self):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            number = cupy.zeros(1, np.int32)
            stream.begin_capture()
            self.append(1, 1, number, 7)
            graph = stream.end_capture()
            graph.launch(stream)
            graph.launch(stream)
            self.assertEqual(number.get().tolist(), [77])

    def test_an_array_becomes_a_buffer_and_its_stream_may_go(self):
        with cupy.cuda.Stream(non_blocking=True):
            number = cupy.zeros((1, 1), np.int32)
            self.append_in_cupy(number, 1)
            buffer = pka.Buffer.wrap(number)
        self.assertEqual((buffer.pointer, buffer.shape), (number.data.ptr, (1, 1)))
        del number
        self.assertEqual(buffer.numpy().tolist(), [[1]])
        del buffer
        self.device.trim_memory()

    def test_a_buffer_becomes_an_array(self):
        for stream in self.streams():
            for convert in (cupy.from_dlpack, cupy.asarray):
                buffer = pka.Buffer.from_numpy(self.device, np.ones(1, np.int32))
                self.append(1, 1, buffer, 2)
                with self.subTest(stream=stream.ptr, convert=convert.__name__), stream:
                    array = convert(buffer)
                    self.assertEqual((array.data.ptr, array.get().tolist()), (buffer.pointer, [12]))

    def test_the_array_interface_alone(self):
        number = cupy.zeros(1, np.int32)
        bare = types.SimpleNamespace(__cuda_array_interface__=number.__cuda_array_interface__)
        self.append(1, 1, bare, 5)
        self.assertEqual(pka.Buffer.wrap(bare).numpy().tolist(), [5])
        on_host = np.zeros(1, np.int32)
        bare.__cuda_array_interface__["data"] = (on_host.ctypes.data, False)
        self.assertRaisesRegex(ValueError, "not memory that CUDA knows", self.append, 1, 1, bare, 5)

    def test_an_array_states_its_type(self):
        add, floats = pka.Module(self.device, builds.nvcc_image("ptx"))["addFloats"], cupy.ones(4, np.float32)
        for _ in range(2):  # the first use of a stream takes another path
            for dtype in (np.float64, np.int32, np.complex128):
                self.assertRaisesRegex(TypeError, "Untyped", add, 1, 1, floats, floats.view(dtype))
            add(1, 1, floats.view(np.complex64), pka.Untyped(floats.view(np.int32)))
        self.assertEqual(floats.get().tolist(), [4, 1, 1, 1])

    def test_wrong_arrays_are_refused(self):
        square = cupy.zeros((2, 2), np.int32)
        self.assertRaisesRegex(ValueError, "argument 0 is not contiguous", self.append, 1, 1, square.T, 1)
        self.assertRaisesRegex(
            ValueError, "on cuda:0, but must be on host", pka.Buffer.wrap, square, pka.Device("host")
        )


if __name__ == "__main__":
    unittest.main()
