"""Order with other libraries' streams, on the stand-in CUDA driver and with one small library for each protocol."""

import ctypes
import weakref
from unittest import mock

import numpy as np
import pka

import support


class Array:
    """One number in device memory. Its library works on `self.stream`, in ways that the binding cannot see."""

    def __init__(self, stream, device=None):
        self.stream = stream
        self.memory = pka.Buffer.from_numpy(device or stream.device, np.zeros(1, np.uint32))
        self.memory.synchronize()

    def append(self, digit):
        support.load("basic.pka")["appendDigit"](1, 1, pka.Pointer(self.memory.pointer), digit, queue=self.stream)

    def value(self):
        return int(self.memory.numpy(queue=self.stream)[0])


class InterfaceArray(Array):
    """As Numba's."""

    def __init__(self, stream, **changes):
        super().__init__(stream)
        data = (self.memory.pointer, False)
        interface = {"version": 3, "shape": (1,), "typestr": "<u4", "data": data, "stream": stream.native or 1}
        self.__cuda_array_interface__ = interface | changes


class DlpackArray(Array):
    """As JAX's."""

    def __dlpack_device__(self):
        return self.memory.__dlpack_device__()

    def __dlpack__(self, *, stream, max_version):
        with pka.Queue.from_native(self.stream.device, stream) as consumer:
            consumer.wait(self.stream)
        return self.memory.__dlpack__(stream=-1, max_version=max_version)


class TwoProtocolArray(InterfaceArray, DlpackArray):
    """As CuPy's."""


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint8 * 4),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


@ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(Tensor))
def describe(array, out):
    ExchangeArray.current = array.stream
    location = array.memory.__dlpack_device__()
    out[0] = Tensor(array.memory.pointer - 4, location, 1, array.element, array.shape, array.strides, 4)
    return 0


class Managed(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


exported = {}


@ctypes.PYFUNCTYPE(None, ctypes.c_void_p)
def delete(address):
    del exported[address]


@ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(ctypes.c_void_p))
def export(array, out):
    managed = Managed((1, 3), None, ctypes.cast(delete, ctypes.c_void_p))
    out[0] = ctypes.addressof(managed)
    exported[out[0]] = managed, array.memory
    return describe(array, ctypes.pointer(managed.tensor))


def content_of(capsule):
    get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = get_pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    return Managed.from_buffer_copy(Managed.from_address(address))


@ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int32, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p))
def current_stream(_type, _index, out):
    out[0] = ExchangeArray.current.native
    return 0


TABLE = (ctypes.c_void_p * 7)(
    3 << 32 | 1, 0, 0, *(ctypes.cast(f, ctypes.c_void_p) for f in (export, None, describe, current_stream))
)
TABLE_NAME = b"dlpack_exchange_api"
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class ExchangeArray(DlpackArray):
    """As PyTorch's."""

    __dlpack_c_exchange_api__ = new_capsule(TABLE, TABLE_NAME, None)
    shape = strides = (ctypes.c_int64 * 1)(1)
    element = 1, 32, 1, 0
    conjugated = negated = False

    def is_conj(self):
        return self.conjugated

    def is_neg(self):
        return self.negated


class Streams(support.TestCase):
    def setUp(self):
        super().setUp()
        self.append = self.basic["appendDigit"]
        self.side, self.legacy = pka.Queue(self.device), pka.Queue.from_native(self.device, 0)

    def test_a_launch_is_ordered_with_the_library_both_ways(self):
        for library in (InterfaceArray, DlpackArray, TwoProtocolArray, ExchangeArray):
            for stream in (self.side, self.legacy):
                for queue in (None, pka.Queue(self.device), pka.Queue.from_native(self.device, stream.native)):
                    with self.subTest(library=library.__name__, stream=stream.native, queue=queue):
                        array = library(stream)
                        self.delay(stream)
                        array.append(1)
                        self.append(1, 1, array, 2, queue=queue)
                        self.delay(queue or self.device.default_queue)
                        self.append(1, 1, array, 3, queue=queue)
                        array.append(4)
                        self.assertEqual(array.value(), 1234)

    def test_a_launch_on_the_stream_of_a_library_does_not_wait(self):
        for library in (InterfaceArray, TwoProtocolArray, ExchangeArray):
            array = library(self.side)
            with self.held_up(self.side):
                self.append(1, 1, array, 1)
                self.assertFalse(self.side.done())
            self.assertEqual(array.value(), 1)

    def test_the_usual_launches_run_no_python_code(self):
        array, other, buffer = ExchangeArray(self.legacy), TwoProtocolArray(self.legacy), self.upload([0])
        self.append(1, 1, array, 1)
        with mock.patch.object(pka.Kernel, "_launch", side_effect=AssertionError):
            self.append(1, 1, array, 2)
            self.append(1, 1, array, 3, queue=self.legacy)
            self.append(1, 1, pka.Untyped(buffer), 0)
            self.append((1, 1), 1, buffer, np.uint32(4), label="four")
            self.basic["saxpy"](1, 1, 1, 2, pka.Untyped(array), pka.Untyped(other))  # tiny floats add as their bits do
        self.assertEqual((array.value(), other.value()), (123, 246))

    def test_two_libraries_and_a_buffer_meet_in_one_launch(self):
        saxpy = self.basic["saxpy"]
        x, y = TwoProtocolArray(self.side), ExchangeArray(self.legacy)
        self.delay(self.side)
        x.append(3)
        saxpy(1, 1, 1, 2, pka.Untyped(x), pka.Untyped(y))  # tiny floats add as their bits do
        self.assertEqual(y.value(), 6)
        buffer = self.upload([0])
        self.delay(self.device.default_queue)
        buffer.fill(1)
        self.delay(self.side)
        saxpy(1, 1, 1, 1, pka.Untyped(x), pka.Untyped(buffer))
        self.assert_holds(buffer, [4])

    def test_wrapping_follows_the_library(self):
        for library in (InterfaceArray, DlpackArray, TwoProtocolArray, ExchangeArray):
            array = library(self.side)
            self.delay(self.side)
            array.append(1)
            buffer = pka.Buffer.wrap(array, self.device)
            self.assertEqual((buffer.pointer, buffer.shape, buffer.dtype), (array.memory.pointer, (1,), np.uint32))
            self.append(1, 1, buffer, 2, queue=pka.Queue(self.device))
            self.assert_holds(buffer, [12])

    def test_an_export_is_ordered_before_the_consumer(self):
        for consumer in (self.side, self.legacy):
            array, producer = Array(consumer), pka.Queue(self.device)
            self.delay(producer)
            array.memory.fill(1, queue=producer)
            array.memory.__dlpack__(stream=consumer.native or 1)
            array.append(2)
            self.assertEqual(array.value(), 12)
        self.delay(producer)
        array.memory.fill(5, queue=producer)
        self.assertEqual(array.memory.__cuda_array_interface__["data"], (array.memory.pointer, False))
        self.assertTrue(producer.done())

    def test_a_stream_may_be_destroyed_after_its_launch(self):
        x, y = InterfaceArray(self.side), self.upload([1])
        self.delay(self.side)
        x.append(2)
        support.load("python.pka")["addTo"](1, 1, y, x)
        self.side.close()
        del x
        self.assert_holds(y, [3])
        self.device.trim_memory()

    def test_wrong_arrays_are_refused(self):
        strided = ExchangeArray(self.legacy)
        strided.shape = strided.strides = (ctypes.c_int64 * 1)(2)
        elsewhere = TwoProtocolArray(self.legacy)
        elsewhere.memory = pka.Buffer(pka.Device("cuda:1"), 4)
        self.append(1, 1, ExchangeArray(self.legacy), 1)  # so that the extension knows the stream
        for array, words in [
            (elsewhere, "on cuda:1, but must be on cuda:0"),
            (strided, "not contiguous"),
            (TwoProtocolArray(self.legacy, shape=(2, 2), strides=(4, 8)), "not contiguous"),
            (TwoProtocolArray(self.legacy, mask=object()), "masked"),
            (DlpackArray(self.side, pka.Device("cuda:1")), "on cuda:1, but must be on cuda:0"),
            (ExchangeArray(self.legacy, pka.Device("cuda:1")), "on cuda:1, but must be on cuda:0"),
            (DlpackArray(self.side, pka.Device("host")), "on host, but must be on cuda:0"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(ValueError, f"appendDigit: argument 0 is .*{words}"):
                self.append(1, 1, array, 1)

    def test_arrays_state_their_types(self):
        self.append(1, 1, ExchangeArray(self.legacy), 1)  # so that the extension knows the stream
        for stream in self.legacy, self.side:
            floats, halves = ExchangeArray(stream), ExchangeArray(stream)
            floats.element, halves.element = (2, 32, 1, 0), (4, 16, 1, 0)
            described = [library(stream, typestr="<f4") for library in (InterfaceArray, TwoProtocolArray)]
            for array in floats, halves, pka.Buffer.wrap(halves), *described:
                self.assertRaisesRegex(pka.ArgumentMismatchError, "holds b?f.*Untyped", self.append, 1, 1, array, 1)
            self.append(1, 1, pka.Untyped(floats), 1)
            self.assertEqual(floats.value(), 1)

    def test_conjugated_and_negated_tensors_are_refused(self):
        self.append(1, 1, ExchangeArray(self.legacy), 1)
        conjugated, negated = ExchangeArray(self.legacy), ExchangeArray(self.legacy)
        conjugated.element, conjugated.conjugated, negated.negated = (5, 32, 1, 0), True, True
        for array, way_out in (conjugated, "resolve_conj"), (negated, "resolve_neg"):
            self.assertRaisesRegex(ValueError, way_out, self.append, 1, 1, pka.Untyped(array), 1)
            self.assertRaisesRegex(ValueError, way_out, pka.Buffer.wrap, array)

    def test_a_write_to_a_read_only_array_is_seen_though_the_parameter_s_type_is_unknown(self):
        append, array = support.load("basic.ptx")["appendDigit"], InterfaceArray(self.legacy)
        array.__cuda_array_interface__["data"] = array.memory.pointer, True
        self.assertEqual(append.params[0].type_name, "")
        for kernel in append, append.with_signature("ptr, u32"):
            self.assertRaisesRegex(pka.InvalidValueError, "argument 0 is read-only", kernel, 1, 1, array, 1)
        self.assertEqual(array.value(), 0)
        append.with_signature("const_ptr, u32")(1, 1, array, 7)  # untrue, to show that the kernel gets no copy
        self.assertEqual(array.value(), 7)

    def test_a_wrapped_tensor_s_storage_lives_as_long_as_the_buffer(self):
        tensor = ExchangeArray(self.legacy)
        buffer, storage = pka.Buffer.wrap(tensor), weakref.ref(tensor.memory)
        tensor.memory = None
        self.assertIsNotNone(storage())
        buffer.close()
        self.device.synchronize()
        self.assertIsNone(storage())

    def test_an_interface_with_no_stream_means_the_default_one(self):
        for version in 2, 3:
            array = InterfaceArray(self.legacy, version=version)
            array.__cuda_array_interface__["stream"] = None
            if version == 2:
                del array.__cuda_array_interface__["stream"]
            for queue in None, self.side:
                self.delay(self.legacy)
                array.append(1)
                self.append(1, 1, array, 2, queue=queue)
            self.delay(self.legacy)
            array.append(3)
            self.assert_holds(pka.Buffer.wrap(array, self.device), [12123])

    def test_records_keep_their_fields(self):
        record = np.dtype([("small", "u1"), ("wide", "u2")], align=True)
        interface = pka.Buffer(self.device, 1, record).__cuda_array_interface__
        array = InterfaceArray(self.legacy, typestr=interface["typestr"], descr=interface["descr"])
        self.assertEqual(pka.Buffer.wrap(array, self.device).dtype, record)

    def test_managed_memory_belongs_to_no_one_gpu(self):
        peer = pka.Device("cuda:1")
        array = DlpackArray(pka.Queue(peer))
        array.__dlpack_device__ = lambda: (13, 0)
        self.assertEqual(pka.Buffer.wrap(array, peer).pointer, array.memory.pointer)

    def test_exports_say_what_they_are(self):
        buffer = self.upload([1, 2, 3])
        for options, flags in ({}, 0), ({"copy": True}, 2), ({"dl_device": (1, 0)}, 2):
            self.assertEqual(content_of(buffer.__dlpack__(max_version=(1, 0), **options)).flags, flags)
        self.assertIsNone(content_of(buffer[2:2].__dlpack__(max_version=(1, 0))).tensor.data)
        self.assertEqual(buffer[2:2].__cuda_array_interface__["data"], (0, False))

    def test_a_capture_takes_no_array_that_names_a_stream(self):
        array = ExchangeArray(self.legacy)
        self.append(1, 1, array, 1)
        with self.side.capture() as graph:
            self.assertRaisesRegex(ValueError, "Buffer.wrap", self.append, 1, 1, array, 2)
            self.append(1, 1, pka.Buffer.wrap(array), 3)
        graph.submit()
        self.device.synchronize()
        self.assertEqual(array.value(), 13)

    def test_a_capture_leaves_another_device_alone_unless_they_share_a_buffer(self):
        own, other = self.upload([1]), pka.Buffer(pka.Device("cuda:1"), 1, np.uint32)
        with self.side.capture():
            other.fill(2)
            self.assert_holds(other, [2])
            self.assertRaisesRegex(pka.InvalidStateError, "cuda:1 at once.*cuda:0", other.copy_from, own)

    def test_a_device_in_another_context(self):
        driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
        self.assertEqual(driver.cuCtxCreate_v2(ctypes.byref(context), 0, self.device.native), 0)
        self.addCleanup(driver.cuCtxDestroy_v2, context)
        with pka.Device.from_native("cuda", self.device.native, context.value) as imported:
            self.assertIsNot(imported, self.device)
            buffer = pka.Buffer.from_numpy(imported, b"\1\2")
            self.assertIs(buffer.device, imported)
            self.assert_holds(buffer, [1, 2])
        self.assertRaises(pka.InvalidHandleError, buffer.numpy)
        self.assert_holds(self.upload([3]), [3])

    def test_peers(self):
        peer = pka.Device("cuda:1")
        self.assertTrue(self.device.can_access(peer))
        self.device.enable_access(peer)
        number = pka.Buffer.from_numpy(peer, np.ones(1, np.uint32))
        self.append(1, 1, number, 2)
        self.assert_holds(number, [12])

    def test_a_registered_array_lives_until_another_device_is_done_with_it(self):
        array, peer = np.zeros(1024, np.uint32), pka.Device("cuda:1")
        registered, source = pka.Buffer.register(self.device, array), pka.Buffer.from_numpy(peer, array + 3)
        self.delay(peer.default_queue)
        registered.copy_from(source, queue=peer.default_queue)
        del registered
        self.assertEqual(array.sum(), 3 * 1024)

    def test_a_buffer_is_not_wrapped_for_another_device(self):
        with self.assertRaisesRegex(ValueError, "on cuda:0, but must be on cuda:1"):
            pka.Buffer.wrap(self.upload([0]), pka.Device("cuda:1"))

    def test_only_a_batched_queue_makes_graphs_of_its_launches(self):
        for batched in (False, True):
            script = f"""
                nothing = pka.Module(device, {str(support.KERNELS / "basic.pka")!r})["noArguments"].prepare(1, 1)
                queue = pka.Queue(device, batched={batched})
                for _ in range(2000):
                    nothing.submit(queue)
                queue.synchronize()
            """
            done = support.run_script(script, before_import="import os; os.environ['PKA_LOG'] = 'debug'")
            self.assertEqual((done.returncode, "batching a sequence" in done.stderr), (0, batched), done.stderr)

    def test_a_fault_reaches_the_caller_and_a_pending_host_function(self):
        done = support.run_script(f"""
            fault = pka.Module(device, {str(support.KERNELS / "fault.pka")!r})["fault"]
            queue, gate, told = pka.Queue(device), threading.Event(), threading.Event()
            queue.call(gate.wait)
            fault(1, 1, *[None] * len(fault.params), queue=queue)
            queue.call(print, "ran", on_error=lambda error: (print(type(error).__name__), told.set()))
            gate.set()
            told.wait()
            queue.synchronize()
        """)
        self.assertEqual(done.stdout, "DeviceLostError\n")
        self.assertRegex(done.stderr, r"pka\.DeviceLostError: .*fault")


class ReadOnly(support.ReadOnlyCases, support.TestCase):
    def lend(self, values):
        array = TwoProtocolArray(pka.Queue.from_native(self.device, 0))
        array.memory.write(np.array(values, np.uint32), queue=array.stream)
        array.__cuda_array_interface__["data"] = array.memory.pointer, True
        return array
