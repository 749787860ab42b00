"""What the tests of the pka command share. CTest sets PKA_COMMAND."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DATA = Path(__file__).resolve().parents[1] / "data"
PTX_HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"


class CliCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="pka déjà vu ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def pka(self, *arguments, status=0, **options):
        command = [os.environ["PKA_COMMAND"], *arguments]
        result = subprocess.run(command, capture_output=True, cwd=self.folder, timeout=300, check=False, **options)
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode(errors="replace")
        self.assertEqual(result.returncode, status, result.stderr[:2000])
        return result

    def fails(self, words, *arguments, status=1, **options):
        result = self.pka(*arguments, status=status, **options)
        self.assertIn(words, result.stderr[:2000])
        self.assertLess(len(result.stderr), 2000)
        self.assertEqual(result.stdout, "")

    def images(self, path):
        return json.loads(self.pka("inspect", path, "--json").stdout)["images"]
