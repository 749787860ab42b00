"""What becomes of a host function's exception."""

import traceback
import weakref

import numpy as np
import pka

import support


def divide():
    return 1 / 0


class Exceptions(support.TestCase):
    def setUp(self):
        super().setUp()
        self.queue, self.number = pka.Queue(self.device), self.upload([0])

    def test_the_next_wait_raises_it_once(self):
        queue, number, array, other = self.queue, self.number, np.zeros(1, np.uint32), pka.Queue(self.device)
        start = queue.record()
        for name, wait in {
            "queue": queue.synchronize,
            "device": self.device.synchronize,
            "event": lambda: queue.record().synchronize(),
            "time": lambda: queue.record().milliseconds_since(start),
            "later queue": lambda: (other.wait(queue), other.synchronize()),
            "buffer": lambda: (number.fill(0, queue=queue), number.synchronize()),
            "read": lambda: number.numpy(queue=queue),
            "read on the default queue": lambda: (number.fill(0, queue=queue), number.numpy()),
            "launch": lambda: self.basic["appendDigit"](1, 1, array, 1, queue=queue),
            "box": lambda: pka.copy_box(pka.Region(array.copy()), pka.Region(number), [4], queue=queue),
        }.items():
            with self.subTest(name):
                queue.call(divide)
                self.assertRaises(ZeroDivisionError, wait)
                wait()
                self.device.synchronize()
        self.assert_holds(array, [11])

    def test_it_keeps_its_traceback_and_later_work_runs(self):
        self.queue.call(divide)
        self.number.fill(4, queue=self.queue)
        try:
            self.queue.synchronize()
        except ZeroDivisionError as error:
            names = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
        self.assertEqual((names[-1], self.number.numpy()), ("divide", 4))

    def test_each_of_several_is_raised_in_turn(self):
        with self.queue.capture() as graph:
            self.queue.call(divide)
        self.queue.call(int, "x")
        graph.submit(self.queue)
        graph.submit(self.queue)
        self.queue.call(self.queue.synchronize)
        for error in ValueError, ZeroDivisionError, ZeroDivisionError, pka.InvalidStateError:
            self.assertRaises(error, self.queue.synchronize)
        self.queue.synchronize()

    def test_an_unrelated_queue_is_not_blamed_and_a_closed_one_is_not_forgotten(self):
        self.queue.call(divide)
        while not self.queue.done():
            pass
        self.queue.close()
        pka.Queue(self.device).synchronize()
        self.assertRaises(ZeroDivisionError, self.device.synchronize)

    def test_a_blocking_queue_raises_it_at_once(self):
        self.assertRaises(ZeroDivisionError, pka.Queue(self.device, blocking=True).call, divide)

    def test_a_function_is_released_once_it_has_run(self):
        def function():
            pass

        watched = weakref.ref(function)
        self.queue.call(function)
        del function
        self.queue.synchronize()
        self.assertIsNone(watched())

    def test_exit_shows_what_no_wait_has_raised(self):
        done = support.run_script("""
            queue = pka.Queue(device)
            queue.call(int, "seen")
            try:
                queue.synchronize()
            except ValueError:
                queue.call(time.sleep, 0.1)
                queue.call(lambda: 1 / 0)
        """)
        self.assertRegex(done.stderr, r"(?s)^pka: a host function.*Traceback.*<lambda>.*ZeroDivisionError")
        self.assertEqual((done.stderr.count("Traceback"), done.stderr.count("seen")), (1, 0))


class Exit(support.TestCase):
    def test_it_does_not_wait_for_what_a_daemon_thread_submits_later(self):
        done = support.run_script("""
            queue, begun, ran = pka.Queue(device), threading.Event(), threading.Semaphore(3)
            def step():
                ran.release()
                time.sleep(0.01)
            def keep_three_pending():
                while ran.acquire():
                    queue.call(step)
                    begun.set()
            threading.Thread(target=keep_three_pending, daemon=True).start()
            begun.wait()
            queue.call(print, "ran")
        """)
        self.assertEqual((done.returncode, done.stdout), (0, "ran\n"))

    def test_an_exit_handler_that_runs_after_pka_s_can_still_submit(self):
        done = support.run_script(
            """
            queue = pka.Queue(device)
            def handler():
                queue.call(time.sleep, 0.05)
                queue.call(print, "ran")
            """,
            before_import="import atexit; atexit.register(lambda: handler())",
        )
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "ran\n", ""))
