"""Reads the cases from their sources: the kernels in kernels/, and the programs in run_case.cpp."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
KERNEL_SOURCES = sorted((FOLDER / "kernels").glob("*.cu"))

_CASE = re.compile(r"^(BUG|CORRECT)\(([^{]*?)\) \{(.*?)^\}", re.MULTILINE | re.DOTALL)


@dataclass
class Case:
    name: str
    kind: str  # of bug, such as "shared_races"
    shape: list[str]  # the grid and the block, or nothing for a program
    finding: str | None  # None for correct code
    places: list[str]  # what the finding must name, as in "waits.cu:7"

    def command(self, runner: Path, bundle: Path, *, bug: bool) -> list[str]:
        return [str(runner), str(bundle), self.name, "bug" if bug else "fixed", *self.shape]


def _read(source: Path) -> Iterator[Case]:
    text = source.read_text(encoding="utf-8")
    for found in _CASE.finditer(text):
        name, *words = re.findall(r"\w+", found[2].partition('"')[0])
        finding = "".join(re.findall(r'"([^"]*)"', found[2])) if found[1] == "BUG" else None
        first = text.count("\n", 0, found.start(3)) + 1
        lines = enumerate(found[3].splitlines(), first)
        places = [f"{source.name}:{number}" for number, line in lines if line.endswith("// here")]
        if source.suffix == ".cu":
            yield Case(name, source.stem, words, finding, places)
        else:
            yield Case(name, words[0] if words else "correct", [], finding, places)


def read_cases() -> list[Case]:
    return [case for source in [*KERNEL_SOURCES, FOLDER / "run_case.cpp"] for case in _read(source)]
