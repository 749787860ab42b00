// Finding kernels by the names that people use.
#include "support/work.h"

using namespace pka::test;

TEST_SUITE_BEGIN("names");

TEST_CASE("C++ kernels are found by symbol, demangled name, short name and display name") {
  const Module module = loadModule("kernels/names.pka");
  const pkaKernel_t forFloat = getKernel(module, "scale<float>");
  CHECK_EQ(storedBy(forFloat), 4);
  CHECK(getKernel(module, "_Z5scaleIfEvPj") == forFloat);
  CHECK_EQ(textOf(forFloat, PKA_KERNEL_SYMBOL), "_Z5scaleIfEvPj");
  CHECK_EQ(textOf(forFloat, PKA_KERNEL_NAME), "scale<float>");
  CHECK_EQ(textOf(getKernel(module, "scale<double>"), PKA_KERNEL_SYMBOL), "_Z5scaleIdEvPj");
  CHECK(getKernel(module, "translate") == getKernel(module, "geometry::translate"));

  pkaKernel_t kernel = nullptr;
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "scale"), PKA_ERROR_INVALID_VALUE, "scale<float>", "scale<double>");
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "scale<int>"), PKA_ERROR_NOT_FOUND, "scale<float>");
}

TEST_CASE("symbols of 10 KiB get short, distinct display names") {
  const Module module = loadModule("kernels/names.pka");
  uint32_t sum = 0;
  for (pkaKernel_t kernel : kernelsOf(module)) {
    const std::string name = textOf(kernel, PKA_KERNEL_NAME), symbol = textOf(kernel, PKA_KERNEL_SYMBOL);
    if (symbol.size() < 10 * size_t{1024}) continue;
    CHECK_LE(name.size(), 64);
    CHECK(name.starts_with("expression"));
    CHECK(getKernel(module, name) == kernel);
    CHECK(getKernel(module, symbol) == kernel);
    sum += storedBy(kernel);
  }
  CHECK_EQ(sum, 11 + 12);
  pkaKernel_t kernel = nullptr;
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "expression"), PKA_ERROR_INVALID_VALUE);
  CHECK_LT(strlen(pkaGetLastErrorMessage()), 1000);
}

TEST_CASE("a symbol of 512 KiB loads, runs, and never floods a message") {
  std::string symbol = "kernels_";
  while (symbol.size() < 512 * size_t{1024}) symbol += symbol;
  const Module module = loadModule("kernels/huge_symbol.pka");
  const pkaKernel_t kernel = getKernel(module, symbol);
  CHECK_EQ(storedBy(kernel), 512);
  CHECK(getKernel(module, textOf(kernel, PKA_KERNEL_NAME)) == kernel);
  CHECK_LE(textOf(kernel, PKA_KERNEL_NAME).size(), 64);
  CHECK_LT(textOf(kernel, PKA_KERNEL_SIGNATURE).size(), 100);

  pkaKernel_t none = nullptr;
  CHECK_RESULT(launch(kernel, kOneThread, {}, makeQueue()), PKA_ERROR_ARGUMENT_MISMATCH, "kernels_");
  CHECK_LT(strlen(pkaGetLastErrorMessage()), 1000);
  CHECK_RESULT(pkaModuleGetKernel(&none, module, (symbol + "x").c_str()), PKA_ERROR_NOT_FOUND);
  CHECK_LT(strlen(pkaGetLastErrorMessage()), 1000);
}

TEST_CASE_FIXTURE(Digits, "each alias that was packed finds its kernel") {
  const Module module = loadModule("kernels/aliased.pka");
  const pkaKernel_t aliased = getKernel(module, "increase");
  CHECK(getKernel(module, "add_to") == aliased);
  CHECK(getKernel(module, "addTo") == aliased);
  REQUIRE_OK(launch(aliased, kOneThread, {pkaArgBuffer(number), pkaArgU32(3)}, queue));
  CHECK_EQ(read(), 3);
}
