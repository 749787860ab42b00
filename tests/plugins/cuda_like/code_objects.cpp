// AMD's code objects of each version, on releases of ROCm that do not know them.
#include <elf.h>

#include <cstring>

#include "other_library.h"
#include "support/files.h"

using namespace pka::test;

namespace {

constexpr uint32_t kGfx942 = 0x4c;
constexpr uint32_t kGenericVersion1 = 1U << 24U;
constexpr uint32_t kGfx9x4Generic = 0x5f | kGenericVersion1;
constexpr uint32_t kGfx11Generic = 0x54 | kGenericVersion1;

// Loads the basic kernels, with a header that gives this version and target.
pkaResult_t loadAs(Module& module, int version, uint32_t target) {
  std::string code = readFile(besideExecutable("kernels/basic.hsaco"));
  Elf64_Ehdr header{};
  std::memcpy(&header, code.data(), sizeof header);
  header.e_ident[EI_ABIVERSION] = static_cast<unsigned char>(version - 2);
  header.e_flags = (header.e_flags & 0xffff00U) | target;
  std::memcpy(code.data(), &header, sizeof header);
  return pkaModuleLoadData(module.out(), device(), code.data(), code.size());
}

}  // namespace

TEST_SUITE_BEGIN("code objects");

TEST_CASE("version 6 and generic targets load on a runtime that knows neither, but only on their family") {
  SKIP_UNLESS(takes(PKA_FORMAT_HSACO, "gfx942"), "the device is not a gfx942");
  Module module;
  for (const uint32_t target : {kGfx942, kGfx9x4Generic}) {
    REQUIRE_OK(loadAs(module, 6, target));
    checkSaxpy(getKernel(module, "saxpy"));
  }
  CHECK_NE(loadAs(module, 6, kGfx11Generic), PKA_SUCCESS);
}

// Run alone, on that release.
TEST_CASE("ROCm 5.2 is named as too old for an image, with the way out" * doctest::skip()) {
  Module module;
  CHECK_RESULT(loadAs(module, 5, kGfx942), PKA_ERROR_NO_IMAGE_FOR_DEVICE, "ROCm 5.3", "5.2", "-mcode-object-version=4");
  CHECK_RESULT(loadAs(module, 6, kGfx9x4Generic), PKA_ERROR_NO_IMAGE_FOR_DEVICE, "ROCm 5.3");
  CHECK_OK(loadAs(module, 4, kGfx942));
}
