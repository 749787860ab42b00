// Loading modules, their options and their variables.
#include <set>

#include "support/files.h"
#include "support/work.h"

using namespace pka::test;

namespace {

pkaResult_t addTo(pkaKernel_t kernel, const Digits& digits, uint32_t amount) {
  return launch(kernel, kOneThread, {pkaArgBuffer(digits.number), pkaArgU32(amount)}, digits.queue);
}

Buffer getVariable(pkaModule_t module, const char* name) {
  Buffer variable;
  REQUIRE_OK(pkaModuleGetVariable(variable.out(), module, name));
  return variable;
}

}  // namespace

TEST_SUITE_BEGIN("modules");

TEST_CASE_FIXTURE(Digits, "a module loaded from memory, at any address, keeps no pointer into it") {
  std::string image = "." + readFile(besideExecutable("kernels/tiny.pka"));
  Module module;
  REQUIRE_OK(pkaModuleLoadData(module.out(), device(), &image[1], image.size() - 1));
  image.assign(image.size(), '?');
  REQUIRE_OK(addTo(getKernel(module, "addTo"), *this, 5));
  CHECK_EQ(read(), 5);
}

TEST_CASE("kernels are enumerated, and each one's names lead back to it") {
  const Module module = loadModule("kernels/basic.pka");
  const std::vector<pkaKernel_t> kernels = kernelsOf(module);
  std::set<std::string> names;
  for (pkaKernel_t kernel : kernels) {
    names.insert(textOf(kernel, PKA_KERNEL_NAME));
    CHECK(getKernel(module, textOf(kernel, PKA_KERNEL_NAME)) == kernel);
    CHECK(getKernel(module, textOf(kernel, PKA_KERNEL_SYMBOL)) == kernel);
  }
  REQUIRE_EQ(kernels.size(), 13);
  CHECK_EQ(names.size(), kernels.size());
  CHECK(names.contains("saxpy"));
  pkaKernel_t kernel = kernels.back();
  CHECK_RESULT(pkaModuleGetKernelByIndex(&kernel, module, kernels.size()), PKA_ERROR_OUT_OF_RANGE, "13");
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "saxpi"), PKA_ERROR_NOT_FOUND, "saxpi", "saxpy");
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, ""), PKA_ERROR_NOT_FOUND);
  CHECK(kernel == nullptr);
}

TEST_CASE("what is no image is refused, with the file's name") {
  Module module;
  const std::string bundle = readFile(besideExecutable("kernels/tiny.pka")), source = "__global__ void kernel() {}\n";
  CHECK_RESULT(pkaModuleLoad(module.out(), device(), "no such folder/é.pka"), PKA_ERROR_NOT_FOUND,
               "no such folder/é.pka");
  CHECK_RESULT(pkaModuleLoad(module.out(), device(), besideExecutable("kernels/sycl_saxpy_dead.prop").c_str()),
               PKA_ERROR_INVALID_IMAGE, "sycl_saxpy_dead.prop");
  CHECK_RESULT(pkaModuleLoadData(module.out(), device(), source.data(), source.size()), PKA_ERROR_INVALID_IMAGE,
               "source");
  CHECK_RESULT(pkaModuleLoadData(module.out(), device(), source.data(), 0), PKA_ERROR_INVALID_IMAGE, "empty");
  for (const size_t kept : {size_t{12}, bundle.size() / 2, bundle.size() - 1}) {
    CHECK_RESULT(pkaModuleLoadData(module.out(), device(), bundle.data(), kept), PKA_ERROR_INVALID_IMAGE);
  }
}

TEST_CASE_FIXTURE(Digits, "destroying a module ends its kernels' handles, but not its queued work") {
  Module module = loadModule("kernels/tiny.pka");
  const pkaKernel_t doomed = getKernel(module, "addTo");
  REQUIRE_OK(addTo(doomed, *this, 1));
  Gate gate(queue);
  REQUIRE_OK(addTo(doomed, *this, 20));
  module.destroy();
  CHECK_RESULT(addTo(doomed, *this, 300), PKA_ERROR_INVALID_HANDLE);
  gate.open();
  CHECK_EQ(read(), 21);
}

TEST_CASE_FIXTURE(Digits, "options that ask for nothing are accepted, and nonsense is never dropped") {
  Module module;
  for (const char* blank : {"", " \t\r\n"}) {
    REQUIRE_OK(loadWith(module, "kernels/tiny.pka", blank));
  }
  REQUIRE_OK(addTo(getKernel(module, "addTo"), *this, 5));
  CHECK_EQ(read(), 5);
  const pkaSpecConstant_t absent{12345, 4, 1};
  CHECK_NE(loadWith(module, "kernels/tiny.pka", {sizeof(pkaModuleOptions_t), 1, &absent, nullptr}), PKA_SUCCESS);
  CHECK_NE(loadWith(module, "kernels/tiny.pka", "--no-such-option"), PKA_SUCCESS);
  CHECK(std::string(pkaGetLastErrorMessage()).find("option") != std::string::npos);
}

TEST_CASE("specialization constants are honoured, and checked") {
  SKIP_UNLESS_BUILT("spec_constants.spv");
  const pkaSpecConstant_t constants[] = {{9, 8, 0x1122334455667788}, {7, 4, 71}, {7, 8, 71}, {8, 4, 71}};
  const auto load = [&](Module& module, int first, uint32_t count) {
    return loadWith(module, "kernels/spec_constants.spv", {sizeof(pkaModuleOptions_t), count, constants + first});
  };
  Module module;
  if (!takes(PKA_FORMAT_SPIRV)) {
    CHECK_RESULT(load(module, 0, 0), PKA_ERROR_NO_IMAGE_FOR_DEVICE);
    return;
  }
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(16);
  const auto stored = [&](uint32_t count) {
    REQUIRE_OK(load(module, 0, count));
    REQUIRE_OK(launch(getKernel(module, "storeConstants"), kOneThread, {pkaArgBuffer(out)}, queue));
    return download<uint64_t>(out, queue);
  };
  CHECK(stored(1) == std::vector<uint64_t>{70, 0x1122334455667788});
  CHECK(stored(2) == std::vector<uint64_t>{71, 0x1122334455667788});
  CHECK_RESULT(load(module, 2, 1), PKA_ERROR_INVALID_VALUE, "7", "4", "8");
  CHECK_NE(load(module, 3, 1), PKA_SUCCESS);
}

TEST_CASE_FIXTURE(Digits, "variables are buffers that kernels share, one set for each module") {
  Module module = loadModule("kernels/variables.pka");
  Buffer missing;
  if (attribute(PKA_DEVICE_SUPPORT_VARIABLES) == PKA_SUPPORT_NONE) {
    CHECK_RESULT(pkaModuleGetVariable(missing.out(), module, "total"), PKA_ERROR_NOT_SUPPORTED);
    return;
  }
  const Module twin = loadModule("kernels/variables.pka");
  const Buffer total = getVariable(module, "total"), weights = getVariable(module, "weights");
  const Buffer bias = getVariable(module, "tuning::bias");
  CHECK(download<uint32_t>(weights, queue) == std::vector<uint32_t>{1, 2, 3, 4});
  CHECK(download<uint32_t>(bias, queue) == std::vector<uint32_t>{100});
  CHECK_RESULT(pkaModuleGetVariable(missing.out(), module, "totals"), PKA_ERROR_NOT_FOUND, "totals");

  const uint32_t weight = 30, newBias = 500;
  REQUIRE_OK(pkaBufferWrite(weights, 8, &weight, 4, queue));
  REQUIRE_OK(pkaBufferFill(bias, 0, 4, &newBias, 4, queue));
  CHECK_RESULT(pkaBufferWrite(weights, 16, &weight, 4, queue), PKA_ERROR_OUT_OF_RANGE);
  REQUIRE_OK(addTo(getKernel(module, "addWeights"), *this, 2));
  CHECK_EQ(read(), 537);
  CHECK_EQ(download<uint32_t>(getVariable(twin, "total"), queue)[0], 7);

  module.destroy();
  REQUIRE_OK(pkaDeviceTrimMemory(device()));
  REQUIRE_OK(launch(kernel, kOneThread, {pkaArgBuffer(total), pkaArgU32(9)}, queue));
  CHECK_EQ(download<uint32_t>(total, queue)[0], 5379);
}
