"""What Python tells a launch about its arguments' types."""

import array
import ctypes
import struct

import numpy as np
import pka

import support

PAIR = np.dtype([("x", "f4"), ("y", "f4")])
MIXED = np.dtype([("x", "f4"), ("y", "i4")])


class Pair(ctypes.Structure):
    _fields_ = (("x", ctypes.c_float), ("y", ctypes.c_float))


class IntegerPair(ctypes.Structure):
    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class TypesCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.typed = support.load("typed.pka")

    def stored(self, name, value):
        out = np.zeros(1, np.float32)
        self.typed[name](1, 1, out, value)
        return out[0]

    def assert_mismatch(self, call, *args):
        self.assertRaisesRegex(pka.ArgumentMismatchError, r"argument \d.*pka\.Untyped\(x\)", call, *args)


class Elements(TypesCase):
    def ways_to_launch(self, kernel):
        """Each runs the kernel on a buffer."""
        queue, other = pka.Queue(self.device), self.upload([0], np.float32)

        def captured(value):
            with queue.capture() as graph:
                kernel(1, 1, value)
            return graph

        def replaced(work, *place):
            return lambda value: (work.set_arg(*place, value), work.submit())

        return {
            "direct": lambda value: kernel(1, 1, value),
            "stated": lambda value: kernel.with_signature("ptr")(1, 1, value),
            "prepared": lambda value: kernel.prepare(1, 1, value).submit(),
            "captured": lambda value: captured(value).submit(),
            "set in a launch": replaced(kernel.prepare(1, 1, other), 0),
            "set in a graph": replaced(captured(other), 0, 0),
        }

    def test_every_way_to_launch_checks_a_buffer(self):
        for name, launch in self.ways_to_launch(self.typed["twice"]).items():
            with self.subTest(name):
                floats = self.upload([1, 1], np.float32)
                for dtype in (np.float64, np.int32, np.uint8, np.float16, np.complex128, MIXED):
                    self.assert_mismatch(launch, floats.view(dtype, 0))
                for value in floats, floats.view(np.complex64), floats.view(PAIR), pka.Untyped(floats.view(np.int32)):
                    launch(value)
                self.assert_holds(floats, [16, 1])

    def test_numpy_arrays(self):
        twice = self.typed["twice"]
        for dtype in ("f8", "i4", "u1", "?", "c16", "g", "M8[s]", "S4", MIXED):
            with self.subTest(dtype):
                self.assert_mismatch(twice, 1, 1, np.zeros(4, dtype))
        floats = np.ones(4, np.float32)
        nested = np.dtype([("pair", PAIR), ("rest", "f4", 2)])
        for view in floats, floats.view("c8"), floats.view(nested), floats.view("V4"), pka.Untyped(floats.view("f8")):
            twice(1, 1, view)
        self.assert_holds(floats, [32, 1, 1, 1])
        self.assertEqual(self.stored("sumLanes", floats), 35)

    def test_arrays_of_ctypes_and_of_the_standard_library(self):
        twice = self.typed["twice"]
        for floats in (ctypes.c_float * 2)(1, 1), array.array("f", [1, 1]):
            twice(1, 1, floats)
            twice(1, 1, pka.Untyped(floats))
            self.assertEqual(list(floats), [4, 1])
            self.assertEqual(self.stored("storeSecond", pka.Untyped(floats)), 1)
            self.assertRaisesRegex(pka.InvalidValueError, "takes buffers", twice.prepare, 1, 1, floats)
        self.assert_mismatch(twice, 1, 1, (ctypes.c_double * 1)())

    def test_a_buffer_with_no_dtype_is_plain_bytes(self):
        one = struct.pack("f", 1)
        plain, typed = pka.Buffer(self.device, 4), self.upload([0])
        plain.write(one)
        for buffer in [
            plain,
            plain[:4],
            plain.copy(),
            pka.Buffer.from_numpy(self.device, one),
            pka.Buffer.on_queue(self.device.default_queue, 4),
            pka.Buffer.pitched(self.device, 4, 1),
            pka.Buffer.from_pointer(self.device, typed.pointer, 4),
            pka.Buffer.find(self.device, typed.pointer)[0],
        ]:
            buffer.fill(one)
            self.typed["twice"](1, 1, buffer)
            self.assertEqual(buffer.view(np.float32, 1).numpy(), 2)
        for buffer in plain.view(np.uint8), typed[:1], typed.copy():
            self.assert_mismatch(self.typed["twice"], 1, 1, buffer)

    def test_void_bytes_bools_and_records(self):
        out, mask, records = np.zeros(1), np.zeros(1, bool), np.zeros(8, MIXED)
        for byte in np.array([1], "i1"), np.array([True]), np.array([b"\1"]):
            self.typed["copyByte"](1, 1, out, byte, mask, records, None)
        self.assertEqual(out.view(np.uint8)[0], 1)
        self.assert_mismatch(self.typed["copyByte"], 1, 1, out, mask, out.view(np.uint8), records, None)

    def test_a_wrong_count_does_not_suggest_untyped(self):
        with self.assertRaises(pka.ArgumentMismatchError) as caught:
            self.typed["twice"](1, 1)
        self.assertNotIn("Untyped", str(caught.exception))


class Scalars(TypesCase):
    def test_a_complex_number_is_a_struct(self):
        for value in np.complex64(2 + 1j), 2 + 1j, Pair(2, 1), np.array((2, 1), PAIR)[()]:
            self.assertEqual(self.stored("storeSecond", value), 1)
            self.assert_mismatch(self.stored, "storeDouble", value)
        self.assertRaises(pka.OutOfRangeError, self.stored, "storeSecond", 1e39j)

    def test_a_record_of_the_other_byte_order_is_converted(self):
        self.assertEqual(self.stored("storeSecond", np.array((2, 3), PAIR.newbyteorder())[()]), 3)
        lanes = np.array(([2, 3],), [("lanes", ">f4", 2)])
        self.assertEqual(self.stored("storeSecond", lanes[()]), 3)
        self.assertRaisesRegex(ValueError, "byte order", self.typed["twice"], 1, 1, lanes)

    def test_a_big_endian_structure_is_converted_or_refused(self):
        class Swapped(ctypes.BigEndianStructure):
            _fields_ = Pair._fields_

        class Bits(ctypes.BigEndianStructure):
            _fields_ = (("x", ctypes.c_int64, 3),)

        self.assertEqual(self.stored("storeSecond", Swapped(2, 3)), 3)
        self.assertRaisesRegex(ValueError, "byte order of Bits", self.stored, "storeSecond", Bits())

    def test_characters_and_strings_of_ctypes(self):
        self.assertEqual(self.stored("storeFlag", pka.Untyped(ctypes.c_char(b"\1"))), 1)
        self.assertRaisesRegex(TypeError, "argument 1 is a c_char_p", self.stored, "sumLanes", ctypes.c_char_p(b"a"))

    def test_a_bfloat16_does_not_overflow(self):
        self.assertRaises(pka.OutOfRangeError, pka.BFloat16, -1e39)
        self.assertEqual(self.stored("storeShort", pka.Untyped(pka.BFloat16(np.inf))), 0x7F80)

    def test_a_struct_takes_nothing_else(self):
        for value in np.ones(1, PAIR), self.upload([0, 0]), None, np.float64(1), 1.0, 1, IntegerPair(0, 1):
            with self.subTest(value=value):
                self.assert_mismatch(self.stored, "storeSecond", value)
        self.assertRaises(pka.ArgumentMismatchError, self.typed["storeSecond"].with_signature, "ptr, f64")

    def test_half(self):
        self.assertEqual([self.stored("storeHalf", value) for value in (1.5, 3, np.float16(2))], [1.5, 3, 2])
        for value in pka.BFloat16(1.5), np.int16(1):
            self.assert_mismatch(self.stored, "storeHalf", value)
        self.assertRaises(pka.OutOfRangeError, self.stored, "storeHalf", 65520.0)
        self.assertRaises(pka.ArgumentMismatchError, self.typed["storeHalf"].with_signature, "ptr, bf16")

    def test_a_number_is_rounded_to_half_as_numpy_does(self):
        halves = np.random.default_rng(1).integers(0, 0x7BFF, 20, np.uint16)
        halves[:4] = 0, 0x3FF, 0x7FF, 0x7BFE
        ties = (halves.view(np.float16).astype(float) + (halves + 1).view(np.float16)) / 2
        for value in [*ties, *np.nextafter(ties, 0), *-np.nextafter(ties, np.inf), 0, 1e-30, 65519.9, -np.inf]:
            self.assertEqual(self.stored("storeHalf", float(value)), np.float16(value), value)

    def test_bool(self):
        self.assertEqual([self.stored("storeFlag", value) for value in (True, 0, 1, np.False_)], [1, 0, 1, 0])
        for value in 2, -1, 256, 2**64, np.uint8(2), 1.0:
            self.assertRaisesRegex(pka.Error, "argument 1", self.stored, "storeFlag", value)

    def test_an_int_must_fit_the_sign_of_its_parameter(self):
        self.assertEqual([self.stored("storeShort", value) for value in (-32768, 32767)], [-32768, 32767])
        self.assertRaisesRegex(pka.OutOfRangeError, "32768.*i16", self.stored, "storeShort", 32768)
        self.assertRaisesRegex(pka.OutOfRangeError, "-1.*u32", self.basic["appendDigit"], 1, 1, self.upload([0]), -1)

    def test_a_typed_integer_of_the_other_sign_must_keep_its_value(self):
        self.assertEqual([self.stored("storeShort", value) for value in (np.uint16(32767), np.int16(-1))], [32767, -1])
        for value in np.uint16(32768), ctypes.c_uint16(32768):
            self.assertRaisesRegex(pka.OutOfRangeError, "uint16 32768.*i16", self.stored, "storeShort", value)

    def test_untyped(self):
        bits = struct.unpack("q", struct.pack("2f", 0, 1))[0]
        for name, value, expected in [
            ("storeSecond", np.int64(bits), 1),
            ("storeSecond", bits, 1),
            ("storeSecond", np.array([(0, 1)], PAIR), 1),
            ("storeSecond", 1.0, 1.875),
            ("storeDouble", np.complex64(1.875j), 1),
            ("storeDouble", Pair(0, 1.875), 1),
            ("storeHalf", pka.BFloat16(1.5), 1.9375),
            ("storeHalf", ctypes.c_uint16(0x3C00), 1),
            ("storeShort", 65535, -1),
            ("storeShort", pka.Untyped(b"\1\0"), 1),
        ]:
            self.assertEqual(self.stored(name, pka.Untyped(value)), expected, (name, value))
        seven = self.upload([7], np.float32)
        self.assertEqual(self.stored("storeFirstOfView", pka.Untyped(pka.Pointer(seven.pointer))), 7)
        self.assertRaisesRegex(TypeError, r"pka\.Pointer", self.stored, "storeFirstOfView", pka.Untyped(seven))
        self.assertRaises(pka.OutOfRangeError, self.stored, "storeShort", pka.Untyped(65536))
        self.assertRaises(pka.ArgumentMismatchError, self.stored, "storeShort", pka.Untyped(np.int32(1)))
        self.assertRaisesRegex(pka.ArgumentMismatchError, "a list", self.stored, "storeShort", pka.Untyped([1]))

    def test_parameters_describe_their_types(self):
        described = [(p.type_name, p.element_type, p.is_const, p.is_struct) for p in self.typed["twiceInC"].params]
        expected = [
            ("float*", "f32", False, False),
            ("double const*", "f64", True, False),
            ("bool", "bool", False, False),
        ]
        self.assertEqual(described, expected)
        self.assertTrue(self.typed["storeSecond"].params[1].is_struct)
