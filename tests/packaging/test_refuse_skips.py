"""CI lets a test skip only if it needs a GPU."""

import sys
import unittest

import harness


class RefuseSkips(harness.TestCase):
    def verdict(self, script, labels=""):
        properties = f'SKIP_RETURN_CODE 77 LABELS "{labels}"'
        tests = f'add_test(subject sh -c "{script}")\nset_tests_properties(subject PROPERTIES {properties})\n'
        self.work.write("CTestTestfile.cmake", tests)
        self.work.run("ctest", "--output-junit", "junit.xml")
        return self.work.attempt(sys.executable, harness.ROOT / "scripts/lib/refuse_skips.py", ".").returncode

    def test_a_pass_is_accepted(self):
        self.assertEqual(self.verdict("echo OK"), 0)

    def test_a_skip_is_refused(self):
        self.assertEqual(self.verdict("exit 77", "slow"), 1)

    def test_a_skip_inside_unittest_is_refused(self):
        self.assertEqual(self.verdict("echo 'OK (skipped=2)'"), 1)

    def test_a_doctest_case_may_lack_a_feature_but_no_compiler(self):
        self.assertEqual(self.verdict("echo '[skipped] clusters: the device has no clusters'"), 0)
        self.assertEqual(self.verdict("echo '[skipped] PTX: no compiler was there to build basic.ptx'"), 1)

    def test_a_gpu_test_may_skip(self):
        self.assertEqual(self.verdict("exit 77", "slow;gpu"), 0)


if __name__ == "__main__":
    unittest.main()
