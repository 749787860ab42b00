#include "plugins/level_zero/kernel_output.h"

namespace pka::level_zero {

void KernelOutput::expect(ze_command_list_handle_t list, const SignalRef& done, Printer& printer) {
  const std::lock_guard lock(mutex_);
  launches_[list].push_back({done, &printer});
  ++printer.launches_;
  expectsAny_ = true;
}

void KernelOutput::cancel(ze_command_list_handle_t list, const SignalRef& done) noexcept {
  const std::lock_guard lock(mutex_);
  const auto found = launches_.find(list);
  if (found == launches_.end() || found->second.empty() || found->second.back().done->event() != done->event()) return;
  --found->second.back().printer->launches_;
  found->second.pop_back();
}

void KernelOutput::forget(Printer& printer) noexcept {
  flush();
  const std::lock_guard lock(mutex_);
  if (printer.launches_ == 0) return;  // only a lost device leaves any
  for (auto& [list, launches] : launches_) {
    launches.remove_if([&](const Launch& launch) { return launch.printer == &printer; });
  }
}

void KernelOutput::flushFinished() noexcept {
  if (!driverIsAlive()) return;
  const std::lock_guard lock(mutex_);
  for (auto& [list, launches] : launches_) {
    for (; !launches.empty(); launches.pop_front()) {
      const auto& [done, printer] = launches.front();
      const ze_result_t result = api.zeEventHostSynchronize(done->event(), 0);
      if (result == ZE_RESULT_NOT_READY) break;
      logIfFailed(result, "zeEventHostSynchronize");
      if (--printer->launches_ == 0 && result == ZE_RESULT_SUCCESS) printer->onIdle();
    }
  }
  std::erase_if(launches_, [](const auto& entry) { return entry.second.empty(); });
  expectsAny_ = !launches_.empty();
}

}  // namespace pka::level_zero
