#include "plugins/common/vendor_library.h"

#include <dlfcn.h>

namespace pka::plugin {

VendorLibrary::VendorLibrary(std::initializer_list<const char*> candidates) {
  std::string reason;
  for (const int mode : {RTLD_NOLOAD, 0}) {
    for (const char* candidate : candidates) {
      handle_ = dlopen(candidate, RTLD_NOW | RTLD_LOCAL | mode);
      if (handle_ != nullptr) {
        name_ = candidate;
        return;
      }
      // Prefer the error of a library that exists but fails to load to that of a library that is absent.
      const char* error = dlerror();
      if (mode == 0 && error != nullptr && (reason.empty() || !std::string_view(error).starts_with(candidate))) {
        reason = error;
      }
    }
  }
  fail(PKA_ERROR_NO_DEVICE, "the driver could not be loaded: ", reason);
}

void* VendorLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

}  // namespace pka::plugin
