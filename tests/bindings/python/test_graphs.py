"""Work that is described once and run later."""

import concurrent.futures
import weakref

import numpy as np
import pka

import support


class Later(support.TestCase):
    def setUp(self):
        super().setUp()
        self.number, self.queue, self.append = self.upload([0]), pka.Queue(self.device), self.basic["appendDigit"]

    def test_a_prepared_launch(self):
        launch, other = self.append.prepare(1, 1, self.number, 1), self.upload([7])
        launch.submit()
        launch.set_arg(1, 2)
        self.assertRaises(pka.ArgumentMismatchError, launch.set_arg, 1, 2.5)
        self.assertRaises(pka.OutOfRangeError, launch.set_arg, 2, 0)
        self.delay(self.queue)
        launch.submit(self.queue)
        launch.set_arg(0, other)
        launch.submit(self.queue)
        launch.set_config(0, 1)
        launch.submit()
        self.assert_holds(self.number, [12])
        self.assert_holds(other, [72])

    def test_a_graph(self):
        with self.queue.capture() as graph:
            self.append.prepare(1, 1, self.number, 1).submit(self.queue)
            self.append(1, 1, self.number, 2, queue=self.queue)
        self.assertEqual(graph.launch_count, 2)
        self.assert_holds(self.number, [0])
        graph.submit()
        graph.set_arg(1, 1, 3)
        self.assertRaises(pka.OutOfRangeError, graph.set_arg, 2, 1, 3)
        self.delay(self.queue)
        graph.submit(self.queue)
        self.assert_holds(self.number, [1213])

    def test_branches(self):
        side, other, calls = pka.Queue(self.device), self.upload([0]), []
        self.delay(side)
        self.append(1, 1, other, 9, queue=side)
        with self.queue.capture(branches=True) as graph:
            side.wait(self.queue)
            self.assertTrue(side.capturing)
            self.append(1, 1, self.number, 1)
            self.append(1, 1, other, 2, queue=side)
            side.call(calls.append, "side")
            self.queue.wait(side)
        self.assertFalse(side.capturing)
        graph.set_arg(1, 1, 3)
        graph.submit()
        graph.set_config(0, 0, 1, label='a "name"')
        graph.submit(side)
        self.assert_holds(self.number, [1])
        self.assert_holds(other, [933])
        self.assertEqual(calls, ["side", "side"])
        self.assertIn(r'label="a \"name\"\nlaunch 0: grid 0', graph.dot())

    def test_a_failed_capture_frees_its_branches(self):
        side = pka.Queue(self.device)
        with self.assertRaisesRegex(pka.InvalidStateError, "not joined"), self.queue.capture(branches=True):
            side.wait(self.queue)
            self.append(1, 1, self.number, 1, queue=side)
        with self.assertRaises(pka.InvalidHandleError), self.queue.capture(branches=True):
            side.wait(start := self.queue.record())
            self.queue.close()
            self.assertRaises(pka.InvalidStateError, side.wait, start)
            self.delay(side)
            self.append(1, 1, self.number, 2, queue=side)
            self.assert_holds(self.number.numpy(queue=side), [2])
        self.assert_holds(self.number, [2])

    def test_an_update_takes_the_sources_kernels_and_functions(self):
        y, calls = self.upload([1], np.float32), []
        with self.queue.capture() as graph:
            self.append(1, 1, self.number, 1)
        with self.queue.capture(lazy=True) as source:
            self.basic["saxpy"](1, 1, 1, 0, y, y)
            self.queue.call(calls.append, "source")
        self.assertRaises(pka.InvalidValueError, graph.update, source, same_shape=True)
        graph.submit()
        graph.update(source)
        source.close()
        graph.set_arg(0, 1, 2.5)
        graph.submit()
        self.assert_holds(y, [3.5])
        self.assertEqual((self.number.numpy(), calls), (1, ["source"]))

    def test_a_graph_inside_a_graph(self):
        y = self.upload([1], np.float32)
        with self.queue.capture() as inner:
            self.append(1, 1, self.number, 1, queue=self.queue)
        with self.queue.capture() as outer:
            inner.submit(self.queue)
            self.basic["saxpy"](1, 1, 1, 0, y, y, queue=self.queue)
        inner.close()
        outer.set_arg(outer.launch_count - 1, 1, 2.5)
        outer.submit()
        self.assert_holds(self.number, [1])
        self.assert_holds(y, [3.5])

    def test_deep_nesting_takes_linear_time(self):
        """Copying each inner graph's buffers would make 25 million views."""
        calls, total = [], self.upload([1], np.float32)
        with self.queue.capture() as graph:
            self.queue.call(calls.append, "innermost")
            self.append(1, 1, self.number, 1)
        for _ in range(7000):
            with graph as inner, self.queue.capture() as graph:
                inner.submit()
                self.basic["saxpy"](1, 1, 1, 0, total, total)
        graph.set_arg(0, 1, 7)
        graph.set_arg(graph.launch_count - 1, 1, 2.5)
        self.delay(self.queue)
        graph.submit(self.queue)
        self.assert_holds(self.number, [7])
        self.assert_holds(total, [3.5])
        self.assertEqual(calls, ["innermost"])

    def test_nesting_that_doubles_takes_little_memory(self):
        with self.queue.capture() as graph:
            self.append(1, 1, self.number, 1)
            self.queue.call(print)
        for _ in range(30):
            with graph as inner, self.queue.capture() as graph:
                inner.submit()
                inner.submit()
        self.assertEqual(graph.launch_count, 2**30)
        self.assertRaises(pka.ArgumentMismatchError, graph.set_arg, 2**30 - 1, 1, 2.5)

    def test_closing_an_argument_leaves_its_memory(self):
        view = self.number.view()
        launch = self.append.prepare(1, 1, self.number, 1)
        with self.queue.capture() as graph:
            self.append(1, 1, self.number, 2, queue=self.queue)
        self.number.close()
        launch.submit()
        graph.submit()
        self.assert_holds(view, [12])

    def test_captured_host_functions_outlive_their_graph_and_no_more_than_its_work(self):
        calls = []

        def count():
            calls.append(None)

        watched = weakref.ref(count)
        with self.queue.capture() as graph:
            self.queue.call(count)
        with self.held_up(self.queue):
            graph.submit(self.queue)
            graph.submit(self.queue)
            del graph, count
        self.queue.synchronize()
        self.assertEqual((len(calls), watched()), (2, None))

    def test_arrays_are_refused(self):
        array = np.zeros(1, np.uint32)
        self.assertRaisesRegex(ValueError, "argument 0.*Buffer.wrap", self.append.prepare, 1, 1, array, 1)
        with self.queue.capture() as graph:
            self.assertRaisesRegex(ValueError, "Buffer.wrap", self.append, 1, 1, array, 1, queue=self.queue)
        self.assertEqual(graph.launch_count, 0)

    def test_an_exception_drops_the_capture(self):
        with self.assertRaises(pka.InvalidStateError), self.queue.capture() as graph:
            self.append(1, 1, self.number, 1, queue=self.queue)
            self.queue.synchronize()
        self.assertRaises(pka.InvalidHandleError, graph.submit)
        self.append(1, 1, self.number, 2, queue=self.queue)
        self.assert_holds(self.number, [2])


class CallsThatNameNoQueue(support.TestCase):
    def setUp(self):
        super().setUp()
        self.number, self.queue, self.append = self.upload([9]), pka.Queue(self.device), self.basic["appendDigit"]

    def on_another_thread(self, function, *args):
        with concurrent.futures.ThreadPoolExecutor() as pool:
            return pool.submit(function, *args).result()

    def test_they_are_captured(self):
        launch, kept = self.append.prepare(1, 1, self.number, 3), self.upload([0, 0])
        with self.queue.capture() as inner:
            self.append(1, 1, self.number, 4)
        with self.queue.capture() as graph:
            self.number.fill(1)
            self.append(1, 1, self.number, 2)
            launch.submit()
            inner.submit()
            self.append.launch_raw(1, 1, np.array((self.number.pointer, 5), "u8,u4").tobytes())
            kept[:1].copy_from(self.number)
            pka.copy_box(pka.Region(kept, 4), pka.Region(self.number), [4])
            copy = self.number.copy()
            pka.fill_box(pka.Region(self.number), [4], np.uint32(7))
        self.assertEqual((self.number.numpy(), kept.numpy().tolist(), graph.launch_count), (9, [0, 0], 4))
        for _ in range(2):
            graph.submit(self.queue)
        self.assertEqual((self.number.numpy(), kept.numpy().tolist(), copy.numpy()), (7, [12345] * 2, 12345))

    def test_what_cannot_be_captured_is_refused(self):
        array = np.zeros(1, np.uint32)
        with self.queue.capture() as graph:
            for call in [
                self.number.numpy,
                self.number.synchronize,
                lambda: self.number.write(array),
                lambda: self.upload([1]),
                lambda: self.number.__dlpack__(dl_device=(1, 0), copy=True),
                lambda: pka.copy_box(pka.Region(array), pka.Region(self.number), [4]),
            ]:
                self.assertRaisesRegex(pka.InvalidStateError, "cannot be captured", call)
            self.assertRaisesRegex(ValueError, "Buffer.wrap", self.append, 1, 1, array, 1)
            self.assertRaisesRegex(pka.InvalidStateError, "already", self.queue.capture().__enter__)
            self.append(1, 1, self.number, 1)
        graph.submit()
        self.assert_holds(self.number, [91])

    def test_the_innermost_capture_takes_them(self):
        with self.queue.capture() as outer:
            self.append(1, 1, self.number, 1)
            with pka.Queue(self.device).capture() as inner:
                self.append(1, 1, self.number, 2)
            self.append(1, 1, self.number, 3)
        inner.submit()
        outer.submit()
        self.assert_holds(self.number, [9213])

    def test_another_thread_and_a_named_queue_are_left_alone(self):
        self.delay(self.queue)
        self.append(1, 1, self.number, 1, queue=self.queue)
        with self.queue.capture() as graph:
            self.on_another_thread(self.append, 1, 1, self.number, 2)
            self.append(1, 1, self.number, 3, queue=self.device.default_queue)
            self.assert_holds(self.on_another_thread(self.number.numpy), [9123])
        self.assertEqual(graph.launch_count, 0)

    def test_another_thread_does_not_join_a_capture_of_the_default_queue(self):
        with self.device.default_queue.capture() as graph:
            self.append(1, 1, self.number, 1)
            with self.assertRaisesRegex(pka.InvalidStateError, "another thread"):
                self.on_another_thread(self.append, 1, 1, self.number, 2)
        graph.submit()
        self.assert_holds(self.number, [91])
