"""pka pack and pka unpack."""

import json
import os
import resource
import shutil
import signal
import subprocess
import unittest

from cli_case import DATA, PTX_HEADER, CliCase

SYCL = (DATA / "sycl_saxpy_dead.spv", DATA / "sycl_saxpy_dead.prop")
POINTER = ".param .u64 .ptr .global .align 1"
TRITON_PTX = f"{PTX_HEADER}.entry add({POINTER} x, .param .u32 n, {POINTER} s, {POINTER} p) .reqntid 256 {{}}"
TRITON_METADATA = {
    "name": "add",
    "target": {"backend": "cuda", "arch": 80, "warp_size": 32},
    "num_warps": 8,
    "shared": 4096,
    "cluster_dims": [1, 1, 1],
    "global_scratch_size": 0,
    "profile_scratch_size": 0,
    "extern_libs": [["libdevice", "/home/zoë/libdevice.10.bc"]],
}


def sources(kernel):
    return [param.get("argument", param["from"]) for param in kernel["params"]]


class PackTest(CliCase):
    def packed(self, *arguments):
        """The first kernel of each image."""
        self.pka("pack", "-o", "out.pka", *arguments)
        return [image["kernels"][0] for image in self.images("out.pka")]

    def refused(self, words, *arguments, status=1):
        self.fails(words, "pack", "-o", "out.pka", *arguments, status=status)
        self.assertFalse((self.folder / "out.pka").exists())


class Files(PackTest):
    def test_unpacking_gives_the_same_bytes_back(self):
        inputs = [DATA / name for name in ("shapes.ptx", "shapes_sm90a.cubin", "shapes_v4.hsaco")]
        self.assertEqual(self.pka("pack", "-o", "out.pka", *inputs).stderr, "")
        written = self.pka("unpack", "out.pka", "-o", "new/folder").stdout.split()
        names = ["0-sm_90.ptx", "1-sm_90a.cubin", "2-gfx90a_xnack-.hsaco"]
        self.assertEqual(written, [f"new/folder/{name}" for name in names])
        self.assertEqual([(self.folder / path).read_bytes() for path in written], [p.read_bytes() for p in inputs])
        self.pka("pack", "-o", "again.pka", *written)
        self.assertEqual((self.folder / "again.pka").read_bytes(), (self.folder / "out.pka").read_bytes())

    def test_containers_are_flattened(self):
        self.packed(DATA / "shapes_lz4.fatbin", DATA / "shapes_compressed.hipfb")
        targets = [image["target"] for image in self.images("out.pka")]
        self.assertEqual(targets, ["sm_90a", "sm_90", "sm_100", "gfx1100", "gfx942"])

    def test_a_failed_write_keeps_the_old_file(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        old = self.write("out.pka", "old")
        self.fails("out.pka': File too large", "pack", "-o", "out.pka", *SYCL, preexec_fn=fill_the_disk)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(os.listdir(self.folder), ["out.pka"])
        self.fails("folder does not exist", "pack", "-o", "missing/out.pka", *SYCL)

    def test_a_link_or_a_pipe_is_written_through(self):
        self.packed(*SYCL)
        expected = (self.folder / "out.pka").read_bytes()
        real = self.write("real.pka", "old")
        real.chmod(0o600)
        (self.folder / "link").symlink_to(real)
        self.pka("pack", "-o", "link", *SYCL)
        self.assertEqual((real.read_bytes(), real.stat().st_mode & 0o777), (expected, 0o600))
        os.mkfifo(self.folder / "pipe")
        with os.fdopen(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.pka("pack", "-o", "pipe", *SYCL)
            self.assertEqual(pipe.read(), expected)

    def test_an_input_is_not_overwritten_unless_it_is_a_bundle(self):
        image = self.write("k.ptx", TRITON_PTX)
        self.fails("is also an input", "pack", "-o", "./k.ptx", image, status=2)
        self.assertEqual(image.read_text(), TRITON_PTX)
        self.packed(image)
        self.assertEqual(self.packed("out.pka", "--name", "sum=add")[0]["name"], "sum")

    def test_unpack_stays_inside_its_folder(self):
        hostile = (DATA / "shapes_v4.hsaco").read_bytes().replace(b"gfx90a:xnack-", b"gfx/../../../")
        self.pka("pack", "-o", "out.pka", self.write("hostile", hostile))
        outside = self.write("outside", "untouched")
        inside = self.folder / "a" / "b" / "0-gfx__________.hsaco"
        inside.parent.mkdir(parents=True)
        inside.symlink_to(outside)
        self.pka("unpack", "out.pka", "-o", inside.parent)
        self.assertEqual(inside.read_bytes(), hostile)
        self.assertEqual(outside.read_text(), "untouched")
        self.assertEqual(len(list(self.folder.rglob("*"))), 6)

    def test_a_damaged_bundle_unpacks_nothing(self):
        damaged = bytearray((DATA / "version1.pka").read_bytes())
        damaged[-50] ^= 1
        self.fails("checksum", "unpack", self.write("damaged.pka", damaged))
        self.assertEqual(os.listdir(self.folder), ["damaged.pka"])

    def test_a_fatbin_whose_last_image_is_damaged_unpacks_nothing(self):
        damaged = (DATA / "shapes_zstd.fatbin").read_bytes().rsplit(b"\x28\xb5\x2f\xfd", 1)
        self.fails("damaged.fatbin: ", "unpack", self.write("damaged.fatbin", b"none".join(damaged)))
        self.assertEqual(os.listdir(self.folder), ["damaged.fatbin"])

    def test_an_image_that_lacks_kernels_is_reported(self):
        result = self.pka("pack", "-o", "out.pka", DATA / "saxpy.spv", DATA / "shapes.ptx")
        self.assertIn("saxpy.spv (spirv for spirv64) lacks 2 of the 4 kernels, such as ", result.stderr)


class ArgumentMaps(PackTest):
    def test_a_property_file_describes_the_image_before_it(self):
        (kernel,) = self.packed(*SYCL)
        self.assertEqual((sources(kernel), len(kernel["signature"])), ([0, 2, 3, 4], 5))
        self.assertIn("argument 1 is dropped", self.pka("inspect", "out.pka").stdout)

    def test_flags_give_each_image_its_own_map(self):
        self.write("a@1.ptx", f"{PTX_HEADER}.entry k(.param .f64 c) {{}}")
        self.write("b.ptx", f"{PTX_HEADER}.entry k(.param .u32 a, .param .f32 b, .param .u64 added) {{}}")
        self.refused("k(f64) in a@1.ptx", "a@1.ptx", "b.ptx")
        maps = ["--drop", "k=1@a@1.ptx", "--drop", "k=0@a@1.ptx", "--drop", "k=2@b.ptx", "--zero", "k=2@b.ptx"]
        first, second = self.packed("a@1.ptx", *maps, "b.ptx")
        self.assertEqual((sources(first), sources(second)), ([2], [0, 1, "zero"]))
        self.assertEqual([param["size"] for param in first["signature"]], [4, 4, 8])

    def test_wrong_usage(self):
        self.refused("must come right after", SYCL[1], SYCL[0], status=2)
        for rule in ("saxpy_dead", "saxpy_dead=", "saxpy_dead=1,", "saxpy_dead=-1", "saxpy_dead=1@", "=1"):
            self.refused("--drop takes KERNEL=N", SYCL[0], "--drop", rule, status=2)
        self.refused("not one of the images", SYCL[0], "--zero", "saxpy_dead=1@other.spv", status=2)
        self.refused("the only one is 'saxpy_dead'", SYCL[0], "--drop", "saxpy=1")
        self.refused("NEW=PATTERN", SYCL[0], "--name", "saxpy", status=2)
        self.refused("keeps 4 of 5", *SYCL, SYCL[1])


class Triton(PackTest):
    def files(self, without=None, **changes):
        metadata = {key: value for key, value in (TRITON_METADATA | changes).items() if key != without}
        return self.write("add.ptx", TRITON_PTX), self.write("add.json", json.dumps(metadata))

    def test_block_shared_memory_and_scratch_pointers_are_stored(self):
        (kernel,) = self.packed(*self.files())
        self.assertEqual((kernel["block"], kernel["cluster"]), ([256, 1, 1], [0, 0, 0]))
        self.assertEqual(kernel["dynamic_shared"], 4096)
        self.assertEqual((sources(kernel), len(kernel["signature"])), ([0, 1, "zero", "zero"], 2))

    def test_only_unused_scratch_pointers_of_that_release_are_null(self):
        self.assertEqual(sources(self.packed(*self.files(without="profile_scratch_size"))[0]), [0, 1, 2, "zero"])
        self.assertEqual(sources(self.packed(*self.files(global_scratch_size=128))[0]), [0, 1, 2, "zero"])
        self.assertEqual(self.packed(*self.files(cluster_dims=[2, 1, 1]))[0]["cluster"], [2, 1, 1])

    def test_json_as_people_have_it(self):
        image, metadata = self.files()
        expected = self.packed(image, metadata)
        text = json.dumps(TRITON_METADATA, indent=2, ensure_ascii=False)
        for variant in ("\ufeff" + text, "\n" + text.replace("\n", "\r\n"), text + "\0", f"// a\n{text} // café"):
            self.assertEqual(self.packed(image, self.write("métadonnées.txt", variant)), expected)

    def test_a_large_json_takes_linear_time(self):
        extras = {f"key{i}": {} for i in range(300_000)} | {"list": [{}] * 300_000}
        self.assertEqual(self.packed(*self.files(**extras))[0]["block"], [256, 1, 1])

    def test_the_wrong_json_is_refused(self):
        self.refused("blocks of 128 threads, but the image before it requires 256x1x1", *self.files(num_warps=4))
        self.refused("no kernel is named 'mul'", *self.files(name="mul"))
        self.refused("'shared' must be a whole number", *self.files(shared=-1))
        self.refused("it has no 'name'", *self.files(without="name"))
        self.refused("add.json: this JSON is truncated", "add.ptx", self.write("add.json", '{"name": "a'))


class Names(PackTest):
    def test_a_huge_symbol_leaves_the_code(self):
        symbol = "_Z4hugeIJ" + "4Item" * 100_000 + "EEvi"
        self.write("k.ptx", f"{PTX_HEADER}.entry {symbol}(.param .u32 {symbol}_param_0) {{}}")
        (kernel,) = self.packed("k.ptx", "--name", "step=huge", "--name", "also=huge<*>")
        self.assertEqual((kernel["name"], kernel["symbol"], kernel["aliases"]), ("step", "step", ["step", "also"]))
        self.pka("unpack", "out.pka")
        code = (self.folder / "0-sm_80.ptx").read_text()
        self.assertEqual(code, f"{PTX_HEADER}.entry step(.param .u32 step_param_0) {{}}\n")

    def test_renamed_spirv_is_valid(self):
        if shutil.which("spirv-val") is None:
            self.skipTest("spirv-val is not installed")
        for name in ("y", "four", "a_name_that_is_longer_than_the_old"):
            self.packed(DATA / "opencl.spv", "--name", f"{name}=mixed")
            path = self.pka("unpack", "out.pka").stdout.strip()
            subprocess.run(["spirv-val", self.folder / path], check=True)
            self.assertEqual(self.images(path)[0]["kernels"][0]["symbol"], name)


if __name__ == "__main__":
    unittest.main()
