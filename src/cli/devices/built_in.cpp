#include "cli/devices/built_in.h"

#include <dlfcn.h>

namespace pka::cli {

Module loadBuiltInKernels(Device device) {
  // Ask which file one of libpka's own strings lies in, to find where the library was loaded from.
  Dl_info library{};
  if (dladdr(pkaGetErrorName(PKA_SUCCESS), &library) == 0) throw std::runtime_error("cannot tell where libpka lies");
  const std::string path = library.dli_fname;
  return {device, path.substr(0, path.rfind('/') + 1) + "pka/self_test.pka"};
}

}  // namespace pka::cli
