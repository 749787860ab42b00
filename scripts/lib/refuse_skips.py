"""Fails if CTest's last run in a build folder skipped a test, or part of one, that is not labelled gpu."""

import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

# A doctest case may also skip because it means nothing on its device; only one that lacks a tool is refused.
_PARTIAL_SKIP = re.compile(r"^OK \(.*skipped=\d+.*\)$|^\[skipped\] .*no compiler", re.MULTILINE)


def gpu_tests(build: Path) -> set[str]:
    command = ["ctest", "--test-dir", str(build), "--show-only=json-v1", "--label-regex", "^gpu$"]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return {test["name"] for test in json.loads(listing)["tests"]}


def main(build: Path) -> int:
    may_skip = gpu_tests(build)
    status = 0
    for case in ElementTree.parse(build / "junit.xml").iter("testcase"):
        name, output = case.attrib["name"], case.findtext("system-out", "")
        if name not in may_skip and (case.get("status") != "run" or _PARTIAL_SKIP.search(output)):
            print(f"{name} needs no GPU, yet it skipped:\n{output[-1000:]}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
