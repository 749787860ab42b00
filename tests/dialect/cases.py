"""Builds the small kernel tests under cases/: cases.py PKA OUTPUT_FOLDER TOPIC FLAG...

A case is one source with a kernel `k(int* out, const int* in)`, which gets in[i] = i and a zeroed `out`. Comments at
the start of a line say how to run it:

    // block 8x4                     the block; also `grid` and `shared`, which default to 1 and 0
    // want: [t + 1 for t in ...]    the start of `out`, as a Python list
    // flags --use_fast_math         for pka build
    // not on: host spirv            the families that skip it; `nvcc` skips the comparison with nvcc's build
    // refused on amd spirv: WORDS   the families for which it must be a build error, at its line, with these words

This builds a topic's cases with `pka build FLAG...`, and writes TOPIC.txt, the list that test_cases.cpp runs.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CASES = Path(__file__).resolve().parent / "cases"


class Case:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        self.kernel = "case_" + path.stem
        self.flags = tuple(self.setting("flags", "").split())
        self.refusals = {
            family: words
            for families, words in re.findall(r"^// refused on ([a-z ]+): (.*)", self.text, re.MULTILINE)
            for family in families.split()
        }
        self.excluded = [*self.setting("not on:", "").split(), *self.refusals]

    def setting(self, name, default):
        found = re.search(rf"^// {name} (.*)", self.text, re.MULTILINE)
        return found[1] if found else default

    def shape(self, name):
        found = re.search(rf"^// {name} ([\dx]+)$", self.text, re.MULTILINE)
        return [*(found[1] if found else "1").split("x"), 1, 1][:3]

    def runs(self):
        return "// want: " in self.text

    def wrapper(self):
        """A source that gives the kernel a name of its own, so that many cases fit in one bundle."""
        skipped = " || ".join(f"PKA_TARGET_{family.upper()}" for family in self.excluded if family != "nvcc") or "0"
        return f'#if !({skipped})\n#define k {self.kernel}\n#include "{os.path.relpath(self.path, CASES)}"\n#endif\n'

    def line(self, bundle):
        # The list may go on in the comment lines that follow.
        text = re.search(r"^// want: (.*(?:\n//  .*)*)", self.text, re.MULTILINE)[1]
        want = [value % 2**32 for value in eval(f"({text.replace('//  ', ' ')})")]
        shared = re.search(r"^// shared (\d+)$", self.text, re.MULTILINE)
        fields = [*self.shape("grid"), *self.shape("block"), shared[1] if shared else 0, *want]
        return " ".join(map(str, [bundle, self.kernel, ",".join(["-", *self.excluded]), *fields])) + "\n"


def cases_of(topic):
    return [Case(path) for path in sorted((CASES / topic).glob("*.cu"))]


def build(pka, folder, topic, flags):
    # nvcc would see the sources of one bundle as one translation unit.
    is_nvcc = any(flag.startswith("--compiler") for flag in flags)
    groups = defaultdict(list)
    for case in cases_of(topic):
        if case.runs() and not (is_nvcc and {"nvidia", "nvcc"} & set(case.excluded)):
            groups[case.kernel if is_nvcc else case.flags].append(case)
    (folder / topic).mkdir(parents=True, exist_ok=True)

    def build_group(number, cases):
        sources = [folder / topic / case.path.name for case in cases]
        for source, case in zip(sources, cases, strict=True):
            source.write_text(case.wrapper(), encoding="utf-8")
        bundle = f"{topic}/{number}.pka"
        command = [pka, "build", *sources, "-I", CASES, "-o", folder / bundle, *cases[0].flags, *flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            sys.exit(result.stderr)
        return "".join(case.line(bundle) for case in cases)

    with ThreadPoolExecutor(os.cpu_count() if is_nvcc else 1) as pool:
        lines = "".join(pool.map(build_group, range(len(groups)), groups.values()))
    (folder / f"{topic}.txt").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    build(sys.argv[1], Path(sys.argv[2]), sys.argv[3], sys.argv[4:])
