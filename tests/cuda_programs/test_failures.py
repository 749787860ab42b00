"""What a CUDA program prints when its calls fail, and which devices it sees: test_failures.py PROGRAM."""

import os
import subprocess
import sys
import unittest

PROGRAM = sys.argv.pop(1)


class Failures(unittest.TestCase):
    def messages(self, mode, status=0, **variables):
        result = subprocess.run(
            [PROGRAM, mode], capture_output=True, text=True, env=os.environ | variables, check=False
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return [line for line in result.stderr.splitlines() if line.startswith("pka: ")]

    def test_a_program_that_succeeds_or_reads_its_error_prints_nothing(self):
        self.assertEqual(self.messages("none"), [])
        self.assertEqual(self.messages("read"), [])

    def test_an_unread_error_is_printed_once_with_its_kernel(self):
        for mode in ["unread", "unread_in_thread", "unread_then_abort"]:
            with self.subTest(mode):
                (message,) = self.messages(mode)
                self.assertRegex(
                    message, r"cudaLaunchKernel failed with cudaError.* insist<int>: the grid is 0 x 1 x 1"
                )

    def test_a_loop_of_failures_prints_only_a_few(self):
        messages = self.messages("unread_in_loop")
        self.assertEqual(len(set(messages)), len(messages))
        self.assertEqual(len(messages), 21)
        self.assertIn("not shown", messages[-1])

    def test_a_failed_assertion_is_printed_once_and_stays(self):
        (message,) = self.messages("assertion")
        self.assertRegex(message, "cudaErrorAssert: .*insist<int>")

    def test_a_failure_that_nothing_waits_for_is_printed(self):
        (message,) = self.messages("assertion_without_wait")
        self.assertIn("cudaErrorAssert", message)

    def test_a_plain_launch_cannot_synchronise_its_grid(self):
        (message,) = self.messages("grid_in_plain_launch")
        self.assertIn("waitForEver", message)

    def test_a_failed_block_ends_the_others_wait_on_the_host(self):
        (message,) = self.messages("assertion_in_grid", PKA_DEVICE="host")
        self.assertRegex(message, "waitForEver: .* failed the assertion")

    def test_a_missing_device_is_explained(self):
        (message,) = self.messages("none", status=1, PKA_DEVICE="host:9")
        self.assertIn('cudaErrorNoDevice: no device matches PKA_DEVICE="host:9"', message)


if __name__ == "__main__":
    unittest.main()
