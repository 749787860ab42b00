"""Every planted bug is found and described, and nothing is found in its twin or in the correct cases."""

import os
import subprocess
import unittest

from build_case import BUILD
from cases import read_cases

FOLDER = BUILD / "tests/checking"
CASES = read_cases()
BUGS = [case for case in CASES if case.finding is not None]
ADDRESSES = {"addresses", "destroyed"}
RACES = {"shared_races", "global_races", "queue_races"}


def run(case, checks, *, bug):
    command = case.command(FOLDER / "pka_run_case", FOLDER / "cases.pka", bug=bug)
    environment = os.environ | {"PKA_CHECK": checks}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)


class Cases(unittest.TestCase):
    def assert_finds(self, case, checks):
        result = run(case, checks, bug=True)
        self.assertEqual((result.returncode, result.stderr), (1, ""), result.stdout)
        finding = result.stdout.partition("host:0 is lost: ")[2]
        self.assertEqual(finding.count("\n"), 1, result.stdout)
        self.assertRegex(finding, case.finding)
        if case.shape:
            self.assertRegex(finding, rf"^{case.name} at .*: thread \(\d+, \d+, 0\) of block \(\d+, 0, 0\) ")
        for place in case.places:
            self.assertRegex(finding, rf"/{place}\b")

    def assert_passes(self, case, checks, *, bug):
        result = run(case, checks, bug=bug)
        self.assertEqual((result.returncode, result.stdout + result.stderr), (0, ""))

    def test_each_bug_is_found(self):
        self.assertGreater(len(BUGS), 80)
        for case in BUGS:
            with self.subTest(case.name):
                self.assert_finds(case, "1")

    def test_correct_code_passes(self):
        for case in CASES:
            with self.subTest(case.name):
                self.assert_passes(case, "1", bug=False)

    def test_narrower_settings_find_only_their_own_kinds(self):
        names = {"pastTheEnd", "launchAfterDestroy", "inputNeverSet", "globalWithoutBarrier", "twoBarriers"}
        for checks, kinds in {
            "addresses": ADDRESSES,
            "memory": ADDRESSES | {"unwritten", "waits"},
            "races": ADDRESSES | RACES | {"waits"},
        }.items():
            for case in (case for case in BUGS if case.name in names):
                with self.subTest(case.name, checks=checks):
                    if case.kind in kinds:
                        self.assert_finds(case, checks)
                    else:
                        self.assert_passes(case, checks, bug=True)


if __name__ == "__main__":
    unittest.main()
