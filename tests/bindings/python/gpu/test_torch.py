"""Kernels from nvcc and Triton on PyTorch's tensors, streams and graphs."""

import gc
import unittest
from unittest import mock

import builds
import numpy as np
import pka

torch, triton_kernels = builds.require("torch", "triton_kernels")
N = 1000
BLOCKS = 4


class Torch(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.device = pka.Device("cuda")
        module = pka.Module(cls.device, builds.nvcc_image("ptx"))
        cls.saxpy, cls.append = module["saxpy"], module["appendSlowly"]
        cls.add, cls.add_halves = module["addFloats"], module["addHalves"]
        # PyTorch loads a kernel at its first use, which waits for the device and so would hide a missing order.
        torch.zeros(1, dtype=torch.int32, device="cuda").mul_(10).add_(1).clone()

    def setUp(self):
        self.x, self.y = torch.arange(N, dtype=torch.float32, device="cuda"), torch.ones(N, device="cuda")
        self.number = torch.zeros(1, dtype=torch.int32, device="cuda")
        torch.cuda.synchronize()

    def append_in_torch(self, tensor, digit):
        torch.cuda._sleep(40_000_000)
        tensor.mul_(10).add_(digit)

    def triton_kernel(self, kind):
        compiled = triton_kernels.saxpy[(BLOCKS,)](N, 0.0, self.x, self.y, triton_kernels.ITEMS_PER_BLOCK)
        return builds.packed_triton(compiled, kind).with_signature("i32, f32, ptr, ptr")

    def check_streams_and_graph(self, kernel, threads):
        for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
            with torch.cuda.stream(stream):
                for _ in range(2):  # the first use of a stream takes another path
                    torch.cuda._sleep(20_000_000)
                    self.y.fill_(1)
                    kernel(BLOCKS, threads, N, 2.0, self.x, self.y)
                    self.assertTrue(torch.equal(self.y, 2 * self.x + 1))
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            doubled = self.x * 2
            kernel(BLOCKS, threads, N, 1.0, doubled, self.y)
            kernel(BLOCKS, threads, N, 1.0, self.x, self.y)
        self.assertTrue(torch.equal(self.y, 2 * self.x + 1), "the capture ran the kernel")
        self.y.zero_()
        graph.replay()
        graph.replay()
        self.assertTrue(torch.equal(self.y, 6 * self.x))

    def test_nvcc_ptx(self):
        self.check_streams_and_graph(self.saxpy, 256)

    def test_nvcc_cubin(self):
        kernel = pka.Module(self.device, builds.nvcc_image("cubin"))["saxpy"]
        self.assertRaisesRegex(TypeError, "with_signature", kernel, BLOCKS, 256, N, 2.0, self.x, self.y)
        self.check_streams_and_graph(kernel.with_signature("i32, f32, ptr, ptr"), 256)

    def test_triton_ptx(self):
        self.check_streams_and_graph(self.triton_kernel("ptx"), triton_kernels.THREADS)

    def test_triton_cubin(self):
        self.check_streams_and_graph(self.triton_kernel("cubin"), triton_kernels.THREADS)

    def test_buffers_beside_tensors_in_a_graph(self):
        x, doomed = pka.Buffer.from_numpy(self.device, np.ones(N, np.float32)), pka.Buffer(self.device, 1 << 20)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.saxpy(BLOCKS, 256, N, 2.0, x, self.y)
            doomed.close()
        graph.replay()
        self.assertEqual(self.y.tolist(), [3] * N)

    def test_tensors_on_a_known_stream_need_no_python_code(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            self.saxpy(BLOCKS, 256, N, 1.0, self.x, self.y)
            with mock.patch.object(pka.Kernel, "_launch", side_effect=AssertionError):
                self.saxpy(BLOCKS, 256, N, 1.0, torch.nn.Parameter(self.x), self.y)
            self.assertTrue(torch.equal(self.y, 2 * self.x + 1))

    def test_a_named_queue_is_ordered_both_ways(self):
        for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
            with torch.cuda.stream(stream):
                self.number.zero_()
                self.append_in_torch(self.number, 1)
                self.append(1, 1, self.number, 2, queue=pka.Queue(self.device))
                self.number.mul_(10).add_(3)
                self.append(1, 1, self.number, 4, queue=pka.Queue.from_native(self.device, stream))
                self.assertEqual(self.number.item(), 1234)

    def test_a_release_without_the_exchange_table(self):
        with mock.patch.object(pka._core, "describe_exchanged", return_value=None):
            self.append_in_torch(self.number, 1)
            self.append(1, 1, self.number, 2, queue=pka.Queue(self.device))
        self.assertEqual(self.number.item(), 12)

    def test_an_external_stream_is_not_kept(self):
        with pka.Queue(self.device) as owner, torch.cuda.stream(torch.cuda.ExternalStream(owner.native)):
            self.append(1, 1, self.number, 1)
            self.assertEqual(self.number.item(), 1)
            self.assertNotIn(owner.native, [queue._stream for queue in self.device._streams])

    def test_a_tensor_becomes_a_buffer(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            self.append_in_torch(self.number, 1)
            buffer = pka.Buffer.wrap(self.number)
        self.assertEqual((buffer.pointer, buffer.dtype, buffer.shape), (self.number.data_ptr(), np.int32, (1,)))
        self.assertEqual(buffer.numpy().tolist(), [1])
        halves = self.x.to(torch.bfloat16).reshape(10, 100)
        if pka.Buffer.wrap(halves).dtype.name == "bfloat16":  # with ml_dtypes
            self.assertTrue(torch.equal(torch.from_dlpack(pka.Buffer.wrap(halves)), halves))

    def test_a_buffer_becomes_a_tensor(self):
        for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
            for convert in (torch.from_dlpack, lambda buffer: torch.as_tensor(buffer, device="cuda")):
                buffer = pka.Buffer.from_numpy(self.device, np.ones(1, np.int32))
                self.append(1, 1, buffer, 2, queue=pka.Queue(self.device))
                with torch.cuda.stream(stream):
                    tensor = convert(buffer)
                    self.assertEqual(tensor.data_ptr(), buffer.pointer)
                    del buffer
                    gc.collect()
                    self.assertEqual(tensor.clone().item(), 12)

    def test_a_tensor_states_its_type(self):
        for _ in range(2):  # the first use of a stream takes another path
            for dtype in (torch.float64, torch.int32, torch.bfloat16, torch.complex128, torch.float8_e4m3fn):
                self.assertRaisesRegex(TypeError, "Untyped", self.add, 1, 1, self.y, self.x.view(dtype))
            self.add(1, 2, self.y.view(torch.complex64), pka.Untyped(self.x.view(torch.float64)))
        self.assertEqual(self.y[:2].tolist(), [1, 3])
        halves = self.y.half()
        self.add_halves(1, 1, halves, 1.5)
        self.assertEqual(halves[0].item(), 2.5)
        self.assertRaises(TypeError, self.add_halves, 1, 1, self.y.bfloat16(), 1.5)

    def test_conjugated_and_negated_tensors_are_refused(self):
        numbers = torch.tensor([1 + 2j], device="cuda")
        self.add(1, 1, self.y, numbers)
        for tensor, way_out in (numbers.conj(), "resolve_conj"), (numbers.conj().imag, "resolve_neg"):
            self.assertRaisesRegex(ValueError, way_out, self.add, 1, 1, self.y, tensor)
            self.assertRaisesRegex(ValueError, way_out, pka.Buffer.wrap, tensor)

    def test_a_buffer_keeps_the_storage_that_a_module_replaces(self):
        layer = torch.nn.Linear(64, 64, device="cuda")
        expected, buffer = layer.weight.tolist(), pka.Buffer.wrap(layer.weight)
        layer.double()
        reusers = [torch.zeros(64, 64, device="cuda") for _ in range(8)]
        self.assertNotIn(buffer.pointer, [tensor.data_ptr() for tensor in reusers])
        self.assertEqual(buffer.numpy().tolist(), expected)

    def test_a_capture_takes_a_wrapped_tensor_only(self):
        self.append(1, 1, self.number, 1)
        with pka.Queue(self.device).capture() as graph:
            self.assertRaisesRegex(ValueError, "Buffer.wrap", self.append, 1, 1, self.number, 2)
            self.append(1, 1, pka.Buffer.wrap(self.number), 3)
        graph.submit()
        self.device.synchronize()
        self.assertEqual(self.number.item(), 13)

    def test_a_blocking_queue_inside_a_graph(self):
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            queue = pka.Queue.from_native(self.device, torch.cuda.current_stream(), blocking=True)
            self.append(1, 1, self.number, 1, queue=queue)
        graph.replay()
        self.assertEqual(self.number.item(), 1)

    def test_wrong_tensors_are_refused(self):
        for tensor, words in [
            (self.y.cpu(), "on host"),
            (self.y[::2], "contiguous"),
            (self.y.view(10, -1).T, "contig"),
        ]:
            with self.assertRaisesRegex(ValueError, f"saxpy: argument 3 .*{words}"):
                self.saxpy(1, 1, 1, 1.0, self.x, tensor)


if __name__ == "__main__":
    unittest.main()
