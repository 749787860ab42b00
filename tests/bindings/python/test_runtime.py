"""Devices, modules, errors, queues, events and host functions."""

import pickle
import threading

import numpy as np
import pka

import support


class Devices(support.TestCase):
    def test_there_is_one_object_for_each(self):
        self.assertIs(pka.Device(self.device.selector), self.device)
        self.assertIn(self.device, pka.devices())
        self.assertIn(self.device.name, repr(self.device))
        self.assertIn(self.device.backend, [plugin.backend for plugin in pka.plugins() if plugin.loaded])

    def test_attributes(self):
        self.assertTrue(self.device.usable)
        self.assertGreaterEqual(self.device.attribute(pka.DeviceAttribute.MAX_THREADS_PER_BLOCK), 64)
        self.assertTrue(self.device.supports(pka.Feature.GRAPHS))
        self.assertIn(pka.Format[self.basic.format.upper()], self.device.image_formats)
        self.assertEqual(self.device.type, pka.DeviceType["GPU" if self.device.backend == "cuda" else "CPU"])
        free, total = self.device.memory_info()
        self.assertTrue(0 < free <= total)

    def test_reset_ends_objects_and_leaves_the_device_usable(self):
        done = support.run_script("""
            old = pka.Buffer(device, 4)
            old.fill(1)
            device.reset()
            try:
                old.numpy()
            except pka.InvalidHandleError:
                print(pka.Buffer.from_numpy(device, b"ab").numpy().tobytes())
        """)
        self.assertEqual((done.stdout, done.stderr), ("b'ab'\n", ""))

    def test_native_handles_go_out_and_come_back(self):
        queue = pka.Queue(self.device)
        if not self.device.supports(pka.Feature.INTEROP):
            self.assertRaises(pka.NotSupportedError, lambda: queue.native)
            return
        with pka.Device.from_native(self.device.backend, self.device.native, self.device.native_context) as imported:
            self.assertIs(imported, self.device)
        buffer, other = pka.Buffer(self.device, 1), pka.Queue(self.device)
        self.delay(queue)
        with pka.Queue.from_native(self.device, queue.native) as borrowed:
            buffer.fill(8, queue=borrowed)
        filled = queue.record()
        other.wait(pka.Event.from_native(self.device, filled.native))
        self.assert_holds(buffer.numpy(queue=other), [8])


class Modules(support.TestCase):
    def test_a_module_is_a_mapping(self):
        self.assertIn("saxpy", list(self.basic))
        self.assertEqual(len(self.basic), len(dict(self.basic)))
        self.assertNotIn("saxpi", self.basic)
        self.assertIs(self.basic["saxpy"], self.basic["saxpy"])

    def test_a_kernel_describes_itself(self):
        saxpy = self.basic["saxpy"]
        self.assertEqual((saxpy.name, saxpy.symbol, saxpy.signature), ("saxpy", "saxpy", "saxpy(i32, f32, ptr, ptr)"))
        self.assertEqual((saxpy.params[1].kind, saxpy.params[1].size), (pka.ParamKind.FLOAT, 4))
        self.assertGreaterEqual(saxpy.occupancy(32), 1)
        self.assertEqual(saxpy.vector_width(1), 1)
        grid, block = saxpy.suggest_launch(100_000)
        self.assertGreaterEqual(grid[0] * block[0], 100_000)

    def test_a_kernel_keeps_its_module_until_that_is_closed(self):
        image, number = (support.KERNELS / "basic.pka").read_bytes(), self.upload([0])
        pka.Module(self.device, bytearray(image))["appendDigit"](1, 1, number, 5)
        with pka.Module(self.device, image) as module:
            kernel = module["appendDigit"]
        self.assertRaises(pka.InvalidHandleError, kernel, 1, 1, number, 6)
        self.assert_holds(number, [5])

    def test_variables(self):
        self.assert_holds(support.load("variables.pka").variable("weights", np.uint32), [1, 2, 3, 4])


class Errors(support.TestCase):
    def test_they_carry_the_message_and_the_code(self):
        with self.assertRaisesRegex(KeyError, r"^[^'\"].*saxpy") as caught:
            self.basic["saxpi"]
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertIsInstance(error, pka.NotFoundError)
        self.assertEqual((error.code, error.name), (pka.Result.NOT_FOUND, "PKA_ERROR_NOT_FOUND"))

    def test_a_program_s_own_subclass_is_never_raised(self):
        class OwnError(pka.Error):
            pass

        self.assertIs(type(pka._base.errors.error_for(pka.Result.INTERNAL, "")), pka.InternalError)

    def test_bad_input(self):
        self.assertRaisesRegex(pka.NotFoundError, "nowhere", pka.Module, self.device, "nowhere-\udcff.pka")
        self.assertRaises(pka.InvalidImageError, pka.Module, self.device, b"not an image")
        self.assertRaisesRegex(ValueError, "null", self.basic.__getitem__, "saxpy\0x")
        self.assertRaisesRegex(pka.OutOfRangeError, "-1", self.basic["saxpy"].occupancy, -1)
        self.assertRaisesRegex(ValueError, "urgent", pka.Queue, self.device, priority="urgent")
        self.assertRaises(pka.InvalidHandleError, pka.Queue(self.device).wait, self.upload([0]))
        self.assertRaises(MemoryError, pka.Buffer, self.device, 1 << 55)


class Queues(support.TestCase):
    def test_events_and_host_functions_order_queues(self):
        first, second, order = pka.Queue(self.device), pka.Queue(self.device, priority="high"), []
        start = first.record()
        with pka.profiler_range("order"), self.held_up(first):
            first.call(order.append, 1)
            end = first.record()
            second.wait(first)
            second.call(order.append, 2)
            self.assertEqual((end.done(), second.done()), (False, False))
        self.assertGreaterEqual(end.milliseconds_since(start), 0)
        second.synchronize()
        self.assertEqual((order, end.done(), second.done()), ([1, 2], True, True))

    def test_every_blocking_call_lets_a_host_function_take_the_gil(self):
        queue, blocking, number = pka.Queue(self.device), pka.Queue(self.device, blocking=True), self.upload([0])

        def launch_blocking():
            blocking.wait(queue)
            self.basic["noArguments"](1, 1, queue=blocking)

        waits = [queue.synchronize, self.device.synchronize, lambda: queue.record().synchronize(), launch_blocking]
        for wait in [*waits, lambda: number.numpy(queue=queue)]:
            calls = []
            self.delay(queue)
            queue.call(calls.append, None)
            wait()
            self.assertEqual(calls, [None])

    def test_threads_share_a_queue_and_a_kernel(self):
        queue, total, calls = pka.Queue(self.device), self.upload([0]), []
        add = support.load("variables.pka")["addOnce"]

        def work():
            for _ in range(50):
                add(1, 1, total, 1, queue=queue)
                queue.call(calls.append, pka.Buffer(self.device, 16))

        threads = [threading.Thread(target=work) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assert_holds(total.numpy(queue=queue), [200])
        self.assertEqual(len(calls), 200)

    def test_exit_runs_pending_host_functions(self):
        done = support.run_script("""
            queue = pka.Queue(device)
            queue.call(time.sleep, 0.2)
            queue.call(print, "last")
            held = pka.Buffer.from_pointer(device, (owner := pka.Buffer(device, 8)).pointer, 8, owner=owner)
            held.fill(0, queue=queue)
        """)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "last\n", ""))

    def test_exit_with_a_daemon_thread_inside_pka(self):
        done = support.run_script("""
            def work(queue=pka.Queue(device)):
                while True:
                    queue.synchronize()

            class SlowToEnd:
                def __del__(self, sleep=time.sleep):
                    sleep(0.1)

            threading.Thread(target=work, daemon=True).start()
            os.ends_during_shutdown = SlowToEnd()
        """)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_forked_child_gets_an_error_and_can_exit(self):
        done = support.run_script("""
            import warnings
            warnings.simplefilter("ignore", DeprecationWarning)
            queue, gate, started = pka.Queue(device), threading.Event(), threading.Event()
            queue.call(lambda: (started.set(), gate.wait()))
            started.wait()
            if os.fork() == 0:
                try:
                    queue.synchronize()
                except pka.ForkedError:
                    print("refused")
            else:
                print(os.wait()[1])
                gate.set()
        """)
        self.assertEqual((done.stdout, done.stderr), ("refused\n0\n", ""))
