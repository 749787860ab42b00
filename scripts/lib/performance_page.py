"""Turns the benchmarks' rows of JSON into a chart, and into the tables of docs/performance.md."""

import argparse
import html
import json
import math
import re
from pathlib import Path
from typing import Any

Row = dict[str, Any]

DOCS = Path(__file__).resolve().parents[2] / "docs"
TABLE = re.compile(r"(<!-- groups: ([a-z ]+) -->\n).*?(<!-- end -->)", re.DOTALL)
CHARTED = re.compile(
    r"(pkaLaunchKernel|Launch and wait|Launch from 8 threads|Captured .* launches|(Write|Read) 1 GiB|Pack a 1x.*"
    r"|Batched: (500|13|four) .*|Create and destroy .*|Triad .*|Start-up .*"
    r"|Heat solver, .*(100 steps|cached)|pkaLaunchKernel on PoCL)"
)


def read_rows(path: Path) -> list[Row]:
    """Other lines are passed over, so that a whole log will do."""
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.startswith("{")]


def figure(value: float) -> str:
    """Three significant digits, and no exponent."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}" if value > 0 else "0"


def quantity(row: Row, key: str) -> str:
    seconds = row[key]
    if row.get("bytes"):
        return f"{figure(row['bytes'] / seconds / 1e9)} GB/s"
    scale, unit = (1e9, "ns") if seconds < 1e-6 else (1e6, "µs") if seconds < 1e-3 else (1e3, "ms")
    return f"{figure(seconds * scale)} {unit}"


def pretty(work: str) -> str:
    return re.sub(r"(?<=\d)x(?=\d)|(?<= )x(?= \d)", "\N{MULTIPLICATION SIGN}", work).replace("^3", "³")


def cells(row: Row) -> list[str]:
    if row["kind"] == "failure":
        return [row["work"], "", "", "", f"**failed:** {row['reason']}", ""]
    relation = {"time": "≤", "speed": "≥", "amount": "<"}[row["kind"]]
    target = f"{relation} {row['limit']:g}{'' if row['met'] else ', **missed**'}" if row["limit"] else ""
    if row["kind"] == "amount":
        return [row["work"], "", "", f"{figure(row['value'])} {row['unit']}", "", target]
    value = f"{row['value']:.3f}" if row["value"] < 2 else figure(row["value"])
    ratio = f"{row['kind']} {value} ± {row['uncertainty']:.1%}"
    times = [quantity(row, "baseline_seconds"), quantity(row, "pka_seconds")]
    return [pretty(row["work"]), row["baseline"], *times, ratio, target]


def table(rows: list[Row]) -> str:
    if not rows:
        return "Not measured yet.\n"
    lines = [["Work", "Baseline", "Baseline's", "Measured", "Ratio", "Target"], ["---"] * 6, *map(cells, rows)]
    machines = dict.fromkeys(row["machine"] for row in rows)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\nMeasured on {', and on '.join(machines)}.\n"


def chart(rows: list[Row]) -> str:
    """A bar for each headline figure, as pka's speed over the baseline's, on a logarithmic axis."""
    shown = [row for row in rows if row["kind"] in ("time", "speed") and CHARTED.fullmatch(row["work"])]
    speeds = [row["value"] if row["kind"] == "speed" else 1 / row["value"] for row in shown]
    lowest, highest = min([0.7, *speeds]), max([2.0, *speeds])
    left, right, top, pitch = 340, 800, 44, 24
    bottom = top + pitch * len(shown)

    def x_of(speed: float) -> float:
        return round(left + (right - left) * math.log(speed / lowest) / math.log(highest / lowest), 1)

    def text(x: float, y: float, anchor: str, content: str) -> str:
        return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{html.escape(content)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="880" height="{bottom + 32}" font-family="sans-serif"'
        ' font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(left, 24, "start", "pka's speed over the baseline's; further right is faster"),
    ]
    for tick in (tick for tick in (1, 3, 10, 30, 100, 300, 1000, 3000, 10000) if tick <= highest):
        parts.append(f'<path d="M{x_of(tick)} {top}V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>')
        parts.append(text(x_of(tick), bottom + 18, "middle", f"{tick:,}"))
    for index, (row, speed) in enumerate(zip(shown, speeds, strict=True)):
        y = top + index * pitch
        start, end = sorted([x_of(1), x_of(speed)])
        colour = "#2b6cb0" if speed >= 1 else "#c05621"
        parts.append(text(left - 10, y + 16, "end", pretty(row["work"])))
        parts.append(f'<rect x="{start}" y="{y + 4}" width="{end - start:.1f}" height="16" fill="{colour}"/>')
        parts.append(text(end + 6, y + 16, "start", figure(speed)))
    return "\n".join([*parts, "</svg>\n"])


def update_docs(new_rows: list[Row], docs: Path) -> None:
    """Replaces the groups that were measured, and keeps the others' figures."""
    record, page = docs / "performance.jsonl", docs / "performance.md"
    text = page.read_text(encoding="utf-8")
    order = [group for match in TABLE.finditer(text) for group in match[2].split()]
    measured = {row["group"] for row in new_rows}
    if unplaced := measured - set(order):
        raise SystemExit(f"{page} has no table for {', '.join(sorted(unplaced))}")
    kept = [row for row in read_rows(record) if row["group"] not in measured]
    rows = sorted(kept + new_rows, key=lambda row: order.index(row["group"]))

    def fill(match: re.Match[str]) -> str:
        return match[1] + table([row for row in rows if row["group"] in match[2].split()]) + match[3]

    record.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    page.write_text(TABLE.sub(fill, text), encoding="utf-8")
    (docs / "performance.svg").write_text(chart(rows), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a file that the benchmarks' --json wrote")
    parser.add_argument("--chart", type=Path, help="draw these results into an SVG file")
    parser.add_argument("--update-docs", action="store_true", help="put these results into docs/performance.*")
    options = parser.parse_args()
    rows = read_rows(options.results)
    if options.chart:
        options.chart.write_text(chart(rows), encoding="utf-8")
    if options.update_docs:
        update_docs(rows, DOCS)
        for row in read_rows(DOCS / "performance.jsonl"):
            if not row.get("met"):
                print(f"Missed, and to be explained in docs/performance.md: {row['work']}")


if __name__ == "__main__":
    main()
