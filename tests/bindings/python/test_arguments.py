"""How Python values become a launch's shape and arguments."""

import ctypes
import struct
import sys

import numpy as np
import pka

import support


class Numbers(support.TestCase):
    def store(self, *scalars):
        integers, reals = np.zeros(8, np.int64), np.zeros(2)
        self.basic["storeScalars"](1, 1, integers, reals, *scalars)
        return integers.tolist(), reals.tolist()

    def test_they_are_converted_by_the_signature(self):
        stored = self.store(-128, 255, -32768, 65535, True, 3, 2**32 - 1, -(2**63), 0.1, 2**64 - 1)
        self.assertEqual(stored, ([-128, 255, -32768, 65535, 1, 2**32 - 1, -(2**63), -1], [3.0, 0.1]))

    def test_typed_scalars_keep_their_type(self):
        scalars = [np.dtype(code).type(-1 if code.islower() else 1) for code in "bBhHifIqdQ"]
        expected = ([-1, 1, -1, 1, -1, 1, -1, 1], [-1.0, -1.0])
        self.assertEqual(self.store(*scalars), expected)
        self.assertEqual(self.store(*scalars[:4], ctypes.c_int(-1), ctypes.c_float(-1), *scalars[6:]), expected)

    def test_wrong_values_are_refused(self):
        y = self.upload([1], np.float32)
        for args, error, words in [
            ((1.0, 1.0, y, y), pka.ArgumentMismatchError, "argument 0 is the float 1.0.*integer"),
            ((2**32, 1.0, y, y), pka.OutOfRangeError, "argument 0 .*4294967296.*i32"),
            ((-(2**31) - 1, 1.0, y, y), pka.OutOfRangeError, "argument 0"),
            ((2**70, 1.0, y, y), pka.OutOfRangeError, "argument 0"),
            ((1, 1e39, y, y), pka.OutOfRangeError, "argument 1 .*f32"),
            ((1, 10**400, y, y), pka.OutOfRangeError, "argument 1 .*f32"),
            ((1, np.float64(1), y, y), pka.ArgumentMismatchError, "argument 1 is f64"),
            ((1, np.int32(1), y, y), pka.ArgumentMismatchError, "argument 1"),
            ((1, 1.0, y.pointer, y), pka.ArgumentMismatchError, r"argument 2 .*pka\.Pointer"),
            ((1, 1.0, [1.0], y), pka.ArgumentMismatchError, "argument 2 is a list"),
            ((y, 1.0, y, y), pka.ArgumentMismatchError, "argument 0"),
            ((1, 1.0, y), pka.ArgumentMismatchError, "3"),
            ((1, 1.0, y, y, *[0.5] * 100), pka.ArgumentMismatchError, "104"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, rf"{words}.*saxpy\(i32, f32, ptr, ptr\)"):
                self.basic["saxpy"](1, 1, *args)
        self.assert_holds(y, [1])

    def test_a_launch_holds_no_reference(self):
        y, a, label = self.upload([0], np.float32), np.float32(1), f"label {id(self)}"
        queue, block = pka.Queue(self.device), [1, 1]
        values = [y, a, label, queue, block]
        before = [sys.getrefcount(value) for value in values]
        for _ in range(10):
            self.basic["saxpy"](1, block, 1, a, y, y, queue=queue, label=label)
            self.basic["saxpy"](1, block, ctypes.c_int(1), a, y, y, queue=queue, label=label)
        self.assertEqual([sys.getrefcount(value) for value in values], before)


class StatedTypes(support.TestCase):
    def setUp(self):
        super().setUp()
        self.kernel, self.out = support.load("python.pka")["storeOpaque"], self.upload([0, 0])

    def test_a_struct_of_two_bytes_may_be_a_float(self):
        for half, bits in [(np.float16(1), 0x3C00), (pka.BFloat16(1), 0x3F80), (b"\1\2", 0x201)]:
            self.kernel(1, 1, self.out, pka.Untyped(np.float32(1)), half)
            self.assert_holds(self.out, [0x3F800000, bits])

    def test_a_stated_signature(self):
        for word, number, bits in [("f16", 1.5, 0x3E00), ("bf16", 1.01171875, 0x3F82)]:
            self.kernel.with_signature(f"ptr, bytes, {word}")(1, 1, self.out, bytes(4), number)
            self.assert_holds(self.out, [0, bits])
        self.basic["appendDigit"].with_signature("ptr, i32")(1, 1, self.out, -1)
        self.assertEqual(self.out.numpy()[0], 0xFFFFFFFF)

    def test_a_stated_signature_is_enforced(self):
        append = self.basic["appendDigit"]
        for kernel, types, args, error in [
            (append, "ptr, u32", [-1], pka.OutOfRangeError),
            (append, "ptr, i32", [2**31], pka.OutOfRangeError),
            (append, "ptr, i32", [1.0], pka.ArgumentMismatchError),
            (self.kernel, "ptr, bytes, f16", [bytes(4), 65520.0], pka.OutOfRangeError),
            (self.kernel, "ptr, bytes, bf16", [bytes(4), 3.4e38], pka.OutOfRangeError),
            (self.kernel, "ptr, bytes, bf16", [bytes(4), np.float16(1)], pka.ArgumentMismatchError),
        ]:
            with self.subTest(types=types, args=args):
                self.assertRaises(error, kernel.with_signature(types), 1, 1, self.out, *args)

    def test_a_stated_signature_must_fit_the_image(self):
        for types in ["ptr, f32, f16", "ptr, bytes, f32", "i64, bytes, f16", "ptr, bytes", "ptr, bytes, local"]:
            self.assertRaisesRegex(pka.ArgumentMismatchError, r"storeOpaque\(", self.kernel.with_signature, types)
        self.assertRaisesRegex(ValueError, "'float'.*f32", self.kernel.with_signature, "ptr, float, i16")

    def test_a_plain_number_is_not_guessed_from_a_size(self):
        parameters = pka._launches.signature.Parameters(
            "k", "k(bytes[4])", (pka.Param("", pka.ParamKind.BYTES, 4, False, False),), None
        )
        self.assertEqual(parameters.rule(0).type, 0)
        for number, example in [(1, r"numpy\.int32\(1\)"), (1.0, r"numpy\.float32\(1\.0\)")]:
            self.assertRegex(str(parameters.refusal(0, number)), f"{example}.*with_signature")


class Mixed(ctypes.Structure):
    _fields_ = (("small", ctypes.c_int8), ("wide", ctypes.c_double), ("last", ctypes.c_int16 * 3))


class OtherArguments(support.TestCase):
    def test_structs(self):
        record = np.dtype([("small", "i1"), ("wide", "f8"), ("last", "i2", 3)], align=True)
        for mixed in [Mixed(4, 5.5, (0, 0, 6)), np.array((4, 5.5, (0, 0, 6)), record)[()]]:
            out = np.zeros(7)
            self.basic["storeStructs"](1, 1, out, -1, struct.pack("3i20x", 2, 0, 3), mixed, 7)
            self.assert_holds(out, [-1, 2, 3, 4, 5.5, 6, 7])

    def test_pointers(self):
        out = self.upload([1], np.uint64)
        inner = out.pointer + 3
        for pointer, address in [(None, 0), (pka.Pointer(inner), inner), (ctypes.c_void_p(inner), inner)]:
            self.basic["storeAddress"](1, 1, out, pointer)
            self.assert_holds(out, [address])

    def test_a_raw_block(self):
        number = self.upload([1])
        self.basic["appendDigit"].launch_raw(1, 1, struct.pack("QI", number.pointer, 2))
        self.assert_holds(number, [12])

    def test_numpy_arrays_copy_in_and_out(self):
        x, y = np.arange(4, dtype=np.float32), np.ones(4, np.float32)
        x.flags.writeable = False
        self.basic["saxpy"](1, 4, 4, 2, x, y)
        self.assert_holds(y, [1, 3, 5, 7])
        self.basic["saxpy"](1, 4, 4, 1, y, y)
        self.assert_holds(y, [2, 6, 10, 14])
        self.basic["saxpy"](1, 1, 1, 1, y, y[1:])
        self.assert_holds(y, [2, 8, 10, 14])

    def test_a_non_contiguous_array_is_refused(self):
        square = np.zeros((2, 2), np.float32)
        for array in (square.T, square[:, 0]):
            with self.assertRaisesRegex(ValueError, "saxpy: argument 3 is not contiguous"):
                self.basic["saxpy"](1, 1, 1, 1, square, array)


class Shapes(support.TestCase):
    def test_three_dimensions(self):
        out = np.zeros(2 * 3 * 4 * 2, np.uint32)
        self.basic["storeIndices"]((2, 1, 3), [np.int64(4), 2], out)
        self.assertEqual(hex(out[-1]), "0x201013")

    def test_options(self):
        words = self.upload([1, 2, 3])
        self.basic["reverseDynamic"](1, 2, words, 3, shared_bytes=12, label="naïve", cluster=None, cooperative=False)
        self.assert_holds(words, [3, 2, 1])

    def test_wrong_shapes_are_refused(self):
        launch = self.basic["noArguments"]
        self.assertRaisesRegex(pka.InvalidLaunchConfigError, "the grid is -1", launch, -1, 1)
        self.assertRaisesRegex(pka.InvalidLaunchConfigError, "the block is 4294967296", launch, 1, (1, 2**32))
        self.assertRaisesRegex(pka.InvalidLaunchConfigError, "4 dimensions", launch, (1, 1, 1, 1), 1)
        self.assertRaises(pka.InvalidLaunchConfigError, launch, 1, 0)
        self.assertRaises(pka.Error, launch, 1, 1, sub_group_size=3)
        self.assertRaises(pka.Error, launch, 3, 1, cluster=2)
        self.assertRaises(pka.Error, launch, 2**30, 1, cooperative=True)
        self.assertRaisesRegex(TypeError, "the grid must be an int, not float", launch, 1.0, 1)
        self.assertRaisesRegex(TypeError, "label must be a str, not int", launch, 1, 1, label=5)
        self.assertRaisesRegex(TypeError, "block", launch, 1)
        self.assertRaisesRegex(TypeError, "'shared'.*shared_bytes", launch, 1, 1, shared=4)
        self.assertRaisesRegex(TypeError, "from_native", launch, 1, 1, queue=0)
