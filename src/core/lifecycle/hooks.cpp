// Connects the lower layers to what they need from the higher ones, the exit handler included.
#include "core/base/hooks.h"

#include "core/device/topology.h"
#include "core/queue/reclaimer.h"
#include "core/queue/trace/trace.h"

namespace pka {
namespace {

void onExit() {
  Backlog::stop();
  reclaimer::stop();
  topology::stop();
  trace::finish();
}

[[gnu::constructor]] void setHooks() { hooks = {reclaimer::wake, onExit, timelines::kernelsInFlight}; }

}  // namespace
}  // namespace pka
