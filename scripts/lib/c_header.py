"""Reads the declarations of pka's public headers, which keep to a small and regular part of C."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Kind = Literal["note", "alias", "callback", "constants", "struct", "function", "inline"]

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_SECTION = re.compile(r"/\* == (.+) == \*/")


@dataclass(frozen=True)
class Variable:
    """A parameter or a field."""

    type: str  # "const char*"
    name: str
    count: int | None = None  # of an array's elements


@dataclass
class Declaration:
    kind: Kind
    source: str  # as written, less any function body
    name: str = ""
    type: str = ""  # what a function returns, or what an alias stands for
    variables: list[Variable] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)  # C expressions, by name
    comment: str = ""  # empty if the comment of the declaration before covers this one too
    section: str = ""


def parse(path: Path) -> list[Declaration]:
    """Every declaration in order. Raises ValueError at any that it does not understand, so that none is missed."""
    declarations: list[Declaration] = []
    section = comment = ""
    for piece in _pieces(path.read_text(encoding="utf-8")):
        if comment and piece == "":
            declarations.append(Declaration("note", "", comment=comment, section=section))
            comment = ""
        elif heading := _SECTION.fullmatch(piece):
            section = heading[1]
        elif piece.startswith("/*"):
            comment = "\n".join(re.sub(r"^(/\* | \*( |$))", "", line) for line in piece[:-2].rstrip().splitlines())
        elif piece:
            declaration = _declaration(piece)
            declaration.comment, declaration.section, comment = comment, section, ""
            declarations.append(declaration)
    return declarations


def functions_to_bind(declarations: list[Declaration]) -> set[str]:
    """The functions that a binding must call: not those that only leave out another's options, or serve a binding."""
    names = {declaration.name for declaration in declarations if declaration.kind == "function"}
    return {name for name in names if f"{name}WithOptions" not in names} - {"pkaReportError"}


def _pieces(text: str) -> Iterator[str]:
    """Splits a header into comments, whole declarations, and "" for each line that declares nothing."""
    text = re.sub(r"#ifdef __cplusplus\n.*?#endif\n", "", text, flags=re.DOTALL)
    pending: list[str] = []
    for line in text.splitlines():
        if not pending and (not line or (line.startswith("#") and not re.match(r"#define PKA_\w+ [\d(]", line))):
            yield ""
            continue
        pending.append(line)
        piece = "\n".join(pending)
        code = _COMMENT.sub("", piece).strip()
        balanced = "/*" not in code and code.count("{") == code.count("}")
        if balanced and (not code or code.startswith("#") or code.endswith((";", "}"))):
            yield piece
            pending = []
    if pending:
        raise ValueError(f"unfinished declaration: {pending[0]}")


def _declaration(source: str) -> Declaration:
    code = " ".join(_COMMENT.sub("", source).split())
    if found := re.fullmatch(r"#define (\w+) (.+)", code):
        return Declaration("constants", source, constants={found[1]: found[2]})
    if found := re.fullmatch(r"enum \{(.*)\};", code):
        pairs = (item.split("=") for item in found[1].split(",") if item.strip())
        return Declaration("constants", source, constants={name.strip(): value.strip() for name, value in pairs})
    if found := re.fullmatch(r"typedef struct \w+ \{(.*)\} (\w+);", code):
        return Declaration("struct", source, found[2], variables=_variables(found[1], ";"))
    if found := re.fullmatch(r"typedef (.+?) \(\*(\w+)\)\((.*)\);", code):
        return Declaration("callback", source, found[2], found[1], _variables(found[3], ","))
    if found := re.fullmatch(r"typedef (.+) (\w+);", code):
        return Declaration("alias", source, found[2], found[1])
    if found := re.fullmatch(r"PKA_API (.+?) (\w+)\((.*)\);", code):
        return Declaration("function", source, found[2], found[1], _variables(found[3], ","))
    if found := re.match(r"static inline (.+?) (\w+)\((.*?)\) \{", code):
        return Declaration("inline", source[: source.index(" {")] + ";", found[2], found[1], _variables(found[3], ","))
    raise ValueError(f"cannot read this declaration: {code}")


def _variables(text: str, separator: str) -> list[Variable]:
    variables = []
    for item in (part.strip() for part in text.split(separator)):
        if found := re.fullmatch(r"(.+?) \(\*(\w+)\)(\(.*\))", item):
            variables.append(Variable(f"{found[1]} (*){found[3]}", found[2]))
        elif found := re.fullmatch(r"(.+) (\w+)(?:\[(\d+)\])?", item):
            variables.append(Variable(found[1], found[2], int(found[3]) if found[3] else None))
        elif item not in ("", "void"):
            raise ValueError(f"cannot read this parameter or field: {item}")
    return variables
