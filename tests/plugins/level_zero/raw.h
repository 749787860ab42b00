// Level Zero as another library in the process would use it. A call that fails throws.
#pragma once

#include <level_zero/ze_api.h>

#include <cstddef>
#include <cstdint>

namespace pka::test::raw {

void ok(ze_result_t result);

// A new context on the first driver's first device. Whoever makes an object destroys it.
struct Context {
  Context();

  [[nodiscard]] ze_command_list_handle_t makeList(ze_command_queue_flags_t flags = 0) const;
  [[nodiscard]] ze_event_pool_handle_t makePool() const;
  [[nodiscard]] std::uint32_t* allocateOnDevice(std::size_t bytes) const;
  [[nodiscard]] std::uint32_t* allocateOnHost(std::size_t bytes) const;
  [[nodiscard]] ze_module_handle_t loadSpirv(const char* path) const;

  ze_device_handle_t device = nullptr;
  ze_context_handle_t handle = nullptr;
};

ze_event_handle_t makeEvent(ze_event_pool_handle_t pool, std::uint32_t index);
// Appends a barrier that signals `unused`, and waits for that.
void finish(ze_command_list_handle_t list, ze_event_handle_t unused);

}  // namespace pka::test::raw
