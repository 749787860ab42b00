"""What pka reads from the environment, and what it leaves alone."""

import unittest

from scenario import BACKEND, LOCAL_RANKS, WORLD_RANKS, run


def selected(selector, **variables):
    return run("select", PKA_DEVICE=selector, **variables).values("selected")[0]


class Selection(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        listing = run("list")
        cls.gpus = listing.values("gpu")
        cls.all = cls.gpus + listing.values("other")
        cls.own = [selector for selector in cls.all if selector.startswith(BACKEND + ":")]

    def test_loading_the_library_loads_no_plugin_and_starts_no_thread(self):
        self.assertEqual(run("version").values("plugin"), [])

    def test_a_backend_loads_its_own_plugin_alone(self):
        self.assertEqual(run("select", PKA_DEVICE=f"{BACKEND},host,cuda").values("plugin"), [BACKEND])

    def test_without_a_selector_the_best_device_is_taken(self):
        self.assertEqual(selected(""), self.gpus[0] if self.gpus else "host:0")

    def test_a_bad_variable_is_an_error_and_not_another_device(self):
        self.assertEqual(selected(f"{BACKEND}:{len(self.own)}"), "PKA_ERROR_NO_DEVICE")

    def test_local_rank_wraps_around(self):
        for rank in (1, 2, 7):
            self.assertEqual(selected(f"{BACKEND}:local_rank", LOCAL_RANK=str(rank)), self.own[rank % len(self.own)])
        self.assertEqual(selected(f"{BACKEND}:local_rank"), self.own[0])

    def test_each_launcher_outranks_those_that_can_start_it(self):
        for position, inner in enumerate(LOCAL_RANKS):
            with self.subTest(inner):
                # Only the variable that decides is read.
                outer = dict.fromkeys(LOCAL_RANKS[position + 1 :] + WORLD_RANKS, "unread")
                self.assertEqual(
                    selected(f"{BACKEND}:local_rank", **outer, **{inner: "1"}), self.own[1 % len(self.own)]
                )

    def test_the_worlds_rank_serves_where_there_is_no_local_one(self):
        self.assertEqual(selected(f"{BACKEND}:local_rank", ALPS_APP_PE="1"), self.own[1 % len(self.own)])

    def test_a_malformed_rank_is_an_error(self):
        for value in ("-1", "1.0", "one", str(2**32)):
            with self.subTest(value):
                self.assertEqual(selected(f"{BACKEND}:local_rank", LOCAL_RANK=value), "PKA_ERROR_INVALID_VALUE")

    def test_ranks_take_turns_over_the_gpus_and_else_fall_back(self):
        gpus = [selector for selector in self.gpus if selector in self.own] or self.gpus or ["host:0"]
        for rank in range(3):
            self.assertEqual(selected("gpu:local_rank,host", SLURM_LOCALID=str(rank)), gpus[rank % len(gpus)])


class Settings(unittest.TestCase):
    def test_pka_prints_nothing_unasked(self):
        self.assertEqual(run("workload").stderr, "")

    def test_the_log_explains_discovery_and_loading(self):
        log = run("workload", PKA_LOG="debug").stderr
        self.assertIn(f"libpka_{BACKEND}.so", log)
        self.assertRegex(log, rf"{BACKEND}:\d+ loaded ")
        self.assertNotIn(" loaded ", run("workload", PKA_LOG="warning").stderr)

    def test_the_cache_keeps_to_its_limit(self):
        self.assertEqual(run("cache").values("cached"), ["16"])
        self.assertIn(int(run("cache", PKA_CACHE_LIMIT="4").values("cached")[0]), range(1, 5))
        self.assertEqual(run("cache", PKA_CACHE_LIMIT="0").values("cached"), ["0"])

    def test_memory_that_awaits_its_work_is_capped(self):
        run("backlog")

    def test_launch_blocking_waits_after_every_launch(self):
        run("blocking", PKA_LAUNCH_BLOCKING="1")


if __name__ == "__main__":
    unittest.main()
