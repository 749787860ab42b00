"""The cases that some targets must refuse."""

import unittest

from build_case import PKA, BuildCase
from cases import CASES, cases_of

TARGETS = {"host": "host", "nvidia": "sm_70", "amd": "gfx942", "spirv": "spirv64"}


class Refusals(BuildCase):
    def test_each_is_an_error_at_a_line_of_the_case(self):
        refused = [case for topic in CASES.iterdir() for case in cases_of(topic.name) if case.refusals]
        self.assertTrue(refused)
        for case in refused:
            for family, words in case.refusals.items():
                with self.subTest(case=case.path.name, family=family):
                    output = self.call(
                        PKA, "build", case.path, "-o", "k.pka", "-t", TARGETS[family], *case.flags, status=1
                    )
                    self.assertRegex(output, rf"{case.path.name}:\d+")
                    self.assertIn(words, output)


if __name__ == "__main__":
    unittest.main()
