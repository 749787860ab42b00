"""Perfetto's own trace processor opens pka's traces, also those of killed runs, and drops nothing."""

import signal
import sys
import unittest

import perfetto_reader
import test_trace_files

PROBLEMS = "select name from stats where value > 0 and severity != 'info'"


class Perfetto(test_trace_files.InFolder):
    def open(self, trace, statement="select name from slice order by ts"):
        problems, answer = perfetto_reader.query(trace, PROBLEMS, statement)
        self.assertEqual(problems, [])
        return answer

    def file(self):
        return (self.folder / "t.json").read_bytes()

    def test_a_whole_run(self):
        self.trace("workload")
        names = self.open(self.file())
        self.assertCountEqual(names, [event["name"] for event in self.document()["traceEvents"] if event["ph"] == "X"])
        self.assertIn('"quoted" back\\slash\nnew line \x01 é', names)

    def test_a_launchs_shape(self):
        self.trace("shapes")
        arguments = "select key || '=' || int_value from slice join args using (arg_set_id) where name like 'reverse%'"
        self.assertLessEqual(
            {"args.grid[0]=3", "args.grid[1]=2", "args.block[0]=16", "args.block[2]=2", "args.sharedBytes=128"},
            set(self.open(self.file(), arguments)),
        )

    def test_a_killed_runs_file(self):
        self.trace(status=-signal.SIGKILL, THEN="SIGKILL", FILLS="5000")
        for while_growing in (b"", b" " * 4092 + b"\n]}\n"):
            self.assertEqual(self.open(self.file() + while_growing), ["fill"] * 5000)

    def test_a_killed_runs_pipe(self):
        trace = self.read_pipe_during(lambda: self.trace(status=3, PKA_TRACE="pipe", THEN="_exit", FILLS="100"))
        self.assertEqual(self.open(trace), ["fill"] * 100)

    def test_an_object_that_is_cut_short_would_be_refused(self):
        self.trace()
        with self.assertRaisesRegex(perfetto_reader.RefusedError, "incomplete"):
            self.open(self.file().removesuffix(b"\n]}\n"))


if __name__ == "__main__":
    if perfetto_reader.MISSING:
        print("skipped: missing", ", ".join(perfetto_reader.MISSING))
        sys.exit(77)
    unittest.main()
