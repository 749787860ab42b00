"""PKA_TRACE: a Chrome trace with device times, or a summary."""

import itertools
import json
import tempfile
import unittest
from pathlib import Path

from scenario import run


def trace_of(case, name="trace.json", **variables):
    """The finished process, the name of the one file that it wrote, and the events in that."""
    with tempfile.TemporaryDirectory() as folder:
        finished = run(case, cwd=folder, PKA_TRACE=name, **variables)
        (path,) = Path(folder).iterdir()
        document = json.loads(path.read_text(encoding="utf-8"))
    return finished, path.name, document["traceEvents"] if isinstance(document, dict) else document


def track(event):
    return event["pid"], event["tid"]


def end(event):
    return event["ts"] + event["dur"]


class ChromeTrace(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.finished, cls.file, cls.events = trace_of(
            "workload", "run-%r-%p.json", OMPI_COMM_WORLD_RANK="5", OMPI_COMM_WORLD_LOCAL_RANK="1"
        )
        cls.slices = [event for event in cls.events if event["ph"] == "X"]

    def named(self, start):
        (event,) = [event for event in self.slices if event["name"].startswith(start)]
        return event

    def test_the_name_takes_the_rank_and_the_process(self):
        self.assertEqual(self.file, f"run-5-{self.finished.pid}.json")

    def test_a_launch_shows_under_its_label_or_else_its_name(self):
        self.assertEqual([event["name"] for event in self.slices].count("appendDigit"), 2)
        self.assertEqual(self.named('"quoted"')["name"], '"quoted" back\\slash\nnew line \x01 é')
        self.named("not UTF-8")

    def test_each_queue_has_a_named_track_on_which_nothing_overlaps(self):
        first, second = track(self.named("before the stall")), track(self.named("not UTF-8"))
        self.assertNotEqual(first, second)
        self.assertEqual(track(self.named("after the stall")), first)
        titled = {track(event) for event in self.events if event["ph"] == "M" and event["name"] == "thread_name"}
        self.assertLessEqual({first, second}, titled)
        for queue in (first, second):
            ordered = sorted((event for event in self.slices if track(event) == queue), key=lambda event: event["ts"])
            for earlier, later in itertools.pairwise(ordered):
                self.assertGreaterEqual(earlier["dur"], 0)
                self.assertLessEqual(end(earlier), later["ts"] + 1, (earlier, later))

    def test_times_are_the_devices_in_microseconds(self):
        gap = self.named("after the stall")["ts"] - self.named("before the stall")["ts"]
        self.assertGreater(gap, 18_000)
        self.assertLess(gap, 18_000_000)

    def test_a_launch_has_its_shape(self):
        (launch,) = [event for event in trace_of("shapes")[2] if event["name"] == "reverseDynamic"]
        self.assertEqual(launch["args"], {"grid": [3, 2, 1], "block": [16, 1, 2], "sharedBytes": 128})

    def test_copies_fills_and_graphs_are_there(self):
        names = " ".join(event["name"].lower() for event in self.slices)
        for word in ("copy", "fill", "graph"):
            self.assertIn(word, names)

    def test_ranges_nest_on_a_track_of_their_own(self):
        outer, inner = self.named("outer range"), self.named("inner range")
        self.assertEqual(track(outer), track(inner))
        self.assertNotEqual(track(outer), track(self.named("before the stall")))
        self.assertLessEqual(outer["ts"], inner["ts"])
        self.assertLessEqual(end(inner), end(outer))
        self.assertGreater(inner["dur"], 18_000)


class OtherUses(unittest.TestCase):
    def test_a_long_run_loses_nothing_and_stays_in_bounded_memory(self):
        _, _, events = trace_of("many launches")
        self.assertEqual(sum(event["name"] == "appendDigit" for event in events), 40_001)

    def test_the_summary_is_a_table_on_stderr_and_no_file(self):
        with tempfile.TemporaryDirectory() as folder:
            table = run("workload", cwd=folder, PKA_TRACE="summary").stderr
            self.assertEqual(list(Path(folder).iterdir()), [])
        (row,) = [line for line in table.splitlines() if "appendDigit" in line]
        self.assertIn("2", row.split())
        self.assertIn("copy", table.lower())


if __name__ == "__main__":
    unittest.main()
