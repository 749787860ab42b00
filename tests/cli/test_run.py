"""pka run, on the device that PKA_DEVICE selects."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import random
import struct
import tarfile
import unittest
from pathlib import Path

import numpy as np
from cli_case import PTX_HEADER, CliCase

BUNDLE = os.environ["PKA_RUN_KERNELS"]


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


class RunTest(CliCase):
    def setUp(self):
        super().setUp()
        self.x = np.arange(1000, dtype=np.float32)
        self.write("x.npy", npy(self.x))

    def launch(self, *arguments):
        return self.pka("run", BUNDLE, *arguments).stdout

    def load(self, name):
        return np.load(self.folder / name)

    def refused(self, words, *arguments, status=2):
        self.fails(words, "run", BUNDLE, *arguments, status=status)


class Launches(RunTest):
    def test_it_writes_the_output_and_prints_the_time(self):
        output = self.launch("saxpy", "1000", "-2.5", "x.npy", "out:f32:10x100:y.npy")
        self.assertRegex(output, r"^saxpy on \w+:\d+ \(.*\), grid \d+x1x1, block \d+x1x1: \d+\.\d+ ms\nwrote y.npy\n$")
        np.testing.assert_array_equal(self.load("y.npy"), -2.5 * self.x.reshape(10, 100), strict=True)

    def test_outputs_are_those_of_the_first_launch(self):
        self.write("y.npy", npy(self.x))
        output = self.launch("saxpy", "1000", "2", "in:x.npy", "inout:y.npy", "--repeat", "3")
        self.assertRegex(output, r"3 more launches: median [\d.]+ ms")
        np.testing.assert_array_equal(self.load("y.npy"), 3 * self.x)

    def test_scalars_structs_and_null(self):
        pair = struct.pack("<ii", 1, -77).hex()
        self.launch("storeValues", "out:i64:5:o.npy", "-128", "0x123456789A", "1e3", f"bytes:{pair}", "null", "-n", "1")
        self.assertEqual(self.load("o.npy").tolist(), [-128, 0x123456789A, 4000, -77, 1])

    def test_dynamic_shared_memory_and_scratch(self):
        self.write("v.npy", npy(np.arange(32, dtype=np.int32)))
        self.launch("reverse", "inout:v.npy", "zeros:i32:32", "--grid", "1", "--block", "32", "--shared", "128")
        self.assertEqual(self.load("v.npy").tolist(), list(range(31, -1, -1)))

    def test_shapes(self):
        for options, shape in [("-g 2x3x4 -b 5,6", [2, 3, 4, 5, 6, 1]), ("-n 65 -b 32", [3, 1, 1, 32, 1, 1])]:
            self.launch("storeShape", "out:u32:6:shape.npy", *options.split())
            self.assertEqual(self.load("shape.npy").tolist(), shape)

    def test_by_default_each_element_gets_one_thread(self):
        for count in (4, 300):
            self.write("v.npy", npy(self.x[:count]))
            self.launch("scale", "inout:v.npy:w.npy", "10")
            np.testing.assert_array_equal(self.load("w.npy"), 10 * self.x[:count], strict=True)
        for count in (1, 5000, 8209):
            self.launch("number", f"out:i32:{count}:o.npy", "out:i32:1:threads.npy")
            self.assertEqual((self.load("o.npy").tolist(), self.load("threads.npy")[0]), (list(range(count)), count))
        self.launch("spread", "out:f32:50000x4:o.npy")
        np.testing.assert_array_equal(self.load("o.npy"), np.tile(np.float32([0, 0, 0, 1]), (50000, 1)))

    def test_the_default_shape_follows_the_indices_that_the_kernel_reads(self):
        self.assertIn("grid 3000x1x1, block 1x1x1", self.launch("perBlock", "out:i32:3000:o.npy"))
        self.assertEqual(self.load("o.npy").tolist(), list(range(1, 3001)))
        self.assertIn("grid 1x1x1, block 1000x1x1", self.launch("scale", "inout:x.npy:y.npy", "2", "-n", "1000"))
        np.testing.assert_array_equal(self.load("y.npy"), 2 * self.x)
        for options in ((), ("-n", "1")):
            self.assertIn("grid 1x1x1, block 1x1x1", self.launch("once", "out:i32:3:o.npy", *options))
            self.assertEqual(self.load("o.npy").tolist(), [0, 1, 0])
        self.launch("inTiles", "out:i32:64:o.npy", "--block", "8")
        self.assertEqual(self.load("o.npy").tolist(), [1] * 64)

    def test_a_shape_that_could_give_a_wrong_result_is_never_chosen(self):
        for arguments, words in {
            "scale out:f32:65536:o.npy 2": "all 65536 threads must be in one block",
            "scale out:f32:512:o.npy 2 --block 256": "has room for 256",
            "scale out:f32:4:o.npy 2 --items 65536": "does not read blockIdx",
            "perBlock out:i32:64:o.npy --block 8": "does not read threadIdx",
            "inTiles out:i32:64:o.npy": "but not blockDim",
            "inPlane out:i32:8x8:o.npy": "along y or z",
            "inPlane out:i32:8x8:o.npy --items 64 --block 8": "along y or z",
            "sum out:f32:1:o.npy x.npy": "as a sum does",
        }.items():
            with self.subTest(arguments):
                self.refused(words, *arguments.split())
                self.assertFalse((self.folder / "o.npy").exists())

    def test_spare_threads_do_no_harm_and_an_overrun_saves_nothing(self):
        for options in ("-b 64", "-n 5"):
            self.launch("number", "out:i32:5:o.npy", "zeros:i32:1", *options.split())
            self.assertEqual(self.load("o.npy").tolist(), list(range(5)))
        self.refused("wrote past the end", "number", "out:i32:5:p.npy", "zeros:i32:1", "-g", "1", "-b", "64", status=1)
        self.refused("wrote past the end", "number", "zeros:i32:5", "out:i32:100000:p.npy", status=1)
        self.assertFalse((self.folder / "p.npy").exists())

    def test_plain_numbers_become_halves_and_bools(self):
        self.launch("storeNarrow", "out:f32:3:o.npy", "1.5", "-3", "true")
        self.assertEqual(self.load("o.npy").tolist(), [1.5, -3, 1])
        self.refused("'2' is not a bool", "storeNarrow", "out:f32:3:o.npy", "1", "1", "2")

    def test_a_type_that_a_template_names_through_an_alias_is_checked(self):
        self.refused("takes float const*", "copyAliased", "zeros:f64:4", "out:f32:4:y.npy", "0", status=1)
        self.refused("takes float*", "copyAliased", "x.npy", "out:i32:4:y.npy", "0", status=1)
        self.launch("copyAliased", "x.npy", "out:f32:4:y.npy", "4294967295")
        np.testing.assert_array_equal(self.load("y.npy"), self.x[:4])

    def test_a_plain_integer_must_fit_the_parameters_sign(self):
        self.refused("-1 does not fit in u32", "copyAliased", "x.npy", "out:f32:4:y.npy", "-1")
        self.refused("3000000000 does not fit in i32", "saxpy", "3000000000", "1", "x.npy", "inout:x.npy")
        self.launch("copyAliased", "x.npy", "out:f32:4:y.npy", "i32:-1")

    def test_an_array_of_another_type_passes_only_as_bytes(self):
        self.write("wide.npy", npy(self.x.view(np.float64)))
        for word in ("wide.npy", "zeros:f64:1000", "zeros:i32:1000"):
            self.refused("put bytes: before it", "saxpy", "1000", "1", word, "out:f32:1000:y.npy", status=1)
        self.write("pairs.npy", npy(self.x.view(np.complex64).astype(">c8")))
        for word in ("bytes:wide.npy", "bytes:in:wide.npy", "pairs.npy"):
            self.launch("saxpy", "1000", "1", word, "out:f32:1000:y.npy")
            np.testing.assert_array_equal(self.load("y.npy"), self.x)


class Files(RunTest):
    def test_the_kernel_sees_c_order_and_native_bytes_however_a_file_stores_them(self):
        values = self.x.reshape(10, 1, 4, 25)
        for version, kind, order in [((1, 0), "<f4", "F"), ((2, 0), ">f4", "C"), ((3, 0), ">f4", "F")]:
            stored = values.astype(kind, order=order)
            self.write("y: ü.dat", npy(stored, version))
            self.launch("saxpy", "1000", "1", "in:y: ü.dat", "out:f32:1000:flat.npy")
            np.testing.assert_array_equal(self.load("flat.npy"), self.x)
            self.launch("saxpy", "1000", "2", "x.npy", "inout:y: ü.dat:sum.npy")
            np.testing.assert_array_equal(self.load("sum.npy"), (3 * values).astype(kind), strict=True)
            self.assertEqual(np.isfortran(self.load("sum.npy")), order == "F")
            self.assertEqual((self.folder / "y: ü.dat").read_bytes(), npy(stored, version))

    def test_a_complex_type_of_an_odd_size_is_refused(self):
        self.write("odd.npy", npy(np.zeros(1, ">c8")).replace(b">c8", b">c9") + b"\0")
        self.refused("no kernel takes its type", "saxpy", "1", "1", "odd.npy", "out:f32:1:y.npy", status=1)

    def test_bytes_keeps_the_order_of_the_file(self):
        self.write("m.npy", npy(self.x.reshape(20, 50).T))
        self.launch("saxpy", "1000", "1", "bytes:m.npy", "out:f32:1000:flat.npy")
        np.testing.assert_array_equal(self.load("flat.npy"), self.x)

    def test_text_is_neither_read_as_numbers_nor_overwritten(self):
        text = "1.0,2.0,3.0,4.0\n"
        for name, content in {
            "x.csv": text.encode(),
            "x.bin": text.encode("utf-8-sig"),
            "x.dat": f"température\r\n{text}".encode("latin-1"),
            "x": text.encode("utf-16"),
            "saved.bin": f"# x,y\n{text}nan,inf\n".encode(),
        }.items():
            path = self.write(name, content)
            self.refused("is text", "scale", f"inout:{name}", "10", "-n", "4", status=1)
            self.refused(name, "scale", f"out:f32:4:{name}", "10")
            self.assertEqual(path.read_bytes(), content)
        self.refused("end its name in .npy or .bin", "scale", "out:f32:4:new.csv", "10")
        self.launch("scale", "bytes:inout:x.csv:copy.bin", "1", "-n", "4")
        self.assertEqual((self.folder / "copy.bin").read_text(), text)

    def test_another_format_is_known_by_its_content_under_any_name(self):
        data = self.x.tobytes()
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            tar.add(self.folder / "x.npy", "x.npy")
        contents = [gzip.compress(data), bz2.compress(data), lzma.compress(data), archive.getvalue()]
        contents += [pickle.dumps(self.x, protocol) for protocol in (4, 5)]
        contents += [mark + data for mark in (b"\x28\xb5\x2f\xfd", b"CDF\1", b"PAR1", b"II*\0", b"\xff\xd8\xff\xe1")]
        for content in contents:
            with self.subTest(content[:8]):
                path = self.write("x.dat", content)
                self.refused("not raw numbers", "scale", "inout:x.dat", "10", "-n", "4", status=1)
                self.refused("exists and is not", "scale", "out:f32:4:x.dat", "10")
                self.assertEqual(path.read_bytes(), content)

    def test_a_write_protected_file_is_kept(self):
        (self.folder / "x.npy").chmod(0o444)
        for word in ("inout:x.npy", "out:f32:4:x.npy"):
            self.refused("is write-protected", "scale", word, "10")
        self.launch("scale", "inout:x.npy:y.npy", "10", "-n", "4")
        np.testing.assert_array_equal(self.load("x.npy"), self.x)

    def test_a_file_that_is_written_back_keeps_its_format(self):
        self.write("y.dat", npy(self.x))
        self.launch("saxpy", "1000", "1", "x.npy", "inout:y.dat")
        np.testing.assert_array_equal(self.load("y.dat"), 2 * self.x, strict=True)

    def test_what_only_stands_for_an_array_is_not_taken_as_raw_bytes(self):
        np.savez(self.folder / "x.npz", self.x)
        self.write("x.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 4000\n")
        for name, words in [("x.npz", "unzip it"), ("x.bin", "git lfs pull")]:
            self.refused(words, "saxpy", "1", "1", f"in:{name}", "out:f32:1:y.npy", status=1)

    def test_a_wrong_output_is_refused_before_any_is_written(self):
        bundle = self.write("k.pka", Path(BUNDLE).read_bytes())
        for first, second, status, words in [
            ("inout:x.npy", "out:f32:1:absent/y.npy", 1, "its folder does not exist"),
            ("inout:x.npy", "out:f32:1:.", 1, "names a folder"),
            ("out:f32:1:y.npy", f"out:f32:1:{self.folder}/y.npy", 2, "the same file"),
            ("out:f32:1:y.npy", f"out:f32:1:{bundle}", 2, "is also an input"),
        ]:
            self.fails(words, "run", "k.pka", "saxpy", "1", "1", first, second, status=status)
        self.assertEqual(sorted(os.listdir(self.folder)), ["k.pka", "x.npy"])

    def test_a_numpy_file_may_be_named_in_capitals(self):
        (self.folder / "x.npy").rename(self.folder / "X.NPY")
        self.launch("saxpy", "1000", "1", "X.NPY", "out:f32:1000:Y.Npy")
        np.testing.assert_array_equal(self.load("Y.Npy"), self.x, strict=True)

    def test_raw_files(self):
        self.write("y.bin", self.x.tobytes())
        self.refused("give --items or --grid", "saxpy", "1000", "2", "x.npy", "inout:y.bin")
        self.launch("saxpy", "1000", "2", "x.npy", "inout:y.bin", "--items", "1000")
        self.assertEqual((self.folder / "y.bin").read_bytes(), (3 * self.x).tobytes())

    def test_empty_and_zero_dimensional_arrays(self):
        for array in [np.zeros((0, 3), np.float32), np.array(4, np.float32)]:
            self.write("y.npy", npy(array))
            self.launch("saxpy", str(array.size), "1", "y.npy", "inout:y.npy")
            np.testing.assert_array_equal(self.load("y.npy"), 2 * array, strict=True)

    def test_unusable_arrays_are_named(self):
        whole = npy(self.x)
        for words, content in {
            "needs 4000 bytes of data, and it has 3999": whole[:-1],
            "ends inside its header": whole[:40],
            "no kernel takes its type": npy(self.x.astype(np.longdouble)),
            "is not a number": npy(np.array(["text"])),
            "holds records": npy(np.zeros(2, "i4,f4")),
            "overflows": whole.replace(b"(1000,), }" + b" " * 17, b"(9223372036854775807, 4), }"),
            "shape is damaged": whole.replace(b"(1000,)", b"(-100,)"),
            "not a NumPy file": b"1, 2, 3\n",
        }.items():
            with self.subTest(words):
                self.write("bad.npy", content)
                self.refused(words, "saxpy", "1", "1", "bad.npy", "out:f32:1:y.npy", status=1)
        self.refused("absent.npy", "saxpy", "1", "1", "absent.npy", "out:f32:1:y.npy", status=1)
        self.assertFalse((self.folder / "y.npy").exists())


class Words(RunTest):
    def bits_of(self, word):
        self.launch("storeBits16", "out:u16:1:bits.npy", word)
        return self.load("bits.npy")[0]

    def test_sixteen_bit_floats_round_as_numpy_does(self):
        generator = random.Random(1)
        edges = [0.0, -0.0, 65519.0, 2049.0, 2051.0, 2.0**-24, 2.0**-25, 6.1e-5, float("-inf")]
        for value in edges + [generator.uniform(-2, 2) * 2.0 ** generator.randint(-26, 14) for _ in range(8)]:
            self.assertEqual(self.bits_of(f"f16:{value!r}"), np.float16(value).view(np.uint16), value)
        self.assertEqual([self.bits_of(f"bf16:{value}") for value in ("1", "-3.15", "nan")], [0x3F80, 0xC04A, 0x7FC0])

    def test_wrong_words_say_what_to_write(self):
        for words, arguments in {
            "takes 4 arguments, not 1": "1",
            "'1.5' is not an integer": "1.5 1 x.npy inout:x.npy",
            "4294967296 does not fit in i32": "4294967296 1 x.npy inout:x.npy",
            "-2147483649 does not fit in i32": "-2147483649 1 x.npy inout:x.npy",
            "1e39 does not fit in f32": "1 1e39 x.npy inout:x.npy",
            "65520 does not fit in f16": "1 f16:65520 x.npy inout:x.npy",
            "takes a pointer here": "1 1 7 inout:x.npy",
            "expected a number": "1 1 x.bin inout:x.npy",
            "out:TYPE:SHAPE:FILE": "1 1 x.npy out:y.npy",
            "'float' is not one of": "1 1 x.npy out:float:1:y.npy",
            "NumPy has no bf16": "1 1 x.npy out:bf16:1:y.npy",
            "the same file": "1 1 inout:x.npy inout:x.npy",
            "--grid needs --block": "1 1 x.npy inout:x.npy --grid 1",
            "--block: expected one to three sizes": "1 1 x.npy inout:x.npy --block 0",
            "not both": "1 1 x.npy inout:x.npy -g 1 -n 1",
        }.items():
            with self.subTest(words):
                self.refused(words, "saxpy", *arguments.split())
        np.testing.assert_array_equal(self.load("x.npy"), self.x)

    def test_the_librarys_refusals_pass_through(self):
        self.refused("but the kernel takes f32", "saxpy", "1", "f64:1", "x.npy", "inout:x.npy", status=1)
        self.refused("saxpy", "saxpi", status=1)
        self.refused("and the host has", "storeShape", "out:u32:1000000x1000000000:o.npy", status=1)

    def test_a_number_of_structs_is_never_guessed(self):
        self.refused("the kernel takes structs", "storeBits16", "out:u8:8:bits.npy", "bytes:0102")

    def test_a_shape_is_never_guessed(self):
        code = ".visible .entry k(.param .u64 out) {mov.u32 %r1, %tid.x; mov.u32 %r2, %cluster_ctarank; ret;}"
        run = ("run", self.write("k.ptx", PTX_HEADER + code), "k", "out:i32:8:o.npy")
        variables = os.environ | {"PKA_PLUGIN_PATH": os.environ["PKA_DRY_RUN_FOLDER"], "PKA_DEVICE": "dry_run"}
        for options in ((), ("--items", "8")):
            self.fails("give --grid and --block: the file does not say", *run, *options, status=2, env=variables)
        self.pka(*run, "--block", "8", env=variables)

    def test_a_number_is_never_guessed(self):
        self.write("k.ptx", PTX_HEADER + ".visible .entry k(.param .b32 value) {ret;}")
        variables = os.environ | {"PKA_PLUGIN_PATH": os.environ["PKA_DRY_RUN_FOLDER"], "PKA_DEVICE": "dry_run"}
        self.fails("as in i32:3 or f32:3", "run", "k.ptx", "k", "3", "-n", "1", status=2, env=variables)
        self.pka("run", "k.ptx", "k", "f32:3", "-n", "1", env=variables)


if __name__ == "__main__":
    unittest.main()
