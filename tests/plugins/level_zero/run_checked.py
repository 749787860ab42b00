"""Runs a program on the Level Zero stand-in, under the real loader with its checks on, and fails on any report.

Usage: run_checked.py old|middle|new PROGRAM [ARGUMENT...]
"""

import os
import re
import subprocess
import sys

# The loader's events checker is left off: it is not thread-safe, and the stand-in checks the same rules.
CHECKS = ("ZE_ENABLE_VALIDATION_LAYER", "ZE_ENABLE_PARAMETER_VALIDATION", "ZEL_ENABLE_BASIC_LEAK_CHECKER")
LEAK_TABLE = "Check balance of create/destroy calls"


def run(pose, command, *, current_loader=True, timeout=500):
    """With a pose of None, the loader gets no driver of ours. The system's loader has no leak checker."""
    environment = dict(os.environ)
    if pose is not None:
        environment |= {"STAND_IN_LEVEL_ZERO": pose, "ZE_ENABLE_ALT_DRIVERS": os.environ["STAND_IN_LIBRARY"]}
    if current_loader:
        environment |= dict.fromkeys(CHECKS, "1") | {"LD_LIBRARY_PATH": os.environ["LEVEL_ZERO_LOADER_FOLDER"]}
    return subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", timeout=timeout)


def complaints(result):
    found = [f"exit status {result.returncode}"] if result.returncode != 0 else []
    found += re.findall(r"^(?:Warning|Level Zero violation):.*", result.stderr, re.MULTILINE)
    if LEAK_TABLE not in result.stderr:
        found.append("the leak checker did not report")
    for function, count in re.findall(r"(\w+) = \d+ *---> LEAK = (-?\d+)", result.stderr):
        # A listed device lasts as long as the process, and so does the one context that its driver's devices share.
        if (function, count) != ("zeContextDestroy", "1"):
            found.append(f"{count} calls of {function} are missing")
    return found


def main():
    result = run(sys.argv[1], sys.argv[2:])
    found = complaints(result)
    print(result.stdout, result.stderr, *found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
