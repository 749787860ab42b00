"""Prints which of the planted bugs NVIDIA's compute-sanitizer finds: compare_with_sanitizer.py PKA_RUN_CASE [NAME...]

It needs an NVIDIA GPU, nvcc and compute-sanitizer. Each bug runs under the tool that is meant for its kind.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from cases import KERNEL_SOURCES, Case, read_cases

TOOLS = {
    "addresses": "memcheck --padding 512",  # or else one buffer starts where another ends
    "destroyed": "memcheck",
    "unwritten": "initcheck",
    "shared_races": "racecheck",
    "global_races": "racecheck",
    "queue_races": "racecheck",
    "waits": "synccheck",
}
SECONDS = 30


def build(folder: Path) -> Path:
    source, cubin = folder / "all.cu", folder / "all.cubin"
    source.write_text("".join(f'#include "{path}"\n' for path in KERNEL_SOURCES if path.stem != "correct"))
    subprocess.run(["nvcc", "-w", "-cubin", "-arch=native", "-lineinfo", source, "-o", cubin], check=True)
    return cubin


def verdict(case: Case, runner: Path, cubin: Path) -> str:
    command = ["compute-sanitizer", "--tool", *TOOLS[case.kind].split(), *case.command(runner, cubin, bug=True)]
    # Without pka's cache, each buffer is an allocation of its own size, and Destroy frees it.
    environment = os.environ | {"PKA_DEVICE": "cuda", "PKA_CACHE_LIMIT": "0"}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    ) as process:
        try:
            output = process.communicate(timeout=SECONDS)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return "hangs"
    lines = [line.strip("= ") for line in output.splitlines()]
    if re.search(r"SUMMARY: 0 ", output) and process.returncode == 0:
        return "missed"
    reports = [line for line in lines if re.search(r"Invalid|Uninitialized|Race reported|Barrier error|Illegal", line)]
    return f"found: {reports[0]}" if reports else f"unclear: {' / '.join(lines)[:300]}"


def main() -> None:
    runner = Path(sys.argv[1]).resolve()
    bugs = [case for case in read_cases() if case.finding is not None and case.name in (sys.argv[2:] or [case.name])]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2 * len(os.sched_getaffinity(0))) as pool:
        cubin = build(Path(folder))
        running = {pool.submit(verdict, case, runner, cubin): case for case in bugs}
        for done in as_completed(running):
            print(f"{running[done].kind:13} {running[done].name:26} {done.result()}", flush=True)


if __name__ == "__main__":
    main()
