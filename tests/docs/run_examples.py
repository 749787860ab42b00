"""Compiles and runs the examples of documentation pages: run_examples.py BUILD PAGE...

CONTRIBUTING.md says how a page marks them.
"""

import os
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "packaging"))

import harness
import markdown

PROGRAMS = {
    "c": ("example.c", ["cc", "-std=c99", "-Wall", "-Werror"], ["pka"]),
    "cpp": ("example.cpp", ["c++", "-std=c++20", "-Wall", "-Werror"], ["pka"]),
    "fortran": ("example.f90", ["gfortran", "-std=f2018"], ["pka-fortran"]),
}
WORDS = re.compile(r"fragment|gpu|test|output|file=.+")


def run_block(work, block):
    """Returns what the block printed, or None if it was not run."""
    if "fragment" in block.words:
        return None
    if block.language == "cuda":
        source = work.write(block.file or "kernels.cu", block.text)
        work.run("pka", "build", source, "--target", "host", "-o", Path(source).with_suffix(".pka"))
        return None
    if block.file:
        work.write(block.file, block.text)
        return None
    if block.language in PROGRAMS:
        name, compiler, packages = PROGRAMS[block.language]
        if re.search("pka[/_]compile", block.text):
            packages = [*packages, "pka-compile"]
        flags = work.pkg_config("--cflags", "--libs", *packages)
        work.run(*compiler, work.write(name, block.text), *flags, "-lm", "-o", "example")
        return None if "gpu" in block.words else work.run("./example")
    if block.language == "python":
        compile(block.text, "example.py", "exec")
        return None if "gpu" in block.words else work.run(sys.executable, work.write("example.py", block.text))
    if block.language == "sh" and "test" in block.words:
        return work.run("bash", "-e", "-o", "pipefail", "-c", block.text)
    return None


def check_output(expected, printed):
    if printed is None:
        raise AssertionError("the block before this output was not run")

    def tidy(text):
        return "\n".join(line.rstrip() for line in text.strip().splitlines())

    if not re.fullmatch(".*".join(map(re.escape, tidy(expected).split("..."))), tidy(printed), re.DOTALL):
        raise AssertionError(f"the example printed this instead:\n{printed}")


def run_page(build, page):
    work = harness.Workspace(build)
    work.environment |= {"PKA_DEVICE": "host", "PYTHONPATH": os.environ.get("PKA_PYTHONPATH", str(build / "python"))}
    printed = None
    try:
        for block in markdown.blocks(page.read_text()):
            try:
                if unknown := [word for word in block.words if not WORDS.fullmatch(word)]:
                    raise AssertionError(f"unknown words on the fence: {unknown}")
                if "output" in block.words:
                    check_output(block.text, printed)
                else:
                    printed = run_block(work, block)
            except (AssertionError, SyntaxError) as error:
                sys.exit(f"{page}:{block.line}: {error}")
    finally:
        work.close()


if __name__ == "__main__":
    for name in sys.argv[2:]:
        run_page(Path(sys.argv[1]).resolve(), Path(name))
