"""Checks the parts of docs/tutorial.md that run_examples.py cannot: its set-up, its summary table and its picture."""

import sys
import unittest
from xml.etree import ElementTree

import harness
import markdown

BLOCKS = list(markdown.blocks((harness.ROOT / "docs/tutorial.md").read_text()))
SVG = "{http://www.w3.org/2000/svg}"


def block_with(text):
    return next(block.text for block in BLOCKS if text in block.text)


def summary_rows(text):
    """The calls, kind and name of each row. The times, and so the order, change from run to run."""
    rows = text.partition("pka summary\n")[2].splitlines()
    kind = rows[0].index("kind")
    return sorted((row.split()[1], *row[kind:].split()) for row in rows[1:])


def bars_by_row(svg):
    return [[bar.get("fill") for bar in row] for row in ElementTree.parse(svg).iter(f"{SVG}g")]


class Tutorial(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """Follows the page in one shell that knows nothing of pka. A link to this build stands for scripts/demo."""
        cls.work = work = harness.Workspace()
        cls.addClassCleanup(work.close)
        work.environment = {"PATH": "/usr/bin:/bin", "HOME": str(work.path), "PKA_DEVICE": "host"}
        work.write("scripts/demo", f"#!/bin/sh\nmkdir build && ln -s '{harness.BUILD}' build/demo\n")
        (work.path / "scripts/demo").chmod(0o755)
        script = ""
        for block in BLOCKS:
            if block.file:
                script += f"cp ~/{work.write(block.file, block.text)} .\n"
            elif block.language == "sh":
                script += block.text
        cls.session = work.attempt("bash", "-e", "-c", script)
        if cls.session.returncode != 0:
            raise AssertionError(cls.session.stdout + cls.session.stderr)

    def test_the_summary_has_the_rows_that_the_page_shows(self):
        self.assertEqual(summary_rows(self.session.stderr), summary_rows(block_with("pka summary")))

    def draw(self, *ranges):
        script = harness.ROOT / "scripts/draw_timeline"
        return self.work.attempt(sys.executable, script, "build/tutorial/roots.json", *ranges, "-o", "drawn.svg")

    def test_the_trace_is_drawn_with_the_bars_of_the_picture(self):
        result = self.draw("one queue", "two queues")
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = bars_by_row(self.work.path / "drawn.svg")
        self.assertEqual([len(row) for row in rows], [24, 12, 12])
        self.assertEqual(rows, bars_by_row(harness.ROOT / "docs/tutorial.svg"))

    def test_an_unknown_range_is_refused(self):
        result = self.draw("three queues")
        self.assertEqual(result.returncode, 1)
        self.assertIn("'warm-up'", result.stderr)


if __name__ == "__main__":
    unittest.main()
