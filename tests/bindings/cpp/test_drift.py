"""The C++ binding uses pka.h's own constants and structs, so it can drift only by leaving something out."""

import unittest

import declared

WORDS = declared.words_in("bindings/cpp/include", "*.hpp")


class Drift(unittest.TestCase):
    def test_every_function_is_wrapped(self):
        self.assertIn("pkaLaunchKernel", declared.FUNCTIONS)
        self.assertEqual(declared.FUNCTIONS - WORDS, set())

    def test_every_flag_has_a_name(self):
        prefixes = ("PKA_QUEUE_", "PKA_EVENT_", "PKA_TRANSFER_", "PKA_LAUNCH_")
        flags = {name for name in declared.CONSTANTS if name.startswith(prefixes)}
        flags |= {name for name, value in declared.CONSTANTS.items() if name.startswith("PKA_BUFFER_") and value < 200}
        self.assertIn("PKA_BUFFER_PINNED", flags)
        self.assertEqual(flags - WORDS, set())

    def test_the_structs_that_it_fills_in_order_have_these_fields(self):
        filled = {
            "pkaRegion_t": "buffer pointer offset rowPitch slicePitch",
            "pkaCopyDesc_t": "structSize flags dst src extent",
            "pkaFillDesc_t": "structSize flags dst extent pattern patternBytes",
            "pkaSpecConstant_t": "id size value",
            "pkaModuleOptions_t": "structSize specConstantCount specConstants buildOptions",
            "pkaLaunchConfig_t": "structSize grid block sharedBytes label cluster flags subGroupSize reserved",
        }
        self.assertEqual({name: " ".join(declared.STRUCTS[name]) for name in filled}, filled)


if __name__ == "__main__":
    unittest.main()
