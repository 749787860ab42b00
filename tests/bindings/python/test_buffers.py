"""Buffers, copies and fills."""

import decimal
import fractions
import re
import weakref

import numpy as np
import pka

import support


class Buffers(support.TestCase):
    def test_numpy_arrays_copy_in_and_out(self):
        record = np.dtype([("id", "i4"), ("weight", "f8")], align=True)
        for array in [np.arange(24.0).reshape(2, 3, 4), np.array(7, "i2"), np.empty((0, 3)), np.ones(3, record)]:
            result = pka.Buffer.from_numpy(self.device, array).numpy()
            np.testing.assert_array_equal(result, array, strict=True)
        out = bytearray(2)
        pka.Buffer.from_numpy(self.device, b"hi").read(out)
        self.assertEqual(out, b"hi")

    def test_wrong_host_arrays_are_refused(self):
        buffer = self.upload([1, 2], np.float32)
        self.assertRaisesRegex(ValueError, "float64.*float32", buffer.write, np.zeros(1))
        self.assertRaisesRegex(ValueError, "12 bytes.* 8", buffer.write, np.zeros(3, np.float32))
        self.assertRaisesRegex(ValueError, "contiguous", buffer.write, np.zeros(4, np.float32)[::2])
        self.assertRaisesRegex(ValueError, "byte order", buffer.write, np.zeros(2, ">f4"))
        self.assertRaisesRegex(ValueError, "read-only", buffer.read, bytes(8))
        self.assertRaisesRegex(ValueError, "object", pka.Buffer, self.device, 1, object)
        self.assertRaisesRegex(ValueError, "negative", pka.Buffer, self.device, (-1, -1))
        self.assertRaisesRegex(ValueError, "shared", pka.Buffer, self.device, 1, memory="shared")
        self.assertRaisesRegex(TypeError, "NumPy array.*not list", buffer.write, [1, 2])
        self.assertRaisesRegex(TypeError, "pka.Device, not str", pka.Buffer, "host", 1)
        self.assertRaisesRegex(ValueError, "int32.*1.5", buffer.view(np.int32).fill, 1.5)
        self.assertRaisesRegex(IndexError, r"index 2 .*\(2,\)", buffer.__getitem__, 2)
        self.assert_holds(buffer, [1, 2])

    def test_a_fill_refuses_what_its_elements_cannot_hold(self):
        for dtype, value, error in [
            (np.uint8, 256, pka.OutOfRangeError),
            (np.uint8, np.int64(256), pka.OutOfRangeError),
            (np.uint32, np.int8(-1), pka.OutOfRangeError),
            (np.int64, 1e30, pka.OutOfRangeError),
            (np.int32, np.array(1.5), pka.InvalidValueError),
            (np.int32, decimal.Decimal("1.5"), pka.InvalidValueError),
            (np.int32, fractions.Fraction(3, 2), pka.InvalidValueError),
            (np.int32, np.longdouble(1.5), pka.InvalidValueError),
            (np.int32, [1.5], pka.InvalidValueError),
            (np.uint8, np.array([300]), pka.OutOfRangeError),
            (np.float32, np.complex64(1 + 1j), pka.InvalidValueError),
            ("i2,f4", (1.5, 2), pka.InvalidValueError),
            ("U2", "abc", pka.OutOfRangeError),
            ("U2", 123, pka.OutOfRangeError),
            ("S2", b"abcd", pka.OutOfRangeError),
            ("S2", np.array(["abc"]), pka.OutOfRangeError),
            ("i2,S2", (1, "abc"), pka.OutOfRangeError),
            ("i2,S2", np.array((1, "abc"), "i2,S3")[()], pka.OutOfRangeError),
            ("i2,V2", (1, b"abc"), pka.OutOfRangeError),
            ("i2,i2", 1.5, pka.InvalidValueError),
            ([("a", "S2", 2)], (["ab", "abc"],), pka.OutOfRangeError),
            ([("a", [("b", "u1"), ("c", "u1")])], ((1, 2.5),), pka.InvalidValueError),
            (np.int32, np.nan, pka.InvalidValueError),
            (np.float16, 1e5, pka.OutOfRangeError),
            (np.float64, 10**400, pka.OutOfRangeError),
            (np.float32, None, TypeError),
            (np.float32, "1", TypeError),
            (np.float32, [1, 2], pka.InvalidValueError),
        ]:
            with self.subTest(dtype=dtype, value=value):
                buffer = pka.Buffer(self.device, 2, dtype)
                self.assertRaisesRegex(error, re.escape(f"holds {buffer.dtype}"), buffer.fill, value)

    def test_a_fill_takes_all_that_its_elements_can_hold(self):
        for dtype, value in [
            ("u8", 2**64 - 1),
            ("i1", -128.0),
            ("f2", -np.inf),
            ("?", True),
            ("i2,f4", (1, 2.5)),
            ("U2", "ab"),
            ("S4", b"ab"),
        ]:
            buffer = pka.Buffer(self.device, 2, dtype)
            buffer.fill(value)
            self.assert_holds(buffer, [value, value])

    def test_views_share_memory_and_outlive_their_parent(self):
        buffer = self.upload([[1, 2], [3, 4], [5, 6]])
        buffer[1].fill(9)
        buffer[-1][:1].copy_from(buffer[0][1:])
        tail, halves = buffer[1:], buffer.view(np.uint16, 2, offset=4)
        self.assertRaises(pka.OutOfRangeError, buffer.view, shape=7)
        self.assertRaises(pka.OutOfRangeError, buffer.view, offset=2)
        self.assertRaisesRegex(ValueError, "step", buffer.__getitem__, slice(None, None, 2))
        buffer.close()
        self.assertRaises(pka.InvalidHandleError, buffer.numpy)
        self.assert_holds(tail.copy(), [[9, 9], [2, 6]])
        self.assert_holds(halves, [2, 0])

    def test_host_memory(self):
        for memory in ("pinned", "managed"):
            buffer = pka.Buffer(self.device, (2, 2), np.float32, memory=memory)
            self.assertEqual((buffer.memory, buffer.kernel_accessible), (memory, True))
            array = buffer.host()
            buffer.fill(1.5)
            buffer.synchronize()
            buffer.close()
            self.assert_holds(array, [[1.5, 1.5], [1.5, 1.5]])
        pinned = pka.Buffer.from_numpy(self.device, np.arange(2), memory="pinned")
        self.assert_holds(np.from_dlpack(pinned), [0, 1])

    def test_any_buffer_is_exported_to_the_cpu(self):
        buffer = self.upload([[1, 2]])
        self.delay(self.device.default_queue)
        buffer[0][1:].fill(3)
        self.assert_holds(np.from_dlpack(buffer, device="cpu"), [[1, 3]])
        if self.device.backend != "host":
            self.assertRaisesRegex(BufferError, "without a copy", np.from_dlpack, buffer, device="cpu", copy=False)

    def test_a_registered_array_lives_until_its_work_is_done(self):
        array, queue = np.zeros(1024, np.uint32), pka.Queue(self.device)
        buffer = pka.Buffer.register(self.device, array)
        self.delay(queue)
        buffer.fill(3, queue=queue)
        del buffer
        self.assertEqual(array.sum(), 3 * 1024)

    def test_the_owner_of_imported_memory_lives_until_its_work_is_done(self):
        owner, queue = pka.Buffer(self.device, 16), pka.Queue(self.device)
        imported, watched = pka.Buffer.from_pointer(self.device, owner.pointer, 16, owner=owner), weakref.ref(owner)
        with self.held_up(queue):
            imported.fill(b"ab", queue=queue)
            del owner, imported
            self.assertIsNotNone(watched())
        self.device.trim_memory()
        self.assertIsNone(watched())

    def test_addresses(self):
        queue = pka.Queue(self.device)
        buffer = pka.Buffer.on_queue(queue, 4, np.uint16)
        pka.fill_memory(buffer.pointer, 4, np.uint16(5), queue=queue)
        pka.copy_memory(buffer.pointer + 4, buffer.pointer, 4, queue=queue)
        self.assert_holds(buffer, [5, 5, 5, 5])
        found, offset = pka.Buffer.find(self.device, buffer.pointer + 3)
        self.assertEqual((found.pointer, found.nbytes, offset), (buffer.pointer, 8, 3))
        self.assertRaisesRegex(TypeError, "NumPy scalar", pka.fill_memory, buffer.pointer, 4, 5, queue=queue)

    def test_an_object_is_no_address(self):
        queue, buffer, event = pka.Queue(self.device), self.upload([1, 2]), pka.Event(self.device)
        for call in [
            lambda: pka.copy_memory(buffer, buffer.pointer, 4, queue=queue),
            lambda: pka.copy_memory(buffer.pointer, buffer, 4, queue=queue),
            lambda: pka.fill_memory(buffer, 4, b"a", queue=queue),
            lambda: pka.fill_box(pka.Region(event), [4], b"a", queue=queue),
            lambda: pka.Buffer.from_pointer(self.device, buffer, 4),
            lambda: pka.Buffer.find(self.device, buffer),
            lambda: pka.Event.from_native(self.device, event),
            lambda: pka.Device.from_native(self.device.backend, self.device),
        ]:
            self.assertRaisesRegex(TypeError, "an address must be an int, not (Buffer|Event|Device)", call)

    def test_boxes(self):
        values, result = np.arange(12, dtype=np.uint8).reshape(2, 2, 3), np.zeros((2, 2, 3), np.uint8)
        grid = pka.Buffer.pitched(self.device, 3, 2, 2)
        pitch = grid.shape[-1]
        pka.copy_box(pka.Region(grid, 0, pitch), pka.Region(values), (3, 2, 2))
        pka.fill_box(pka.Region(grid, 1, pitch, 2 * pitch), (1, 1, 2), b"\x63")
        pka.copy_box(pka.Region(result), pka.Region(grid, 0, pitch), (3, 2, 2))
        values[:, 0, 1] = 99
        np.testing.assert_array_equal(result, values)
        with self.assertRaisesRegex(pka.OutOfRangeError, "byte 13.* 12"):
            pka.copy_box(pka.Region(result, 1), pka.Region(grid, 0, pitch), (3, 2, 2))
        self.assertRaisesRegex(TypeError, "pka.Region", pka.copy_box, pka.Region(result), grid, [3])
        self.assertRaisesRegex(TypeError, "pka.Region", pka.fill_box, grid, [3], b"a")


class DefaultQueue(support.TestCase):
    def test_it_is_ordered_with_other_queues_through_buffers(self):
        number, queue, append = self.upload([0]), pka.Queue(self.device), self.basic["appendDigit"]
        self.delay(self.device.default_queue)
        append(1, 1, number, 1)
        append(1, 1, number[:1], 2, queue=queue)
        self.delay(queue)
        append(1, 1, number, 3, queue=queue)
        del queue
        append(1, 1, number, 4)
        self.assert_holds(number, [1234])

    def test_two_named_queues_stay_independent(self):
        halves, slow, fast = pka.Buffer(self.device, 2), pka.Queue(self.device), pka.Queue(self.device)
        halves.fill(0)
        self.device.synchronize()
        with self.held_up(slow):
            halves[:1].fill(1, queue=slow)
            halves[1:].fill(2, queue=fast)
            fast.synchronize()
            self.assertFalse(slow.done())


class QueueOrderedMemory(support.TestCase):
    def test_its_queue_does_not_reuse_it_while_another_still_writes(self):
        home, append = pka.Queue(self.device), self.basic["appendDigit"]
        for other in None, pka.Queue(self.device):
            for write in [
                lambda buffer, queue: buffer[:1].fill(42, queue=queue),
                lambda buffer, queue: append(1, 1, buffer, 1, queue=queue),
                lambda buffer, queue: append.prepare(1, 1, buffer, 1).submit(queue),
            ]:
                with self.held_up(other or self.device.default_queue):
                    write(pka.Buffer.on_queue(home, 1, np.uint32), other)
                    later = pka.Buffer.on_queue(home, 1, np.uint32)
                    later.fill(7, queue=home)
                    home.synchronize()
                self.device.synchronize()
                self.assert_holds(later, [7])

    def test_another_queue_follows_the_memory_s_earlier_use(self):
        home, other = pka.Queue(self.device), pka.Queue(self.device)
        self.delay(home)
        pka.Buffer.on_queue(home, 3000, np.uint8).fill(42, queue=home)
        later = pka.Buffer.on_queue(home, 3000, np.uint8)
        later.fill(7, queue=other)
        self.device.synchronize()
        self.assert_holds(later[:1], [7])

    def test_it_is_reused_at_once_on_its_own_queue_and_given_back_after_others(self):
        home = pka.Queue(self.device)
        with self.held_up(home):
            addresses = {pka.Buffer.on_queue(home, 5000).pointer for _ in range(3)}
        self.assertEqual(len(addresses), 1)
        buffer = pka.Buffer.on_queue(home, 5000)
        address = buffer.pointer
        buffer.fill(0)
        buffer.close()
        self.device.trim_memory()
        self.assertRaises(pka.NotFoundError, pka.Buffer.find, self.device, address)
