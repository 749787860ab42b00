#include "support/machine.h"

#include <unistd.h>

#include <cstdlib>

#include "support/files.h"

namespace pka::test {

bool takes(uint32_t format, const char* architecture) {
  return (attribute(PKA_DEVICE_IMAGE_FORMATS) & format) != 0 && text(PKA_DEVICE_ARCHITECTURE).starts_with(architecture);
}

bool wasBuilt(const std::string& file) { return access(besideExecutable("kernels/" + file).c_str(), R_OK) == 0; }

bool fullSize() { return std::getenv("PKA_TEST_FULL_SIZE") != nullptr; }

bool underComputeSanitizer() { return std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr; }

pkaDevice_t secondDevice() {
  return findDevice(text(PKA_DEVICE_BACKEND) + (attribute(PKA_DEVICE_ORDINAL) == 0 ? ":1" : ":0"));
}

std::vector<pkaDevice_t> otherDevices() {
  std::vector<pkaDevice_t> others{secondDevice(), findDevice(text(PKA_DEVICE_BACKEND) == "host" ? "opencl" : "host")};
  std::erase_if(others, [](pkaDevice_t other) { return !other || attribute(PKA_DEVICE_IMAGE_FORMATS, other) == 0; });
  return others;
}

}  // namespace pka::test
