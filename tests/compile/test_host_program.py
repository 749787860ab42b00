"""pka.compile inside a program that has its own ways with signals, streams, threads and children."""

import concurrent.futures
import os
import signal
from pathlib import Path

import pka
from compile_case import PRINT_ONE, CompileCase, storing, wait_until

BOTH_OUTCOMES = """
assert result_of(pka.compile(storing(7))["k"]) == 7
try:
    pka.compile(storing("missing"))
except pka.CompileError as error:
    Path("error").write_text(str(error))
"""
ENDLESS = "echo $$ > starting; mv starting compiler; exec sleep 600"


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class HostProgram(CompileCase):
    def assert_works_after(self, setup):
        self.assertEqual(self.output_of(self.start(f"import signal\n{setup}\n{BOTH_OUTCOMES}")), "")
        self.assertIn("'missing'", Path("error").read_text())

    def test_kernels_are_checked_when_the_process_asks(self):
        past_the_end = "result_of(pka.compile('__global__ void k(int* out) { out[1] = 1; }')['k'])"
        self.set(PKA_CHECK=1)
        program = f"{PRINT_ONE}\ntry: {past_the_end}\nexcept pka.DeviceLostError as error: print(error)"
        self.assertRegex(self.output_of(self.start(program)), "^1\n.*k at <source>:1: .* 4 bytes past the end")

    def test_children_are_ignored(self):
        self.assert_works_after("signal.signal(signal.SIGCHLD, signal.SIG_IGN)")

    def test_another_thread_reaps_every_child(self):
        self.assert_works_after("""
import contextlib, threading
def reap():
    while True:
        with contextlib.suppress(ChildProcessError):
            os.wait()
        time.sleep(0.001)
threading.Thread(target=reap, daemon=True).start()""")

    def test_the_standard_streams_are_closed(self):
        self.assert_works_after("os.closerange(0, 3)")

    def test_the_working_folder_is_gone(self):
        self.assertEqual(
            self.output_of(self.start(f"os.mkdir('a'); os.chdir('a'); os.rmdir('../a')\n{PRINT_ONE}")), "1"
        )

    def test_it_leaves_no_trace_in_the_process(self):
        def state():
            status = Path("/proc/self/status").read_text().splitlines()
            return [line for line in status if line.startswith(("SigCgt", "SigIgn"))], os.listdir("/proc/self/fd")

        pka.compile(storing(1))  # the device is opened, and a thread is started
        before = state()
        pka.compile(storing(2))
        self.assertEqual(state(), before)
        self.assertNotIn("LLVM", Path("/proc/self/maps").read_text())
        self.assertRaises(ChildProcessError, os.waitpid, -1, os.WNOHANG)
        self.assertEqual(os.listdir(self.scratch), [])

    def test_threads(self):
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(lambda i: self.value(storing(i % 2)), range(8))), [0, 1] * 4)

    def test_another_thread_runs_and_forks_meanwhile(self):
        self.stand_in_for_compiler('touch started; until [ -e forked ]; do sleep 0.02; done; exec "$real" "$@"')
        program = """
import threading
def fork():
    wait_until(Path("started").exists)
    parent = os.getpid()
    if os.fork() == 0:  # it outlives the compilation, with a copy of every descriptor
        wait_until(lambda: os.getppid() != parent)
        os._exit(0)
    Path("forked").touch()
threading.Thread(target=fork).start()
"""
        self.assertEqual(
            self.output_of(self.start(f"import warnings; warnings.simplefilter('ignore'){program}{PRINT_ONE}")), "1"
        )

    def test_ctrl_c_ends_the_compiler(self):
        self.stand_in_for_compiler(ENDLESS)
        process = self.start(f"""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    {PRINT_ONE}
except KeyboardInterrupt:
    print("interrupted")""")
        wait_until(Path("compiler").exists)
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.output_of(process), "interrupted")
        self.assertFalse(is_running(int(Path("compiler").read_text())))
        self.assertEqual((os.listdir(self.scratch), os.listdir(self.cache)), ([], []))

    def test_the_compiler_ends_with_a_program_that_is_killed(self):
        os.mkfifo("never.h")
        self.stand_in_for_compiler('echo $$ > compiler; exec "$real" "$@"')
        process = self.start("pka.compile('#include \"never.h\"')")
        with open("never.h", "w"):
            process.kill()
            wait_until(lambda: not is_running(int(Path("compiler").read_text())))

    def failure(self):
        return self.output_of(self.start(f"try:\n    {PRINT_ONE}\nexcept pka.Error as error:\n    print(repr(error))"))

    def test_a_compiler_that_crashes_or_is_missing(self):
        compiler = self.stand_in_for_compiler("kill -9 $$")
        self.assertRegex(self.failure(), "^InternalError.*ended by signal 9")
        self.stand_in_for_compiler('echo "$0: error while loading shared libraries: libLLVM.so.22.1"; exit 127')
        self.assertRegex(self.failure(), "^NotSupportedError.*apt install clang-22 lld-22")
        compiler.unlink()
        self.assertRegex(self.failure(), "^NotSupportedError.*built without its compiler")

    def test_no_folder_to_work_in(self):
        self.set(TMPDIR=self.folder / "absent")
        self.assertRaisesRegex(pka.InvalidStateError, "absent.*set TMPDIR", pka.compile, storing(1))
