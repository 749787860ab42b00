"""printf, assert and __trap on the device that PKA_DEVICE selects."""

import subprocess
import unittest

from build_case import BUILD, PKA


def launch(kernel, argument, block):
    command = (PKA, "run", BUILD / "tests/dialect/output.pka", kernel, str(argument), "-g", "1", "-b", str(block))
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300, check=False
    )


class Output(unittest.TestCase):
    def test_each_thread_prints_its_own_line(self):
        result = launch("prints", 1, 2)
        self.assertEqual(result.returncode, 0, result.stdout)
        for thread, name in enumerate(("zero", "one")):
            self.assertIn(f"thread {thread}: -1 x -1099511627776 0xff {name}|ab  | 0.50 1e-07 100%\n", result.stdout)

    def test_only_a_failed_assertion_ends_the_launch_and_it_is_quoted(self):
        self.assertEqual(launch("asserts", 64, 64).returncode, 0)
        result = launch("asserts", 37, 64)
        self.assertNotEqual(result.returncode, 0)
        for words in ("this thread is bad", "output.cu:12", "37"):
            self.assertIn(words, result.stdout)

    def test_a_trap_ends_the_launch(self):
        self.assertEqual(launch("traps", 64, 64).returncode, 0)
        self.assertNotEqual(launch("traps", 5, 64).returncode, 0)


if __name__ == "__main__":
    unittest.main()
