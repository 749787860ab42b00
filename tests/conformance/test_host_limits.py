"""The host device stays within the process's address space and descriptors."""

import unittest

from scenario import run


class HostLimits(unittest.TestCase):
    def test_stacks_are_not_kept_for_each_queue(self):
        run("stacks for many queues")

    def test_a_lack_of_address_space_fails_the_launch_and_not_the_device(self):
        run("no room for stacks")

    def test_modules_outnumber_descriptors(self):
        run("many modules")

    def test_a_program_that_closes_and_reuses_its_modules_descriptors(self):
        run("closed descriptors")

    def test_a_failed_assertion_names_its_kernel_and_gives_no_advice_on_finding_it(self):
        (message,) = run("failed assertion").values("message")
        self.assertRegex(message, r"^host:0 is lost: \S*below<4>: thread \(0, 0, 0\) of block .* `n < Limit`")
        self.assertNotRegex(message, "PKA_LAUNCH_BLOCKING|in flight")


if __name__ == "__main__":
    unittest.main()
