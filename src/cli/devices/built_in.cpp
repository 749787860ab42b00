#include "cli/devices/built_in.h"

#include <dlfcn.h>
#include <unistd.h>

namespace pka::cli {
namespace {

std::string ownBundle(const std::string& name) {
  // Ask which file one of libpka's own strings lies in, to find where the library was loaded from.
  Dl_info library{};
  if (dladdr(pkaGetErrorName(PKA_SUCCESS), &library) == 0) throw std::runtime_error("cannot tell where libpka lies");
  const std::string path = library.dli_fname;
  return path.substr(0, path.rfind('/') + 1) + "pka/" + name;
}

std::string describeIfMissing(const std::string& name, const std::string& consequence) {
  if (access(ownBundle(name).c_str(), F_OK) == 0) return "";
  return name + " is missing, so " + consequence + ". It is built with pka's compiler, which needs LLVM 22.\n";
}

std::string describeMissingSelfTest() {
  return describeIfMissing("self_test.pka", "`pka check` and `pka bench` cannot run");
}

}  // namespace

Module loadBuiltInKernels(Device device) {
  if (const std::string missing = describeMissingSelfTest(); !missing.empty()) throw std::runtime_error(missing);
  return {device, ownBundle("self_test.pka")};
}

std::string describeMissingKernels() {
  return describeMissingSelfTest() +
         describeIfMissing("transfer.pka", "strided copies and fills use the drivers' slower calls") +
         describeIfMissing("post.pka", "small reads use the drivers' slower calls");
}

}  // namespace pka::cli
