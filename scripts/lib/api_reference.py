"""Lays pka.h out as docs/api.md."""

import re
import textwrap

from c_header import Declaration

_INTRODUCTION = """\
# C API

<!-- scripts/generate writes this page from include/pka/pka.h. Edit the header. -->

Include `<pka/pka.h>`, which is C99 and C++, and link with `pkg-config --libs pka` or to `pka::pka`."""

# What a comment shows as code. This also keeps Markdown away from the stars and angle brackets in C.
_CODE = re.compile(
    r"""
      \(void\*\)\(intptr_t\)\w+
    | "[^"\n]*"
    | \bpka[A-Z]\w*\((?:[^()]|\([^()]*\))*\)  # a call, whose arguments may be calls
    | \*?\b(?:pka[A-Z]|PKA_)\w*(?:\.\w+|\*)?
    | void\*
    | \*\w+
    """,
    re.VERBOSE,
)


def render(declarations: list[Declaration]) -> str:
    preamble, *rest = declarations
    sections = list(dict.fromkeys(declaration.section for declaration in rest))
    blocks = [_INTRODUCTION, _prose(preamble.comment), _contents(sections, rest)]
    for section in sections:
        blocks.append(f"## {section}")
        for group in _groups([declaration for declaration in rest if declaration.section == section]):
            blocks += _entry(group)
    return "\n\n".join(blocks) + "\n"


def _contents(sections: list[str], declarations: list[Declaration]) -> str:
    rows = ["| Section | Functions |", "| --- | --- |"]
    for section in sections:
        functions = [entry.name for entry in declarations if entry.section == section and entry.kind == "function"]
        links = ", ".join(f"[{name}](#{name.lower()})" for name in functions)
        rows.append(f"| [{section}](#{section.lower().replace(' ', '-')}) | {links} |")
    return "\n".join(rows)


def _groups(declarations: list[Declaration]) -> list[list[Declaration]]:
    """Puts together the declarations that share a comment."""
    groups: list[list[Declaration]] = []
    for declaration in declarations:
        if declaration.comment or not groups or groups[-1][0].kind == "note":
            groups.append([])
        groups[-1].append(declaration)
    return groups


def _entry(group: list[Declaration]) -> list[str]:
    first = group[0]
    if first.kind == "note":
        return [_prose(first.comment)]
    code = "```c fragment\n" + "\n".join(_without_macro(declaration) for declaration in group) + "\n```"
    title = ", ".join(declaration.name for declaration in group if declaration.name)
    comment = first.comment
    if not title:
        # An unnamed enum takes its comment's first sentence as its heading.
        title, comment = re.split(r"\.\s+|\.?$", comment, maxsplit=1)
    return [f"### {title}", code, _prose(comment)] if comment else [f"### {title}", code]


def _without_macro(declaration: Declaration) -> str:
    return (
        re.sub(r"^(PKA_API | {8})", "", declaration.source, flags=re.MULTILINE)
        if declaration.kind == "function"
        else declaration.source
    )


def _prose(comment: str) -> str:
    blocks = []
    for paragraph in comment.split("\n\n"):
        if paragraph.startswith("  "):
            header, *rows = (re.split(r"\s{2,}", line.strip()) for line in paragraph.splitlines())
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]))
            continue
        lead, *bullets = _CODE.sub(r"`\g<0>`", paragraph).split("\n- ")
        blocks.append(_wrap(lead, "", ""))
        if bullets:
            blocks.append("\n".join(_wrap(bullet, "- ", "  ") for bullet in bullets))
    return "\n\n".join(blocks)


def _wrap(text: str, first: str, later: str) -> str:
    return textwrap.fill(
        " ".join(text.split()), 120, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )
