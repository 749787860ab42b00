"""What pka.h declares, for the tests that keep the C++ and Python bindings in step with it."""

import re
from pathlib import Path

import c_header

ROOT = Path(__file__).resolve().parents[2]
_API = c_header.parse(ROOT / "include/pka/pka.h")
_VALUES = {name: value for declaration in _API for name, value in declaration.constants.items()}

FUNCTIONS = c_header.functions_to_bind(_API)
CONSTANTS = {name: int(value) for name, value in _VALUES.items() if not name.startswith("PKA_VERSION")}
STRUCTS = {struct.name: [field.name for field in struct.variables] for struct in _API if struct.kind == "struct"}
VERSION = ".".join(_VALUES[f"PKA_VERSION_{part}"] for part in ("MAJOR", "MINOR", "PATCH"))


def words_in(folder: str, pattern: str) -> set[str]:
    """Every identifier in the code of some C++ files."""
    code = "\n".join(file.read_text() for file in (ROOT / folder).rglob(pattern))
    return set(re.findall(r"\w+", re.sub(r"/\*.*?\*/|//[^\n]*", "", code, flags=re.DOTALL)))
