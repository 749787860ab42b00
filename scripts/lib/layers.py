"""Refuses an include that points to a higher layer: layers.py [ROOT]. docs/architecture.md explains the layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

CORE_LAYERS = ["base", "device", "queue", "memory", "launch", "transfer", "graph", "lifecycle"]  # lowest first

COMPILER_LAYERS: dict[str, list[str]] = {
    "driver": [],
    "ir": ["driver"],
    "frontend": ["driver", "ir"],
    "program": ["driver", "ir"],
    "ptx": ["driver", "ir"],
    "passes": ["driver", "ir", "ptx", "library"],
    **{target: ["driver", "ir", "passes", "library"] for target in ["nvidia", "amd", "spirv", "host"]},
}

# What each folder may include, beside its own files and the public headers.
MAY_INCLUDE: dict[str, list[str]] = {
    "include": [],
    "bindings": [],
    "samples": [],
    "src/support": [],
    "src/kernels": [],
    "src/image": ["src/support"],
    "src/cli": ["src/support", "src/image", "src/compiler/driver"],
    "src/compiler/include": [],
    "src/compiler/run_time": ["src/support", "src/image", "src/compiler/driver", "src/core/base/sized_struct.h"],
    "src/compiler/library": ["src/support"],
    **{
        f"src/compiler/{folder}": ["src/support", "src/image", *(f"src/compiler/{below}" for below in uses)]
        for folder, uses in COMPILER_LAYERS.items()
    },
    "src/compiler": ["src/support", "src/image"],
    "src/api": ["src/support", "src/core"],
    "src/plugins/common": ["src/support", "src/image"],
    **{
        f"src/plugins/{backend}": ["src/support", "src/image", "src/plugins/common"]
        for backend in ["cuda", "hip", "host", "level_zero", "opencl"]
    },
    **{
        f"src/core/{layer}": [
            "src/support",
            "src/image",
            "src/kernels",
            *(f"src/core/{below}" for below in CORE_LAYERS[:index]),
        ]
        for index, layer in enumerate(CORE_LAYERS)
    },
}

_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
_SOURCE_SUFFIXES = {".c", ".cpp", ".cu", ".h", ".hpp"}


def _includes(root: Path, source: Path) -> Iterator[tuple[int, Path]]:
    """The line and the path of each included file that lies under src/."""
    binding = [folder for folder in source.parents if folder.parent == root / "bindings"]
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if found := _INCLUDE.match(line):
            paths = ((folder / found[1]).resolve() for folder in (source.parent, *binding, root / "src"))
            path = next(filter(Path.is_file, paths), None)
            if path is not None and path.is_relative_to(root / "src"):
                yield number, path.relative_to(root)


def find_problems(root: Path) -> Iterator[str]:
    tops = sorted({folder.split("/")[0] for folder in MAY_INCLUDE})
    for source in sorted(path for top in tops for path in (root / top).rglob("*") if path.suffix in _SOURCE_SUFFIXES):
        name = source.relative_to(root)
        home = next((folder for folder in MAY_INCLUDE if name.is_relative_to(folder)), None)
        if home is None:
            yield f"{name}: is in no layer; move it into one, or add its folder to scripts/lib/layers.py"
            continue
        for line, included in _includes(root, source):
            if not any(included.is_relative_to(folder) for folder in [home, *MAY_INCLUDE[home]]):
                allowed = ", ".join(MAY_INCLUDE[home]) or "the public headers"
                yield f"{name}:{line}: includes {included}, but {home} may use only {allowed}"


if __name__ == "__main__":
    problems = list(find_problems(Path(sys.argv[1] if sys.argv[1:] else ".").resolve()))
    sys.exit("\n".join(problems) if problems else 0)
