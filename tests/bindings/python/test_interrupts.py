"""Ctrl-C, and exit. The work here never ends by itself, so a wait that cannot be interrupted fails the test."""

import contextlib
import gc
import os
import signal
import struct
import tempfile
import threading
import weakref
from pathlib import Path
from unittest import mock

import numpy as np
import pka

import support


@contextlib.contextmanager
def interrupted_while_waiting():
    """As Ctrl-C, but never before the wait has begun, however busy the machine is."""

    def interrupt(_signal, frame):
        if frame.f_code is pka._devices.waits._WaitThread.call.__code__ and signal.setitimer(signal.ITIMER_REAL, 0)[1]:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


class Waits(support.TestCase):
    def setUp(self):
        super().setUp()
        self.queue, self.number, self.append = pka.Queue(self.device), self.upload([0]), self.basic["appendDigit"]
        self.append(1, 1, self.number, 0)  # a driver may compile a kernel at its first launch
        self.device.synchronize()

    def assert_interrupted(self, wait, then=lambda: None):
        """The queue is held up meanwhile, and during `then`."""
        gate, passed = threading.Event(), threading.Event()
        self.queue.call(lambda: (gate.wait(support.PATIENCE), passed.set()))
        self.number.fill(0, queue=self.queue)
        try:
            with self.assertRaises(KeyboardInterrupt), interrupted_while_waiting():
                wait()
            self.assertFalse(passed.is_set())
            then()
        finally:
            gate.set()
            self.device.synchronize()

    def test_every_wait(self):
        queue, number, array = self.queue, self.number, np.zeros(1, np.uint32)
        large, start = pka.Buffer(self.device, 1 << 20), queue.record()

        def trim():
            pka.Buffer(self.device, 4).fill(0, queue=queue)
            self.device.trim_memory()

        def wait_for_closed_queue():
            with pka.Queue(self.device) as other:
                other.wait(queue)
            self.device.synchronize()

        for name, wait in {
            "queue": queue.synchronize,
            "event": lambda: queue.record().synchronize(),
            "time": lambda: queue.record().milliseconds_since(start),
            "device": self.device.synchronize,
            "closed queue": wait_for_closed_queue,
            "buffer": number.synchronize,
            "read": number.numpy,
            "write": lambda: large.write(bytes(1 << 20), queue=queue),
            "writes": lambda: [large[: 1 << 19].write(bytes(1 << 19), queue=queue) for _ in range(100)],
            "launch": lambda: self.append(1, 1, array, 1, queue=queue),
            "box": lambda: pka.copy_box(pka.Region(array), pka.Region(number), [4]),
            "fill": lambda: pka.fill_box(pka.Region(number), [4], b"a", blocking=True),
            "export": lambda: np.from_dlpack(number, device="cpu"),
            "trim": trim,
            "reset": self.device.reset,
        }.items():
            with self.subTest(name):
                self.assert_interrupted(wait)
        self.append(1, 1, number, 5)
        self.assertEqual((number.numpy(), array), (5, 0))

    def test_every_call_on_a_blocking_queue(self):
        blocking, number, other = pka.Queue(self.device, blocking=True), self.number, self.upload([0])
        launch, raw = self.append.prepare(1, 1, other, 1), struct.pack("QI", other.pointer, 1)
        with self.queue.capture() as graph:
            launch.submit()
        for name, call in {
            "launch": lambda: self.append(1, 1, other, 1, queue=blocking),
            "raw launch": lambda: self.append.launch_raw(1, 1, raw, queue=blocking),
            "prepared launch": lambda: launch.submit(blocking),
            "graph": lambda: graph.submit(blocking),
            "fill": lambda: other.fill(0, queue=blocking),
            "copy": lambda: other.copy_from(number, queue=blocking),
            "box": lambda: pka.fill_box(pka.Region(other), [4], b"a", queue=blocking),
            "memory": lambda: pka.copy_memory(other.pointer, number.pointer, 4, queue=blocking),
            "function": lambda: blocking.call(int),
            "record": blocking.record,
            "wait": lambda: blocking.wait(self.queue),
        }.items():
            with self.subTest(name):
                # Only a call that does not wait can leave work on such a queue.
                self.assert_interrupted(lambda call=call: (self.queue._tracker.make_wait(blocking), call()))

    def test_the_loading_of_a_module(self):
        with tempfile.TemporaryDirectory() as folder:
            os.mkfifo(pipe := Path(folder, "k.pka"))
            with self.assertRaises(KeyboardInterrupt), interrupted_while_waiting():
                pka.Module(self.device, pipe)
            pipe.write_bytes((support.KERNELS / "python.pka").read_bytes())

    def test_a_copy_of_pageable_memory(self):
        array = np.zeros(1, np.uint32)
        source, target = pka.Region(array.ctypes.data), pka.Region(self.number)
        for copy in (
            lambda: pka.copy_memory(self.number.pointer, array.ctypes.data, 4, queue=self.queue),
            lambda: pka.copy_box(target, source, [4], queue=self.queue),
        ):
            # Only some drivers make the copy wait.
            self.assert_interrupted(lambda copy=copy: (copy(), self.queue.synchronize()))

    def test_a_registered_array_outlives_an_interrupted_close(self):
        array = np.zeros(1024, np.uint32)
        buffer, watched = pka.Buffer.register(self.device, array), weakref.ref(array)
        del array

        def close():
            buffer.fill(1, queue=self.queue)
            buffer.close()

        self.assert_interrupted(close, lambda: self.assertIsNotNone(watched()))
        self.assertIsNone(watched())


class Kernels(support.TestCase):
    """On the host device, where a kernel can sleep."""

    def run_script(self, source):
        return support.run_script(
            f"""
            import signal, numpy as np
            nap, forever = pka.Module(device, {str(support.KERNELS / "python.pka")!r})["nap"], 2**31 - 1
            queue = pka.Queue(device)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            def interrupt_soon():
                threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            {source}"""
        )

    def test_exit_does_not_wait_for_kernels(self):
        done = self.run_script("""
            queue.call(print, "ran")
            with queue.capture() as graph:
                queue.call(print, "ran too")
                nap(1, 1, pka.Buffer.register(device, np.zeros(1, np.uint32)), forever)
            graph.submit(queue)
        """)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "ran\nran too\n", ""))

    def test_ctrl_c_ends_a_program_whatever_is_pending(self):
        for pending, wait in [
            ("pass", "nap(1, 1, np.zeros(1, np.uint32), forever)"),
            ("nap(1, 1, None, forever, queue=queue); queue.call(int)", "device.synchronize()"),
            ("nap(1, 1, pka.Buffer(device, 4), forever)", "device.trim_memory()"),
            ("queue.call(lambda: [time.sleep(0.001) for _ in range(forever)])", "queue.synchronize()"),
            ("pass", "while True: nap(1, 1, None, 80)"),
            ("nap(1, 1, None, forever)", "while True: pka.Buffer(device, device.memory_info().total // 64)"),
        ]:
            with self.subTest(wait):
                done = self.run_script(f"{pending}; interrupt_soon()\n            {wait}")
                self.assertEqual((done.returncode, done.stderr.split()[-1]), (-signal.SIGINT, "KeyboardInterrupt"))

    def test_ctrl_c_ends_a_launch_that_libpka_waits_for(self):
        for launch in (
            "nap(1, 1, None, forever)",
            "nap.prepare(1, 1, None, forever).submit(queue)",
            "with queue.capture() as graph: nap(1, 1, None, forever)\n            graph.submit(queue)",
        ):
            with self.subTest(launch), mock.patch.dict(os.environ, PKA_LAUNCH_BLOCKING="1"):
                done = self.run_script(f"interrupt_soon()\n            {launch}")
                self.assertEqual((done.returncode, done.stderr.split()[-1]), (-signal.SIGINT, "KeyboardInterrupt"))

    def test_ctrl_c_ends_the_wait_at_exit(self):
        done = self.run_script("""
            import atexit
            nap(1, 1, None, forever, queue=queue)
            queue.call(print, "ran")
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            atexit.register(signal.setitimer, signal.ITIMER_REAL, 0.2)
        """)
        self.assertEqual((done.stdout, done.stderr.split()[-1].strip(":")), ("", "KeyboardInterrupt"))

    def test_another_library_s_array_outlives_an_interrupted_launch(self):
        array, queue = np.zeros(1, np.uint32), pka.Queue(self.device)
        lent, watched = support.Lent(array), weakref.ref(array)
        with self.held_up(queue):
            with self.assertRaises(KeyboardInterrupt), interrupted_while_waiting():
                self.basic["appendDigit"](1, 1, lent, 1, queue=queue)
            del array, lent
            gc.collect()
            self.assertIsNotNone(watched())
        self.device.synchronize()
        self.assertIsNone(watched())
