"""What the Python binding's tests share. PKA_DEVICE chooses the device."""

import contextlib
import functools
import subprocess
import sys
import textwrap
import threading
import unittest
from pathlib import Path

import numpy as np
import pka

BUILD = Path(pka.__file__).parents[2]
KERNELS = BUILD / "tests" / "kernels"
PATIENCE = 120  # seconds, after which a wait counts as a hang
WROTE = "addTo: argument 0 is read-only, but the kernel wrote to it"


@functools.cache
def load(name):
    return pka.Module(pka.Device(), KERNELS / name)


def run_script(source, before_import=""):
    prologue = f"{before_import}\nimport os, threading, time, pka\ndevice = pka.Device()\n"
    command = [sys.executable, "-c", prologue + textwrap.dedent(source)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)


class Lent:
    """An array that is not NumPy's to look at, from a library that knows only DLPack before 1.0."""

    def __init__(self, array, location=(1, 0)):
        self.array, self.location = array, location

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.location


class TestCase(unittest.TestCase):
    def setUp(self):
        self.device = pka.Device()
        self.basic = load("basic.pka")

    def upload(self, values, dtype=np.uint32):
        return pka.Buffer.from_numpy(self.device, np.array(values, dtype))

    def assert_holds(self, array, expected):
        self.assertEqual(np.asarray(array).tolist(), expected)

    @contextlib.contextmanager
    def held_up(self, queue):
        """Stalls a queue until the block ends."""
        gate = threading.Event()
        queue.call(gate.wait, PATIENCE)
        try:
            yield
        finally:
            gate.set()

    def delay(self, queue):
        """Stalls a queue for long enough that work which fails to wait for it overtakes it."""
        queue.call(threading.Event().wait, 0.05)


class ReadOnlyCases:
    """Tests for any TestCase whose `lend(values)` gives a read-only array of another library."""

    def test_a_write_is_an_error_and_a_read_is_not(self):
        add, array = load("python.pka")["addTo"], self.lend([5])
        for value in array, pka.Untyped(array), pka.Buffer.wrap(array, self.device):
            out = self.upload([1])
            add(1, 1, out, value)
            self.assertRaisesRegex(pka.InvalidValueError, WROTE, add, 1, 1, value, out)
            self.assert_holds(out, [6])
        self.assert_holds(pka.Buffer.wrap(array, self.device), [5])

    def test_later_work_fails_the_next_wait(self):
        add, queue, out = load("python.pka")["addTo"], pka.Queue(self.device), self.upload([1])
        wrapped = pka.Buffer.wrap(self.lend([5]), self.device)
        launch = add.prepare(1, 1, out, wrapped)
        launch.submit()
        self.assert_holds(out, [6])
        launch.set_arg(0, wrapped)
        with queue.capture() as graph:
            add(1, 1, wrapped, out)
        for work in launch, graph:
            work.submit(queue)
            self.assertRaisesRegex(pka.InvalidValueError, WROTE, queue.synchronize)
        self.assertRaisesRegex(pka.InvalidValueError, "read-only.*const", graph.set_arg, 0, 1, wrapped)
        launch.set_arg(0, out)
        launch.submit()
        self.assertEqual((out.numpy(), wrapped.numpy()), (11, 5))

    def test_a_pointer_to_const_gets_the_memory_itself(self):
        wrapped, out = pka.Buffer.wrap(self.lend([5]), self.device), self.upload([0], np.uint64)
        with self.held_up(self.device.default_queue):
            self.basic["storeAddress"](1, 1, out, pka.Untyped(wrapped))
        self.assert_holds(out, [wrapped.pointer])
