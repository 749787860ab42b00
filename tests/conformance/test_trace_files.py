"""Each traced process leaves a whole trace of its own, however it ends, and tracing never harms it."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

from scenario import WORLD_RANKS, finish, shell, start

ENDINGS = {"SIGTERM": -signal.SIGTERM, "SIGKILL": -signal.SIGKILL, "_exit": 3}
# A GPU's driver does not survive the loss of its own descriptors.
REPLACES_DESCRIPTORS = {"REPLACE_DESCRIPTORS": "1", "PKA_DEVICE": "host"}


def fills_in(events):
    return sum(event["name"] == "fill" for event in events)


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="pka trace ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, case="fills", **options):
        return start(case, cwd=self.folder, **{"PKA_TRACE": "t.json"} | options)

    def trace(self, case="fills", status=None, **options):
        return finish(self.start(case, **options), status)

    def document(self, name="t.json"):
        return json.loads((self.folder / name).read_bytes())

    def fills(self):
        """The number of fills in each regular file."""
        files = [path.name for path in self.folder.iterdir() if path.is_file()]
        return {name: fills_in(self.document(name)["traceEvents"]) for name in files}

    def pipe(self):
        os.mkfifo(self.folder / "pipe")
        return self.folder / "pipe"

    def read_pipe_during(self, action):
        pipe, taken = self.pipe(), []
        # The first handle is a writer too, so that the reader sees no end before the action has finished.
        with open(os.open(pipe, os.O_RDWR), "rb") as writer, pipe.open("rb") as stream:
            reader = threading.Thread(target=lambda: taken.append(stream.read()))
            reader.start()
            try:
                action()
            finally:
                writer.close()
                reader.join()
        return taken[0]


class Names(InFolder):
    def test_a_new_run_replaces_the_file_of_the_last(self):
        (self.folder / "t.json").write_text("rubbish" * 100_000)
        for count in (300, 2):
            self.trace(FILLS=str(count))
            self.assertEqual(self.fills(), {"t.json": count})

    def test_so_does_the_last_command_of_a_script(self):
        self.trace(under=shell('export PKA_TRACE=t.json; FILLS=1 "$@"; FILLS=2 exec "$@"'), PKA_TRACE="")
        self.assertEqual(self.fills(), {"t.json": 2})

    def test_ranks_have_files_of_their_own(self):
        for pattern, names in {"t.json": ["t.json", "t.rank1.json"], "%r%%": ["0%", "1%"]}.items():
            for rank in (1, 0):
                self.trace(PKA_TRACE=pattern, RANK=str(rank), FILLS=str(rank + 1))
            self.assertEqual([self.fills()[name] for name in names], [1, 2])
        self.assertEqual(len(self.fills()), 4)

    def test_each_launcher_outranks_those_that_can_start_it(self):
        for position, inner in enumerate(WORLD_RANKS):
            outer = dict.fromkeys(WORLD_RANKS[position + 1 :], "0")
            self.trace(PKA_TRACE=f"{inner}-%r", FILLS="1", **outer, **{inner: "3"})
        self.assertEqual(set(self.fills()), {f"{inner}-3" for inner in WORLD_RANKS})

    def test_a_bad_rank_is_reported_and_the_program_goes_on(self):
        self.assertIn('PMI_RANK is "one"', self.trace(PMI_RANK="one").stderr)
        self.assertEqual(self.fills(), {"t.json": 500})

    def test_a_child_leaves_its_running_parents_file_alone(self):
        self.trace(THEN="child")
        fills = self.fills()
        self.assertEqual(fills.pop("t.json"), 501)
        ((name, count),) = fills.items()
        self.assertRegex(name, r"^t\.pid\d+\.json$")
        self.assertEqual(count, 7)

    def test_a_forked_child_that_exits_writes_nothing(self):
        self.trace(THEN="fork")
        self.assertEqual(self.fills(), {"t.json": 501})

    def test_exec_keeps_the_first_programs_trace(self):
        pid = self.trace(THEN="exec", PKA_TRACE="%p.json").pid
        self.assertEqual(self.fills(), {f"{pid}.json": 500, f"{pid}.pid{pid}.json": 7})

    def test_children_and_grandchildren_that_follow_one_another(self):
        self.trace(under=shell('FILLS=1 "$@"; FILLS=2 bash -c \'"$@"; true\' bash "$@"; FILLS=3 "$@"'))
        self.assertEqual(sorted(self.fills().values()), [1, 2, 3])

    def test_workers_forked_by_a_program_that_set_the_variable_itself(self):
        self.trace("forked workers", PKA_TRACE="", LATE_TRACE="t.json")
        self.assertEqual(sorted(self.fills().values()), [1, 2, 3])

    def test_a_program_that_began_before_another_had_ended(self):
        gate = self.pipe()
        late = self.start(under=shell('read -r < pipe; exec "$@"'), FILLS="2")
        time.sleep(0.05)  # the kernel counts a process's age in hundredths of a second
        self.trace(FILLS="1")
        gate.write_text("\n")
        finish(late)
        self.assertEqual(self.fills(), {"t.json": 1, f"t.pid{late.pid}.json": 2})

    def test_chdir_does_not_move_the_trace(self):
        self.trace(THEN="chdir")
        self.assertEqual(self.fills(), {"t.json": 501})

    def test_processes_share_one_clock(self):
        for rank in range(2):
            before = time.time_ns()
            self.trace(PKA_TRACE="%r.json", RANK=str(rank))
            after, document = time.time_ns(), self.document(f"{rank}.json")
            self.assertEqual(document["baseTimeNanoseconds"] % (7889238 * 10**9), 0)
            times = [round(event["ts"] * 1000) for event in document["traceEvents"] if event["ph"] == "X"]
            self.assertLess(max(times), 2**53)
            self.assertLess(before, document["baseTimeNanoseconds"] + min(times))
            self.assertLess(document["baseTimeNanoseconds"] + max(times), after)


class Endings(InFolder):
    def test_work_that_was_waited_for_is_in_the_file(self):
        cases = [("queue", ending) for ending in ENDINGS]
        cases += [(wait, "SIGKILL") for wait in ("event", "device", "queue query", "event query")]
        for wait, ending in cases:
            with self.subTest(wait=wait, ending=ending):
                self.trace(status=ENDINGS[ending], WAIT=wait, THEN=ending)
                self.assertEqual(self.fills(), {"t.json": 500})

    def test_work_that_nobody_waits_for_reaches_the_file_too(self):
        process = self.start(WAIT="none", THEN="sleep")
        deadline, seen = time.monotonic() + 90, 0
        while seen < 500 and time.monotonic() < deadline:
            time.sleep(0.05)
            with contextlib.suppress(FileNotFoundError):
                seen = (self.folder / "t.json").read_bytes().count(b'"cat":"fill"')
        process.kill()
        finish(process, -signal.SIGKILL)
        self.assertEqual(self.fills(), {"t.json": 500})

    def test_no_event_lies_across_two_pages(self):
        """A fatal signal can end a write at any page's edge."""
        self.trace(FILLS="3000")
        data = (self.folder / "t.json").read_bytes()
        for edge in range(4096, len(data) - 4, 4096):
            json.loads(data[:edge] + b"]}")

    def test_the_summary_is_printed_once_however_the_process_ends(self):
        for ending, status in (ENDINGS | {"": None, "fork": None}).items():
            with self.subTest(ending):
                heading, _, row = self.trace(status=status, PKA_TRACE="summary", THEN=ending).stderr.splitlines()
                self.assertEqual(heading, "pka summary")
                self.assertEqual((row.split()[1], row.split()[-1]), ("501" if ending == "fork" else "500", "fill"))

    def test_each_forked_worker_prints_a_summary(self):
        table = self.trace("forked workers", PKA_TRACE="", LATE_TRACE="summary").stderr
        self.assertEqual(sorted(row.split()[1] for row in table.splitlines() if row.endswith("fill")), ["1", "2", "3"])


class Mishaps(InFolder):
    def test_a_bad_path_is_reported_and_the_program_goes_on(self):
        for path in ("no/such/folder/t.json", ".", "x" * 300):
            with self.subTest(path):
                (line,) = self.trace(PKA_TRACE=path).stderr.splitlines()
                self.assertRegex(line, "^pka: PKA_TRACE: cannot create .*without a trace$")

    def test_a_file_that_cannot_grow_stays_whole(self):
        finished = self.trace(under=shell('ulimit -f 200; exec "$@"'), FILLS="5000")
        self.assertRegex(finished.stderr, r"^pka: the trace .*t\.json is incomplete: File too large\n$")
        kept = self.fills()["t.json"]
        self.assertGreater(kept, 1000)
        self.assertEqual(kept + self.document()["otherData"]["untimedCommands"], 5000)

    def test_a_full_device(self):
        self.assertIn("incomplete: No space left", self.trace(PKA_TRACE="/dev/full").stderr)

    def test_a_pipe_gets_an_array(self):
        events = json.loads(self.read_pipe_during(lambda: self.trace(PKA_TRACE="pipe", FILLS="5000")))
        self.assertEqual(fills_in(events), 5000)
        self.assertEqual(events[-1]["args"]["untimedCommands"], 0)

    def test_a_child_does_not_write_into_its_parents_pipe(self):
        events = json.loads(self.read_pipe_during(lambda: self.trace(PKA_TRACE="pipe", THEN="child")))
        self.assertEqual((fills_in(events), list(self.fills().values())), (501, [7]))

    def test_a_pipe_whose_reader_leaves(self):
        reader = os.open(self.pipe(), os.O_RDWR)
        process = self.start(PKA_TRACE="pipe", FILLS="5000")
        os.read(reader, 100)
        os.close(reader)
        self.assertIn("is incomplete", finish(process).stderr)

    def test_a_pipe_with_no_reader_or_a_stalled_one(self):
        self.pipe()
        os.mkfifo(self.folder / "stalled")
        with open(os.open(self.folder / "stalled", os.O_RDWR), "rb"):
            processes = [self.start(PKA_TRACE=name, FILLS="5000") for name in ("pipe", "stalled")]
            for process, reason in zip(processes, ("nothing reads", "has not taken"), strict=True):
                self.assertIn(reason, finish(process).stderr)

    def test_stderr_without_a_reader(self):
        for setting in ("summary", "no/such/folder"):
            reader, writer = os.pipe()
            os.close(reader)
            with open(writer, "wb") as stderr:
                self.trace(PKA_TRACE=setting, PKA_LOG="debug", stderr=stderr)

    def test_a_program_that_reuses_the_traces_descriptor(self):
        self.trace(**REPLACES_DESCRIPTORS)
        self.assertEqual(fills_in(self.document()["traceEvents"]), 501)
        events = json.loads(self.read_pipe_during(lambda: self.trace(PKA_TRACE="pipe", **REPLACES_DESCRIPTORS)))
        self.assertEqual(fills_in(events), 501)
        self.assertEqual((self.folder / "mine").read_bytes(), b"")

    def test_a_program_that_reuses_the_summarys_descriptors(self):
        for ending, status in (("", None), ("SIGKILL", -signal.SIGKILL)):
            with self.subTest(ending):
                finished = self.trace(status=status, PKA_TRACE="summary", THEN=ending, **REPLACES_DESCRIPTORS)
                _, _, row = finished.stderr.splitlines()
                self.assertEqual(row.split()[1], "501")
                self.assertEqual((self.folder / "mine").read_bytes(), b"")

    def test_the_summary_leaves_a_subreaper_no_child_to_wait_for(self):
        self.assertIn("pka summary", self.trace("subreaper", PKA_TRACE="summary").stderr)

    def test_a_log_that_stderr_is_redirected_to_keeps_its_lines(self):
        for setting in ("/dev/stderr", "log"):
            (self.folder / "log").write_text("kept\n")
            self.trace(under=shell('exec 2>>log; "$@" && echo -n last >&2'), PKA_TRACE=setting)
            first, *events, last = (self.folder / "log").read_text().splitlines()
            self.assertEqual((first, fills_in(json.loads("".join(events))), last), ("kept", 500, "last"))

    def test_a_closed_stderr_does_not_become_the_trace(self):
        self.trace(under=shell('exec "$@" 2>&-'), PKA_LOG="debug", THEN="chdir", stderr=subprocess.DEVNULL)
        self.assertEqual(self.fills(), {"t.json": 501})


if __name__ == "__main__":
    unittest.main()
