// The first moments of a wait. A driver's wait cannot be interrupted, so the package polls here, and hands only a
// longer wait to another thread.
#include <chrono>
#include <thread>

#include "objects.h"

namespace pka::python {
namespace {

// Whether the work finished within the time. With `yields`, the core goes to any thread that has work to do.
template <typename Handle, pkaResult_t (*query)(Handle), pkaResult_t (*synchronize)(Handle)>
bool waitBriefly(uintptr_t value, uint32_t microseconds, bool yields) {
  const auto handle = reinterpret_cast<Handle>(value);
  return binding::ready(withoutGil([&] {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
    pkaResult_t result = query(handle);
    while (result == PKA_NOT_READY && std::chrono::steady_clock::now() < deadline) {
      if (yields) std::this_thread::yield();
      result = query(handle);
    }
    // The real wait returns at once now. It flushes a kernel's printf, and its error speaks of a wait, not a query.
    return result == PKA_SUCCESS || result == PKA_ERROR_INVALID_STATE ? synchronize(handle) : result;
  }));
}

}  // namespace

void bindWaits(nb::module_& module) {
  module.def("wait_briefly_for_queue", waitBriefly<pkaQueue_t, pkaQueueQuery, pkaQueueSynchronize>);
  module.def("wait_briefly_for_event", waitBriefly<pkaEvent_t, pkaEventQuery, pkaEventSynchronize>);
}

}  // namespace pka::python
