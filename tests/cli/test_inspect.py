"""pka inspect."""

import re
import shutil
import subprocess
import unittest

from cli_case import DATA, PTX_HEADER, CliCase


class Inspect(CliCase):
    def test_json_has_the_fixed_keys(self):
        (image,) = self.images(DATA / "opencl.spv")
        self.assertEqual((image["format"], image["target"]), ("spirv", "spirv64"))
        kernel = image["kernels"][1]
        self.assertEqual((kernel["name"], kernel["symbol"]), ("saxpy", "saxpy"))
        self.assertEqual(
            [(param["kind"], param["size"]) for param in kernel["params"]],
            [("int", 4), ("float", 4), ("pointer", 8), ("pointer", 8), ("local", 0)],
        )
        self.assertEqual(image["kernels"][0]["block"], [64, 2, 1])

    def test_text_shows_signatures_requirements_and_variables(self):
        text = self.pka("inspect", DATA / "shapes.ptx").stdout
        self.assertIn("ptx 9.0 for sm_90: 3 kernels", text)
        self.assertIn("  scale<float>(ptr, f32, i8, i16, i64, bytes[32])\n    symbol: _Z5scaleIf", text)
        self.assertIn("launch: at most 128 threads", text)
        self.assertIn("variable physics::weights: 32 bytes", text)

    def test_the_format_is_told_by_content(self):
        for name in ("shapes.ptx", "shapes_zstd.fatbin", "shapes.hipfb", "saxpy_pvc.zebin", "version1.pka"):
            expected = self.images(DATA / name)
            for disguise in ("noyau à tester.spv", "no extension"):
                self.assertEqual(self.images(self.write(disguise, (DATA / name).read_bytes())), expected)

    def test_a_pipe_is_read(self):
        result = self.pka("inspect", "/dev/stdin", input=(DATA / "shapes.ptx").read_bytes() + b" " * 200_000)
        self.assertIn("saxpy(i32, f32", result.stdout)

    def test_hostile_names_neither_break_json_nor_steer_the_terminal(self):
        path = self.write("k.spv", (DATA / "saxpy.spv").read_bytes().replace(b"saxpy", b'\x1b[2"\xff'))
        self.assertEqual(self.images(path)[0]["kernels"][0]["symbol"], '\x1b[2"\ufffd')
        path.write_bytes(path.read_bytes().replace(b'"\xff', b"Jx"))
        self.assertNotIn("\x1b", self.pka("inspect", path).stdout)

    def test_a_huge_symbol_is_whole_in_json_only(self):
        symbol = "k" * (512 << 10)
        path = self.write("k.ptx", f"{PTX_HEADER}.entry {symbol}() {{}}")
        self.assertEqual(self.images(path)[0]["kernels"][0]["symbol"], symbol)
        self.assertLess(len(self.pka("inspect", path).stdout), 400)

    def test_no_code_of_the_input_runs(self):
        source = self.write(
            "trap.c", '#include <stdio.h>\n__attribute__((constructor)) void f() { fopen("ran", "w"); }'
        )
        subprocess.run(["cc", "-shared", "-fPIC", source, "-o", self.folder / "trap.so"], check=True)
        self.fails("library", "inspect", "trap.so")
        self.assertFalse((self.folder / "ran").exists())

    def test_hsaco_signatures_match_llvm_readelf(self):
        readelf = shutil.which("llvm-readelf-22") or shutil.which("llvm-readelf")
        if readelf is None:
            self.skipTest("llvm-readelf is not installed")
        for name in ("shapes_v4.hsaco", "shapes_v6.hsaco", "opencl.hsaco"):
            notes = subprocess.check_output([readelf, "--notes", DATA / name], text=True)
            expected = {}
            for kernel in re.split(r"\n  - ", notes.split("amdhsa.version")[0])[1:]:
                arguments = re.findall(r"\.size: +(\d+)\n(?:.*\.type_name:.*\n)? +\.value_kind: +(\w+)", kernel)
                expected[re.search(r"\n    \.name: +(\S+)", kernel)[1]] = [
                    (0 if kind == "dynamic_shared_pointer" else int(size), kind == "global_buffer")
                    for size, kind in arguments
                    if not kind.startswith("hidden_")
                ]
            kernels = self.images(DATA / name)[0]["kernels"]
            found = {k["symbol"]: [(p["size"], p["kind"] == "pointer") for p in k["params"]] for k in kernels}
            self.assertEqual(found, expected)

    def test_failures_name_the_file_and_the_cause(self):
        self.fails("'missing.ptx': No such file", "inspect", "missing.ptx")
        self.fails("Is a directory", "inspect", ".")
        self.fails("it is a device", "inspect", "/dev/zero")
        self.fails("empty.ptx: this is not a kernel image but an empty file", "inspect", self.write("empty.ptx", ""))
        self.fails("source text", "inspect", DATA / "shapes.cu", "--json")
        self.fails("FILE", "inspect", status=2)


if __name__ == "__main__":
    unittest.main()
