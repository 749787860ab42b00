"""DLPack on the host device, with NumPy as the other library."""

import mmap
import tempfile
import weakref

import numpy as np
import pka

import support
from support import Lent


class HostArrays(support.TestCase):
    def test_an_array_passes_with_no_copy_and_the_call_waits(self):
        array = np.zeros(1, np.uint64)
        self.delay(self.device.default_queue)
        self.basic["storeAddress"](1, 1, Lent(array), pka.Untyped(Lent(array)))
        self.assert_holds(array, [array.ctypes.data])

    def test_wrong_arrays_are_refused(self):
        array, launch = np.zeros((2, 2), np.uint32), self.basic["appendDigit"]
        self.assertRaisesRegex(ValueError, "argument 0 is not contiguous", launch, 1, 1, Lent(array.T), 1)
        self.assertRaisesRegex(ValueError, "on cuda:1, but must be on host", launch, 1, 1, Lent(array, (2, 1)), 1)
        self.assertRaisesRegex(ValueError, "DLPack type 8", pka.Buffer.wrap, Lent(array, (8, 0)))
        self.assertRaisesRegex(TypeError, "list", pka.Buffer.wrap, [1])

    def test_types_and_shapes_survive_both_directions(self):
        for code in "?bBhHiIlLefdFD":
            for shape in [(2, 1, 3), (), (0, 2)]:
                array = np.ones(shape, code)
                buffer = pka.Buffer.wrap(array)
                for result in (np.from_dlpack(buffer), np.from_dlpack(Lent(buffer))):
                    np.testing.assert_array_equal(result, array, strict=True)
                    self.assertEqual(np.shares_memory(result, array), array.size > 0)

    def test_a_wrapped_array_lives_as_long_as_its_buffer(self):
        array = np.arange(3)
        buffer, watched = pka.Buffer.wrap(array), weakref.ref(array)
        del array
        self.assert_holds(buffer, [0, 1, 2])
        del buffer
        self.device.trim_memory()
        self.assertIsNone(watched())

    def test_an_export_follows_the_work_and_outlives_the_buffer(self):
        buffer, queue = self.upload([0]), pka.Queue(self.device)
        address = buffer.pointer
        self.delay(queue)
        buffer.fill(4, queue=queue)
        array, unused = np.from_dlpack(buffer), buffer.__dlpack__()
        self.assert_holds(array, [4])
        buffer.close()
        self.device.trim_memory()
        self.assert_holds(array, [4])
        del array, unused
        self.assertRaises(pka.NotFoundError, pka.Buffer.find, self.device, address)

    def test_a_read_only_array_stays_so(self):
        buffer = pka.Buffer.wrap(np.frombuffer(b"ab", np.uint8))
        self.assertRaisesRegex(ValueError, "read-only", buffer[1:].fill, 0)
        self.assertFalse(np.from_dlpack(buffer).flags.writeable)
        self.assertFalse(np.shares_memory(np.from_dlpack(buffer, copy=True), np.from_dlpack(buffer)))

    def test_a_consumer_that_cannot_hear_of_read_only_memory_gets_a_copy(self):
        array = np.frombuffer(b"ab", np.uint8)
        result = np.from_dlpack(Lent(pka.Buffer.wrap(array)))
        self.assertEqual((result.tobytes(), np.shares_memory(result, array)), (b"ab", False))
        self.assertRaisesRegex(BufferError, "read-only", pka.Buffer.wrap(array).__dlpack__, copy=False)

    def test_an_array_states_its_type(self):
        twice, floats = support.load("typed.pka")["twice"], np.ones(2, np.float32)
        for array in Lent(floats.view("f8")), pka.Buffer.wrap(floats.view("i4")):
            self.assertRaisesRegex(pka.ArgumentMismatchError, r"float\*.*Untyped", twice, 1, 1, array)
            twice(1, 1, pka.Untyped(array))
        twice(1, 1, Lent(floats.view("c8")))
        self.assert_holds(floats, [8, 1])

    def test_a_numpy_array_that_is_also_lent_does_not_undo_the_result(self):
        array = np.array([1, 2], np.uint32)
        support.load("python.pka")["addTo"](1, 1, Lent(array[:1]), array)
        self.assert_holds(array, [2, 2])

    def test_what_cannot_be_exported(self):
        buffer = pka.Buffer(self.device, 1, [("a", "i4"), ("b", "f4")])
        self.assertRaisesRegex(BufferError, "no type", np.from_dlpack, buffer)
        self.assertRaises(BufferError, buffer.view(np.uint8).__dlpack__, dl_device=(2, 0))
        self.assertFalse(hasattr(buffer, "__cuda_array_interface__"))


class ReadOnlyLent(Lent):
    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class ReadOnly(support.ReadOnlyCases, support.TestCase):
    def lend(self, values):
        """In pages that the CPU cannot write."""
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(np.array(values, np.uint32).tobytes())
            return ReadOnlyLent(np.frombuffer(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ), np.uint32))
