"""What the tests of pka.compile share. Each test has a working folder, a cache and a TMPDIR of its own."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import pka

LIBRARIES = Path(pka.__file__).parents[2] / "lib"
PRINT_ONE = "print(result_of(pka.compile(storing(1))['k']))"


def storing(expression, before="", kind="int"):
    return f"{before}\n__global__ void k({kind}* out) {{ *out = {expression}; }}\n"


def result_of(kernel, *arguments, dtype=np.int32):
    out = np.zeros(1, dtype)
    kernel(1, 1, out, *arguments)
    return out[0]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(0.01)
    return found


class CompileCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="pka é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.cache = self.folder / "cache" / f"pka-compiled-{os.geteuid()}"
        self.set(PKA_COMPILE_CACHE=self.cache.parent, TMPDIR=self.scratch, PKA_COMPILE_CACHE_LIMIT="")

    def set(self, **variables):
        patch = mock.patch.dict(os.environ, {name: str(value) for name, value in variables.items()})
        patch.start()
        self.addCleanup(patch.stop)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def value(self, source, **keywords):
        return result_of(pka.compile(source, **keywords)["k"])

    def compiles(self, source, **keywords):
        """Returns the kernel's result, and whether the compiler had to run."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
        value = self.value(source, **keywords)
        return value, resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt != before

    def entries(self):
        return [path for path in self.cache.glob("*") if path.name != "tally" and not path.suffix]

    def start(self, program, *arguments):
        """Starts another Python, in which the names of this module are known."""
        command = [sys.executable, "-B", "-c", f"from compile_case import *\n{program}", *arguments]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def output_of(self, process):
        output = process.stdout.read()
        self.assertEqual(process.wait(), 0, output)
        return output.strip()

    def stand_in_for_compiler(self, script):
        """Later processes get a libpka_compile whose compiler is this script, in which $real is the real one."""
        real = LIBRARIES / "pka/compiler/pka-compiler"
        program = self.write("lib/pka/compiler/pka-compiler", f"#!/bin/sh\nreal='{real}'\n{script}\n")
        program.chmod(0o755)
        shutil.copy(LIBRARIES / "libpka_compile.so.1", self.folder / "lib")
        self.set(LD_LIBRARY_PATH=f"{self.folder / 'lib'}:{LIBRARIES}")
        return program
