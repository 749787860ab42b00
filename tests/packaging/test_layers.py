"""The check of the layers passes this tree, and refuses each kind of include that points upward."""

import unittest

import harness
import layers


class Layers(harness.TestCase):
    def problems_with(self, source, include):
        for header in ("core/base/log.h", "core/queue/queue.h", "plugins/cuda/api.h", "support/text.h"):
            self.work.write(f"src/{header}", "")
        self.work.write(source, f"#include <vector>\n#include {include}\n")
        problems = list(layers.find_problems(self.work.path.resolve()))
        (self.work.path / source).unlink()
        return problems

    def test_this_tree(self):
        self.assertEqual(list(layers.find_problems(harness.ROOT)), [])

    def test_downward_and_sideways_are_allowed(self):
        for include in ('"core/base/log.h"', '"core/queue/queue.h"', '"support/text.h"'):
            self.assertEqual(self.problems_with("src/core/queue/trace/new.cpp", include), [])

    def test_upward_is_refused_however_it_is_spelled(self):
        for source, include in [
            ("src/core/device/new.cpp", '"core/queue/queue.h"'),
            ("src/core/device/new.h", "<core/queue/queue.h>"),
            ("src/core/base/new.cpp", '"../queue/queue.h"'),
            ("src/image/new.cpp", '"core/base/log.h"'),
            ("src/plugins/host/new.cpp", '"core/base/log.h"'),
            ("src/plugins/hip/new.cpp", '"plugins/cuda/api.h"'),
            ("bindings/python/src/new.cpp", '"support/text.h"'),
        ]:
            (problem,) = self.problems_with(source, include)
            self.assertIn(f"{source}:2: includes src/", problem)

    def test_a_loose_file_in_core_is_refused(self):
        (problem,) = self.problems_with("src/core/loose.cpp", "<string>")
        self.assertIn("is in no layer", problem)

    def test_each_layer_says_what_belongs_in_it(self):
        manual = (harness.ROOT / "docs/architecture.md").read_text()
        for layer in layers.CORE_LAYERS:
            self.assertIn(f"(../src/core/{layer}/README.md)", manual)


if __name__ == "__main__":
    unittest.main()
