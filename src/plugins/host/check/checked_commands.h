// The work of a queue under PKA_CHECK. Each function runs on the queue's thread, and throws Finding.
#pragma once

#include <pka/plugin.h>

#include "plugins/host/check/address_space.h"
#include "plugins/host/check/checked_module.h"
#include "plugins/host/check/recorder.h"

namespace pka::host::check {

struct CheckedLaunch {
  Launch launch;
  const CheckedModule* module;
  std::uint32_t dynamicSharedBytes;
};

// A read of memory that nothing has written, which may yet turn out to be a race with another queue.
class Suspicion : public Finding {
 public:
  using Finding::Finding;
};

// `clocks` say what comes before the command, and afterwards they include it.
void runLaunch(const CheckedLaunch& checked, const Moment& moment, Clocks& clocks);
// These two only check. The caller then does the work.
void checkCopy(const pkaPluginCopy_t& copy, const Moment& moment, Clocks& clocks);
void checkFill(const pkaPluginFill_t& fill, const Moment& moment, Clocks& clocks);

}  // namespace pka::host::check
