#include "support/stand_in.h"

#include <dlfcn.h>

#include <cstdlib>
#include <sstream>

#include "support/checks.h"

namespace pka::test {

const stand_in::Control* standIn() {
  static const auto* const control = []() -> const stand_in::Control* {
    const char* path = std::getenv("STAND_IN_LIBRARY");
    if (path == nullptr) return nullptr;
    void* library = dlopen(path, RTLD_NOW);
    REQUIRE_MESSAGE(library != nullptr, std::string(path));
    return reinterpret_cast<stand_in::GetControl>(dlsym(library, "pkaStandInControl"))();
  }();
  return control;
}

std::string describeLiveObjects() {
  if (standIn() == nullptr) return "";
  const stand_in::LiveObjects live = standIn()->liveObjects();
  std::ostringstream text;
  text << live.allocations << " allocations of " << live.bytes << " bytes, " << live.registrations << " registrations, "
       << live.streams << " streams, " << live.events << " events, " << live.modules << " modules, " << live.graphs
       << " graphs";
  return text.str();
}

}  // namespace pka::test
