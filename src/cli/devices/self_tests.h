// The self-tests that `pka check` runs on a device.
#pragma once

#include <pka/pka.hpp>

namespace pka::cli {

struct TestBench {
  Device device;
  Queue queue;
  Module kernels;  // empty if they did not load
};

struct SelfTest {
  const char* name;
  void (*run)(TestBench& bench);  // throws on a failure or a wrong result
  bool needsKernels = true;
  std::uint32_t needsFeature = 0;  // a PKA_DEVICE_SUPPORT_* key
};

std::span<const SelfTest> selfTests();

}  // namespace pka::cli
