"""The stand-in and the loader's checks catch each misuse that the other tests rely on them to catch."""

import os
import signal
import unittest
from pathlib import Path

from run_checked import complaints, run

TESTS = Path(os.environ["PKA_BUILD"]) / "tests"


def misuse(case, pose="new", **options):
    return run(pose, [TESTS / "pka_level_zero_misuse", case, TESTS / "indirect.spv"], **options)


class StandIn(unittest.TestCase):
    def assert_prints(self, case, value):
        result = misuse(case)
        self.assertEqual((complaints(result), result.stdout), ([], f"{value}\n"), result.stderr)

    def test_keeps_the_order_that_is_asked_for(self):
        self.assert_prints("barrier", 2)
        self.assert_prints("in-order list", 2)

    def test_reorders_the_rest(self):
        self.assert_prints("no barrier", 1)

    def test_events_stay_signalled(self):
        self.assert_prints("wait again", 3)

    def test_the_host_cannot_read_device_memory(self):
        self.assert_crashes("host read")

    def test_indirect_access_must_be_declared(self):
        self.assert_prints("declared indirect access", 7)
        self.assert_crashes("undeclared indirect access")

    def assert_crashes(self, case):
        result = misuse(case)
        by_sanitizer = "Sanitizer: SEGV" in result.stderr
        self.assertTrue(result.returncode == -signal.SIGSEGV or by_sanitizer, result)

    def test_names_each_broken_rule(self):
        rules = {
            "signal again": "signalled twice without a reset",
            "recycled gate": "that an in-order list has signalled",
            "reset awaited event": "an event is reset while",
            "destroy awaited event": "an event is destroyed while",
            "destroy pool": "pool is destroyed before its events",
            "destroy busy list": "list is destroyed before its commands",
            "destroy busy kernel": "kernel is destroyed while",
            "destroy module": "module is destroyed before its kernels",
            "destroy context": "context is destroyed before",
            "free busy memory": "freed while a command still uses it",
            "use freed memory": "not allocated",
            "overrun": "past the end",
            "misaligned fill": "misaligned",
            "foreign memory": "another context's memory",
            "unset argument": "before all of its arguments are set",
            "shared list": "two threads use one command list",
            "shared kernel": "two threads use one kernel",
        }
        for case, words in rules.items():
            with self.subTest(case):
                self.assertRegex(misuse(case).stderr, f"Level Zero violation: .*{words}")

    def test_the_old_driver_has_no_in_order_lists(self):
        self.assertIn("in-order list is asked of a driver that has none", misuse("in-order list", "old").stderr)

    def test_the_loader_finds_leaks(self):
        found = complaints(misuse("leak"))
        self.assertIn("1 calls of zeCommandListDestroy are missing", found)
        self.assertIn("2 calls of zeEventDestroy are missing", found)
        self.assertRegex(str(found), r"2 calls of zeMemFree\w* are missing")

    def test_the_loader_validates_parameters(self):
        invalid_enumeration = "0x7800000c"
        self.assertIn(invalid_enumeration, misuse("invalid flag").stderr)


if __name__ == "__main__":
    unittest.main()
