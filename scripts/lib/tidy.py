"""Runs clang-tidy once on each C and C++ source that a build compiles: tidy.py BUILD JOBS."""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def compilations(entries: list[dict[str, str]], unchecked: set[Path]) -> Iterator[dict[str, str]]:
    """Covers each source once, though several targets may compile it.

    Sources that are compiled as one file are checked as one too, which is several times as fast. The last of them takes
    the generated file's place, since clang-tidy looks for its settings beside the main file.
    """
    for entry in entries:
        file = entry["file"]
        is_folder = Path(file).parent.name == "Unity"
        *others, last = re.findall(r'#include "(.*)"', Path(file).read_text(encoding="utf-8")) if is_folder else [file]
        sources = {Path(source).resolve() for source in [*others, last]}
        if sources.isdisjoint(unchecked):
            continue
        unchecked = unchecked - sources
        command = re.sub(r" -include \S+/cmake_pch\.hxx", "", entry["command"])  # clang cannot read GCC's
        words = [last if word == file else word for word in shlex.split(command)]
        included = [f"-include{other}" for other in others]
        yield entry | {"file": last, "command": shlex.join([*words, *included])}


def main(build: Path, jobs: int) -> int:
    tracked = subprocess.run(["git", "ls-files", "-z", "*.c", "*.cpp"], check=True, capture_output=True, text=True)
    ours = {Path(name).resolve() for name in tracked.stdout.split("\0")}
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    commands = {entry["file"]: entry for entry in compilations(entries, ours)}

    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(jobs) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())), encoding="utf-8")

        def passes(source: str) -> bool:
            # The flags are GCC's, and clang knows only most of them.
            flags = ["--quiet", "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-error"]
            if re.search(r"-include\S.*\.c(pp)?\b", commands[source]["command"]):
                flags.append("--checks=-bugprone-suspicious-include")
            result = subprocess.run(["clang-tidy-22", "-p", database, *flags, source], capture_output=True, text=True)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        clean = sum(pool.map(passes, commands))
    print(f"clang-tidy: {clean} of {len(commands)} compilations are clean")
    return 0 if commands and clean == len(commands) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2])))
