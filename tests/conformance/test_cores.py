"""pka uses the cores that the process was given, and no others."""

import os
import tempfile
import unittest
from pathlib import Path

from scenario import run

ALL = sorted(os.sched_getaffinity(0))
OPENMP = "libgomp.so.1"
BINDINGS = [
    {"OMP_PROC_BIND": "true"},
    {"OMP_PLACES": "threads"},
    {"OMP_PLACES": f"{{{ALL[-1]}}}"},
    {"GOMP_CPU_AFFINITY": " ".join(map(str, reversed(ALL)))},
]


def cores(cpus=ALL, **variables):
    """The host's compute units, and the name and CPUs of each of pka's threads."""
    # Through `env`, so that the variables do not affect taskset itself.
    settings = [f"{name}={value}" for name, value in variables.items()]
    siblings = {Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text() for cpu in cpus}
    settings += ["SEVERAL_CORES=1"] * (len(siblings) > 1)
    finished = run("cores", under=["taskset", "-c", ",".join(map(str, cpus)), "env", *settings])
    threads = [line.split() for line in finished.values("thread")]
    return int(finished.values("units")[0]), [(name, [int(cpu) for cpu in cpus]) for name, *cpus in threads]


class Cores(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.units, _ = cores()

    def check(self, cpus, **variables):
        units, threads = cores(cpus, **variables)
        self.assertEqual(units, min(len(cpus), self.units))
        for name, bound in threads:
            # A staging thread or a worker takes a share of the cores.
            if name in ("pka-stage", "pka-worker"):
                self.assertLessEqual(set(bound), set(cpus))
            else:
                self.assertEqual(bound, cpus, name)
        workers = [bound for name, bound in threads if name == "pka-worker"]
        if workers and units == len(cpus):
            self.assertEqual(sorted(workers), [[cpu] for cpu in cpus])
        return {name for name, _ in threads}

    def test_threads_use_all_cores_though_openmp_has_bound_their_creator(self):
        for binding in BINDINGS:
            for loading in ({"LD_PRELOAD": OPENMP}, {"LOAD_PRIVATELY": OPENMP}):
                with self.subTest(**binding, **loading):
                    self.check(ALL, **binding, **loading)

    def test_a_bound_rank_stays_within_its_binding(self):
        for binding in [{}, *BINDINGS]:
            with self.subTest(**binding):
                names = self.check(ALL[-1:], LOAD_PRIVATELY=OPENMP, **binding)
                self.assertFalse(names & {"pka-worker", "pka-stage"})

    def test_a_bound_rank_transfers_much_memory_by_pinning_it(self):
        finished = run("large transfers", under=["taskset", "-c", str(ALL[-1])])
        # Only a stand-in driver counts. Three pieces go each way, twice, but one transfer stops at its second.
        self.assertEqual(finished.values("pinned"), ["11"] if "STAND_IN_LIBRARY" in os.environ else [])

    def test_another_machines_topology_changes_nothing(self):
        memory = run("cores").values("memory")
        with tempfile.TemporaryDirectory() as folder:
            (broken := Path(folder, "broken.xml")).write_text("<topology")
            for variables in (
                {"HWLOC_SYNTHETIC": "numa:2(memory=1000GB) core:32 pu:1"},
                {"HWLOC_SYNTHETIC": "core:1 pu:1"},
                {"HWLOC_XMLFILE": str(broken)},
            ):
                with self.subTest(**variables):
                    self.check(ALL, **variables)
                    self.check(ALL[-1:], **variables)
                    self.assertEqual(run("cores", **variables).values("memory"), memory)


if __name__ == "__main__":
    unittest.main()
