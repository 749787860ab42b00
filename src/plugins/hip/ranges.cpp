// roctx ranges. The library is optional, and is looked for when a range is first wanted.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "plugins/hip/platform.h"

namespace pka::vendor {
namespace {

struct Roctx {
  abi::RoctxPush push = nullptr;
  abi::RoctxPop pop = nullptr;
};

// rocprofv3 sets the first of these variables, and older profilers set the others.
bool profilerIsRunning() {
  return std::ranges::any_of(std::array{"ROCP_TOOL_LIBRARIES", "ROCP_TOOL_LIB", "HSA_TOOLS_LIB"},
                             [](const char* variable) { return secure_getenv(variable) != nullptr; });
}

// Prefers a copy that is already loaded, since that is the one a tool listens to. A new copy is loaded only under a
// profiler.
void* openRoctx() {
  constexpr std::array kNames{"librocprofiler-sdk-roctx.so.1",
                              "librocprofiler-sdk-roctx.so.0",
                              "librocprofiler-sdk-roctx.so",
                              "libroctx64.so.4",
                              "libroctx64.so",
                              "/opt/rocm/lib/libroctx64.so"};
  for (const int mode : {RTLD_NOLOAD, 0}) {
    if (mode == 0 && !profilerIsRunning()) break;
    for (const char* name : kNames) {
      if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL | mode)) return library;
    }
  }
  return nullptr;
}

const Roctx& roctx() {
  static const Roctx functions = [] {
    void* library = openRoctx();
    if (library == nullptr) return Roctx{};
    const Roctx found{reinterpret_cast<abi::RoctxPush>(dlsym(library, "roctxRangePushA")),
                      reinterpret_cast<abi::RoctxPop>(dlsym(library, "roctxRangePop"))};
    return found.push != nullptr && found.pop != nullptr ? found : Roctx{};
  }();
  return functions;
}

}  // namespace

void addRangeFunctions(pkaPluginApi_t& table) {
  table.rangesWanted = []() -> std::uint32_t { return roctx().push != nullptr ? 1 : 0; };
  table.rangePush = [](const char* label) {
    if (roctx().push != nullptr) roctx().push(label);
  };
  table.rangePop = [] {
    if (roctx().pop != nullptr) roctx().pop();
  };
}

}  // namespace pka::vendor
