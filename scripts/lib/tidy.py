"""Runs clang-tidy once on each C and C++ source that a build compiles: tidy.py BUILD JOBS."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def for_each_source(entries: list[dict[str, str]]) -> Iterator[dict[str, str]]:
    """A file that compiles a whole folder gives an entry for each source. So each must still compile alone."""
    for entry in entries:
        file = entry["file"]
        is_folder = Path(file).parent.name == "Unity"
        for source in re.findall(r'#include "(.*)"', Path(file).read_text(encoding="utf-8")) if is_folder else [file]:
            yield entry | {"file": source, "command": entry["command"].replace(file, source)}


def main(build: Path, jobs: int) -> int:
    tracked = subprocess.run(["git", "ls-files", "-z", "*.c", "*.cpp"], check=True, capture_output=True, text=True)
    ours = {Path(name).resolve() for name in tracked.stdout.split("\0")}
    # A source that several targets compile is listed for each, and clang-tidy would read it that many times.
    entries = list(for_each_source(json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))))
    commands = {entry["file"]: entry for entry in reversed(entries) if Path(entry["file"]).resolve() in ours}
    for entry in commands.values():  # clang cannot read GCC's precompiled headers
        entry["command"] = re.sub(r" -include \S+/cmake_pch\.hxx", "", entry["command"])

    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(jobs) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())), encoding="utf-8")

        def passes(source: str) -> bool:
            # The flags are GCC's, and clang knows only most of them.
            flags = ["--quiet", "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-error"]
            result = subprocess.run(["clang-tidy-22", "-p", database, *flags, source], capture_output=True, text=True)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        clean = sum(pool.map(passes, commands))
    print(f"clang-tidy: {clean} of {len(commands)} sources are clean")
    return 0 if commands and clean == len(commands) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2])))
