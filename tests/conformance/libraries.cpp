// Files with several units of device code: libraries, and bundles that were packed from different sources.
#include <set>

#include "support/files.h"
#include "support/work.h"

using namespace pka::test;

namespace {

// The module has both builds of kernels/unit.cu, as these units.
void checkBothUnits(pkaModule_t module, const std::string& first, const std::string& second) {
  const std::vector<pkaKernel_t> kernels = kernelsOf(module);
  std::set<std::string> names;
  for (pkaKernel_t kernel : kernels) {
    names.insert(textOf(kernel, PKA_KERNEL_NAME));
    CHECK(getKernel(module, textOf(kernel, PKA_KERNEL_NAME)) == kernel);
  }
  CHECK(names == std::set<std::string>{"first", "second", "common<double>", "quiet" + first, "quiet" + second});
  CHECK_EQ(kernels.size(), names.size());
  CHECK_EQ(storedBy(getKernel(module, "second")), 20);
  CHECK_EQ(storedBy(getKernel(module, "first" + first)), 10);
  CHECK_EQ(storedBy(getKernel(module, "common")), 8);
  CHECK_EQ(storedBy(getKernel(module, "quiet" + first)), 1);
  CHECK_EQ(storedBy(getKernel(module, "quiet" + second)), 2);
  pkaKernel_t kernel = nullptr;
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "quiet"), PKA_ERROR_INVALID_VALUE, "quiet" + first,
               "quiet" + second);
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, ("first" + second).c_str()), PKA_ERROR_NOT_FOUND);

  if (attribute(PKA_DEVICE_SUPPORT_VARIABLES) == PKA_SUPPORT_NONE) return;
  Buffer counter;
  CHECK_RESULT(pkaModuleGetVariable(counter.out(), module, "counter"), PKA_ERROR_INVALID_VALUE, "counter" + second);
  REQUIRE_OK(pkaModuleGetVariable(counter.out(), module, ("counter" + second).c_str()));
  const Queue queue = makeQueue();
  const uint32_t value = 77;
  REQUIRE_OK(pkaBufferWrite(counter, 0, &value, sizeof value, queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  CHECK_EQ(storedBy(getKernel(module, "second")), 77);
  CHECK_EQ(storedBy(getKernel(module, "first")), 10);
}

void checkVendorFile(const std::string& file, const std::string& first, const std::string& second) {
  SKIP_UNLESS_BUILT(file);
  Module module;
  const pkaResult_t result = pkaModuleLoad(module.out(), device(), besideExecutable("kernels/" + file).c_str());
  if (!takes(PKA_FORMAT_PTX)) {
    CHECK_RESULT(result, PKA_ERROR_NO_IMAGE_FOR_DEVICE, file, "sm_75");
    return;
  }
  REQUIRE_OK(result);
  checkBothUnits(module, first, second);
}

}  // namespace

TEST_SUITE_BEGIN("libraries");

// When nvcc links, it puts an empty unit first.
TEST_CASE("a shared library from nvcc") { checkVendorFile("units.so", "@1", "@2"); }
TEST_CASE("a static library from nvcc") { checkVendorFile("units.a", "@0", "@1"); }

TEST_CASE("a bundle of two sources, whose units load after the caller's copy is gone") {
  std::string file = readFile(besideExecutable("kernels/units.pka"));
  Module module;
  REQUIRE_OK(pkaModuleLoadData(module.out(), device(), file.data(), file.size()));
  file.assign(file.size(), '?');
  checkBothUnits(module, "@0", "@1");
}

TEST_CASE("a unit without an image for the device stops only its own kernels") {
  const Module module = loadModule("kernels/unit_for_host.pka");
  CHECK_EQ(storedBy(getKernel(module, "first")), 10);
  CHECK_EQ(storedBy(getKernel(module, "quiet@0")), 1);
  uint32_t count = 0;
  REQUIRE_OK(pkaModuleGetKernelCount(&count, module));
  CHECK_EQ(count, takes(PKA_FORMAT_HOST) ? 5 : 3);
  if (takes(PKA_FORMAT_HOST)) return;
  pkaKernel_t kernel = nullptr;
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "second"), PKA_ERROR_NO_IMAGE_FOR_DEVICE, "second", "unit 1",
               "host");
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "quiet"), PKA_ERROR_INVALID_VALUE, "quiet@1");
}

TEST_CASE("a unit reaches the driver only when it is needed") {
  if (!takes(PKA_FORMAT_PTX)) return;
  const Module module = loadModule("kernels/unit_broken.pka");
  CHECK_EQ(storedBy(getKernel(module, "first")), 10);
  pkaKernel_t kernel = nullptr;
  // HIP takes PTX only on its NVIDIA platform, and gives no build log there.
  const bool hasBuildLog = text(PKA_DEVICE_BACKEND) != "hip";
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "addTo"), PKA_ERROR_INVALID_IMAGE, "unit 1",
               hasBuildLog ? "frobnicate" : "PTX");
}

TEST_CASE("a missing name comes with what the file's reader skipped") {
  const std::string file = readFile(besideExecutable("kernels/tiny.pka")) + "left over";
  Module module;
  REQUIRE_OK(pkaModuleLoadData(module.out(), device(), file.data(), file.size()));
  pkaKernel_t kernel = nullptr;
  CHECK_RESULT(pkaModuleGetKernel(&kernel, module, "absent"), PKA_ERROR_NOT_FOUND, "skipped 9 bytes after the end");
}
