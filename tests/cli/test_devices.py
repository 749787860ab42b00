"""pka info, check and bench."""

import json
import os
import re
import unittest

from cli_case import CliCase

DEVICE = os.environ["PKA_DEVICE"]
needs_ptx = unittest.skipUnless(os.environ["PKA_HAVE_CLANG"] == "1", "no compiler was there to build PTX")


class Info(CliCase):
    def info(self, **variables):
        return json.loads(self.pka("info", "--json", env=os.environ | variables).stdout)

    def test_the_released_keys_stay(self):
        info = self.info()
        self.assertEqual(f"pka {info['version']}\n", self.pka("--version").stdout)
        (host,) = [device for device in info["devices"] if device["backend"] == "host"]
        texts = "selector backend name vendor architecture driver_version uuid pci_address nearest_cpus unusable_reason"
        numbers = """ordinal numa_node memory_bytes max_buffer_bytes cache_bytes compute_units clock_khz
            max_threads_per_block max_threads_per_unit max_shared_bytes max_sub_group_size"""
        for keys, kind in [(texts, str), (numbers, int), ("formats max_block max_grid", list)]:
            self.assertEqual({type(host[key]) for key in keys.split()}, {kind})
        self.assertEqual([host[key] for key in ("selector", "usable", "type")], ["host:0", True, "cpu"])
        self.assertEqual((host["formats"], host["compute_units"]), (["host"], len(os.sched_getaffinity(0))))
        self.assertEqual((host["features"]["graphs"], host["features"]["clusters"]), ("emulated", "none"))

    def test_every_backend_has_a_reason(self):
        plugins = {plugin["backend"]: plugin for plugin in self.info()["plugins"]}
        self.assertEqual(set(plugins), {"cuda", "hip", "level_zero", "opencl", "host"})
        self.assertIs(plugins["host"]["loaded"], True)
        text = self.pka("info").stdout
        for backend, plugin in plugins.items():
            self.assertRegex(text, rf"{backend} +{'' if plugin['loaded'] else 'not '}loaded: \w")
            self.assertIn(plugin["reason"], text)

    def test_the_environment_is_shown_even_when_it_is_wrong(self):
        odd = 'no "such"\udcff device'
        values = {variable["name"]: variable["value"] for variable in self.info(PKA_DEVICE=odd)["environment"]}
        self.assertEqual(values["PKA_DEVICE"], 'no "such"\ufffd device')
        self.assertLessEqual({"PKA_LOG", "PKA_PLUGIN_PATH", "PKA_TRACE", "PKA_LAUNCH_BLOCKING"}, set(values))
        text = self.pka("info", env=os.environ | {"PKA_DEVICE": "host:9", "SLURM_LOCALID": "3"}).stdout
        for words in ("gets an error", "now: host:9", "SLURM_LOCALID=3"):
            self.assertIn(words, text)


class OnDevice(CliCase):
    def test_check_passes(self):
        report = self.pka("check", DEVICE).stdout
        self.assertRegex(report, rf"^pka [\d.]+ on Linux (.|\n)*\n{DEVICE}:0 ")
        self.assertGreaterEqual(int(re.search(r"\n(\d+) passed, 0 failed", report)[1]), 15)

    def test_bench_prints_every_figure(self):
        figures = re.findall(r"(?m)^  \S.* \d+\.\d\d (us|GB/s)$", self.pka("bench", "--size", "1").stdout)
        self.assertEqual(figures, ["us"] * 5 + ["GB/s"] * 7)


class Failures(CliCase):
    def setUp(self):
        super().setUp()
        # This device runs no kernel, so every result is wrong.
        self.variables = os.environ | {"PKA_PLUGIN_PATH": os.environ["PKA_DRY_RUN_FOLDER"]}

    @needs_ptx
    def test_check_reports_wrong_results_and_goes_on_to_other_devices(self):
        report = self.pka("check", status=1, env=self.variables).stdout
        sections = {section.split()[0]: section for section in report.split("\n\n")}
        self.assertIn("Plugins", sections)
        self.assertNotIn("FAILED", sections["host:0"])
        self.assertRegex(sections["dry_run:0"], r"graphs +FAILED: element 0 of 1 is 0, not 112")
        self.assertEqual(sections["dry_run:0"].count("FAILED"), 8)

    @needs_ptx
    def test_bench_checks_its_results(self):
        self.assertIn("a launch was lost", self.pka("bench", "dry_run", status=1, env=self.variables).stderr)

    def test_wrong_usage_and_absent_devices(self):
        self.fails("--size must lie between", "bench", "--size", "0", status=2)
        self.fails("host:9", "bench", "host:9")
        self.assertIn("host:9", self.pka("check", "host:9", status=1).stderr)
        self.pka("info", "extra", status=2)


if __name__ == "__main__":
    unittest.main()
